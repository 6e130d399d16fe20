// SPDX-License-Identifier: GPL-2.0-only

#include "dml-dcqcn.h"

#include "ns3/dml-choice.h"
#include "ns3/double.h"
#include "ns3/integer.h"
#include "ns3/simulator.h"
#include "ns3/string.h"

#include <algorithm>
#include <cmath>

namespace ns3::dml
{

DML_REGISTER(CongestionControl, Dcqcn, "dcqcn");

TypeId
Dcqcn::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::Dcqcn")
            .SetParent<CongestionControl>()
            .SetGroupName("Dml")
            .AddConstructor<Dcqcn>()
            .AddAttribute(
                "Preset",
                "Whose published parameters to start from; auto is hpcc, with the paper's "
                "IncreaseInterval below 25 and above 400 Gb/s.",
                StringValue("auto"),
                MakeStringAccessor(&Dcqcn::m_preset),
                MakeChoiceChecker({"auto", "hpcc", "paper", "conweave", "uet"}))
            .AddAttribute(
                "WhileIdle",
                "Whether an idle queue pair goes on recovering, keeps its rate or starts anew.",
                StringValue("recover"),
                MakeStringAccessor(&Dcqcn::m_whileIdle),
                MakeChoiceChecker({"recover", "keep", "reset"}))
            .AddAttribute("Gain",
                          "The weight g of the latest interval in alpha.",
                          DoubleValue(1.0 / 256),
                          MakeDoubleAccessor(&Dcqcn::m_gain),
                          MakeDoubleChecker<double>(0, 1))
            .AddAttribute("AlphaInterval",
                          "Between updates of alpha; 0 for the preset's.",
                          TimeValue(),
                          MakeTimeAccessor(&Dcqcn::m_alphaInterval),
                          MakeTimeChecker(Time(0), Seconds(10)))
            .AddAttribute("CutInterval",
                          "The least gap between cuts; 0 for the preset's.",
                          TimeValue(),
                          MakeTimeAccessor(&Dcqcn::m_cutInterval),
                          MakeTimeChecker(Time(0), Seconds(10)))
            .AddAttribute("IncreaseInterval",
                          "Between increases; 0 for the preset's.",
                          TimeValue(),
                          MakeTimeAccessor(&Dcqcn::m_increaseInterval),
                          MakeTimeChecker(Time(0), Seconds(10)))
            .AddAttribute("FastRecoverySteps",
                          "Increases before the target rises; -1 for the preset's.",
                          IntegerValue(-1),
                          MakeIntegerAccessor(&Dcqcn::m_fastRecoverySteps),
                          MakeIntegerChecker<int32_t>(-1))
            .AddAttribute("AdditiveStep",
                          "The target's first rise; 0 for the preset's.",
                          DataRateValue(),
                          MakeDataRateAccessor(&Dcqcn::m_additiveStep),
                          MakeDataRateChecker())
            .AddAttribute("HyperStep",
                          "The target's later rises; 0 for the preset's.",
                          DataRateValue(),
                          MakeDataRateAccessor(&Dcqcn::m_hyperStep),
                          MakeDataRateChecker())
            .AddAttribute("MinRate",
                          "The least rate; 0 for the preset's.",
                          DataRateValue(),
                          MakeDataRateAccessor(&Dcqcn::m_minRate),
                          MakeDataRateChecker())
            .AddAttribute("ByteCounter",
                          "Bytes sent that earn an increase; 0 for none, -1 for the preset's.",
                          IntegerValue(-1),
                          MakeIntegerAccessor(&Dcqcn::m_byteCounter),
                          MakeIntegerChecker<int64_t>(-1));
    return tid;
}

