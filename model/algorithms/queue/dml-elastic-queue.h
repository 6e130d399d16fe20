// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_ELASTIC_QUEUE_H
#define DML_ELASTIC_QUEUE_H

#include "dml-backlog.h"
#include "dml-room-plan.h"

namespace ns3::dml::detail
{

/**
 * A queue that chooses its jobs' sizes. A subclass says what each job should get. This class moves
 * towards that as far as the hosts allow, and touches no job whose size stays the same.
 */
class ElasticQueue : public QueuePolicy
{
  public:
    QueueDecision Admit(const ClusterView& view) override;

  protected:
    using Jobs = std::vector<const JobState*>;
    using Sizes = std::map<JobId, TaskCounts>;

    /**
     * @param jobs Those whose size is open, by arrival. Unless WeighsAllJobs, waiting jobs are left
     * out that find no room when each job in turn gets its first worker.
     * @param plan The cluster without them.
     * @return A size for each. No workers means that it waits.
     */
    virtual Sizes Allocate(const Jobs& jobs, RoomPlan plan, const ClusterView& view) = 0;

    /// For a job that has so many @p workers on its way to @p goal.
    virtual uint32_t CountServers(const JobState& job, uint32_t workers, TaskCounts goal) const = 0;

    /// How often running jobs are resized. Zero for whenever a job comes or goes.
    virtual Time GetInterval() const;
    virtual bool WeighsAllJobs() const;

  private:
    /// Adds to @p plan the waiting jobs that were placed by hand, as far as they fit, and lists
    /// them.
    std::vector<JobId> AddFixedJobs(RoomPlan& plan, const ClusterView& view) const;
    /// For Allocate. @p cleared is the cluster without @p running.
    Jobs ListOpenJobs(const std::vector<JobId>& running,
                      RoomPlan cleared,
                      const ClusterView& view) const;
    QueueDecision Reallocate(const ClusterView& view, bool resizesRunning);
    /// Starts the jobs for which the placement policy found no hosts, on hosts of the plan's.
    QueueDecision StartLeftovers(const ClusterView& view) const;
    void Shrink(const Jobs& jobs, RoomPlan& plan) const;
    /// One worker for each job in turn, so that what is lost to fragmentation is shared.
    void Grow(Jobs jobs, RoomPlan& plan) const;

    Backlog m_backlog;
    Sizes m_goals;
    /// The jobs that the last decision left to the placement policy.
    std::vector<JobId> m_placing;
    Time m_nextRound;
};

} // namespace ns3::dml::detail

#endif // DML_ELASTIC_QUEUE_H
