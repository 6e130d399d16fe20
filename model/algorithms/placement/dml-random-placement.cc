// SPDX-License-Identifier: GPL-2.0-only

#include "dml-random-placement.h"

#include <algorithm>

namespace ns3::dml
{

DML_REGISTER(PlacementPolicy, RandomPlacement, "random");

TypeId
RandomPlacement::GetTypeId()
{
    static const TypeId tid = TypeId("ns3::dml::RandomPlacement")
                                  .SetParent<PlacementPolicy>()
                                  .SetGroupName("Dml")
                                  .AddConstructor<RandomPlacement>();
    return tid;
}

std::vector<NodeId>
RandomPlacement::PlaceWorkers(const JobState& job, const ClusterView& view)
{
    Room room;
    for (const NodeId host : view.GetTopology().GetHosts())
    {
        if (const uint32_t workers = view.GetWorkerRoom(job.spec, host); workers > 0)
        {
            room.emplace_back(host, workers);
        }
    }
    std::vector<NodeId> workers = Draw(job.spec.workers, std::move(room));
    std::sort(workers.begin(), workers.end());
    return workers;
}

std::vector<NodeId>
RandomPlacement::PlaceServers(const JobState& job,
                              const std::vector<NodeId>& workers,
                              const ClusterView& view)
{
    const std::map<NodeId, uint32_t> room = view.GetServerRoom(job.spec, workers);
    return Draw(job.spec.servers, {room.begin(), room.end()});
}

std::vector<NodeId>
RandomPlacement::Draw(uint32_t tasks, Room room)
{
    uint64_t totalRoom = 0;
    for (const auto& [host, most] : room)
    {
        totalRoom += most;
    }
    std::vector<NodeId> hosts;
    while (totalRoom >= tasks && hosts.size() < tasks)
    {
        auto& drawn = room[m_random.Below(room.size())];
        hosts.push_back(drawn.first);
        if (--drawn.second == 0)
        {
            drawn = room.back();
            room.pop_back();
        }
    }
    return hosts;
}

} // namespace ns3::dml
