// SPDX-License-Identifier: GPL-2.0-only

#include "dml-hpcc.h"

#include "dml-path-scale.h"

#include "ns3/dml-choice.h"
#include "ns3/double.h"
#include "ns3/integer.h"
#include "ns3/string.h"
#include "ns3/uinteger.h"

#include <algorithm>
#include <utility>

namespace ns3::dml
{

DML_REGISTER(CongestionControl, Hpcc, "hpcc");

constexpr uint32_t PRESET_MAX_STAGE = UINT32_MAX;
/// The paper's N: the flows on one link whose steps fit into the share that eta leaves free.
constexpr double EXPECTED_FLOWS = 16;
/// In a shorter T one waiting packet reads as overload, and only to the flow that is ahead of it.
constexpr int64_t LEAST_PACKETS_IN_RTT = 16;

TypeId
Hpcc::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::Hpcc")
            .SetParent<CongestionControl>()
            .SetGroupName("Dml")
            .AddConstructor<Hpcc>()
            .AddAttribute("Preset",
                          "Whose parameters to start from: the paper's, or its simulator's.",
                          StringValue("paper"),
                          MakeStringAccessor(&Hpcc::m_preset),
                          MakeChoiceChecker({"paper", "fork"}))
            .AddAttribute("TargetUtilization",
                          "Of the busiest link: eta.",
                          DoubleValue(0.95),
                          MakeDoubleAccessor(&Hpcc::m_targetUtilization),
                          MakeDoubleChecker<double>(0.01, 1))
            .AddAttribute("MaxStage",
                          "Additive rounds before a multiplicative increase; 4294967295 for the "
                          "preset's.",
                          UintegerValue(PRESET_MAX_STAGE),
                          MakeUintegerAccessor(&Hpcc::m_maxStage),
                          MakeUintegerChecker<uint32_t>())
            .AddAttribute("StepShare",
                          "The additive step, as a share of the line rate; -1 for the preset's.",
                          DoubleValue(-1),
                          MakeDoubleAccessor(&Hpcc::m_stepShare),
                          MakeDoubleChecker<double>(-1, 1))
            .AddAttribute("MinShare",
                          "The least rate, as a share of the line rate.",
                          DoubleValue(0.01),
                          MakeDoubleAccessor(&Hpcc::m_minShare),
                          MakeDoubleChecker<double>(1e-6, 1))
            .AddAttribute("BaseRtt",
                          "T, which turns rates into windows; 0 for the path's.",
                          TimeValue(),
                          MakeTimeAccessor(&Hpcc::m_baseRtt),
                          MakeTimeChecker(Time(0), Seconds(10)))
            .AddAttribute("TelemetryBytes",
                          "On the wire in each packet and ACK; -1 for 2 and 8 a switch.",
                          IntegerValue(-1),
                          MakeIntegerAccessor(&Hpcc::m_telemetryBytes),
                          MakeIntegerChecker<int32_t>(-1, 256))
            .AddAttribute("WhileIdle",
                          "Whether an idle queue pair keeps its window or starts anew.",
                          StringValue("keep"),
                          MakeStringAccessor(&Hpcc::m_whileIdle),
                          MakeChoiceChecker({"keep", "reset"}));
    return tid;
}

void
Hpcc::OnStart()
{
    UseField<Telemetry>(m_telemetryBytes < 0 ? Telemetry::GetWireBytes(GetPath().switches)
                                             : m_telemetryBytes);
    UseSwitchHook<TelemetryHook>();
    const bool isFork = m_preset == "fork";
    const double step =
        isFork ? 10e6 / 25e9 : std::max(1 - m_targetUtilization, 0.01) / EXPECTED_FLOWS;
    m_step = m_stepShare < 0 ? step : m_stepShare;
    const uint32_t stages = isFork ? 0 : 5;
    m_stages = m_maxStage == PRESET_MAX_STAGE ? stages : m_maxStage;
    const Time leastRtt = isFork ? Time() : GetPacketTime(GetPath()) * LEAST_PACKETS_IN_RTT;
    const Time rtt = m_baseRtt.IsZero() ? std::max(GetTwoWayRtt(GetPath()), leastRtt) : m_baseRtt;
    m_rtt = rtt.GetDouble();
    m_rttSeconds = rtt.GetSeconds();
    m_fullWindow = m_rttSeconds * GetPath().lineRate / 8;
    Reset();
}

void
Hpcc::Reset()
{
    m_latest.clear();
    m_utilization = 1;
    m_reference = 1;
    m_stage = 0;
    Apply(1);
}

void
Hpcc::OnAck(const Ack& ack)
{
    const auto& telemetry = ack.GetField<Telemetry>();
    if (std::exchange(m_latestClass, telemetry.trafficClass) != telemetry.trafficClass)
    {
        m_latest.clear();
    }
    const bool isFirst = m_latest.empty();
    if (!Measure(telemetry))
    {
        m_roundEnd = isFirst ? GetNextSequence() : m_roundEnd;
        return;
    }
    const bool scales = m_utilization >= m_targetUtilization || m_stage >= m_stages;
    const double factor = scales ? m_targetUtilization / std::max(m_utilization, 1e-9) : 1;
    const double share = std::clamp(m_reference * factor + m_step, m_minShare, 1.0);
    // The ACKs of one round tell of the same queue, so all start from the same reference.
    if (ack.sequence > m_roundEnd)
    {
        m_reference = share;
        m_stage = scales ? 0 : m_stage + 1;
        m_roundEnd = GetNextSequence();
    }
    Apply(share);
}

bool
Hpcc::Measure(const Telemetry& telemetry)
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
        // A packet that was promoted on its way carries counts of two classes.
        before.sentBytes = std::min(before.sentBytes, hop.sentBytes);
        const double rtts = static_cast<double>(hop.timeStep - before.timeStep) / m_rtt;
        const double sentPerRtt = static_cast<double>(hop.sentBytes - before.sentBytes) / rtts;
        const double utilization = (std::min(hop.queueBytes, before.queueBytes) + sentPerRtt) /
                                   (hop.rate * m_rttSeconds / 8);
        if (utilization > highest)
        {
            highest = utilization;
            weight = std::min(rtts, 1.0);
        }
        before = hop;
    }
    m_utilization += weight * (highest - m_utilization);
    return weight > 0;
}

void
Hpcc::Apply(double share)
{
    SetWindow(share * m_fullWindow);
    SetRate(share * GetPath().lineRate);
}

void
Hpcc::OnResume(Time idleFor)
{
    if (m_whileIdle == "reset")
    {
        Reset();
    }
    else if (idleFor.GetDouble() > m_rtt)
    {
        // A rate measured across the pause would say nothing of the link as it is now.
        m_latest.clear();
    }
}

std::optional<Time>
Hpcc::GetSettlingTime() const
{
    return Seconds(256 * m_rttSeconds);
}

bool
Hpcc::ConvergesToEqualShares() const
{
    // The additive step makes it fair, and the fork's is too small for that.
    return GetInstanceTypeId() == GetTypeId() && m_preset == "paper" && m_stepShare < 0;
}

void
Hpcc::OnSkip(Time /*length*/)
{
    m_latest.clear();
}

} // namespace ns3::dml
