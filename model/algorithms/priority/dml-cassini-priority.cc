// SPDX-License-Identifier: GPL-2.0-only

#include "dml-cassini-group.h"

#include "ns3/dml-policies.h"
#include "ns3/double.h"
#include "ns3/simulator.h"
#include "ns3/uinteger.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

namespace ns3::dml
{
namespace
{

/// Iterations until a delay's outcome is seen: the present one, the delayed one and one more.
constexpr uint64_t CASSINI_DELAY_LAG = 3;

void
WakeCassiniBy(TrafficDecision& decision, Time time)
{
    decision.wakeAt = std::min(time, decision.wakeAt.value_or(time));
}

/// Moves the job's next iteration that has not begun by @p delay, on top of any delay to come.
void
GiveCassiniSlot(detail::CassiniJob& job, double delay, TrafficDecision& decision)
{
    const double ahead = job.isFresh ? 0 : job.GetPeriod();
    const Time end = Seconds(std::max(0.0, job.GetIterationStart() + ahead));
    const Time start = Seconds(job.GetPhase() + ahead + delay);
    job.slot = {job.state->iterationsDone + (job.isFresh ? 0 : 1), Simulator::Now() + start};
    if (start > end)
    {
        decision.plans.push_back({job.state->id, {}, start - end});
    }
}

/**
 * `cassini`: delays jobs that share links so that their exchanges take turns (Rajasekaran, Ghobadi
 * and Akella, arXiv:2308.00852). It chooses no placements and changes no class. It is an oracle
 * only in that it does not delay a job that is about to end.
 */
class CassiniPriority : public PriorityPolicy
{
  public:
    static TypeId GetTypeId();

    TrafficDecision PlanTraffic(const ClusterView& view) override;
    std::vector<PriorityDecision> Prioritize(const ClusterView& view) override;

  private:
    /// Where a job was left on the circle.
    struct Mark
    {
        uint64_t iterations;
        double phase;
    };

    /// What is remembered of a group. Times are in seconds.
    struct Watch
    {
        std::vector<Mark> marks;
        double markedAt = 0;
        double perimeter = 0;
        std::optional<double> blurredSince;
        /// Whether delays were given whose outcome has not been seen.
        bool isOnTrial = false;
        /// Whether the jobs have drifted without meeting, so that they may meet at any time.
        bool isLoose = false;
        /// It doubles when delays miss their aim, and halves when they meet it.
        double distrust = 1;
        double restsUntil = 0;
    };

    /// Brings m_jobs up to date. @return Those that a delay could help.
    std::vector<detail::CassiniJob*> ListPeriodicJobs(const ClusterView& view,
                                                      TrafficDecision& decision);
    /// Forgets what was learnt of the job, if the links have changed its phases.
    void FollowLinks(detail::CassiniJob& job, const ClusterView& view);
    /// @return The seconds after which to look again.
    double Follow(const detail::CassiniGroup& group, Watch& watch, TrafficDecision& decision) const;
    /// How far the jobs have moved against each other since they were marked, in shortest periods.
    static double MeasureDrift(const detail::CassiniGroup& group, const Watch& watch);
    void EndTrial(const detail::CassiniGroup& group, Watch& watch) const;
    void Adjust(const detail::CassiniGroup& group, Watch& watch, TrafficDecision& decision) const;

    /// Shortens the job's coming delay by as much as its present iteration runs late.
    void KeepSlot(detail::CassiniJob& job, TrafficDecision& decision) const;

