// SPDX-License-Identifier: GPL-2.0-only

#include "dml-timely.h"

#include "dml-path-scale.h"

#include "ns3/dml-choice.h"
#include "ns3/dml-error.h"
#include "ns3/double.h"
#include "ns3/simulator.h"
#include "ns3/string.h"
#include "ns3/uinteger.h"

#include <algorithm>
#include <utility>

namespace ns3::dml
{

DML_REGISTER(CongestionControl, Timely, "timely");

TypeId
Timely::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::Timely")
            .SetParent<CongestionControl>()
            .SetGroupName("Dml")
            .AddConstructor<Timely>()
            .AddAttribute("Preset",
                          "Whose rules and parameters: its authors', or those of HPCC's simulator.",
                          StringValue("paper"),
                          MakeStringAccessor(&Timely::m_preset),
                          MakeChoiceChecker({"paper", "fork"}))
            .AddAttribute("Gain",
                          "The weight of the latest change of the RTT; -1 for the preset's.",
                          DoubleValue(-1),
                          MakeDoubleAccessor(&Timely::m_gain),
                          MakeDoubleChecker<double>(-1, 1))
            .AddAttribute("MaxCut",
                          "The largest share of the rate that one cut takes; -1 for the preset's.",
                          DoubleValue(-1),
                          MakeDoubleAccessor(&Timely::m_maxCut),
                          MakeDoubleChecker<double>(-1, 1))
            .AddAttribute("Beta",
                          "Scales every cut.",
                          DoubleValue(0.8),
                          MakeDoubleAccessor(&Timely::m_beta),
                          MakeDoubleChecker<double>(0, 1))
            .AddAttribute("LowRtt",
                          "Tlow, below which the rate always rises; 0 to follow the path.",
                          TimeValue(),
                          MakeTimeAccessor(&Timely::m_lowRtt),
                          MakeTimeChecker(Time(0), Seconds(10)))
            .AddAttribute("HighRtt",
                          "Thigh, above which the rate always falls; 0 to follow the path.",
                          TimeValue(),
                          MakeTimeAccessor(&Timely::m_highRtt),
                          MakeTimeChecker(Time(0), Seconds(10)))
            .AddAttribute("MinRtt",
                          "The change of the RTT that is a gradient of 1; 0 to follow the path.",
                          TimeValue(),
                          MakeTimeAccessor(&Timely::m_minRtt),
                          MakeTimeChecker(Time(0), Seconds(10)))
            .AddAttribute("StepShare",
                          "The additive step, as a share of the line rate.",
                          DoubleValue(10e6 / 10e9),
                          MakeDoubleAccessor(&Timely::m_stepShare),
                          MakeDoubleChecker<double>(0, 1))
            .AddAttribute(
                "HyperAfter",
                "Falls of the RTT in a row (under fork, rises of the rate) after which the "
                "step is larger.",
                UintegerValue(5),
                MakeUintegerAccessor(&Timely::m_hyperAfter),
                MakeUintegerChecker<uint32_t>(0, 1'000'000))
            .AddAttribute("HyperFactor",
                          "How many times larger it is then.",
                          DoubleValue(5),
                          MakeDoubleAccessor(&Timely::m_hyperFactor),
                          MakeDoubleChecker<double>(1, 1000))
            .AddAttribute("MinShare",
                          "The least rate, as a share of the line rate.",
                          DoubleValue(0.01),
                          MakeDoubleAccessor(&Timely::m_minShare),
                          MakeDoubleChecker<double>(1e-6, 1))
            .AddAttribute("WhileIdle",
                          "Whether an idle queue pair keeps its rate or starts anew.",
                          StringValue("keep"),
                          MakeStringAccessor(&Timely::m_whileIdle),
                          MakeChoiceChecker({"keep", "reset"}));
    return tid;
}

