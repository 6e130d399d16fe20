// SPDX-License-Identifier: GPL-2.0-only

#include "dml-pack-placement.h"

#include <algorithm>

namespace ns3::dml
{

DML_REGISTER(PlacementPolicy, PackPlacement, "pack");

TypeId
PackPlacement::GetTypeId()
{
    static const TypeId tid = TypeId("ns3::dml::PackPlacement")
                                  .SetParent<PlacementPolicy>()
                                  .SetGroupName("Dml")
                                  .AddConstructor<PackPlacement>();
    return tid;
}

std::vector<NodeId>
PackPlacement::PlaceWorkers(const JobState& job, const ClusterView& view)
{
    std::map<uint32_t, std::deque<NodeId>> hostsByRoom;
    for (const NodeId host : view.GetTopology().GetHosts())
    {
        if (const uint32_t room = view.GetWorkerRoom(job.spec, host); room > 0)
        {
            hostsByRoom[room].push_back(host);
        }
    }
    std::vector<NodeId> workers;
    while (workers.size() < job.spec.workers)
    {
        if (hostsByRoom.empty())
        {
            return {};
        }
        const uint32_t left = job.spec.workers - workers.size();
        const auto group = hostsByRoom.lower_bound(std::min(left, hostsByRoom.rbegin()->first));
        workers.insert(workers.end(), std::min(left, group->first), group->second.front());
        group->second.pop_front();
        if (group->second.empty())
        {
            hostsByRoom.erase(group);
        }
    }
    std::sort(workers.begin(), workers.end());
    return workers;
}

} // namespace ns3::dml
