// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_HPCC_H
#define DML_HPCC_H

#include "dml-telemetry.h"

#include "ns3/dml-congestion-control.h"

#include <boost/container/flat_map.hpp>

namespace ns3::dml
{

/// `hpcc` (Li et al., SIGCOMM 2019): keeps the busiest link of the path just short of full.
class Hpcc : public CongestionControl
{
  public:
    static TypeId GetTypeId();

    void OnStart() override;
    void OnAck(const Ack& ack) override;
    void OnResume(Time idleFor) override;
    std::optional<Time> GetSettlingTime() const override;
    bool ConvergesToEqualShares() const override;
    void OnSkip(Time length) override;

  private:
    void Reset();
    /// Updates the utilization. False if no link has two records to compare yet.
    bool Measure(const Telemetry& telemetry);
    void Apply(double share);

    /// The paper's T, in time steps.
    double m_rtt = 0;
    double m_rttSeconds = 0;
    double m_fullWindow = 0;
    /// MaxStage and StepShare, or the preset's.
    uint32_t m_stages = 0;
    double m_step = 0;
    /// The paper's U.
    double m_utilization = 1;
    /// The paper's Wc, as a share of the full window.
    double m_reference = 1;
    uint32_t m_stage = 0;
    uint64_t m_roundEnd = 0;
    /// By link and not by hop, since the path can change with every packet.
    boost::container::flat_map<LinkId, HopRecord> m_latest;
    uint32_t m_latestClass = 0;

    std::string m_preset;
    double m_targetUtilization = 0;
    uint32_t m_maxStage = 0;
    double m_stepShare = 0;
    double m_minShare = 0;
    Time m_baseRtt;
    int32_t m_telemetryBytes = 0;
    std::string m_whileIdle;
};

} // namespace ns3::dml

#endif // DML_HPCC_H
