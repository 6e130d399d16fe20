// SPDX-License-Identifier: GPL-2.0-only

#include "dml-cassini-circle.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace ns3::dml::detail
{

namespace
{

/// Of a perimeter or a link's capacity, the share that is only rounding.
constexpr double CIRCLE_ROUNDING = 1e-7;

double
WrapOnCircle(double time, double perimeter)
{
    const double rest = time - perimeter * std::floor(time / perimeter);
    return rest > perimeter * (1 - CIRCLE_ROUNDING) ? 0 : std::max(rest, 0.0);
}

} // namespace

std::vector<uint32_t>
CountCircleTurns(const std::vector<double>& periods, double precision, uint32_t mostTurns)
{
    const double longest = *std::max_element(periods.begin(), periods.end());
    for (uint32_t turnsOfLongest = 1; turnsOfLongest <= mostTurns; ++turnsOfLongest)
    {
        const double perimeter = turnsOfLongest * longest;
        std::vector<uint32_t> turns;
        for (const double period : periods)
        {
            const double count = std::round(perimeter / period);
            if (count <= mostTurns && std::abs(count * period / perimeter - 1) <= precision)
            {
                turns.push_back(static_cast<uint32_t>(count));
            }
        }
        if (turns.size() == periods.size())
        {
            return turns;
        }
    }
    return {};
}

bool
CassiniCircle::Burst::operator<(const Burst& other) const
{
    return std::tie(job, start, length, demand) <
           std::tie(other.job, other.start, other.length, other.demand);
}

CassiniCircle::CassiniCircle(double perimeter, std::vector<uint32_t> turns, double gap)
    : m_perimeter(perimeter),
      m_turns(std::move(turns)),
      m_gap(gap),
      m_linksOfJob(m_turns.size())
{
}

void
CassiniCircle::AddLink(const Link& link)
{
    for (const Burst& burst : link)
    {
        std::vector<size_t>& links = m_linksOfJob[burst.job];
        if (links.empty() || links.back() != m_links.size())
        {
            links.push_back(m_links.size());
        }
    }
    m_links.push_back(link);
}

double
CassiniCircle::GetPeriod(size_t job) const
{
    return m_perimeter / m_turns[job];
}

double
CassiniCircle::GetExcess(const Link& link, const Delays& delays, double gap) const
{
    // A gap counts as a weak demand, so that it gives way where there is no room for it.
    constexpr double GAP_DEMAND = 0.25;
    std::vector<std::pair<double, double>> steps;
    steps.reserve(4 * link.size());
    double load = 0;
    const auto add = [&](double start, double length, double demand) {
        const double from = WrapOnCircle(start, m_perimeter);
        const bool wraps = from + length > m_perimeter;
        load += wraps ? demand : 0;
        steps.emplace_back(from, demand);
        steps.emplace_back(from + length - (wraps ? m_perimeter : 0), -demand);
    };
    for (const Burst& burst : link)
    {
        for (uint32_t turn = 0; burst.job < delays.size() && turn < m_turns[burst.job]; ++turn)
        {
            const double start = burst.start + delays[burst.job] + turn * GetPeriod(burst.job);
            add(start, burst.length, burst.demand);
            add(start + burst.length, gap, GAP_DEMAND * burst.demand);
        }
    }
    std::sort(steps.begin(), steps.end());
    steps.emplace_back(m_perimeter, 0);

    double excess = 0;
    double last = 0;
    for (const auto& [time, change] : steps)
    {
        excess += std::max(0.0, load - 1) * (time - last);
        last = time;
        load += change;
    }
    return excess;
}

bool
CassiniCircle::IsOverloaded() const
{
    return GetCost(Delays(m_turns.size()), 1, 0) > CIRCLE_ROUNDING * m_perimeter;
}

double
CassiniCircle::GetCost(const Delays& delays, double weight, double gap) const
{
    double cost = std::accumulate(delays.begin(), delays.end(), 0.0);
    for (const Link& link : m_links)
    {
        cost += weight * GetExcess(link, delays, gap);
    }
    return cost;
}

double
CassiniCircle::GetJobCost(size_t job, const Delays& delays, double weight) const
{
    double cost = delays[job];
    for (const size_t link : m_linksOfJob[job])
    {
        cost += weight * GetExcess(m_links[link], delays, m_gap);
    }
    return cost;
}

CassiniCircle::Delays
CassiniCircle::ListFits(size_t job, const Delays& delays, bool isAfter) const
{
    Delays fits;
    const auto addFits = [&](const Burst& own, const Burst& other) {
        for (uint32_t turn = 0; turn < m_turns[other.job]; ++turn)
        {
            const double together =
                other.start + delays[other.job] + turn * GetPeriod(other.job) - own.start;
            const double touching = together + (isAfter ? other.length : -own.length);
            fits.push_back(WrapOnCircle(touching, GetPeriod(job)));
            fits.push_back(WrapOnCircle(touching + (isAfter ? m_gap : -m_gap), GetPeriod(job)));
        }
    };
    for (const size_t link : m_linksOfJob[job])
    {
        for (const Burst& own : m_links[link])
        {
            for (const Burst& other : m_links[link])
            {
                if (own.job == job && other.job != job && other.job < delays.size())
                {
                    addFits(own, other);
                }
            }
        }
    }
    std::sort(fits.begin(), fits.end());
    fits.erase(std::unique(fits.begin(), fits.end()), fits.end());
    return fits;
}

CassiniCircle::Move
CassiniCircle::ChooseMove(size_t job, Delays delays, const Delays& choices, double weight) const
{
    Move best{0, INFINITY};
    for (const double delay : choices)
    {
        delays[job] = delay;
        if (const double cost = GetJobCost(job, delays, weight); cost < best.cost)
        {
            best = {delay, cost};
        }
    }
    return best;
}

CassiniCircle::Delays
CassiniCircle::Pack(double weight) const
{
    Delays delays;
    delays.reserve(m_turns.size());
    for (size_t job = 0; job < m_turns.size(); ++job)
    {
        delays.push_back(0);
        delays[job] = ChooseMove(job, delays, ListFits(job, delays, true), weight).delay;
    }
    return delays;
}

CassiniCircle::Delays
CassiniCircle::TurnBack(const Delays& delays) const
{
    Delays best = delays;
    for (const double back : delays)
    {
        Delays turned(delays.size());
        for (size_t job = 0; job < delays.size(); ++job)
        {
            turned[job] = WrapOnCircle(delays[job] - back, GetPeriod(job));
        }
        if (std::accumulate(turned.begin(), turned.end(), 0.0) <
            std::accumulate(best.begin(), best.end(), 0.0))
        {
            best = turned;
        }
    }
    return best;
}

CassiniCircle::Delays
CassiniCircle::Improve(Delays delays, double weight) const
{
    constexpr size_t MOST_MOVES = 8;
    for (size_t moves = 0; moves < MOST_MOVES; ++moves)
    {
        Delays best;
        double mostSaved = 0;
        // Of equal moves the later job's is taken.
        for (size_t job = delays.size(); job-- > 0;)
        {
            const double cost = GetJobCost(job, delays, weight);
            if (cost <= mostSaved + CIRCLE_ROUNDING * m_perimeter)
            {
                continue;
            }
            Delays choices = ListFits(job, delays, true);
            const Delays before = ListFits(job, delays, false);
            choices.insert(choices.end(), before.begin(), before.end());
            choices.push_back(0);
            const Move move = ChooseMove(job, delays, choices, weight);
            if (cost - move.cost > mostSaved + CIRCLE_ROUNDING * m_perimeter)
            {
                mostSaved = cost - move.cost;
                best = delays;
                best[job] = move.delay;
            }
        }
        if (best.empty())
        {
            break;
        }
        delays = best;
    }
    return delays;
}

std::vector<double>
CassiniCircle::FindDelays(double horizon) const
{
    if (!IsOverloaded())
    {
        return {};
    }
    const double weight = GetWeight(horizon);
    const Delays none(m_turns.size());
    // Single moves are cheap to carry out, but cannot gather scattered room. Packing can.
    const Delays nudged = Improve(none, weight);
    const Delays packed = Improve(TurnBack(Pack(weight)), weight);
    const double rounding = CIRCLE_ROUNDING * m_perimeter;
    const Delays& best = GetCost(packed, weight, m_gap) < GetCost(nudged, weight, m_gap) - rounding
                             ? packed
                             : nudged;
    return DoesPay(best, horizon) ? best : Delays();
}

bool
CassiniCircle::DoesPay(const std::vector<double>& delays, double horizon) const
{
    const double weight = GetWeight(horizon);
    return GetCost(delays, weight, 0) <
           GetCost(Delays(delays.size()), weight, 0) - CIRCLE_ROUNDING * m_perimeter;
}

double
CassiniCircle::GetWeight(double horizon) const
{
    // Two jobs that overlap both lose that time, once a turn. Links count by their mean.
    return 2 * horizon / m_perimeter / static_cast<double>(std::max<size_t>(m_links.size(), 1));
}

} // namespace ns3::dml::detail
