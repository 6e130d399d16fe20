// SPDX-License-Identifier: GPL-2.0-only

#include "dml-swift.h"

#include "dml-path-scale.h"

#include "ns3/boolean.h"
#include "ns3/dml-choice.h"
#include "ns3/dml-error.h"
#include "ns3/double.h"
#include "ns3/simulator.h"
#include "ns3/string.h"
#include "ns3/uinteger.h"

#include <algorithm>
#include <cmath>

namespace ns3::dml
{

DML_REGISTER(CongestionControl, Swift, "swift");

TypeId
Swift::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::Swift")
            .SetParent<CongestionControl>()
            .SetGroupName("Dml")
            .AddConstructor<Swift>()
            .AddAttribute("Step",
                          "Packets more each round trip; 0 to follow the path.",
                          DoubleValue(0),
                          MakeDoubleAccessor(&Swift::m_step),
                          MakeDoubleChecker<double>(0, 1e6))
            .AddAttribute("Beta",
                          "Scales the cut for a delay beyond the target.",
                          DoubleValue(0.8),
                          MakeDoubleAccessor(&Swift::m_beta),
                          MakeDoubleChecker<double>(0, 1))
            .AddAttribute("MaxCut",
                          "The largest share of the window that one cut takes.",
                          DoubleValue(0.5),
                          MakeDoubleAccessor(&Swift::m_maxCut),
                          MakeDoubleChecker<double>(0, 1))
            .AddAttribute("QueueDelay",
                          "What the target allows beyond the path's RTT; 0 to follow the path.",
                          TimeValue(),
                          MakeTimeAccessor(&Swift::m_queueDelay),
                          MakeTimeChecker(Time(0), Seconds(10)))
            .AddAttribute(
                "FitBuffer",
                "Whether the default Step and QueueDelay shrink for a small lossy buffer.",
                BooleanValue(true),
                MakeBooleanAccessor(&Swift::m_fitsBuffer),
                MakeBooleanChecker())
            .AddAttribute("ScalingRange",
                          "The most that a small window adds to the target, in QueueDelays.",
                          DoubleValue(5),
                          MakeDoubleAccessor(&Swift::m_scalingRange),
                          MakeDoubleChecker<double>(0, 1000))
            .AddAttribute("ScalingMinWindow",
                          "The packets at which it adds all of that.",
                          DoubleValue(0.1),
                          MakeDoubleAccessor(&Swift::m_scalingMinWindow),
                          MakeDoubleChecker<double>(1e-6, 1e9))
            .AddAttribute("ScalingMaxWindow",
                          "The packets at which it adds nothing.",
                          DoubleValue(100),
                          MakeDoubleAccessor(&Swift::m_scalingMaxWindow),
                          MakeDoubleChecker<double>(1e-6, 1e9))
            .AddAttribute("MinWindow",
                          "In packets.",
                          DoubleValue(0.001),
                          MakeDoubleAccessor(&Swift::m_minWindow),
                          MakeDoubleChecker<double>(1e-6, 1))
            .AddAttribute("MaxWindow",
                          "In packets; 0 for what the line rate sends in the base target.",
                          DoubleValue(0),
                          MakeDoubleAccessor(&Swift::m_maxWindow),
                          MakeDoubleChecker<double>(0, 1e9))
            .AddAttribute("ResetAfter",
                          "Timeouts in a row after which the window is the least.",
                          UintegerValue(5),
                          MakeUintegerAccessor(&Swift::m_resetAfter),
                          MakeUintegerChecker<uint32_t>(1, 1000))
            .AddAttribute("WhileIdle",
                          "Whether an idle queue pair keeps its window or starts anew.",
                          StringValue("keep"),
                          MakeStringAccessor(&Swift::m_whileIdle),
                          MakeChoiceChecker({"keep", "reset"}));
    return tid;
}