void
Timely::OnStart()
{
    m_isFork = m_preset == "fork";
    const auto [gain, maxCut] = m_isFork ? std::pair(0.875, 1.0) : std::pair(0.02, 0.5);
    m_weight = m_gain < 0 ? gain : m_gain;
    m_deepestCut = m_maxCut < 0 ? maxCut : m_maxCut;
    // The published 20, 50 and 500 us stretch with a longer path. On faster links the room for
    // queueing shrinks, or it would be more than a switch holds.
    const Time rtt = GetTwoWayRtt(GetPath());
    const double unit = std::max(MicroSeconds(20), rtt).GetDouble();
    const double room = unit / GetSpeedFactor(GetPath());
    m_unit = m_minRtt.IsZero() ? unit : m_minRtt.GetDouble();
    double low = unit + 1.5 * room;
    double high = unit + 24 * room;
    if (const std::optional<Time> buffer = GetPath().bufferTime; buffer && !m_isFork)
    {
        // It takes no notice of losses, so with thresholds beyond a full queue it would never slow.
        low = std::min(low, (rtt + *buffer / 40).GetDouble());
        high = std::min(high, (rtt + *buffer / 4).GetDouble());
    }
    m_low = m_lowRtt.IsZero() ? low : m_lowRtt.GetDouble();
    m_high = m_highRtt.IsZero() ? high : m_highRtt.GetDouble();
    if (m_low > m_high && !m_lowRtt.IsZero() && !m_highRtt.IsZero())
    {
        throw Error("ns3::dml::Timely::LowRtt must not be above HighRtt");
    }
    // If a default crosses the threshold that the user set, the user's decides.
    m_low = m_lowRtt.IsZero() ? std::min(m_low, m_high) : m_low;
}

void
Timely::OnSend(DataPacket& packet)
{
    // A slow sender would otherwise wait many round trips for each ACK.
    if (!m_sampleEnd)
    {
        m_sampleEnd = packet.GetSequence() + packet.GetPayloadBytes();
        m_sampleTime = Simulator::Now();
        packet.RequestAck();
    }
}

void
Timely::OnAck(const Ack& ack)
{
    // By time as well: behind a lost packet the sequence stands still.
    const bool endsRound = m_sampleEnd && (ack.sequence >= *m_sampleEnd ||
                                           (!m_isFork && ack.now - ack.rtt >= m_sampleTime));
    if (endsRound)
    {
        m_sampleEnd.reset();
        Update(ack.rtt.GetDouble(), ack.now);
    }
}

void
Timely::Update(double rtt, Time now)
{
    const std::optional<double> previous = std::exchange(m_previousRtt, rtt);
    const Time elapsed = now - std::exchange(m_lastUpdate, now);
    if (!previous)
    {
        return;
    }
    m_rttChange += m_weight * (rtt - *previous - m_rttChange);
    const bool rises = rtt < m_low || (rtt <= m_high && m_rttChange <= 0);
    const uint32_t streakBefore = m_streak;
    m_streak = (m_isFork ? rises : rtt < *previous) ? std::min(m_streak + 1, m_hyperAfter) : 0;
    // Updates that come faster than one in MinRtt count for less.
    const double part = m_isFork ? 1 : std::min(elapsed.GetDouble() / m_unit, 1.0);
    const double line = GetPath().lineRate;
    if (rises)
    {
        const bool isHyper =
            m_isFork ? streakBefore >= m_hyperAfter : m_streak >= m_hyperAfter && rtt >= m_low;
        SetRate(GetRate() + part * m_stepShare * line * (isHyper ? m_hyperFactor : 1));
        return;
    }
    const double excess = rtt > m_high ? part * (1 - m_high / rtt) : m_rttChange / m_unit;
    SetRate(std::max(m_minShare * line, GetRate() * (1 - std::min(m_beta * excess, m_deepestCut))));
}

void
Timely::OnResume(Time idleFor)
{
    const bool resets = m_whileIdle == "reset";
    // The RTTs on both sides of a pause make no gradient.
    if (resets || idleFor.GetDouble() > m_unit)
    {
        m_previousRtt.reset();
        m_rttChange = 0;
    }
    if (resets)
    {
        m_streak = 0;
        SetRate(GetPath().lineRate);
    }
}

std::optional<Time>
Timely::GetSettlingTime() const
{
    // Its steps take this long to add up to the line rate.
    return Time(m_unit / std::max(m_stepShare, 1e-4));
}

void
Timely::OnSkip(Time length)
{
    m_lastUpdate = std::min(m_lastUpdate + length, Simulator::Now());
}

} // namespace ns3::dml
