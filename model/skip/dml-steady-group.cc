// SPDX-License-Identifier: GPL-2.0-only

#include "dml-steady-group.h"

#include "dml-packet-skipping.h"

#include "ns3/simulator.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <unordered_set>

namespace ns3::dml::detail
{

constexpr size_t BATCHES = 6;
/// Before the first look. The first quarter of the samples is always left out, as a transient.
constexpr size_t LEAST_INTERVALS = 8;
constexpr size_t MOST_INTERVALS = 32;
/// @name How many times as long as it was watched a group is carried.
/// @{
constexpr uint32_t LEAST_CARRY_GAIN = 2;
constexpr uint32_t FIRST_GAIN = 32;
/// It grows by this factor each time that the rates come out as before.
constexpr uint32_t GAIN_GROWTH = 4;
constexpr uint32_t MOST_GAIN = 512;
/// Pairs that are alike, yet steadily unequal, may be in a passing state that a skip would prolong.
constexpr uint32_t GAIN_IF_UNEQUAL = 3;
/// @}
/// With a larger one, a rate is not used however little it matters.
constexpr double MOST_ERROR = 0.25;
/// How far a pair's share of busy time may be from the one at which the rates were measured.
constexpr double MOST_DUTY_CHANGE = 0.15;

/// The sum of rates that will become equal settles so many times sooner than they do.
constexpr Ticks EQUAL_HASTE = 3;

namespace
{

bool
WillBeEqual(const std::vector<SkippedPair*>& pairs)
{
    const uint64_t first = pairs.front()->HashCircumstances();
    return pairs.front()->GetPair().GetControl().ConvergesToEqualShares() &&
           std::all_of(pairs.begin(), pairs.end(), [first](const SkippedPair* pair) {
               return pair->HashCircumstances() == first;
           });
}

} // namespace

void
SteadyGroup::TryToForm(SkippedPair& seed, PacketSkipping& all)
{
    const Ticks now = all.fabric.lane.Now();
    const Ticks quietTime = seed.GetSettlingTime().value_or(LONGEST_TIME / 2) / LEAST_INTERVALS;
    std::vector<SkippedPair*> pairs{&seed};
    std::unordered_set<const void*> seen{&seed};
    Ticks settlingTime = 0;
    bool isReady = true;
    for (size_t next = 0; isReady && next < pairs.size(); ++next)
    {
        const std::optional<Ticks> time = pairs[next]->GetSettlingTime();
        settlingTime = std::max(settlingTime, time.value_or(0));
        isReady = time.has_value();
        for (const LinkUse& use : pairs[next]->GetUses())
        {
            isReady = isReady && use.link->lastChange + quietTime <= now;
            if (!isReady || !seen.insert(use.link).second)
            {
                continue;
            }
            for (const LinkUse& other : use.link->members)
            {
                if (seen.insert(other.pair).second)
                {
                    pairs.push_back(other.pair);
                }
            }
        }
    }
    const auto group = isReady ? std::make_shared<SteadyGroup>(pairs, settlingTime, all) : nullptr;
    for (SkippedPair* pair : pairs)
    {
        pair->group = group;
        pair->nextGroupTry = now + std::min(quietTime / 2, LONGEST_TIME - now);
    }
}

SteadyGroup::SteadyGroup(const std::vector<SkippedPair*>& pairs,
                         Ticks settlingTime,
                         PacketSkipping& all)
    : m_all(all),
      m_settlingTime(settlingTime),
      m_interval(settlingTime / static_cast<Ticks>(LEAST_INTERVALS) /
                     (WillBeEqual(pairs) ? EQUAL_HASTE : 1) +
                 1),
      m_firstInterval(m_interval),
      m_timer(all.fabric.lane, Simulator::NO_CONTEXT, [this](Ticks) {
          m_carriedSince ? Check() : Watch();
      })
{
    for (SkippedPair* pair : pairs)
    {
        m_members.push_back({pair, {pair->Measure()}});
        for (const LinkUse& use : pair->GetUses())
        {
            use.link->group = this;
        }
    }
    m_timer.Set(all.fabric.lane.Now() + m_interval);
}

void
SteadyGroup::Dissolve()
{
    const std::shared_ptr<SteadyGroup> self = shared_from_this();
    m_timer.Cancel();
    for (const Member& member : m_members)
    {
        member.pair->group = nullptr;
        m_all.criticalPairs.Forget(member.pair->GetPair());
        for (const LinkUse& use : member.pair->GetUses())
        {
            use.link->group = nullptr;
        }
    }
    EndSkip();
}

void
SteadyGroup::EndSkip()
{
    const Ticks now = m_all.fabric.lane.Now();
    const auto carried =
        static_cast<double>(now - std::exchange(m_carriedSince, std::nullopt).value_or(now));
    for (const Member& member : m_members)
    {
        // Neighbours that meet it only through ACKs may have changed meanwhile.
        constexpr double LEAST_ERROR = 0.005;
        const double error = member.error <= member.harmlessError ? 0 : member.error;
        member.pair->Release(std::max(error, LEAST_ERROR) * member.duty * carried);
    }
}

void
SteadyGroup::Watch()
{
    const size_t intervals = m_members.front().samples.size();
    // The pairs of a ring that waits for a slower link are idle between messages.
    bool hasMoved = intervals < LEAST_INTERVALS;
    for (Member& member : m_members)
    {
        member.samples.push_back(member.pair->Measure());
        hasMoved = hasMoved ||
                   member.samples.back().bytes > member.samples[intervals - LEAST_INTERVALS].bytes;
    }
    // A timer would hide for ever that they are stuck.
    if (!hasMoved)
    {
        Dissolve();
        return;
    }
    if (!(intervals % LEAST_INTERVALS == 0 && TryToSkip()) && intervals == MOST_INTERVALS)
    {
        m_interval *= 2;
        for (Member& member : m_members)
        {
            for (size_t i = 0; i <= MOST_INTERVALS / 2; ++i)
            {
                member.samples[i] = member.samples[2 * i];
            }
            member.samples.resize(MOST_INTERVALS / 2 + 1);
        }
    }
    m_timer.Set(m_all.fabric.lane.Now() + m_interval);
}

SteadyGroup::Estimate
SteadyGroup::Judge(const std::vector<Member*>& members, double leastRate) const
{
    const size_t step = (members.front()->samples.size() - 1) / LEAST_INTERVALS;
    std::array<SkippedPair::Sample, BATCHES + 1> sums{};
    for (const Member* member : members)
    {
        for (size_t batch = 0; batch <= BATCHES; ++batch)
        {
            const SkippedPair::Sample& sample =
                member->samples[(LEAST_INTERVALS - BATCHES + batch) * step];
            sums[batch].bytes += sample.bytes;
            sums[batch].busyTicks += sample.busyTicks;
            sums[batch].bytesInFlight += sample.bytesInFlight;
        }
    }
    const auto length =
        static_cast<double>(members.size() * BATCHES * step) * static_cast<double>(m_interval);
    const double bytes = sums.back().bytes - sums.front().bytes;
    const double busy = sums.back().busyTicks - sums.front().busyTicks;
    const double rate = busy > 0 ? bytes / busy : 0;
    double squares = 0;
    double trend = 0;
    for (size_t batch = 0; batch < BATCHES; ++batch)
    {
        const double surplus = sums[batch + 1].bytes - sums[batch].bytes -
                               rate * (sums[batch + 1].busyTicks - sums[batch].busyTicks);
        squares += surplus * surplus;
        trend += batch < BATCHES / 2 ? -surplus : surplus;
    }
    // The rate of a pair that is all but starved matters only against what the others get.
    const double scale = std::max(bytes, leastRate * length);
    // Student's t for 95% and 5 degrees of freedom.
    constexpr double T = 2.57;
    const double noise = T * std::sqrt(squares * BATCHES / (BATCHES - 1)) / scale;
    // A queue that is still filling hides the shares that will hold when it is full.
    const double filling = std::abs(sums.back().bytesInFlight - sums.front().bytesInFlight) / scale;
    const double earlyBusy = sums[BATCHES / 2].busyTicks - sums.front().busyTicks;
    return {rate,
            noise,
            std::max({noise, 2 * std::abs(trend) / scale, filling}),
            busy / length,
            std::abs(2 * earlyBusy - busy) <= MOST_DUTY_CHANGE / 2 * busy};
}

uint32_t
SteadyGroup::Settle(const std::vector<Member*>& alike, double leastRate) const
{
    const Estimate pooled = Judge(alike, leastRate);
    std::vector<Estimate> own;
    double meanNoise = 0;
    for (Member* member : alike)
    {
        meanNoise +=
            own.emplace_back(Judge({member}, leastRate)).noise / static_cast<double>(alike.size());
    }
    // Those whose rates wander around each other's get equal shares in the long run.
    const bool areEqual = alike.front()->pair->GetPair().GetControl().ConvergesToEqualShares() ||
                          std::all_of(own.begin(), own.end(), [&](const Estimate& estimate) {
                              return std::abs(estimate.rate - pooled.rate) <=
                                     std::max(m_all.tolerance, meanNoise) * pooled.rate;
                          });
    const Ticks now = m_all.fabric.lane.Now();
    bool isSteady = true;
    for (size_t i = 0; i < alike.size(); ++i)
    {
        const Estimate& estimate = areEqual ? pooled : own[i];
        alike[i]->rate = estimate.rate;
        alike[i]->error = estimate.error;
        alike[i]->duty = own[i].duty;
        const SkippedPair& pair = *alike[i]->pair;
        const double slack = m_all.criticalPairs.Note(pair.GetPair(),
                                                      now,
                                                      pair.GetBytesLeft() / estimate.rate,
                                                      estimate.error);
        alike[i]->harmlessError = std::min(MOST_ERROR, slack / 2);
        isSteady = isSteady && (own[i].isDutySteady || estimate.error <= alike[i]->harmlessError);
    }
    return !isSteady ? 0 : areEqual ? MOST_GAIN : GAIN_IF_UNEQUAL;
}

double
SteadyGroup::GetAffordableLength(const Member& member, Ticks watched) const
{
    // As in ErrorBudget. The rest may go at the whole link's rate, when the others have ended.
    const double lifetime =
        static_cast<double>(member.pair->GetAge()) + member.pair->GetBytesLeft() / member.rate / 2;
    // Before the settling time, the link may be emptier than it will be, with no trend to show it.
    constexpr double EARLY_BIAS = 0.1;
    const double most =
        m_watched + watched < m_settlingTime ? lifetime * m_all.tolerance / EARLY_BIAS : INFINITY;
    if (member.error <= std::max(m_all.tolerance, member.harmlessError))
    {
        return most;
    }
    return member.error > MOST_ERROR || member.rate == 0
               ? 0
               : std::min(most, lifetime * std::pow(m_all.tolerance / member.error, 2));
}

bool
SteadyGroup::TryToSkip()
{
    const size_t intervals = m_members.front().samples.size() - 1;
    const Ticks watched = static_cast<Ticks>(intervals) * m_interval;
    double bytes = 0;
    std::map<std::pair<uint64_t, bool>, std::vector<Member*>> kinds;
    const auto isUnbroken = [&](const Member& member) {
        return member.samples[intervals / 4].pauses == member.samples.back().pauses;
    };
    for (Member& member : m_members)
    {
        const double arrived = member.samples.back().bytes - member.samples[intervals / 4].bytes;
        // Packets that a higher class holds back in a switch would get through once it is carried.
        if (member.samples.back().bytesInFlight > arrived)
        {
            return false;
        }
        bytes += member.samples.back().bytes - member.samples.front().bytes;
        // The rate of one that pauses depends on when it does, so it is like no other.
        const bool isOwn = !isUnbroken(member);
        if (isOwn && watched < m_settlingTime)
        {
            return false;
        }
        kinds[{isOwn ? &member - m_members.data() : member.pair->HashCircumstances(), isOwn}]
            .push_back(&member);
    }
    const double leastRate =
        bytes / static_cast<double>(watched) / static_cast<double>(m_members.size()) / 4;
    uint32_t gain = MOST_GAIN;
    for (const auto& [key, alike] : kinds)
    {
        gain = std::min(gain, Settle(alike, leastRate));
    }
    for (const Member& member : m_members)
    {
        const double affordable =
            GetAffordableLength(member, watched) / static_cast<double>(watched);
        gain = affordable < LEAST_CARRY_GAIN
                   ? 0
                   : static_cast<uint32_t>(std::min<double>(gain, affordable));
    }
    if (gain == 0)
    {
        return false;
    }
    const bool isAsBefore =
        m_gain > 0 && std::all_of(m_members.begin(), m_members.end(), [&](const Member& member) {
            return std::abs(member.rate - member.carriedRate) <=
                   std::max(m_all.tolerance, member.harmlessError) *
                       std::max(member.rate, leastRate);
        });
    m_gain = std::min(gain, isAsBefore ? GAIN_GROWTH * m_gain : FIRST_GAIN);
    m_checksLeft = 2 * m_gain;
    m_watched += watched;
    m_carriedSince = m_all.fabric.lane.Now();
    m_interval = watched / 2;
    for (Member& member : m_members)
    {
        member.carriedRate = member.rate;
        member.dutyChange = 0;
        member.pair->CarryAt(member.rate, isUnbroken(member));
        member.samples = {member.samples.back()};
    }
    return true;
}

void
SteadyGroup::Check()
{
    bool isAsBefore = --m_checksLeft > 0;
    for (Member& member : m_members)
    {
        const double before =
            std::exchange(member.samples.front(), member.pair->Measure()).busyTicks;
        const double duty =
            (member.samples.front().busyTicks - before) / static_cast<double>(m_interval);
        // With long messages the share swings between checks. A pair with slack can wait and see.
        const double weight = member.error <= member.harmlessError ? 1.0 / 3 : 1;
        member.dutyChange += weight * (duty - member.duty - member.dutyChange);
        isAsBefore = isAsBefore && std::abs(member.dutyChange) <= MOST_DUTY_CHANGE;
    }
    if (!isAsBefore)
    {
        EndSkip();
        m_interval = m_firstInterval;
    }
    m_timer.Set(m_all.fabric.lane.Now() + m_interval);
}

} // namespace ns3::dml::detail
