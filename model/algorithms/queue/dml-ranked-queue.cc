// SPDX-License-Identifier: GPL-2.0-only

#include "dml-ranked-queue.h"

#include "ns3/simulator.h"

#include <algorithm>
#include <utility>

namespace ns3::dml::detail
{
namespace
{

/// For a running job that has been displaced: where it is, or else elsewhere, or else later.
void
KeepRunning(const JobState& job, RoomPlan& plan, QueueDecision& decision)
{
    if (plan.Restore(job))
    {
        return;
    }
    decision.preempt.push_back(job.id);
    if (plan.Add(job))
    {
        decision.start.push_back(job.id);
    }
}

} // namespace

QueueDecision
RankedQueue::Admit(const ClusterView& view)
{
    const bool hasPreempted = !m_favoured.empty();
    NoteRefusals(view);
    Backlog::News news = m_backlog.Follow(view);
    m_changed.merge(news.jobs);
    const bool isNew = std::exchange(m_isStale, false) || news.isMajor;
    if (!isNew && !hasPreempted && !view.GetRunning().empty())
    {
        return {};
    }
    const std::vector<JobId> rejected = isNew ? Reorder(view) : std::vector<JobId>();
    QueueDecision decision = Fill(view, isNew && IsPreemptive());
    decision.reject = rejected;
    if (view.GetRunning().empty() && decision.start.empty())
    {
        // The placement policy may find room where the plan did not, or the cluster rejects them.
        Backlog::Walk walk(m_backlog, m_weigh);
        while (const std::optional<JobId> id = walk.Next())
        {
            decision.start.push_back(*id);
        }
    }
    if (!m_favoured.empty())
    {
        // To hand back the room if the placement policy does not use it.
        decision.wakeAt = Simulator::Now() + TimeStep(1);
    }
    return decision;
}

Backlog::Weigh
RankedQueue::MakeWeigh(const Backlog& /*backlog*/, const ClusterView& /*view*/)
{
    return {};
}

bool
RankedQueue::IsPreemptive() const
{
    return true;
}

void
RankedQueue::RankAgain()
{
    m_isStale = true;
}

double
RankedQueue::GetSecondsLeft(const JobState& job, const ClusterView& view)
{
    return static_cast<double>(job.spec.iterations - job.iterationsDone) *
           view.GetIterationEstimate(job.id).GetSeconds();
}

double
RankedQueue::GetRestartSeconds(const JobState& job)
{
    if (job.status == JobStatus::Running)
    {
        return std::max(0.0, (job.readyAt - Simulator::Now()).GetSeconds());
    }
    return job.start ? job.spec.options->costs.preempt.GetSeconds() : 0;
}

double
RankedQueue::GetSwapSeconds(const JobState& job)
{
    const bool isRunning = job.status == JobStatus::Running;
    return GetRestartSeconds(job) - (isRunning ? job.spec.options->costs.preempt.GetSeconds() : 0);
}

std::vector<JobId>
RankedQueue::Reorder(const ClusterView& view)
{
    ++m_rankings;
    std::vector<JobId> jobs = view.GetRunning();
    std::copy_if(m_changed.begin(), m_changed.end(), std::back_inserter(jobs), [&](JobId id) {
        return view.GetJob(id).status == JobStatus::Waiting;
    });
    m_changed.clear();
    SortByArrival(jobs, view);

    const Scores scores = Rank(jobs, view);
    for (const auto& [id, score] : scores)
    {
        const JobState& job = view.GetJob(id);
        m_backlog.Rank(id,
                       score,
                       {job.status != JobStatus::Running, job.arrival.GetTimeStep(), id});
    }
    std::vector<JobId> rejected;
    for (const JobId id : jobs)
    {
        if (scores.count(id) == 0)
        {
            m_backlog.Forget(rejected.emplace_back(id));
        }
    }
    m_weigh = MakeWeigh(m_backlog, view);
    return rejected;
}

QueueDecision
RankedQueue::Fill(const ClusterView& view, bool mayPreempt)
{
    Backlog::Walk walk(m_backlog, m_weigh);
    std::vector<std::pair<std::pair<double, Backlog::Tie>, JobId>> running;
    for (const JobId id : view.GetRunning())
    {
        walk.Include(id);
        running.emplace_back(m_backlog.GetPlace(id), id);
    }
    std::sort(running.rbegin(), running.rend());
    std::vector<const JobState*> behind;
    behind.reserve(running.size());
    for (const auto& [place, id] : running)
    {
        behind.push_back(&view.GetJob(id));
    }

    QueueDecision decision{{}, true};
    RoomPlan plan(view);
    while (const std::optional<JobId> id = walk.Next())
    {
        const JobState& job = view.GetJob(*id);
        if (job.status == JobStatus::Running)
        {
            behind.pop_back();
            if (plan.GetSize(job.id).workers == 0)
            {
                KeepRunning(job, plan, decision);
                walk.Resume();
            }
            continue;
        }
        const auto refusal = m_refusals.find(job.id);
        const bool isBarred =
            mayPreempt && refusal != m_refusals.end() && m_rankings < refusal->second.until;
        const bool fits = plan.Add(job);
        const bool isFavoured = !fits && mayPreempt && !isBarred && Displace(job, behind, plan);
        if (isFavoured)
        {
            m_favoured.push_back(job.id);
        }
        if (fits || isFavoured)
        {
            decision.start.push_back(job.id);
            walk.Resume();
        }
        else if (!isBarred)
        {
            // Servers may fit once other jobs have made first fit put the workers elsewhere.
            walk.SkipAlike(plan.LackedWorkerRoom());
        }
    }
    return decision;
}

bool
RankedQueue::Displace(const JobState& job,
                      const std::vector<const JobState*>& behind,
                      RoomPlan& plan)
{
    std::vector<const JobState*> removed;
    bool fits = false;
    for (auto other = behind.begin(); other != behind.end() && !fits; ++other)
    {
        if (plan.GetSize((*other)->id).workers > 0)
        {
            plan.Remove(*removed.emplace_back(*other));
            fits = plan.Add(job);
        }
    }
    std::for_each(removed.rbegin(), removed.rend(), [&](const JobState* other) {
        if (!fits)
        {
            plan.Restore(*other);
            return;
        }
        // First fit may have put the job on hosts that it can do without.
        RoomPlan trial = plan;
        trial.Remove(job);
        if (trial.Restore(*other) && trial.Add(job))
        {
            plan = std::move(trial);
        }
    });
    return fits;
}

void
RankedQueue::NoteRefusals(const ClusterView& view)
{
    constexpr uint32_t MOST_DOUBLINGS = 30;
    for (const JobId id : std::exchange(m_favoured, {}))
    {
        if (view.GetJob(id).status == JobStatus::Waiting)
        {
            Refusal& refusal = m_refusals[id];
            refusal.count = std::min(refusal.count + 1, MOST_DOUBLINGS);
            refusal.until = m_rankings + 1 + (uint64_t{1} << refusal.count);
        }
    }
}

} // namespace ns3::dml::detail
