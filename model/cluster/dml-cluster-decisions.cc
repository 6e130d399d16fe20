// SPDX-License-Identifier: GPL-2.0-only

// The part of Cluster that runs the policies, and carries out their decisions and changes by hand.

#include "dml-cluster.h"
#include "dml-flow-steering.h"
#include "dml-job-check.h"
#include "dml-job-placer.h"

#include "ns3/dml-error.h"
#include "ns3/dml-fast-forward.h"
#include "ns3/dml-text.h"
#include "ns3/simulator.h"

#include <algorithm>
#include <set>
#include <utility>

namespace ns3::dml
{

void
Cluster::RequestScheduling()
{
    // Later in this instant, so that the policies see all that arrives and leaves in it.
    if (!std::exchange(m_schedulingRequested, true))
    {
        Simulator::ScheduleWithContext(Simulator::NO_CONTEXT, Time(0), &Cluster::RunPolicies, this);
    }
}

void
Cluster::RunPolicies()
{
    if (m_fastForward)
    {
        m_fastForward->CatchUp();
    }
    for (const auto& [id, index] : std::exchange(m_dueChanges, {}))
    {
        ApplyChange(id, index);
    }
    m_schedulingRequested = false;
    const QueueDecision decision = m_policies.queue->Admit(*this);
    for (const auto& [id, finish] : decision.promises)
    {
        GetDecidedJob(id, JobStatus::Waiting, *m_policies.queue).state.plannedFinish = finish;
    }
    for (const JobId id : decision.reject)
    {
        JobState& job = GetDecidedJob(id, JobStatus::Waiting, *m_policies.queue).state;
        Dequeue(id);
        Reject(job, "");
    }
    for (const JobId id : decision.preempt)
    {
        Entry& entry = GetDecidedJob(id, JobStatus::Running, *m_policies.queue);
        m_ledger.Return(entry.state.spec, entry.state.placement);
        Preempt(entry);
    }
    ReshapeJobs(decision.reshape);
    StartAdmittedJobs(decision);
    const std::optional<Time> nextPlan = PlanTraffic();
    ApplyPriorities();
    ApplyInterference();
    for (const JobId id : std::exchange(m_placed, {}))
    {
        Launch(m_jobs[id]);
    }
    detail::CheckWakeTime(decision.wakeAt, *m_policies.queue);
    SetTimer(nextPlan && (!decision.wakeAt || *nextPlan < *decision.wakeAt) ? nextPlan
                                                                            : decision.wakeAt,
             !decision.start.empty());
    // After the timer, which must not take this event for a sign of life.
    if (m_steering)
    {
        m_steering->Request();
    }
    m_departureError = Time(0);
}

void
Cluster::SetTimer(const std::optional<Time>& time, bool hasTriedJobs)
{
    Simulator::Remove(m_timer);
    // With no event left, running jobs are stuck, and so are those that wait for a link. A timer
    // would hide that for ever.
    const auto isCutOff = [this](JobId id) { return IsCutOff(id); };
    const bool isStuck =
        Simulator::IsFinished() &&
        (!m_running.empty() ||
         (hasTriedJobs && std::all_of(m_waiting.begin(), m_waiting.end(), isCutOff)));
    if (time && !isStuck && !(m_running.empty() && m_waiting.empty()))
    {
        Plan(*time);
        m_timer = Simulator::Schedule(*time - Simulator::Now(), &Cluster::RequestScheduling, this);
    }
}

Cluster::Entry&
Cluster::GetDecidedJob(JobId id, JobStatus status, const Object& policy)
{
    if (id >= m_jobs.size() || m_jobs[id].state.status != status)
    {
        throw Error(detail::Concat(policy.GetInstanceTypeId().GetName(),
                                   " decided on job ",
                                   id,
                                   ", which is not ",
                                   status == JobStatus::Waiting ? "waiting" : "running"));
    }
    return m_jobs[id];
}

void
Cluster::StartAdmittedJobs(const QueueDecision& decision)
{
    bool isRefused = false;
    for (const JobId id : decision.start)
    {
        if (!TryToStart(id, isRefused) && !decision.backfill)
        {
            return;
        }
    }
    for (bool skipsAlike = false; decision.startNext;)
    {
        const std::optional<JobId> id = decision.startNext(skipsAlike);
        if (!id)
        {
            return;
        }
        skipsAlike =
            !TryToStart(*id, isRefused) && isRefused && m_policies.placement->RefusesAlike();
    }
}

bool
Cluster::TryToStart(JobId id, bool& isRefused)
{
    Entry& entry = GetDecidedJob(id, JobStatus::Waiting, *m_policies.queue);
    detail::JobPlacer placer(entry.state, *m_policies.placement, *this, m_ledger);
    if (std::optional<Placement> placement = placer.Place(entry.GetLife().wish))
    {
        Dequeue(id);
        Start(entry, std::move(*placement));
        m_decisionTrace(entry.state, DecisionKind::Admit);
        m_decisionTrace(entry.state, DecisionKind::Place);
        return true;
    }
    isRefused = placer.GetFlaw().empty();
    if (isRefused || !m_running.empty() || MayFaultsHinder(entry.state.spec))
    {
        return false;
    }
    Dequeue(id);
    Reject(entry.state, "even in the empty cluster " + placer.GetFlaw());
    RequestScheduling();
    return true;
}

void
Cluster::Stop(Entry& entry, Time cost)
{
    Halt(entry);
    entry.life->restartCost = std::max(cost, entry.state.readyAt - Simulator::Now());
}

void
Cluster::Preempt(Entry& entry)
{
    Stop(entry, entry.state.spec.options->costs.preempt);
    Enqueue(entry.state);
    m_decisionTrace(entry.state, DecisionKind::Preempt);
}

void
Cluster::ReshapeJobs(const std::vector<Reshape>& reshapes)
{
    std::set<JobId> seen;
    std::vector<JobId> moving;
    for (const Reshape& reshape : reshapes)
    {
        const bool isWaiting =
            reshape.job < m_jobs.size() && GetJob(reshape.job).status == JobStatus::Waiting;
        Entry& entry = GetDecidedJob(reshape.job,
                                     isWaiting ? JobStatus::Waiting : JobStatus::Running,
                                     *m_policies.queue);
        JobSpec& spec = entry.state.spec;
        if (!spec.placement.workers.empty() || !spec.placement.servers.empty())
        {
            continue;
        }
        try
        {
            if (!seen.insert(reshape.job).second)
            {
                throw Error("it is named twice");
            }
            Release(entry, reshape.workers, reshape.servers);
            JobSpec wished = spec;
            wished.placement = entry.GetLife().wish = reshape.placement;
            detail::CheckShape(wished, m_transport->GetTopology(), m_ledger);
        }
        catch (const Error& error)
        {
            throw Error(detail::Concat(m_policies.queue->GetInstanceTypeId().GetName(),
                                       " cannot reshape job ",
                                       detail::Quote(spec.name),
                                       ": ",
                                       error.what()));
        }
        if (!isWaiting)
        {
            moving.push_back(reshape.job);
        }
    }
    for (const JobId id : moving)
    {
        Move(m_jobs[id]);
    }
}

void
Cluster::Release(Entry& entry, uint32_t workers, uint32_t servers)
{
    JobState& job = entry.state;
    if (job.status == JobStatus::Running)
    {
        m_ledger.Return(job.spec, job.placement);
    }
    const std::pair before(job.spec.workers, job.spec.servers);
    detail::Resize(job, workers, servers);
    entry.estimate.reset();
    m_changedJobs.push_back(job.id);
    if (before != std::pair(job.spec.workers, job.spec.servers))
    {
        m_decisionTrace(job, DecisionKind::Resize);
    }
}

void
Cluster::Move(Entry& entry)
{
    JobState& job = entry.state;
    std::optional<Placement> placement =
        detail::JobPlacer(job, *m_policies.placement, *this, m_ledger).Place(entry.life->wish);
    if (!placement)
    {
        Preempt(entry);
        RequestScheduling();
        return;
    }
    if (placement->workers == job.placement.workers && placement->servers == job.placement.servers)
    {
        entry.life->wish = {};
        return;
    }
    const bool isResize = job.spec.workers != job.placement.workers.size() ||
                          job.spec.servers != job.placement.servers.size();
    Stop(entry, isResize ? job.spec.options->costs.resize : job.spec.options->costs.migrate);
    Start(entry, std::move(*placement));
    if (!isResize)
    {
        m_decisionTrace(job, DecisionKind::Migrate);
    }
    m_decisionTrace(job, DecisionKind::Place);
}

void
Cluster::NoteChange(JobId id, size_t index)
{
    m_dueChanges.emplace_back(id, index);
    RequestScheduling();
}

void
Cluster::ApplyChange(JobId id, size_t index)
{
    Entry& entry = m_jobs[id];
    JobState& job = entry.state;
    if (job.status == JobStatus::Finished || job.status == JobStatus::Rejected)
    {
        return;
    }
    const JobChange& change = job.spec.options->changes[index];
    if (change.action == JobChange::Action::Preempt)
    {
        if (job.status == JobStatus::Running)
        {
            m_ledger.Return(job.spec, job.placement);
            Preempt(entry);
        }
        Dequeue(id);
        SetStatus(job, JobStatus::Suspended);
    }
    else if (change.action == JobChange::Action::Resume)
    {
        Enqueue(job);
    }
    else
    {
        const auto [workers, servers] = detail::GetNewSize(change);
        Release(entry, workers, servers);
        job.spec.placement = change.placement;
        entry.estimate.reset();
        entry.GetLife().wish = {};
        if (job.status == JobStatus::Running)
        {
            Move(entry);
        }
    }
}

} // namespace ns3::dml
