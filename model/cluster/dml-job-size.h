// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_JOB_SIZE_H
#define DML_JOB_SIZE_H

#include "dml-cluster-view.h"

namespace ns3::dml::detail
{

struct TaskCounts
{
    uint32_t workers = 0;
    uint32_t servers = 0;

    bool operator==(const TaskCounts& other) const
    {
        return workers == other.workers && servers == other.servers;
    }
};

TaskCounts GetTaskCounts(const JobSpec& job);
/// Whether its `shards` list a share for each server.
bool HasFixedServers(const JobState& job);
/// Enough for the workers' bandwidth if both demands are given, or else as submitted.
double GetServersPerWorker(const JobState& job);
/// By that ratio, unless its servers are fixed.
uint32_t CountServersFor(const JobState& job, uint32_t workers);

/// How many consecutive workers share a host: a tensor group, or each part of a group that is too
/// large for one. 1 for a job that is placed by hand.
uint32_t GetBundleSize(const JobSpec& job, const Topology& topology);
/// The job with each such bundle as one worker.
JobSpec BundleWorkers(JobSpec job, const Topology& topology);

/// Whether an iteration of so many tasks has few enough messages and steps to be simulated.
bool IsWithinStepLimit(JobSpec job, TaskCounts size);
/// Sets JobState::workerLimit, for a cluster of so many GPUs, and warns if it overrules the job.
void LimitWorkers(JobState& job, uint64_t gpus);

} // namespace ns3::dml::detail

#endif // DML_JOB_SIZE_H
