// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_PROBE_H
#define DML_PROBE_H

#include "ns3/dml-simulation.h"

#include <map>

namespace ns3::dml::check
{

/// One interval at the watched link.
struct Sample
{
    double endSeconds;
    /// On the wire, by sending host from 0.
    std::vector<double> rates;
    uint64_t peakQueueBytes;
    /// Jain's index, from 1/n to 1. Empty unless two or more senders are active.
    std::optional<double> fairness;
};

/// Watches the data that leaves by some switch ports, as if they were one.
class Probe
{
  public:
    /// It must outlive the run. @param resolution The shortest interval that Summarise can give.
    Probe(const std::vector<Ptr<FabricDevice>>& devices, Time resolution);
    Probe(const Probe&) = delete;
    Probe& operator=(const Probe&) = delete;

    /// @param sendersPause Whether a sender that is silent between two packets is resting, not
    /// starved.
    std::vector<Sample> Summarise(size_t mostSamples, bool sendersPause) const;

  private:
    struct Bin
    {
        std::map<NodeId, uint64_t> bytesBySender;
        uint64_t peakQueueBytes = 0;
    };

    struct Span
    {
        size_t firstBin;
        size_t lastBin;
    };

    Bin& GetCurrentBin();
    void NoteFrame(const FrameInfo& frame);
    void NoteQueue(std::string port, uint32_t trafficClass, uint64_t bytes);
    std::optional<double> RateFairness(const Sample& sample, Span bins, bool sendersPause) const;

    Time m_resolution;
    std::vector<Bin> m_bins;
    std::map<NodeId, Span> m_spans;
    /// By port and class.
    std::map<std::pair<std::string, uint32_t>, uint64_t> m_queues;
    uint64_t m_queueBytes = 0;
};

} // namespace ns3::dml::check

#endif // DML_PROBE_H
