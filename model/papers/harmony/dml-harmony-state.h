// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_HARMONY_STATE_H
#define DML_HARMONY_STATE_H

#include "ns3/dml-cluster-view.h"

namespace ns3::dml::detail
{

/// What Harmony's network reads. python/ns3dml/placement/state.py makes the same for training, and
/// a change to either needs a new version of the policy file.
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

/// @param placed Those of the job's tasks that have hosts so far.
HarmonyState DescribeForHarmony(const JobState& job,
                                const Placement& placed,
                                const ClusterView& view);

} // namespace ns3::dml::detail

#endif // DML_HARMONY_STATE_H