void
Swift::OnStart()
{
    if (m_scalingMinWindow >= m_scalingMaxWindow)
    {
        throw Error("ns3::dml::Swift::ScalingMinWindow must be below ScalingMaxWindow");
    }
    const PathInfo& path = GetPath();
    const Time rtt = GetTwoWayRtt(path);
    Time queueDelay = std::max({MicroSeconds(8), GetPacketTime(path) * 4, rtt / 4});
    double step = GetSpeedFactor(path);
    if (const std::optional<Time> buffer = path.bufferTime; buffer && m_fitsBuffer)
    {
        // A target that the queue cannot reach would leave only losses to steer by, and so would
        // steps that overflow it. One-way traffic sees the two-way RTT's allowance as queue.
        const Time room = std::max(*buffer / 5 - (rtt - path.baseRtt), *buffer / 20);
        queueDelay = std::min(queueDelay, room);
        const double packets = buffer->GetSeconds() * path.bottleneckRate / 8 / path.wireBytes;
        step = std::min(step, std::max(packets, 1.0) / 256);
    }
    queueDelay = m_queueDelay.IsZero() ? queueDelay : m_queueDelay;
    m_second = Seconds(1).GetDouble();
    m_baseTarget = (rtt + queueDelay).GetDouble();
    m_range = m_scalingRange * queueDelay.GetDouble();
    m_scalingSlope =
        m_range / (1 / std::sqrt(m_scalingMinWindow) - 1 / std::sqrt(m_scalingMaxWindow));
    m_scalingOffset = -m_scalingSlope / std::sqrt(m_scalingMaxWindow);
    m_increase = m_step > 0 ? m_step : step;
    const double targetBytes = m_baseTarget / m_second * path.lineRate / 8;
    m_most = std::max(m_minWindow, m_maxWindow > 0 ? m_maxWindow : targetBytes / path.payloadBytes);
    Reset();
}

void
Swift::Reset()
{
    m_rtt = GetTwoWayRtt(GetPath()).GetDouble();
    m_lastCut.reset();
    Apply(GetFullWindow(GetPath()) / GetPath().payloadBytes);
}

double
Swift::GetTarget() const
{
    return m_baseTarget +
           std::clamp(m_scalingSlope / std::sqrt(m_packets) + m_scalingOffset, 0.0, m_range);
}

void
Swift::OnAck(const Ack& ack)
{
    m_timeouts = 0;
    m_rtt = std::max(ack.rtt.GetDouble(), 1.0);
    const double target = GetTarget();
    if (m_rtt < target)
    {
        const double packets = static_cast<double>(ack.newBytes) / GetPath().payloadBytes;
        Apply(m_packets + m_increase * packets / std::max(m_packets, 1.0));
    }
    else
    {
        Cut(std::min(m_beta * (m_rtt - target) / m_rtt, m_maxCut), ack.now);
    }
}

void
Swift::OnLoss(LossSignal signal)
{
    m_timeouts = signal == LossSignal::Timeout ? m_timeouts + 1 : 0;
    if (m_timeouts >= m_resetAfter)
    {
        Apply(m_minWindow);
    }
    else
    {
        Cut(m_maxCut, Simulator::Now());
    }
}

void
Swift::Cut(double share, Time now)
{
    if (!m_lastCut || (now - *m_lastCut).GetDouble() >= m_rtt)
    {
        m_lastCut = now;
        Apply(m_packets * (1 - share));
    }
}

void
Swift::Apply(double packets)
{
    const PathInfo& path = GetPath();
    m_packets = std::clamp(packets, m_minWindow, m_most);
    SetWindow(std::max(m_packets, 1.0) * path.payloadBytes);
    SetRate(m_packets < 1 ? m_packets * 8 * path.wireBytes * m_second / m_rtt : path.lineRate);
}

void
Swift::OnResume(Time /*idleFor*/)
{
    if (m_whileIdle == "reset")
    {
        Reset();
    }
}

std::optional<Time>
Swift::GetSettlingTime() const
{
    return Time(256 * m_baseTarget);
}

bool
Swift::IsSteadyAlone() const
{
    return m_packets >= m_most && m_packets * GetPath().payloadBytes >= GetFullWindow(GetPath());
}

} // namespace ns3::dml
