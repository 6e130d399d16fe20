// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_JOB_ROSTER_H
#define DML_JOB_ROSTER_H

#include "dml-job-progress.h"

#include "ns3/dml-gradient-source.h"
#include "ns3/dml-training.h"

#include <deque>

namespace ns3::dml::detail
{

/// A job as the cluster keeps it.
struct JobEntry
{
    /// What only a job that has started, or that has a loss curve, needs.
    struct Life
    {
        Ptr<Training> training;
        std::optional<LossReporter> loss;
        /// By its earlier trainings.
        uint64_t bytesSent = 0;
        /// What its next start costs.
        Time restartCost;
        /// What a policy asked for its next start.
        Placement wish;
        std::shared_ptr<GradientSource> source;
    };

    Life& GetLife();

    JobState state;
    std::unique_ptr<Life> life;
    /// For ClusterView::GetIterationEstimate, with the count of link changes that it holds for.
    mutable std::optional<std::pair<Time, uint64_t>> estimate;
};

/// All jobs of a cluster, and the lists of those that wait and run.
class JobRoster
{
  public:
    void SetStatus(JobState& job, JobStatus status);
    void Enqueue(JobState& job);
    /// Nothing happens for a job that is not in the queue.
    void Dequeue(JobId id);
    /// The job that a policy named. Throws Error unless it has this status.
    JobEntry& GetDecided(JobId id, JobStatus status, const Object& policy);
    /// Throws Error unless the job runs.
    const Training& GetTraining(JobId id) const;

    /// By id.
    std::deque<JobEntry> entries;
    std::deque<JobId> waiting;
    std::vector<JobId> running;
    /// Placed since the policies last ran. They are launched once they have their classes.
    std::vector<JobId> placed;
    /// A job is added whenever its status or its size changes.
    std::vector<JobId> changed;

  private:
    /// Where the job is, or belongs, in the queue.
    std::deque<JobId>::iterator FindInQueue(JobId id);
};

} // namespace ns3::dml::detail

#endif // DML_JOB_ROSTER_H
