// SPDX-License-Identifier: GPL-2.0-only

#include "dml-path-scale.h"
#include "dml-telemetry.h"

#include "ns3/double.h"

#include <algorithm>
#include <boost/container/flat_map.hpp>
#include <utility>

namespace ns3::dml
{

namespace
{

/// `powertcp` (Addanki et al., NSDI 2022): divides its window by the power at the busiest link,
/// which is what arrives there times what the path and the queue hold.
class PowerTcp : public CongestionControl
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid = TypeId("ns3::dml::PowerTcp")
                                      .SetParent<CongestionControl>()
                                      .SetGroupName("Dml")
                                      .AddConstructor<PowerTcp>()
                                      .AddAttribute("Gamma",
                                                    "The weight of the new window.",
                                                    DoubleValue(0.9),
                                                    MakeDoubleAccessor(&PowerTcp::m_gamma),
                                                    MakeDoubleChecker<double>(0.01, 1))
                                      .AddAttribute("StepShare",
                                                    "The additive step beta, as a share of a BDP. "
                                                    "The flows' steps add up to the queue.",
                                                    DoubleValue(0.02),
                                                    MakeDoubleAccessor(&PowerTcp::m_step),
                                                    MakeDoubleChecker<double>(1e-6, 1));
        return tid;
    }

    void OnStart() override
    {
        // In a shorter time, one waiting packet reads as overload.
        constexpr int64_t LEAST_PACKETS = 16;
        const PathInfo& path = GetPath();
        UseField<Telemetry>(Telemetry::GetWireBytes(path.switches));
        UseSwitchHook<TelemetryHook>();
        m_rtt = std::max(GetTwoWayRtt(path), GetPacketTime(path) * LEAST_PACKETS);
        m_rttSeconds = m_rtt.GetSeconds();
        Apply(1);
    }

    void OnAck(const Ack& ack) override
    {
        const auto& telemetry = ack.GetField<Telemetry>();
        if (std::exchange(m_class, telemetry.trafficClass) != telemetry.trafficClass)
        {
            m_latest.clear();
        }
        if (!Measure(telemetry))
        {
            return;
        }
        Apply(m_gamma * (m_oldShare / std::max(m_power, 1e-3) + m_step) + (1 - m_gamma) * m_share);
        // The power tells of the window of a round trip ago.
        if (ack.sequence > m_roundEnd)
        {
            m_oldShare = m_share;
            m_roundEnd = GetNextSequence();
        }
    }

    void OnResume(Time idleFor) override
    {
        if (idleFor > m_rtt)
        {
            m_latest.clear();
        }
    }

    std::optional<Time> GetSettlingTime() const override
    {
        return 256 * m_rtt;
    }

    void OnSkip(Time /*length*/) override
    {
        m_latest.clear();
    }

  private:
    /// Updates the power, as a share of that of a full link without a queue. False if no link has
    /// two records yet.
    bool Measure(const Telemetry& telemetry)
    {
        double highest = -1;
        double weight = 0;
        for (const HopRecord& hop : telemetry)
        {
            HopRecord& before = m_latest.try_emplace(hop.link, hop).first->second;
            if (hop.timeStep <= before.timeStep)
            {
                continue;
            }
            const double rtts = static_cast<double>(hop.timeStep - before.timeStep) /
                                static_cast<double>(m_rtt.GetTimeStep());
            const double bdp = hop.rate * m_rttSeconds / 8;
            const double sent =
                static_cast<double>(hop.sentBytes - std::min(before.sentBytes, hop.sentBytes));
            const double arrived = std::max(sent + hop.queueBytes - before.queueBytes, 0.0);
            if (const double power = arrived / rtts / bdp * (1 + hop.queueBytes / bdp);
                power > highest)
            {
                highest = power;
                weight = std::min(rtts, 1.0);
            }
            before = hop;
        }
        m_power += weight * (highest - m_power);
        return weight > 0;
    }

    void Apply(double share)
    {
        m_share = std::clamp(share, m_step, 1.0);
        SetWindow(m_share * m_rttSeconds * GetPath().lineRate / 8);
        SetRate(m_share * GetPath().lineRate);
    }

    /// The paper's tau.
    Time m_rtt;
    double m_rttSeconds = 0;
    double m_power = 1;
    /// Windows, as shares of a BDP.
    double m_share = 1;
    double m_oldShare = 1;
    uint64_t m_roundEnd = 0;
    boost::container::flat_map<LinkId, HopRecord> m_latest;
    uint32_t m_class = 0;

    double m_gamma = 0;
    double m_step = 0;
};

DML_REGISTER(CongestionControl, PowerTcp, "powertcp");

} // namespace

} // namespace ns3::dml
