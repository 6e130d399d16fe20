// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_HARMONY_STATE_H
#define DML_HARMONY_STATE_H

#include "ns3/dml-cluster-view.h"

namespace ns3::dml::detail
{

/// What Harmony's network reads. A change to it needs a new version of the policy file.
struct HarmonyState
{
    static constexpr size_t JOB_FEATURES = 12;
    static constexpr size_t HOST_FEATURES = 9;

    /// A job's tasks on a host, both by their positions here.
    struct Share
    {
        size_t job = 0;
        size_t host = 0;
        float workers = 0;
        float servers = 0;
    };

    /// The first is the job that is being placed. The others run.
    std::vector<std::vector<float>> jobs;
    /// In the order of Topology::GetHosts.
    std::vector<std::vector<float>> hosts;
    std::vector<Share> shares;
};

/// Which tasks are where. Training makes such clusters up, without simulating them.
struct HarmonyCluster
{
    struct Job
    {
        /// A worker's bits a second, if the job only computes.
        double traffic = 0;
        double computeSeconds = 0;
        /// Zero in a row that holds no job.
        uint32_t workers = 0;
        uint32_t servers = 0;
        Resources workerNeed;
        Resources serverNeed;
    };

    std::vector<Resources> capacities;
    /// The first is the job that is being placed.
    std::vector<Job> jobs;
    std::vector<HarmonyState::Share> shares;
};

/**
 * @param job The one that is being placed, or null.
 * @param placed Those of its tasks that have hosts so far.
 */
HarmonyCluster ReadHarmonyCluster(const JobState* job,
                                  const Placement& placed,
                                  const ClusterView& view);

HarmonyState DescribeForHarmony(const HarmonyCluster& cluster);

} // namespace ns3::dml::detail

#endif // DML_HARMONY_STATE_H
