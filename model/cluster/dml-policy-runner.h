// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_POLICY_RUNNER_H
#define DML_POLICY_RUNNER_H

#include "dml-job-roster.h"
#include "dml-policies.h"
#include "dml-resource-ledger.h"

#include "ns3/event-id.h"

namespace ns3::dml
{

class Cluster;

namespace detail
{

/// Runs a cluster's policies, and carries out their decisions and the changes that jobs ask for.
class PolicyRunner
{
  public:
    PolicyRunner(Cluster& cluster, JobRoster& jobs);

    /// Has the policies run later in this instant, so that they see all that arrives and leaves in
    /// it.
    void Request();
    /// The job's change of this index is due.
    void NoteChange(JobId id, size_t index);

  private:
    void Run();
    /// @param hasTriedJobs Whether the queue has just tried to start some.
    void SetTimer(const std::optional<Time>& time, bool hasTriedJobs);
    void StartAdmittedJobs(const QueueDecision& decision);
    /// @return False if it goes on waiting. Then @p isRefused tells if its workers got no hosts.
    bool TryToStart(JobId id, bool& isRefused);
    /// Halts it. Its next start costs this, or what is left of the last one's cost if that is more.
    void Stop(JobEntry& entry, Time cost);
    void Preempt(JobEntry& entry);
    void ReshapeJobs(const std::vector<Reshape>& reshapes);
    /// Gives a job its new size. If it runs, its resources are free until Move.
    void Release(JobEntry& entry, uint32_t workers, uint32_t servers);
    void Move(JobEntry& entry);
    void ApplyChange(JobId id, size_t index);

    Cluster& m_cluster;
    JobRoster& m_jobs;
    const Policies& m_policies;
    ResourceLedger& m_ledger;
    bool m_isRequested = false;
    /// They wait for the policies' turn, so that what ends in the same instant has ended.
    std::vector<std::pair<JobId, size_t>> m_dueChanges;
    EventId m_timer;
};

} // namespace detail

} // namespace ns3::dml

#endif // DML_POLICY_RUNNER_H
