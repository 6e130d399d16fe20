// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_TIMELY_H
#define DML_TIMELY_H

#include "ns3/dml-congestion-control.h"

namespace ns3::dml
{

/// `timely` (Mittal et al., SIGCOMM 2015): sets the rate by the RTT's gradient.
class Timely : public CongestionControl
{
  public:
    static TypeId GetTypeId();

    void OnStart() override;
    void OnSend(DataPacket& packet) override;
    void OnAck(const Ack& ack) override;
    void OnResume(Time idleFor) override;
    std::optional<Time> GetSettlingTime() const override;
    void OnSkip(Time length) override;

  private:
    void Update(double rtt, Time now);

    /// @name In time steps.
    /// @{
    double m_low = 0;
    double m_high = 0;
    double m_unit = 0;
    std::optional<double> m_previousRtt;
    double m_rttChange = 0;
    /// @}

    bool m_isFork = false;
    /// Gain and MaxCut, or the preset's.
    double m_weight = 0;
    double m_deepestCut = 0;
    Time m_lastUpdate;
    /// Towards HyperAfter: falls of the RTT in a row, or in the fork rises of the rate.
    uint32_t m_streak = 0;
    /// The end of the packet that is being timed, and when it left.
    std::optional<uint64_t> m_sampleEnd;
    Time m_sampleTime;

    std::string m_preset;
    double m_gain = 0;
    double m_maxCut = 0;
    double m_beta = 0;
    Time m_lowRtt;
    Time m_highRtt;
    Time m_minRtt;
    double m_stepShare = 0;
    uint32_t m_hyperAfter = 0;
    double m_hyperFactor = 0;
    double m_minShare = 0;
    std::string m_whileIdle;
};

} // namespace ns3::dml

#endif // DML_TIMELY_H
