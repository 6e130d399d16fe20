// SPDX-License-Identifier: GPL-2.0-only

#include "dml-policy-runner.h"

#include "dml-cluster.h"
#include "dml-job-check.h"
#include "dml-job-placer.h"

#include "ns3/dml-error.h"
#include "ns3/dml-text.h"
#include "ns3/simulator.h"

#include <algorithm>
#include <utility>

namespace ns3::dml::detail
{

PolicyRunner::PolicyRunner(Cluster& cluster, JobRoster& jobs)
    : m_cluster(cluster),
      m_jobs(jobs),
      m_policies(cluster.m_policies),
      m_ledger(cluster.m_ledger)
{
}

void
PolicyRunner::Request()
{
    if (!std::exchange(m_isRequested, true))
    {
        Simulator::ScheduleWithContext(Simulator::NO_CONTEXT, Time(0), &PolicyRunner::Run, this);
    }
}

void
PolicyRunner::Run()
{
    JobWatcher& watcher = *m_cluster.m_watcher;
    TrafficPlanner& planner = *m_cluster.m_planner;
    watcher.BeforePolicies();
    for (const auto& [id, index] : std::exchange(m_dueChanges, {}))
    {
        ApplyChange(id, index);
    }
    m_isRequested = false;
    const QueueDecision decision = m_policies.queue->Admit(m_cluster);
    for (const auto& [id, finish] : decision.promises)
    {
        m_jobs.GetDecided(id, JobStatus::Waiting, *m_policies.queue).state.plannedFinish = finish;
    }
    for (const JobId id : decision.reject)
    {
        JobState& job = m_jobs.GetDecided(id, JobStatus::Waiting, *m_policies.queue).state;
        m_jobs.Dequeue(id);
        m_cluster.Reject(job, "");
    }
    for (const JobId id : decision.preempt)
    {
        JobEntry& entry = m_jobs.GetDecided(id, JobStatus::Running, *m_policies.queue);
        m_ledger.Return(entry.state.spec, entry.state.placement);
        Preempt(entry);
    }
    ReshapeJobs(decision.reshape);
    StartAdmittedJobs(decision);
    const std::optional<Time> nextPlan = planner.Plan(watcher);
    for (const JobId id : planner.Prioritize(watcher))
    {
        m_cluster.m_decisionTrace(m_jobs.entries[id].state, DecisionKind::SetClass);
    }
    m_cluster.m_contention.Apply(m_cluster, m_jobs, watcher);
    for (const JobId id : std::exchange(m_jobs.placed, {}))
    {
        m_cluster.Launch(m_jobs.entries[id]);
    }
    CheckWakeTime(decision.wakeAt, *m_policies.queue);
    SetTimer(nextPlan && (!decision.wakeAt || *nextPlan < *decision.wakeAt) ? nextPlan
                                                                            : decision.wakeAt,
             !decision.start.empty());
    // After the timer, which must not take this event for a sign of life.
    planner.steering.Request();
    watcher.AfterPolicies();
}

void
PolicyRunner::SetTimer(const std::optional<Time>& time, bool hasTriedJobs)
{
    Simulator::Remove(m_timer);
    // With no event left, running jobs are stuck, and so are those that wait for a link. A timer
    // would hide that for ever.
    const auto isCutOff = [this](JobId id) { return m_cluster.IsCutOff(id); };
    const bool isStuck =
        Simulator::IsFinished() &&
        (!m_jobs.running.empty() ||
         (hasTriedJobs && std::all_of(m_jobs.waiting.begin(), m_jobs.waiting.end(), isCutOff)));
    if (time && !isStuck && !(m_jobs.running.empty() && m_jobs.waiting.empty()))
    {
        m_cluster.Plan(*time);
        m_timer = Simulator::Schedule(*time - Simulator::Now(), &PolicyRunner::Request, this);
    }
}

void
PolicyRunner::StartAdmittedJobs(const QueueDecision& decision)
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
PolicyRunner::TryToStart(JobId id, bool& isRefused)
{
    JobEntry& entry = m_jobs.GetDecided(id, JobStatus::Waiting, *m_policies.queue);
    JobPlacer placer(entry.state, *m_policies.placement, m_cluster, m_ledger);
    if (std::optional<Placement> placement = placer.Place(entry.GetLife().wish))
    {
        m_jobs.Dequeue(id);
        m_cluster.Start(entry, std::move(*placement));
        m_cluster.m_decisionTrace(entry.state, DecisionKind::Admit);
        m_cluster.m_decisionTrace(entry.state, DecisionKind::Place);
        return true;
    }
    isRefused = placer.GetFlaw().empty();
    if (isRefused || !m_jobs.running.empty() || m_cluster.MayFaultsHinder(entry.state.spec))
    {
        return false;
    }
    m_jobs.Dequeue(id);
    m_cluster.Reject(entry.state, "even in the empty cluster " + placer.GetFlaw());
    Request();
    return true;
}

void
PolicyRunner::Stop(JobEntry& entry, Time cost)
{
    m_cluster.Halt(entry);
    entry.life->restartCost = std::max(cost, entry.state.readyAt - Simulator::Now());
}

void
PolicyRunner::Preempt(JobEntry& entry)
{
    Stop(entry, entry.state.spec.options->costs.preempt);
    m_jobs.Enqueue(entry.state);
    m_cluster.m_decisionTrace(entry.state, DecisionKind::Preempt);
}

void
PolicyRunner::ReshapeJobs(const std::vector<Reshape>& reshapes)
{
    std::set<JobId> seen;
    std::vector<JobId> moving;
    for (const Reshape& reshape : reshapes)
    {
        const bool isWaiting = reshape.job < m_jobs.entries.size() &&
                               m_cluster.GetJob(reshape.job).status == JobStatus::Waiting;
        JobEntry& entry = m_jobs.GetDecided(reshape.job,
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
            if (spec.HasRanks() && reshape.workers != 0 && reshape.workers != spec.workers)
            {
                throw Error("a transformer or a workload file cannot be resized");
            }
            Release(entry, reshape.workers, reshape.servers);
            JobSpec wished = spec;
            wished.placement = entry.GetLife().wish = reshape.placement;
            CheckShape(wished, m_cluster.m_transport->GetTopology(), m_ledger);
        }
        catch (const Error& error)
        {
            throw Error(Concat(m_policies.queue->GetInstanceTypeId().GetName(),
                               " cannot reshape job ",
                               Quote(spec.name),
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
        Move(m_jobs.entries[id]);
    }
}

void
PolicyRunner::Release(JobEntry& entry, uint32_t workers, uint32_t servers)
{
    JobState& job = entry.state;
    if (job.status == JobStatus::Running)
    {
        m_ledger.Return(job.spec, job.placement);
    }
    const std::pair before(job.spec.workers, job.spec.servers);
    Resize(job, workers, servers);
    entry.estimate.reset();
    m_jobs.changed.push_back(job.id);
    if (before != std::pair(job.spec.workers, job.spec.servers))
    {
        m_cluster.m_decisionTrace(job, DecisionKind::Resize);
    }
}

void
PolicyRunner::Move(JobEntry& entry)
{
    JobState& job = entry.state;
    std::optional<Placement> placement =
        JobPlacer(job, *m_policies.placement, m_cluster, m_ledger).Place(entry.life->wish);
    if (!placement)
    {
        Preempt(entry);
        Request();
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
    m_cluster.Start(entry, std::move(*placement));
    if (!isResize)
    {
        m_cluster.m_decisionTrace(job, DecisionKind::Migrate);
    }
    m_cluster.m_decisionTrace(job, DecisionKind::Place);
}

void
PolicyRunner::NoteChange(JobId id, size_t index)
{
    m_dueChanges.emplace_back(id, index);
    Request();
}

void
PolicyRunner::ApplyChange(JobId id, size_t index)
{
    JobEntry& entry = m_jobs.entries[id];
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
        m_jobs.Dequeue(id);
        m_jobs.SetStatus(job, JobStatus::Suspended);
    }
    else if (change.action == JobChange::Action::Resume)
    {
        m_jobs.Enqueue(job);
    }
    else
    {
        const auto [workers, servers] = GetNewSize(change);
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

} // namespace ns3::dml::detail
