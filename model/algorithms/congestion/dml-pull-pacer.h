// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_PULL_PACER_H
#define DML_PULL_PACER_H

#include "ns3/dml-receiver-hook.h"

#include <cstdint>
#include <deque>
#include <map>

namespace ns3::dml
{

/// Grants credit as fast as its NIC can receive: to the highest class first, and within it in turn.
class PullPacer : public ReceiverHook
{
  public:
    /// Of the NIC's rate. The rest is for headers and ACKs.
    static constexpr double LOAD = 0.99;

    static TypeId GetTypeId();

    void OnDemand(const Ptr<InboundFlow>& flow) override;
    void OnTimer() override;

  protected:
    /// In one grant.
    uint32_t m_packets = 1;
    /// Of the full pace.
    double m_share = 1;

  private:
    /// By rank, as it was when the flow joined the line.
    std::map<uint32_t, std::deque<Ptr<InboundFlow>>> m_lines;
    /// The part of a time step that the last wait was short by.
    double m_remainder = 0;
};

} // namespace ns3::dml

#endif // DML_PULL_PACER_H
