// SPDX-License-Identifier: GPL-2.0-only

#include "dml-task-dealing.h"

#include "ns3/dml-policies.h"
#include "ns3/dml-resource-ledger.h"
#include "ns3/dml-resource-shares.h"

#include <algorithm>
#include <numeric>

namespace ns3::dml
{
namespace
{

/// A server that reserves nothing still loads its host, and is counted as a GPU.
std::vector<NodeId>
DealByLoad(const JobState& job,
           uint32_t tasks,
           const Resources& need,
           const detail::HostRoom& room,
           const ClusterView& view)
{
    std::map<NodeId, double> unreserved;
    for (const JobId id : view.GetRunning())
    {
        const JobState& other = view.GetJob(id);
        if (id != job.id && detail::IsNothing(detail::GetServerNeed(other.spec)))
        {
            for (const NodeId host : other.placement.servers)
            {
                ++unreserved[host];
            }
        }
    }
    const Resources counted = detail::IsNothing(need) ? Resources{1, 0, 0, 0} : need;
    return detail::SortHosts(detail::DealTasks(tasks, room, [&](NodeId host, uint32_t dealt) {
        detail::ResourceVector capacity = detail::ToResourceVector(view.GetCapacity(host));
        detail::ResourceVector used = capacity;
        detail::AddResourceVector(used, view.GetFree(host), -1);
        detail::AddResourceVector(used, counted, dealt);
        used[0] += unreserved[host];
        capacity[0] = std::max(capacity[0], 1.0);
        const detail::ResourceVector shares = detail::DivideResources(used, capacity);
        return std::accumulate(shares.begin(), shares.end(), 0.0);
    }));
}

/// `load-balance`: each task on the host whose resources are least used.
class LoadBalancePlacement : public PlacementPolicy
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid = TypeId("ns3::dml::LoadBalancePlacement")
                                      .SetParent<PlacementPolicy>()
                                      .SetGroupName("Dml")
                                      .AddConstructor<LoadBalancePlacement>();
        return tid;
    }

    std::vector<NodeId> PlaceWorkers(const JobState& job, const ClusterView& view) override
    {
        const detail::HostRoom room = detail::ListWorkerRoom(job.spec, view);
        return DealByLoad(job, job.spec.workers, detail::GetWorkerNeed(job.spec), room, view);
    }

    std::vector<NodeId> PlaceServers(const JobState& job,
                                     const std::vector<NodeId>& workers,
                                     const ClusterView& view) override
    {
        const detail::HostRoom room = view.GetServerRoom(job.spec, workers);
        return DealByLoad(job, job.spec.servers, detail::GetServerNeed(job.spec), room, view);
    }
};

DML_REGISTER(PlacementPolicy, LoadBalancePlacement, "load-balance");

} // namespace
} // namespace ns3::dml
