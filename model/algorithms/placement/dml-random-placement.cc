// SPDX-License-Identifier: GPL-2.0-only

#include "dml-task-dealing.h"

#include "ns3/dml-policies.h"
#include "ns3/dml-random.h"

namespace ns3::dml
{
namespace
{

/// `random`: each task on a host drawn evenly from those with room for it.
class RandomPlacement : public PlacementPolicy
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid = TypeId("ns3::dml::RandomPlacement")
                                      .SetParent<PlacementPolicy>()
                                      .SetGroupName("Dml")
                                      .AddConstructor<RandomPlacement>();
        return tid;
    }

    std::vector<NodeId> PlaceWorkers(const JobState& job, const ClusterView& view) override
    {
        const detail::HostRoom room = detail::ListWorkerRoom(job.spec, view);
        return detail::SortHosts(Draw(job.spec.workers, {room.begin(), room.end()}));
    }

    std::vector<NodeId> PlaceServers(const JobState& job,
                                     const std::vector<NodeId>& workers,
                                     const ClusterView& view) override
    {
        const std::map<NodeId, uint32_t> room = view.GetServerRoom(job.spec, workers);
        return Draw(job.spec.servers, {room.begin(), room.end()});
    }

  private:
    using Room = std::vector<std::pair<NodeId, uint32_t>>;

    std::vector<NodeId> Draw(uint32_t tasks, Room room)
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

    detail::RandomStream m_random{detail::RandomUse::Placement};
};

DML_REGISTER(PlacementPolicy, RandomPlacement, "random");

} // namespace
} // namespace ns3::dml
