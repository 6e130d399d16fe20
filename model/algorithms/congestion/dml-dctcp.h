// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_DCTCP_H
#define DML_DCTCP_H

#include "ns3/dml-congestion-control.h"

namespace ns3::dml
{

/// `dctcp` (Alizadeh et al., SIGCOMM 2010) on a queue pair: cuts the window by the share of marks.
class Dctcp : public CongestionControl
{
  public:
    static TypeId GetTypeId();

    std::optional<EcnProfile> GetEcnProfile() const override;
    void OnStart() override;
    void OnAck(const Ack& ack) override;
    void OnLoss(LossSignal signal) override;
    void OnResume(Time idleFor) override;
    std::optional<Time> GetSettlingTime() const override;

  private:
    void Reset();
    void UpdateAlpha(const Ack& ack);
    void Cut(double share);
    void Apply(double bytes);

    /// @name In bytes.
    /// @{
    double m_bytes = 0;
    double m_increase = 0;
    double m_most = 0;
    double m_slowStartEnd = 0;
    /// @}

    double m_alpha = 1;
    uint64_t m_acknowledged = 0;
    uint64_t m_roundEnd = 0;
    uint64_t m_roundBytes = 0;
    uint64_t m_roundMarkedBytes = 0;
    /// What was sent before the last cut says nothing of the window since.
    std::optional<uint64_t> m_cutEnd;

    double m_gain = 0;
    double m_step = 0;
    uint32_t m_threshold = 0;
    double m_maxWindow = 0;
    std::string m_whileIdle;
};

} // namespace ns3::dml

#endif // DML_DCTCP_H
