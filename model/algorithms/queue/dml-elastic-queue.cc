// SPDX-License-Identifier: GPL-2.0-only

#include "dml-elastic-queue.h"

#include "ns3/dml-resource-ledger.h"
#include "ns3/simulator.h"

#include <algorithm>
#include <utility>

namespace ns3::dml::detail
{
namespace
{

bool
HasHostsByHand(const JobState& job)
{
    return !job.spec.placement.workers.empty() || !job.spec.placement.servers.empty();
}

bool
HasFixedSize(const JobState& job)
{
    return HasHostsByHand(job) || job.spec.HasRanks();
}

bool
EndsSoonerThanAResize(const JobState& job)
{
    const auto iterationsLeft = static_cast<double>(job.spec.iterations - job.iterationsDone);
    return iterationsLeft * job.idealIteration.GetDouble() <
           job.spec.options->costs.resize.GetDouble();
}

/// Whether some placement of so many workers, in the empty cluster, leaves the servers no room.
bool
MayCrowdOutServers(const JobSpec& job, TaskCounts size, const ClusterView& view)
{
    const ServerSite site = job.options->serverSite;
    if (site == ServerSite::WithoutGpus || site == ServerSite::Apart)
    {
        return false;
    }
    uint64_t total = 0;
    uint64_t least = size.servers;
    for (const NodeId host : view.GetTopology().GetHosts())
    {
        Resources left = view.GetCapacity(host);
        const uint32_t workers = std::min(size.workers, CountRoom(left, GetWorkerNeed(job)));
        left.cpus -= workers * job.workerDemand.cpus;
        left.memory -= workers * job.workerDemand.memory;
        left.bandwidth -= workers * job.workerDemand.bandwidth;
        const uint64_t room = CountRoom(left, GetServerNeed(job));
        total += room;
        least = workers > 0 ? std::min(least, room) : least;
    }
    return (site == ServerSite::WithWorkers ? least : total) < size.servers;
}

/// What turns the cluster into @p plan. Hosts are left to the placement policy.
QueueDecision
DecideOnPlan(const std::vector<JobId>& jobs, const RoomPlan& plan, const ClusterView& view)
{
    QueueDecision decision{{}, true};
    for (const JobId id : jobs)
    {
        const JobState& job = view.GetJob(id);
        const TaskCounts size = plan.GetSize(id);
        const bool isRunning = job.status == JobStatus::Running;
        if (isRunning && size.workers == 0)
        {
            decision.preempt.push_back(id);
        }
        if (size.workers > 0 && !(isRunning && size == GetTaskCounts(job.spec)))
        {
            decision.reshape.push_back({id, size.workers, size.servers});
        }
        if (size.workers > 0 && !isRunning)
        {
            decision.start.push_back(id);
        }
    }
    // Those that have no choice of hosts go first.
    std::stable_partition(decision.start.begin(), decision.start.end(), [&](JobId id) {
        return HasHostsByHand(view.GetJob(id));
    });
    return decision;
}

void
UseHostsOfPlan(QueueDecision& decision, const RoomPlan& plan, const ClusterView& view)
{
    for (Reshape& reshape : decision.reshape)
    {
        // The plan knows nothing of tensor groups.
        if (!view.GetJob(reshape.job).spec.HasRanks())
        {
            reshape.placement = plan.GetPlacement(reshape.job);
        }
    }
}

/// The cluster rejects a job whose servers find no room while nothing runs. A size that the queue
/// chose must not bring that about.
bool
RisksRejection(const QueueDecision& decision, const ClusterView& view)
{
    const size_t resized = decision.reshape.size() - decision.start.size();
    return resized + decision.preempt.size() == view.GetRunning().size() &&
           std::any_of(decision.reshape.begin(), decision.reshape.end(), [&](const Reshape& to) {
               return MayCrowdOutServers(view.GetJob(to.job).spec, {to.workers, to.servers}, view);
           });
}

/// For jobs that no plan has room for: the placement policy may, or else the cluster rejects them.
QueueDecision
StartAsSubmitted(const ClusterView& view)
{
    QueueDecision decision{{view.GetWaiting().begin(), view.GetWaiting().end()}, true};
    for (const JobId id : decision.start)
    {
        const JobState& job = view.GetJob(id);
        decision.reshape.push_back({id, job.submittedWorkers, job.submittedServers});
    }
    return decision;
}

} // namespace

QueueDecision
ElasticQueue::Admit(const ClusterView& view)
{
    const Time now = Simulator::Now();
    const Time interval = GetInterval();
    const bool isRound = !interval.IsZero() && now >= m_nextRound;
    if (isRound)
    {
        m_nextRound = interval * (now.GetTimeStep() / interval.GetTimeStep() + 1);
    }
    const bool hasNews = m_backlog.Follow(view).isMajor;

    QueueDecision decision;
    if (isRound || hasNews || (view.GetRunning().empty() && m_placing.empty()))
    {
        decision = Reallocate(view, isRound || interval.IsZero());
    }
    else if (!m_placing.empty())
    {
        decision = StartLeftovers(view);
        m_placing.clear();
    }

    if (!m_placing.empty())
    {
        decision.wakeAt = now + TimeStep(1);
    }
    else if (!interval.IsZero() && !(view.GetRunning().empty() && decision.start.empty()))
    {
        decision.wakeAt = m_nextRound;
    }
    return decision;
}

Time
ElasticQueue::GetInterval() const
{
    return Time(0);
}

bool
ElasticQueue::WeighsAllJobs() const
{
    return false;
}

std::vector<JobId>
ElasticQueue::AddFixedJobs(RoomPlan& plan, const ClusterView& view) const
{
    std::vector<JobId> added;
    Backlog::Walk walk(m_backlog);
    while (const std::optional<JobId> id = walk.Next())
    {
        const JobState& job = view.GetJob(*id);
        if (HasFixedSize(job) && plan.Add(job))
        {
            added.push_back(job.id);
            walk.Resume();
        }
        else
        {
            walk.SkipAlike(!HasFixedSize(job) || plan.LackedWorkerRoom());
        }
    }
    return added;
}

ElasticQueue::Jobs
ElasticQueue::ListOpenJobs(const std::vector<JobId>& running,
                           RoomPlan cleared,
                           const ClusterView& view) const
{
    Backlog::Walk walk(m_backlog);
    for (const JobId id : running)
    {
        walk.Include(id);
    }
    Jobs open;
    while (const std::optional<JobId> id = walk.Next())
    {
        const JobState& job = view.GetJob(*id);
        if (HasFixedSize(job))
        {
            walk.SkipAlike(true);
        }
        else if (WeighsAllJobs() || cleared.Resize(job, {1, CountServers(job, 1, {1, 1})}))
        {
            open.push_back(&job);
            walk.Resume();
        }
        else if (job.status == JobStatus::Running)
        {
            open.push_back(&job);
        }
        else
        {
            walk.SkipAlike(cleared.LackedWorkerRoom());
        }
    }
    return open;
}

QueueDecision
ElasticQueue::Reallocate(const ClusterView& view, bool resizesRunning)
{
    RoomPlan plan(view);
    std::vector<JobId> involved = AddFixedJobs(plan, view);
    RoomPlan cleared = plan;
    std::vector<JobId> resizable;
    for (const JobId id : view.GetRunning())
    {
        const JobState& job = view.GetJob(id);
        if (resizesRunning && !HasFixedSize(job) && !EndsSoonerThanAResize(job))
        {
            resizable.push_back(id);
            cleared.Remove(job);
        }
    }
    const Jobs open = ListOpenJobs(resizable, cleared, view);
    for (const JobState* job : open)
    {
        involved.push_back(job->id);
    }
    SortByArrival(involved, view);
    m_goals = Allocate(open, std::move(cleared), view);

    Shrink(open, plan);
    Grow(open, plan);
    // Room that nobody could use goes back, which saves a restart.
    for (const JobState* job : open)
    {
        if (const TaskCounts size = plan.GetSize(job->id); job->status == JobStatus::Running &&
                                                           size.workers <= job->spec.workers &&
                                                           size.servers <= job->spec.servers)
        {
            plan.Restore(*job);
        }
    }

    QueueDecision decision = DecideOnPlan(involved, plan, view);
    if (RisksRejection(decision, view))
    {
        UseHostsOfPlan(decision, plan, view);
    }
    if (view.GetRunning().empty() && decision.start.empty())
    {
        decision = StartAsSubmitted(view);
    }
    m_placing.clear();
    for (const Reshape& reshape : decision.reshape)
    {
        m_placing.push_back(reshape.job);
    }
    return decision;
}

QueueDecision
ElasticQueue::StartLeftovers(const ClusterView& view) const
{
    RoomPlan plan(view);
    Jobs left;
    for (const JobId id : m_placing)
    {
        if (const JobState& job = view.GetJob(id);
            job.status == JobStatus::Waiting && m_goals.count(id) != 0 && !HasFixedSize(job))
        {
            left.push_back(&job);
        }
    }
    Grow(left, plan);
    QueueDecision decision = DecideOnPlan(m_placing, plan, view);
    UseHostsOfPlan(decision, plan, view);
    return decision;
}

void
ElasticQueue::Shrink(const Jobs& jobs, RoomPlan& plan) const
{
    for (const JobState* job : jobs)
    {
        const TaskCounts size = plan.GetSize(job->id);
        const TaskCounts goal = m_goals.at(job->id);
        if (goal.workers < size.workers || goal.servers < size.servers)
        {
            plan.Resize(
                *job,
                {std::min(size.workers, goal.workers), std::min(size.servers, goal.servers)});
        }
    }
}

void
ElasticQueue::Grow(Jobs jobs, RoomPlan& plan) const
{
    const auto grow = [&](const JobState& job) {
        const TaskCounts size = plan.GetSize(job.id);
        const TaskCounts goal = m_goals.at(job.id);
        if (goal.workers == 0 || size.workers > goal.workers)
        {
            return false;
        }
        const uint32_t workers = std::min(size.workers + 1, goal.workers);
        const TaskCounts next{workers, std::max(size.servers, CountServers(job, workers, goal))};
        return !(next == size) && plan.Resize(job, next);
    };
    // A job without any worker goes before those that only want more.
    std::stable_partition(jobs.begin(), jobs.end(), [&](const JobState* job) {
        return plan.GetSize(job->id).workers == 0;
    });
    while (!jobs.empty())
    {
        Jobs growing;
        for (const JobState* job : jobs)
        {
            if (grow(*job))
            {
                growing.push_back(job);
            }
        }
        jobs = std::move(growing);
    }
}

} // namespace ns3::dml::detail
