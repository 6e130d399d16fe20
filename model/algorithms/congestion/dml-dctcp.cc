// SPDX-License-Identifier: GPL-2.0-only

#include "dml-dctcp.h"

#include "dml-path-scale.h"

#include "ns3/dml-choice.h"
#include "ns3/double.h"
#include "ns3/string.h"
#include "ns3/uinteger.h"

#include <algorithm>

namespace ns3::dml
{

DML_REGISTER(CongestionControl, Dctcp, "dctcp");

TypeId
Dctcp::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::Dctcp")
            .SetParent<CongestionControl>()
            .SetGroupName("Dml")
            .AddConstructor<Dctcp>()
            .AddAttribute("Gain",
                          "The weight g of the latest round trip in alpha.",
                          DoubleValue(1.0 / 16),
                          MakeDoubleAccessor(&Dctcp::m_gain),
                          MakeDoubleChecker<double>(0, 1))
            .AddAttribute("Step",
                          "Packets more each round trip; 0 for one, and more above 100 Gb/s.",
                          DoubleValue(0),
                          MakeDoubleAccessor(&Dctcp::m_step),
                          MakeDoubleChecker<double>(0, 1e6))
            .AddAttribute("Threshold",
                          "K, in bytes for each 10 Gb/s of a port; 0 to follow the path.",
                          UintegerValue(0),
                          MakeUintegerAccessor(&Dctcp::m_threshold),
                          MakeUintegerChecker<uint32_t>(0, 1'000'000'000))
            .AddAttribute("MaxWindow",
                          "The first and largest window, in bandwidth-delay products.",
                          DoubleValue(1),
                          MakeDoubleAccessor(&Dctcp::m_maxWindow),
                          MakeDoubleChecker<double>(0.001, 1000))
            .AddAttribute("WhileIdle",
                          "Whether an idle queue pair keeps its window or starts anew.",
                          StringValue("keep"),
                          MakeStringAccessor(&Dctcp::m_whileIdle),
                          MakeChoiceChecker({"keep", "reset"}));
    return tid;
}

std::optional<EcnProfile>
Dctcp::GetEcnProfile() const
{
    // The paper shows that a link stays busy if K is over a seventh of the bandwidth-delay product.
    const double seventh = GetFullWindow(GetPath()) / 7 * std::min(1.0, 10e9 / GetPath().lineRate);
    const double bytes = m_threshold > 0 ? m_threshold : std::max(30e3, seventh);
    return EcnProfile{bytes, bytes, 1, 10e9};
}

void
Dctcp::OnStart()
{
    const PathInfo& path = GetPath();
    m_increase = (m_step > 0 ? m_step : GetSpeedFactor(path)) * path.payloadBytes;
    m_most = std::max<double>(m_maxWindow * GetFullWindow(path), path.payloadBytes);
    Reset();
}

void
Dctcp::Reset()
{
    m_alpha = 1;
    m_roundBytes = 0;
    m_roundMarkedBytes = 0;
    m_slowStartEnd = 0;
    Apply(m_most);
}

void
Dctcp::OnAck(const Ack& ack)
{
    m_acknowledged = ack.sequence;
    UpdateAlpha(ack);
    if (m_cutEnd && ack.sequence <= *m_cutEnd && m_bytes >= m_slowStartEnd)
    {
        return;
    }
    const auto newBytes = static_cast<double>(ack.newBytes);
    if (ack.markedBytes > 0)
    {
        Cut(m_alpha / 2);
    }
    else if (m_bytes < m_slowStartEnd)
    {
        Apply(std::min(m_bytes + newBytes, m_slowStartEnd));
    }
    else
    {
        Apply(m_bytes + m_increase * newBytes / m_bytes);
    }
}

void
Dctcp::UpdateAlpha(const Ack& ack)
{
    m_roundBytes += ack.newBytes;
    m_roundMarkedBytes += ack.markedBytes;
    if (ack.sequence > m_roundEnd && m_roundBytes > 0)
    {
        // Packets that came twice can count as marked and not as new.
        const auto marked = static_cast<double>(std::min(m_roundMarkedBytes, m_roundBytes));
        m_alpha += m_gain * (marked / static_cast<double>(m_roundBytes) - m_alpha);
        m_roundBytes = 0;
        m_roundMarkedBytes = 0;
        m_roundEnd = GetNextSequence();
    }
}

void
Dctcp::OnLoss(LossSignal signal)
{
    if (!m_cutEnd || m_acknowledged >= *m_cutEnd)
    {
        Cut(0.5);
    }
    if (signal == LossSignal::Timeout)
    {
        m_slowStartEnd = std::max(m_slowStartEnd, m_bytes);
        Apply(0);
    }
}

void
Dctcp::Cut(double share)
{
    m_cutEnd = GetNextSequence();
    m_slowStartEnd = 0;
    Apply(m_bytes * (1 - share));
}

void
Dctcp::Apply(double bytes)
{
    m_bytes = std::clamp<double>(bytes, GetPath().payloadBytes, m_most);
    SetWindow(m_bytes);
}

void
Dctcp::OnResume(Time /*idleFor*/)
{
    if (m_whileIdle == "reset")
    {
        Reset();
    }
}

std::optional<Time>
Dctcp::GetSettlingTime() const
{
    return GetTwoWayRtt(GetPath()) * 256;
}

} // namespace ns3::dml
