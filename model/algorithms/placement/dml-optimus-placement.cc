// SPDX-License-Identifier: GPL-2.0-only

#include "dml-task-dealing.h"

#include "ns3/dml-policies.h"
#include "ns3/dml-resource-ledger.h"

#include <algorithm>

namespace ns3::dml
{
namespace
{

/// Over the first @p count of @p hosts, where the earlier get the odd ones.
std::vector<NodeId>
SplitTasksEvenly(uint32_t tasks, const std::vector<NodeId>& hosts, size_t count)
{
    std::vector<NodeId> chosen(tasks);
    for (size_t task = 0; task < tasks; ++task)
    {
        chosen[task] = hosts[task % count];
    }
    return chosen;
}

/// `optimus` (Peng et al., EuroSys 2018): the fewest hosts over which the tasks spread evenly.
class OptimusPlacement : public PlacementPolicy
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid = TypeId("ns3::dml::OptimusPlacement")
                                      .SetParent<PlacementPolicy>()
                                      .SetGroupName("Dml")
                                      .AddConstructor<OptimusPlacement>();
        return tid;
    }

    std::vector<NodeId> PlaceWorkers(const JobState& job, const ClusterView& view) override
    {
        const JobSpec& spec = job.spec;
        const detail::HostRoom room = detail::ListWorkerRoom(spec, view);
        std::vector<NodeId> hosts;
        hosts.reserve(room.size());
        for (const auto& [host, most] : room)
        {
            hosts.push_back(host);
        }
        std::stable_sort(hosts.begin(), hosts.end(), [&](NodeId a, NodeId b) {
            return room.at(a) > room.at(b);
        });

        // Room is left for the servers that PlaceServers will deal over the same hosts.
        const ServerSite site = spec.options->serverSite;
        const bool hasServersAlong =
            spec.placement.servers.empty() &&
            (site == ServerSite::Anywhere || site == ServerSite::WithWorkers);
        for (size_t count = 1; count <= std::min<size_t>(hosts.size(), spec.workers); ++count)
        {
            const Placement even{
                SplitTasksEvenly(spec.workers, hosts, count),
                SplitTasksEvenly(hasServersAlong ? spec.servers : 0, hosts, count)};
            const std::map<NodeId, Resources> needs = detail::SumNeeds(spec, even);
            if (std::all_of(needs.begin(), needs.end(), [&](const auto& need) {
                    return detail::CountRoom(view.GetFree(need.first), need.second) > 0;
                }))
            {
                return detail::SortHosts(even.workers);
            }
        }

        // No even split fits. Waiting for one could starve the job, so it gets the most even one.
        detail::HostRoom fewest;
        for (uint64_t total = 0; total < spec.workers && fewest.size() < hosts.size();)
        {
            const NodeId host = hosts[fewest.size()];
            total += fewest[host] = room.at(host);
        }
        return detail::SortHosts(
            detail::DealTasks(spec.workers, fewest, [](NodeId, uint32_t dealt) { return dealt; }));
    }
};

DML_REGISTER(PlacementPolicy, OptimusPlacement, "optimus");

} // namespace
} // namespace ns3::dml
