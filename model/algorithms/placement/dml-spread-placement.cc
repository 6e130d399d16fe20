// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/dml-policies.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace ns3::dml
{
namespace
{

/// `spread`: each task on the host with the fewest of the job's tasks, then with the most free
/// GPUs.
class SpreadPlacement : public PlacementPolicy
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid = TypeId("ns3::dml::SpreadPlacement")
                                      .SetParent<PlacementPolicy>()
                                      .SetGroupName("Dml")
                                      .AddConstructor<SpreadPlacement>();
        return tid;
    }

    std::vector<NodeId> PlaceWorkers(const JobState& job, const ClusterView& view) override
    {
        // By the job's workers there, then by free GPUs.
        std::set<std::tuple<uint32_t, int64_t, NodeId>> candidates;
        for (const NodeId host : view.GetTopology().GetHosts())
        {
            candidates.emplace(0, -int64_t{view.GetFree(host).gpus}, host);
        }
        std::vector<NodeId> workers;
        while (workers.size() < job.spec.workers)
        {
            if (candidates.empty())
            {
                return {};
            }
            const auto [tasks, busy, host] = candidates.extract(candidates.begin()).value();
            if (tasks < view.GetWorkerRoom(job.spec, host))
            {
                workers.push_back(host);
                candidates.emplace(tasks + 1, busy, host);
            }
        }
        std::sort(workers.begin(), workers.end());
        return workers;
    }

    std::vector<NodeId> PlaceServers(const JobState& job,
                                     const std::vector<NodeId>& workers,
                                     const ClusterView& view) override
    {
        return SpreadServers(job, {workers, {}}, view);
    }
};

DML_REGISTER(PlacementPolicy, SpreadPlacement, "spread");

} // namespace
} // namespace ns3::dml
