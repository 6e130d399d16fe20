// SPDX-License-Identifier: GPL-2.0-only

#include "dml-fluid-network.h"

#include "ns3/dml-forwarding.h"
#include "ns3/dml-path-timing.h"
#include "ns3/dml-port.h"
#include "ns3/simulator.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ns3::dml::detail
{
namespace
{

/// A flow's ACK load follows its rate to one part in so many.
constexpr int64_t ACK_LOAD_PRECISION = 100;

/// The same share, summed in another order, is no change.
bool
IsOtherRate(double before, double after)
{
    constexpr double NOISE = 1e-13;
    return std::abs(after - before) > NOISE * after;
}

double
GetAckShare(const NetworkConfig& config)
{
    // ACKs tie each flow to those on its way back, which makes a run several times slower.
    constexpr double LEAST_SHARE = 0.005;
    const double share = static_cast<double>(config.overhead + ACK_HEADER_BYTES) /
                         (config.payload + config.overhead) / config.ackEvery;
    return share < LEAST_SHARE ? 0 : share;
}

} // namespace

FluidNetwork::FluidNetwork(const Ptr<Fabric>& fabric, const RateTrace& rateTrace)
    : m_fabric(fabric),
      m_lane(fabric->GetCommons().lane),
      m_solver(fabric->GetTopology().GetLinks().size()),
      m_ticksPerSecond(TicksPerSecond()),
      m_ackShare(GetAckShare(fabric->GetConfig())),
      m_ackLoads(fabric->GetTopology().GetLinks().size()),
      m_changeTimer(m_lane, Simulator::NO_CONTEXT, [this](Ticks now) { Advance(now); }),
      m_finishTimer(m_lane, Simulator::NO_CONTEXT, [this](Ticks now) { Advance(now); }),
      m_rateTrace(rateTrace)
{
    for (LinkId link = 0; link < m_ackLoads.size(); ++link)
    {
        UpdateCapacity(link);
    }
}

void
FluidNetwork::Start(FluidFlow& flow)
{
    flow.m_isFlowing = true;
    m_solver.Add(flow);
    RequestAdvance();
}

void
FluidNetwork::Stop(FluidFlow& flow)
{
    if (flow.m_isFlowing)
    {
        Withdraw(flow, m_lane.Now());
        RequestAdvance();
    }
}

void
FluidNetwork::Reconsider(FluidFlow& flow)
{
    if (flow.m_isFlowing)
    {
        m_solver.Touch(flow);
        RequestAdvance();
    }
}

void
FluidNetwork::FollowMark(FluidFlow& flow)
{
    if (flow.m_isFlowing)
    {
        CrowdMeter* meter = Detach(flow);
        ForecastFinish(flow);
        Attach(flow, meter, m_lane.Now());
        RequestAdvance();
    }
}

void
FluidNetwork::FollowFault(const LinkFault& fault)
{
    UpdateCapacity(fault.link);
    UpdateCapacity(Topology::Reverse(fault.link));
    RequestAdvance();
}

void
FluidNetwork::UpdateCapacity(LinkId link)
{
    const Port& port = m_fabric->GetForwarding().GetPort(link);
    // ACKs go ahead of all data, but they never stop it.
    const double left =
        std::max(port.GetRate() / 2, port.GetRate() - static_cast<double>(m_ackLoads[link]));
    m_solver.SetCapacity(link, port.IsUp() ? left : 0);
}

void
FluidNetwork::RequestAdvance()
{
    m_changeTimer.Set(m_lane.Now());
}

void
FluidNetwork::Advance(Ticks now)
{
    m_changeTimer.Cancel();
    do
    {
        while (m_finishes.GetFirstDeadline() <= now)
        {
            auto& flow = static_cast<FluidFlow&>(m_finishes.GetFirst());
            CrowdMeter* meter = Detach(flow);
            FinishMessage(flow, now);
            Attach(flow, flow.m_isFlowing ? meter : nullptr, now);
        }
        Share(now);
    } while (m_finishes.GetFirstDeadline() <= now);
    ScheduleAdvance(now);

    for (const auto& [spec, rate] : std::exchange(m_untracedRates, {}))
    {
        m_rateTrace(spec, rate);
    }
}

void
FluidNetwork::FinishMessage(FluidFlow& flow, Ticks now)
{
    if (flow.GetBitsAtNextStop() > 0)
    {
        flow.Mark(0);
        flow.PassMark();
        ForecastFinish(flow);
        return;
    }
    const double remainder = flow.GetBitsLeft(now);
    const double nextBits = flow.FinishMessage(now, remainder / flow.m_bitsPerTick);
    if (nextBits == 0)
    {
        Withdraw(flow, now);
        return;
    }
    // No rate changes, and the remainder keeps the rounding from adding up.
    flow.m_since = now;
    flow.m_bitsLeft = remainder + nextBits;
    ForecastFinish(flow);
}

void
FluidNetwork::Withdraw(FluidFlow& flow, Ticks now)
{
    flow.m_isFlowing = false;
    Detach(flow);
    m_solver.Remove(flow);
    SetAckLoad(flow, 0);
    SetRate(flow, 0, now);
}

void
FluidNetwork::Share(Ticks now)
{
    // Rates and ACK loads depend on each other. Each round cuts the error by about the ACKs' share.
    constexpr uint32_t MOST_ROUNDS = 8;
    for (uint32_t round = 1; m_solver.HasChanges(); ++round)
    {
        const CrowdSolver::Changes& changes = m_solver.Solve();
        const bool areAcksDue = DoAcksTakeCapacity() && round < MOST_ROUNDS;
        for (CrowdSolver::Flow* solved : changes.flows)
        {
            if (auto& flow = static_cast<FluidFlow&>(*solved); Detach(flow) != nullptr)
            {
                ForecastFinish(flow);
            }
        }
        for (const CrowdSolver::Crowd* crowd : changes.crowds)
        {
            SetCrowdRate(*crowd, now, areAcksDue);
        }
        for (CrowdSolver::Flow* solved : changes.flows)
        {
            auto& flow = static_cast<FluidFlow&>(*solved);
            if (flow.m_meter != nullptr)
            {
                continue;
            }
            SetRate(flow, flow.GetRate(), now);
            if (areAcksDue)
            {
                FollowWithAcks(flow);
            }
            if (const CrowdSolver::Crowd* crowd = flow.GetCrowd())
            {
                Attach(flow, &m_meters[crowd->index], now);
            }
        }
    }
}

void
FluidNetwork::SetCrowdRate(const CrowdSolver::Crowd& crowd, Ticks now, bool areAcksDue)
{
    m_meters.resize(std::max(m_meters.size(), crowd.index + 1));
    CrowdMeter& meter = m_meters[crowd.index];
    const double rate = crowd.GetRate();
    if (meter.stops.empty())
    {
        meter = {{}, now, 0, rate / m_ticksPerSecond, rate};
    }
    if (!IsOtherRate(meter.bitsPerTick, rate / m_ticksPerSecond))
    {
        return;
    }
    meter.bits = meter.Read(now);
    meter.since = now;
    meter.bitsPerTick = rate / m_ticksPerSecond;
    ForecastFirst(meter);
    if (!m_rateTrace.IsEmpty())
    {
        for (const auto& [stop, flow] : meter.stops)
        {
            m_untracedRates.emplace_back(flow->GetTracedSpec(), rate);
        }
    }
    if (areAcksDue && std::abs(rate - meter.ackedRate) > rate / ACK_LOAD_PRECISION)
    {
        meter.ackedRate = rate;
        for (const auto& [stop, flow] : meter.stops)
        {
            FollowWithAcks(*flow);
        }
    }
}

void
FluidNetwork::Attach(FluidFlow& flow, CrowdMeter* meter, Ticks now)
{
    if (meter == nullptr)
    {
        return;
    }
    flow.m_lastReading = meter->Read(now) + flow.GetBitsLeft(now);
    flow.m_meter = meter;
    m_finishes.Set(meter->stops.empty() ? flow : *meter->stops.begin()->second, NEVER);
    m_finishes.Set(flow, NEVER);
    flow.m_stop = meter->stops.emplace(flow.m_lastReading - flow.m_mark, &flow);
    ForecastFirst(*meter);
}

CrowdMeter*
FluidNetwork::Detach(FluidFlow& flow)
{
    if (flow.m_meter != nullptr)
    {
        flow.CopyMeter();
        flow.m_meter->stops.erase(flow.m_stop);
        ForecastFirst(*flow.m_meter);
    }
    return std::exchange(flow.m_meter, nullptr);
}

void
FluidNetwork::ForecastFirst(const CrowdMeter& meter)
{
    if (!meter.stops.empty())
    {
        FluidFlow& first = *meter.stops.begin()->second;
        first.CopyMeter();
        ForecastFinish(first);
    }
}

void
FluidNetwork::FollowWithAcks(FluidFlow& flow)
{
    const auto load = static_cast<int64_t>(flow.GetRate() * m_ackShare);
    if (std::abs(load - flow.m_ackLoad) > load / ACK_LOAD_PRECISION)
    {
        SetAckLoad(flow, load);
    }
}

void
FluidNetwork::SetRate(FluidFlow& flow, double rate, Ticks now)
{
    const double bitsPerTick = rate / m_ticksPerSecond;
    if (!IsOtherRate(flow.m_bitsPerTick, bitsPerTick))
    {
        return;
    }
    flow.m_bitsLeft = std::max(0.0, flow.GetBitsLeft(now));
    flow.m_since = now;
    flow.m_bitsPerTick = bitsPerTick;
    ForecastFinish(flow);
    if (!m_rateTrace.IsEmpty())
    {
        m_untracedRates.emplace_back(flow.GetTracedSpec(), rate);
    }
}

void
FluidNetwork::SetAckLoad(FluidFlow& flow, int64_t load)
{
    if (const int64_t change = load - std::exchange(flow.m_ackLoad, load); change != 0)
    {
        for (const LinkId link : flow.GetReturnPath())
        {
            m_ackLoads[link] += change;
            UpdateCapacity(link);
        }
    }
}

void
FluidNetwork::ForecastFinish(FluidFlow& flow)
{
    const double bits = flow.m_bitsLeft - flow.GetBitsAtNextStop();
    const bool finishes =
        flow.m_bitsPerTick > 0 &&
        bits < flow.m_bitsPerTick * static_cast<double>(LONGEST_TIME - flow.m_since);
    m_finishes.Set(flow, finishes ? flow.m_since + RoundToTicks(bits / flow.m_bitsPerTick) : NEVER);
}

void
FluidNetwork::ScheduleAdvance(Ticks now)
{
    constexpr double NEAR_SECONDS = 1e-3;
    const Ticks next = m_finishes.GetFirstDeadline();
    if (static_cast<double>(next - now) < NEAR_SECONDS * m_ticksPerSecond)
    {
        m_finishTimer.Set(next);
        return;
    }
    m_finishTimer.Cancel();
    if (std::exchange(m_distantTime, next) != next)
    {
        Simulator::Remove(m_distantFinish);
        if (next != NEVER)
        {
            m_distantFinish =
                Simulator::Schedule(TimeStep(next - now), &FluidNetwork::Advance, this, next);
        }
    }
}

} // namespace ns3::dml::detail