Dcqcn::Parameters
Dcqcn::GetPreset() const
{
    const double line = GetPath().lineRate;
    // Below 10 Gb/s the timers would be shorter than a packet, so they slow down with the link.
    const auto interval = [line](double microseconds) {
        return Seconds(microseconds * 1e-6 * std::max(1.0, 10e9 / line));
    };
    Parameters preset{interval(1),
                      interval(4),
                      interval(300),
                      1,
                      5e6 * line / 25e9,
                      50e6 * line / 25e9,
                      std::min(1e9, line / 25),
                      0,
                      false,
                      {100e3, 400e3, 0.2, 25e9}};
    if (m_preset == "auto" && (line < 25e9 || line > 400e9))
    {
        // At these rates the slow increase of hpcc leaves equal flows over 25% apart.
        preset.increaseInterval = interval(55);
    }
    else if (m_preset == "paper")
    {
        preset.alphaInterval = preset.cutInterval = interval(50);
        preset.increaseInterval = interval(55);
    }
    else if (m_preset == "conweave")
    {
        preset.additiveStep = 40e6 * line / 100e9;
        preset.hyperStep = 100e6 * line / 100e9;
        preset.minRate = std::min(100e6, line / 25);
        preset.ecn = {100e3, 400e3, 0.2, 0};
    }
    else if (m_preset == "uet")
    {
        const double bdp = GetPath().baseRtt.GetSeconds() * line / 8;
        preset = {interval(55),
                  interval(50),
                  interval(55),
                  5,
                  line / 20,
                  line / 10,
                  preset.minRate,
                  10'000'000,
                  true,
                  {0.2 * bdp, 0.8 * bdp, 0.2, 0}};
    }
    // Alpha settles at the share of intervals with a mark, so with longer packets it would stay
    // near zero and cuts would not hold the queue. The presets' slowest case is 1048 B at 25 Gb/s.
    const double packetRatio = GetPath().wireBytes / line / (1048 / 25e9);
    preset.alphaInterval = std::max(preset.alphaInterval, Seconds(1e-6 * packetRatio));
    return preset;
}

void
Dcqcn::OnStart()
{
    const auto timeOr = [](Time given, Time preset) { return given.IsZero() ? preset : given; };
    const auto rateOr = [](DataRate given, double preset) {
        return given.GetBitRate() == 0 ? preset : BitRate(given).value;
    };
    Parameters& p = m_parameters = GetPreset();
    p.alphaInterval = timeOr(m_alphaInterval, p.alphaInterval);
    p.cutInterval = timeOr(m_cutInterval, p.cutInterval);
    p.increaseInterval = timeOr(m_increaseInterval, p.increaseInterval);
    p.fastRecoverySteps = m_fastRecoverySteps < 0 ? p.fastRecoverySteps : m_fastRecoverySteps;
    p.additiveStep = rateOr(m_additiveStep, p.additiveStep);
    p.hyperStep = rateOr(m_hyperStep, p.hyperStep);
    p.minRate = rateOr(m_minRate, p.minRate);
    p.byteCounter = m_byteCounter < 0 ? p.byteCounter : m_byteCounter;
    Reset();
}

std::optional<EcnProfile>
Dcqcn::GetEcnProfile() const
{
    return m_parameters.ecn;
}

void
Dcqcn::Reset()
{
    m_everMarked = false;
    m_cutPending = false;
    m_target = GetPath().lineRate;
    SetRate(m_target);
    StopTimer(CUT);
    StopTimer(INCREASE);
}

void
Dcqcn::OnAck(const Ack& ack)
{
    if (ack.markedBytes > 0)
    {
        OnMark(ack.now);
    }
}

std::optional<Time>
Dcqcn::GetMarkInterval() const
{
    // A subclass may heed more than marks.
    const bool heedsOnlyMarks = GetInstanceTypeId() == GetTypeId() && m_parameters.byteCounter == 0;
    return heedsOnlyMarks ? std::optional(m_parameters.alphaInterval) : std::nullopt;
}

void
Dcqcn::OnMark(Time now)
{
    if (m_everMarked)
    {
        DecayAlpha(now);
        m_markedInInterval = true;
    }
    else
    {
        m_everMarked = true;
        m_markedInInterval = false;
        m_alpha = 1;
        m_alphaIntervalStart = now;
    }
    if (m_cutPending)
    {
        return;
    }
    if (now >= m_nextCutAllowed)
    {
        Cut(now);
    }
    else
    {
        m_cutPending = true;
        StartTimer(CUT, m_nextCutAllowed - now);
    }
}

void
Dcqcn::DecayAlpha(Time now)
{
    // Catching up when alpha is read saves an event every microsecond.
    const int64_t length = m_parameters.alphaInterval.GetTimeStep();
    const int64_t intervals = (now - m_alphaIntervalStart).GetTimeStep() / length;
    if (intervals > 0)
    {
        m_alpha = (1 - m_gain) * m_alpha + (m_markedInInterval ? m_gain : 0);
        m_alpha *= intervals > 1 ? std::pow(1 - m_gain, intervals - 1) : 1;
        m_markedInInterval = false;
        m_alphaIntervalStart += TimeStep(intervals * length);
    }
}