    double m_drift = 0;
    double m_precision = 0;
    uint32_t m_maxTurns = 0;
    uint64_t m_linkChanges = 0;
    std::map<JobId, detail::CassiniJob> m_jobs;
    /// By each member's id and restarts.
    std::map<std::vector<std::pair<JobId, uint32_t>>, Watch> m_watches;
};

DML_REGISTER(PriorityPolicy, CassiniPriority, "cassini");

TypeId
CassiniPriority::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::CassiniPriority")
            .SetParent<PriorityPolicy>()
            .SetGroupName("Dml")
            .AddConstructor<CassiniPriority>()
            .AddAttribute("Drift",
                          "The share of a period that jobs may drift before they are shifted anew.",
                          DoubleValue(0.05),
                          MakeDoubleAccessor(&CassiniPriority::m_drift),
                          MakeDoubleChecker<double>(0.001, 0.5))
            .AddAttribute("Precision",
                          "The share by which a period may be rounded to fit a circle.",
                          DoubleValue(0.03),
                          MakeDoubleAccessor(&CassiniPriority::m_precision),
                          MakeDoubleChecker<double>(1e-6, 0.2))
            .AddAttribute("MaxTurns",
                          "The most iterations of one job that a circle may hold.",
                          UintegerValue(4),
                          MakeUintegerAccessor(&CassiniPriority::m_maxTurns),
                          MakeUintegerChecker<uint32_t>(1, 64));
    return tid;
}

std::vector<PriorityDecision>
CassiniPriority::Prioritize(const ClusterView& /*view*/)
{
    return {};
}

TrafficDecision
CassiniPriority::PlanTraffic(const ClusterView& view)
{
    constexpr double LONGEST_SLEEP = 86400;
    TrafficDecision decision;
    decltype(m_watches) watches;
    const std::vector<detail::CassiniJob*> jobs = ListPeriodicJobs(view, decision);
    for (const detail::CassiniGroup& group :
         detail::FindCassiniGroups(jobs, m_precision, m_maxTurns))
    {
        std::vector<std::pair<JobId, uint32_t>> members;
        members.reserve(group.jobs.size());
        for (const detail::CassiniJob* job : group.jobs)
        {
            members.emplace_back(job->state->id, job->restarts);
        }
        Watch fresh;
        fresh.markedAt = Simulator::Now().GetSeconds();
        Watch& watch = watches[members] = m_watches.try_emplace(members, fresh).first->second;
        const double sleep = std::min(Follow(group, watch, decision), LONGEST_SLEEP);
        WakeCassiniBy(decision, Simulator::Now() + std::max(Seconds(sleep), TimeStep(1)));
    }
    m_watches = std::move(watches);
    for (detail::CassiniJob* job : jobs)
    {
        KeepSlot(*job, decision);
    }
    return decision;
}

std::vector<detail::CassiniJob*>
CassiniPriority::ListPeriodicJobs(const ClusterView& view, TrafficDecision& decision)
{
    decltype(m_jobs) known;
    known.swap(m_jobs);
    std::vector<detail::CassiniJob*> jobs;
    for (const JobId id : view.GetRunning())
    {
        const JobState& state = view.GetJob(id);
        // Workers that do not wait for each other have no common phase.
        if (state.linkBytes.empty() || state.spec.sync == "ps-async" ||
            state.spec.options->staleness > 0 ||
            state.spec.iterations - state.iterationsDone < CASSINI_DELAY_LAG)
        {
            continue;
        }
        if (auto node = known.extract(id); node && node.mapped().restarts == state.restarts)
        {
            m_jobs.insert(std::move(node));
        }
        const auto [place, isNew] = m_jobs.try_emplace(id, state, view);
        detail::CassiniJob& job = place->second;
        job.state = &state;
        job.isFresh = isNew;
        if (view.CountLinkChanges() != m_linkChanges)
        {
            FollowLinks(job, view);
        }
        if (state.readyAt > Simulator::Now())
        {
            WakeCassiniBy(decision, state.readyAt);
        }
        else if (job.GetExchange() > 0 && job.GetPeriod() > 0)
        {
            jobs.push_back(&job);
        }
    }
    m_linkChanges = view.CountLinkChanges();
    return jobs;
}

void
CassiniPriority::FollowLinks(detail::CassiniJob& job, const ClusterView& view)
{
    if (const detail::CassiniJob present(*job.state, view); present.phases != job.phases)
    {
        job.phases = present.phases;
        job.timedPhases = present.timedPhases;
        job.hasRunClear = false;
        m_watches.clear();
    }
}

double
CassiniPriority::Follow(const detail::CassiniGroup& group,
                        Watch& watch,
                        TrafficDecision& decision) const
{
    const double now = Simulator::Now().GetSeconds();
    const double period = group.GetLongestPeriod();
    // What has held for long is looked at seldom, so that fast-forward stays fast.
    const auto getSleep = [&] { return std::max(period, (now - watch.markedAt) / 4); };
    const auto isDelayHidden = [](const detail::CassiniJob* job) {
        return job->slot &&
               job->state->iterationsDone + 1 < job->slot->iteration + CASSINI_DELAY_LAG;
    };
    if (group.jobs.size() > 1 && std::any_of(group.jobs.begin(),
                                             group.jobs.end(),
                                             std::mem_fn(&detail::CassiniJob::isFresh)))
    {
        // Only now can a newcomer be shifted before it meets the others.
        Adjust(group, watch, decision);
        return period;
    }
    if (group.jobs.size() < 2 || now < watch.restsUntil ||
        std::any_of(group.jobs.begin(), group.jobs.end(), isDelayHidden))
    {
        return getSleep();
    }
    if (const double since = watch.blurredSince.value_or(now);
        group.IsBlurred() && now < since + period)
    {
        constexpr double LOOKS_A_PERIOD = 8;
        watch.blurredSince = since;
        return period / LOOKS_A_PERIOD;
    }
    watch.blurredSince.reset();
    if (watch.isOnTrial)
    {
        EndTrial(group, watch);
    }
    if (now >= watch.restsUntil)
    {
        Adjust(group, watch, decision);
    }
    return getSleep();
}

double
CassiniPriority::MeasureDrift(const detail::CassiniGroup& group, const Watch& watch)
{
    if (watch.marks.empty())
    {
        return INFINITY;
    }
    std::vector<double> lateness(group.jobs.size());
    for (size_t i = 0; i < group.jobs.size(); ++i)
    {
        const detail::CassiniJob& job = *group.jobs[i];
        const Mark& mark = watch.marks[i];
        const auto iterations = static_cast<double>(job.state->iterationsDone - mark.iterations);
        lateness[i] = job.GetPhase() - mark.phase - iterations * group.GetPeriod(i);
    }
    const auto [least, most] = std::minmax_element(lateness.begin(), lateness.end());
    return (*most - *least) / group.GetShortestPeriod();
}

void
CassiniPriority::EndTrial(const detail::CassiniGroup& group, Watch& watch) const
{
    constexpr double MOST_DISTRUST = 64;
    // Rounding alone may move the jobs so far while the delays take effect.
    const bool hasHeld = MeasureDrift(group, watch) <= m_drift + CASSINI_DELAY_LAG * m_precision;
    watch.isOnTrial = false;
    watch.distrust = std::clamp(watch.distrust * (hasHeld ? 0.5 : 2), 1.0, MOST_DISTRUST);
    watch.restsUntil =
        Simulator::Now().GetSeconds() + (watch.distrust - 1) * group.GetLongestPeriod();
    for (detail::CassiniJob* job : group.jobs)
    {
        job->hasRunClear = job->hasRunClear || hasHeld;
    }
}

void
CassiniPriority::Adjust(const detail::CassiniGroup& group,
                        Watch& watch,
                        TrafficDecision& decision) const
{
    // No rotation is counted on for more iterations than this.
    constexpr double MOST_PERIODS = 64;
    const bool hasMoved = MeasureDrift(group, watch) > m_drift ||
                          std::abs(watch.perimeter / group.perimeter - 1) > m_drift;
    if (!hasMoved && !watch.isLoose)
    {
        return;
    }
    const detail::CassiniCircle circle = group.MakeCircle(m_drift * group.GetShortestPeriod());
    watch.isLoose = !circle.IsOverloaded();
    if (!hasMoved && watch.isLoose)
    {
        return;
    }
    const double horizon =
        std::min(group.GetHorizon(), MOST_PERIODS * group.GetLongestPeriod() / watch.distrust);
    const std::vector<double> delays = group.AddSlack(circle.FindDelays(horizon));
    watch.isOnTrial = !delays.empty() && circle.DoesPay(delays, horizon);
    watch.markedAt = Simulator::Now().GetSeconds();
    watch.perimeter = group.perimeter;
    watch.marks.resize(group.jobs.size());
    for (size_t i = 0; i < group.jobs.size(); ++i)
    {
        detail::CassiniJob& job = *group.jobs[i];
        if (watch.isOnTrial)
        {
            GiveCassiniSlot(job, delays[i], decision);
        }
        watch.marks[i] = {job.state->iterationsDone, job.GetPhase()};
    }
}

void
CassiniPriority::KeepSlot(detail::CassiniJob& job, TrafficDecision& decision) const
{
    if (!job.slot)
    {
        return;
    }
    detail::CassiniJob::Slot& slot = *job.slot;
    const Time now = Simulator::Now();
    const Time due = now + Seconds(job.GetIterationStart() + job.GetPeriod());
    // The policy does not run when an iteration ends, so it looks often while one is overdue.
    const Time step = std::max(Seconds(m_drift * job.GetPeriod() / 2), TimeStep(1));
    if (!job.IsSlotAhead() || now + step / 2 >= slot.start)
    {
        // A revision that came after one worker had begun would hit the iteration after.
        if (std::exchange(slot.isRevised, false))
        {
            decision.plans.push_back({job.state->id, {}, Time(0)});
        }
    }
    else if (now < due + step / 2)
    {
        WakeCassiniBy(decision, due + step / 2);
    }
    else
    {
        slot.isRevised = true;
        decision.plans.push_back({job.state->id, {}, slot.start - now - step / 2});
        WakeCassiniBy(decision, now + step);
    }
}

} // namespace
} // namespace ns3::dml
