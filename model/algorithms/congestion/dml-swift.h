// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_SWIFT_H
#define DML_SWIFT_H

#include "ns3/dml-congestion-control.h"

namespace ns3::dml
{

/// `swift` (Kumar et al., SIGCOMM 2020): a window that holds the RTT at a target.
class Swift : public CongestionControl
{
  public:
    static TypeId GetTypeId();

    void OnStart() override;
    void OnAck(const Ack& ack) override;
    void OnLoss(LossSignal signal) override;
    void OnResume(Time idleFor) override;
    std::optional<Time> GetSettlingTime() const override;
    bool IsSteadyAlone() const override;

  private:
    void Reset();
    double GetTarget() const;
    /// Does nothing within an RTT of the cut before.
    void Cut(double share, Time now);
    void Apply(double packets);

    /// @name In time steps.
    /// @{
    double m_second = 0;
    double m_baseTarget = 0;
    double m_range = 0;
    double m_rtt = 0;
    /// @}

    /// @name In packets.
    /// @{
    double m_packets = 0;
    double m_increase = 0;
    double m_most = 0;
    /// @}

    /// The paper's alpha and beta of flow scaling.
    double m_scalingSlope = 0;
    double m_scalingOffset = 0;
    std::optional<Time> m_lastCut;
    uint32_t m_timeouts = 0;

    double m_step = 0;
    double m_beta = 0;
    double m_maxCut = 0;
    Time m_queueDelay;
    bool m_fitsBuffer = false;
    double m_scalingRange = 0;
    double m_scalingMinWindow = 0;
    double m_scalingMaxWindow = 0;
    double m_minWindow = 0;
    double m_maxWindow = 0;
    uint32_t m_resetAfter = 0;
    std::string m_whileIdle;
};

} // namespace ns3::dml

#endif // DML_SWIFT_H