void
Dcqcn::Cut(Time now)
{
    DecayAlpha(now);
    if (m_parameters.alwaysLowersTarget || m_timerStage + m_byteStage > 0)
    {
        m_target = GetRate();
    }
    const double depth = std::min(1.0, m_alpha * GetCutFactor()) / 2;
    SetRate(std::max(m_parameters.minRate, GetRate() * (1 - depth)));
    m_timerStage = 0;
    m_byteStage = 0;
    m_bytesInStage = 0;
    m_cutPending = false;
    m_nextCutAllowed = now + m_parameters.cutInterval;
    ScheduleIncrease(now + m_parameters.increaseInterval);
}

void
Dcqcn::ScheduleIncrease(Time time)
{
    m_nextIncrease = time;
    StartTimer(INCREASE, time - Simulator::Now());
}

void
Dcqcn::OnSend(DataPacket& packet)
{
    if (m_parameters.byteCounter == 0 || GetRate() == GetPath().lineRate)
    {
        return;
    }
    m_bytesInStage += packet.GetPayloadBytes();
    if (m_bytesInStage >= m_parameters.byteCounter)
    {
        m_bytesInStage = 0;
        Increase();
        ++m_byteStage;
    }
}

void
Dcqcn::OnTimer(uint32_t timer)
{
    if (timer == CUT)
    {
        Cut(Simulator::Now());
        return;
    }
    Increase();
    ++m_timerStage;
    if (GetRate() < GetPath().lineRate)
    {
        ScheduleIncrease(Simulator::Now() + m_parameters.increaseInterval);
    }
}

void
Dcqcn::Increase()
{
    const uint32_t byteStage = m_parameters.byteCounter == 0 ? m_timerStage : m_byteStage;
    const auto [least, most] = std::minmax(m_timerStage, byteStage);
    if (most >= m_parameters.fastRecoverySteps)
    {
        const double step = least > m_parameters.fastRecoverySteps ? m_parameters.hyperStep
                                                                   : m_parameters.additiveStep;
        m_target = std::min(GetPath().lineRate, m_target + step * GetIncreaseFactor());
    }
    // Halving the gap would never close it, and the timer would never stop.
    const double rate = (GetRate() + m_target) / 2;
    SetRate(rate > m_target * (1 - 1e-6) ? std::max(rate, m_target) : rate);
}

double
Dcqcn::GetIncreaseFactor() const
{
    return 1;
}

double
Dcqcn::GetCutFactor() const
{
    return 1;
}

void
Dcqcn::OnIdle()
{
    if (m_whileIdle == "reset")
    {
        Reset();
        m_timerStage = 0;
        m_byteStage = 0;
    }
    else if (m_whileIdle == "keep")
    {
        if (m_cutPending)
        {
            Cut(Simulator::Now());
        }
        StopTimer(CUT);
        StopTimer(INCREASE);
    }
}

void
Dcqcn::OnResume(Time idleFor)
{
    if (m_whileIdle == "keep" && m_everMarked)
    {
        m_alphaIntervalStart += idleFor;
        if (GetRate() < GetPath().lineRate)
        {
            ScheduleIncrease(std::max(Simulator::Now(), m_nextIncrease + idleFor));
        }
    }
}

std::optional<Time>
Dcqcn::GetSettlingTime() const
{
    return std::max(m_parameters.increaseInterval * 64, GetPath().baseRtt * 256);
}

bool
Dcqcn::ConvergesToEqualShares() const
{
    // Zhu et al. prove it in "ECN or Delay" (CoNEXT 2016). A subclass may favour some flows.
    return GetInstanceTypeId() == GetTypeId();
}

bool
Dcqcn::IsSteadyAlone() const
{
    // The byte counter needs packets.
    return m_parameters.byteCounter == 0 || GetRate() == GetPath().lineRate;
}

void
Dcqcn::OnSkip(Time length)
{
    m_alphaIntervalStart = std::min(m_alphaIntervalStart + length, Simulator::Now());
    m_nextIncrease += length;
}

} // namespace ns3::dml
