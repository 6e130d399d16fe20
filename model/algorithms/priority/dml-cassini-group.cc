// SPDX-License-Identifier: GPL-2.0-only

#include "dml-cassini-group.h"

#include "ns3/simulator.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace ns3::dml::detail
{

namespace
{

/// Adds @p job unless the periods then fit no circle.
bool
JoinCassiniGroup(CassiniGroup& group, CassiniJob* job, double precision, uint32_t mostTurns)
{
    std::vector<CassiniJob*> jobs = group.jobs;
    jobs.push_back(job);
    std::vector<double> periods(jobs.size());
    std::vector<double> ideals(jobs.size());
    bool areMeasured = true;
    for (size_t i = 0; i < jobs.size(); ++i)
    {
        periods[i] = jobs[i]->GetPeriod();
        ideals[i] = jobs[i]->state->idealIteration.GetSeconds();
        areMeasured = areMeasured && jobs[i]->hasRunClear;
    }
    std::vector<uint32_t> turns = CountCircleTurns(periods, precision, mostTurns);
    if (turns.empty() && !areMeasured)
    {
        // An estimate beside a measurement may hide that two jobs are alike.
        turns = CountCircleTurns(ideals, precision, mostTurns);
    }
    if (turns.empty())
    {
        return false;
    }
    group = {jobs, turns, 0};
    for (size_t i = 0; i < jobs.size(); ++i)
    {
        // Periods are rounded up, since a job can only be held back.
        group.perimeter = std::max(group.perimeter, turns[i] * periods[i]);
    }
    return true;
}

/// For each job, the others that share a link with it.
std::vector<std::set<size_t>>
FindCassiniRivals(const std::vector<CassiniJob*>& jobs)
{
    std::map<LinkId, std::vector<size_t>> users;
    std::vector<std::set<size_t>> rivals(jobs.size());
    for (size_t job = 0; job < jobs.size(); ++job)
    {
        for (const auto& [link, bytes] : jobs[job]->state->linkBytes)
        {
            for (const size_t other : users[link])
            {
                rivals[job].insert(other);
                rivals[other].insert(job);
            }
            users[link].push_back(job);
        }
    }
    return rivals;
}

bool
CanOverloadLink(const CassiniCircle::Link& link)
{
    std::map<size_t, double> peaks;
    for (const CassiniCircle::Burst& burst : link)
    {
        peaks[burst.job] = std::max(peaks[burst.job], burst.demand);
    }
    double sum = 0;
    for (const auto& [job, peak] : peaks)
    {
        sum += peak;
    }
    return peaks.size() > 1 && sum > 1;
}

void
AddCassiniBursts(const CassiniJob& job,
                 size_t index,
                 double iterationStart,
                 std::map<LinkId, CassiniCircle::Link>& links)
{
    for (const auto& [offset, phase] : job.timedPhases)
    {
        const double stretch = job.GetPeriod() / job.state->idealIteration.GetSeconds();
        for (const auto& [link, demand] : phase.demands)
        {
            links[link].push_back(
                {index, iterationStart + stretch * offset, stretch * phase.length, demand});
        }
    }
    if (!job.timedPhases.empty())
    {
        return;
    }
    const double stretch = job.GetExchange() / (job.phases[0].length + job.phases[1].length);
    double start = iterationStart + job.GetPeriod() - job.GetExchange();
    for (const CassiniJob::Phase& phase : job.phases)
    {
        for (const auto& [link, demand] : phase.demands)
        {
            links[link].push_back({index, start, stretch * phase.length, demand});
        }
        start += stretch * phase.length;
    }
}

double
MeasureBurstLoss(const CassiniCircle::Burst& burst, const CassiniCircle::Link& others)
{
    double loss = 0;
    for (const CassiniCircle::Burst& other : others)
    {
        const double overlap = std::min(burst.start + burst.length, other.start + other.length) -
                               std::max(burst.start, other.start);
        loss += std::max(0.0, overlap) * std::max(0.0, burst.demand + other.demand - 1);
    }
    return loss;
}

} // namespace

CassiniJob::CassiniJob(const JobState& job, const ClusterView& view)
    : state(&job),
      restarts(job.restarts)
{
    for (const JobFlow& flow : view.GetFlows(job.id))
    {
        Phase& phase = phases[flow.isPull ? 1 : 0];
        for (const auto& [link, share] : flow.links)
        {
            double& seconds = phase.demands[link];
            seconds += 8 * share * static_cast<double>(flow.bytesPerIteration) /
                       view.GetTopology().GetLinks()[link].rate;
            phase.length = std::max(phase.length, seconds);
        }
    }
    for (const TrafficPhase& traffic : view.GetTrafficPhases(job.id))
    {
        Phase& phase = timedPhases.emplace_back(traffic.start, Phase{traffic.length, {}}).second;
        for (const auto& [link, bytes] : traffic.linkBytes)
        {
            phase.demands[link] =
                std::min(1.0,
                         8 * bytes / view.GetTopology().GetLinks()[link].rate / traffic.length);
        }
    }
    for (Phase& phase : phases)
    {
        for (auto& [link, demand] : phase.demands)
        {
            demand = phase.length > 0 ? demand / phase.length : 0;
        }
    }
}

double
CassiniJob::GetPeriod() const
{
    // Headers and latency explain so much of an exchange. More may be the very contention that is
    // to be removed.
    constexpr double MOST_OVERHEAD = 0.1;
    const double ideal = state->idealIteration.GetSeconds();
    const double extra = std::max(0.0, state->shortestIteration.GetSeconds() - ideal);
    const bool isOwn =
        hasRunClear || extra <= MOST_OVERHEAD * (phases[0].length + phases[1].length);
    return ideal + (isOwn ? extra : 0);
}

double
CassiniJob::GetExchange() const
{
    // Beyond twice its ideal length, the time is more likely a straggler's.
    const double ideal = phases[0].length + phases[1].length;
    return ideal + std::min(ideal, GetPeriod() - state->idealIteration.GetSeconds());
}

double
CassiniJob::GetIterationStart() const
{
    const Time held = slot && !IsSlotAhead() ? slot->start : Time(0);
    return (std::max({state->readyAt, state->lastIterationEnd, held}) - Simulator::Now())
        .GetSeconds();
}

double
CassiniJob::GetPhase() const
{
    return slot && IsSlotAhead() ? (slot->start - Simulator::Now()).GetSeconds() - GetPeriod()
                                 : GetIterationStart();
}

bool
CassiniJob::IsSlotAhead() const
{
    return slot && state->iterationsDone < slot->iteration;
}

double
CassiniJob::GetTimeLeft() const
{
    return static_cast<double>(state->spec.iterations - state->iterationsDone) * GetPeriod();
}

double
CassiniGroup::GetPeriod(size_t job) const
{
    return perimeter / turns[job];
}

double
CassiniGroup::GetShortestPeriod() const
{
    return perimeter / *std::max_element(turns.begin(), turns.end());
}

double
CassiniGroup::GetLongestPeriod() const
{
    return perimeter / *std::min_element(turns.begin(), turns.end());
}

double
CassiniGroup::GetHorizon() const
{
    double horizon = INFINITY;
    for (size_t i = 0; i < jobs.size(); ++i)
    {
        // The present iteration is beyond the reach of a delay.
        horizon = std::min(horizon, jobs[i]->GetTimeLeft() - GetPeriod(i));
        const double slip = 1 - jobs[i]->GetPeriod() / GetPeriod(i);
        if (slip > 0 && jobs[i]->state->shortestIteration.IsStrictlyPositive())
        {
            horizon = std::min(horizon, jobs[i]->GetExchange() / slip / 2);
        }
    }
    return std::max(horizon, 0.0);
}

bool
CassiniGroup::IsBlurred() const
{
    double lastEnd = -INFINITY;
    double firstExchange = INFINITY;
    for (const CassiniJob* job : jobs)
    {
        const double start = job->GetIterationStart();
        if (job->state->shortestIteration.IsStrictlyPositive())
        {
            lastEnd = std::max(lastEnd, start);
        }
        firstExchange = std::min(firstExchange, start + job->GetPeriod() - job->GetExchange());
    }
    return firstExchange < lastEnd;
}

double
CassiniGroup::GetImminentLoss(size_t job) const
{
    if (jobs[job]->isFresh)
    {
        return 0;
    }
    std::map<LinkId, CassiniCircle::Link> own;
    AddCassiniBursts(*jobs[job], job, jobs[job]->GetIterationStart(), own);
    std::map<LinkId, CassiniCircle::Link> others;
    for (size_t i = 0; i < jobs.size(); ++i)
    {
        if (i != job && !jobs[i]->isFresh)
        {
            AddCassiniBursts(*jobs[i], i, jobs[i]->GetIterationStart(), others);
        }
    }
    // A push and a pull may each lose time, on different links.
    std::map<double, double> lossesByStart;
    for (const auto& [link, bursts] : own)
    {
        for (const CassiniCircle::Burst& burst : bursts)
        {
            double& loss = lossesByStart[burst.start];
            loss = std::max(loss, MeasureBurstLoss(burst, others[link]));
        }
    }
    double sum = 0;
    for (const auto& [start, loss] : lossesByStart)
    {
        sum += loss;
    }
    return sum;
}

std::vector<double>
CassiniGroup::AddSlack(std::vector<double> delays) const
{
    double slack = 0;
    for (size_t i = 0; i < delays.size(); ++i)
    {
        const double room = delays[i] + jobs[i]->GetPhase() - jobs[i]->GetIterationStart();
        slack = std::max(slack, GetImminentLoss(i) - room);
    }
    for (double& delay : delays)
    {
        delay += slack;
    }
    return delays;
}

CassiniCircle
CassiniGroup::MakeCircle(double gap) const
{
    std::map<LinkId, CassiniCircle::Link> links;
    for (size_t i = 0; i < jobs.size(); ++i)
    {
        AddCassiniBursts(*jobs[i], i, jobs[i]->GetPhase(), links);
    }
    CassiniCircle circle(perimeter, turns, gap);
    std::set<CassiniCircle::Link> seen;
    for (const auto& [id, link] : links)
    {
        if (CanOverloadLink(link) && seen.insert(link).second)
        {
            circle.AddLink(link);
        }
    }
    return circle;
}

std::vector<CassiniGroup>
FindCassiniGroups(const std::vector<CassiniJob*>& jobs, double precision, uint32_t mostTurns)
{
    const std::vector<std::set<size_t>> rivals = FindCassiniRivals(jobs);
    std::vector<CassiniGroup> groups;
    std::vector<bool> isTaken(jobs.size());
    for (size_t root = 0; root < jobs.size(); ++root)
    {
        if (isTaken[root] || rivals[root].empty())
        {
            continue;
        }
        CassiniGroup group{{jobs[root]}, {1}, jobs[root]->GetPeriod()};
        isTaken[root] = true;
        std::vector<size_t> walk{root};
        for (size_t next = 0; next < walk.size(); ++next)
        {
            for (const size_t rival : rivals[walk[next]])
            {
                if (!isTaken[rival] && JoinCassiniGroup(group, jobs[rival], precision, mostTurns))
                {
                    isTaken[rival] = true;
                    walk.push_back(rival);
                }
            }
        }
        groups.push_back(std::move(group));
    }
    return groups;
}

} // namespace ns3::dml::detail
