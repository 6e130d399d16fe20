// SPDX-License-Identifier: GPL-2.0-only

#include "dml-task-dealing.h"

#include "ns3/dml-policies.h"

namespace ns3::dml
{
namespace
{

/// Goes round the hosts from @p next, and moves that on.
std::vector<NodeId>
DealInTurn(uint32_t tasks, const detail::HostRoom& room, NodeId& next)
{
    const std::vector<NodeId> hosts =
        detail::DealTasks(tasks, room, [&](NodeId host, uint32_t dealt) {
            return dealt + (host < next ? 0.5 : 0);
        });
    next = hosts.empty() ? next : hosts.back() + 1;
    return detail::SortHosts(hosts);
}

/// `round-robin`: each task on the next host with room, going on from the last job's.
class RoundRobinPlacement : public PlacementPolicy
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid = TypeId("ns3::dml::RoundRobinPlacement")
                                      .SetParent<PlacementPolicy>()
                                      .SetGroupName("Dml")
                                      .AddConstructor<RoundRobinPlacement>();
        return tid;
    }

    std::vector<NodeId> PlaceWorkers(const JobState& job, const ClusterView& view) override
    {
        return DealInTurn(job.spec.workers,
                          detail::ListWorkerRoom(job.spec, view),
                          m_nextForWorker);
    }

    std::vector<NodeId> PlaceServers(const JobState& job,
                                     const std::vector<NodeId>& workers,
                                     const ClusterView& view) override
    {
        return DealInTurn(job.spec.servers, view.GetServerRoom(job.spec, workers), m_nextForServer);
    }

  private:
    NodeId m_nextForWorker = 0;
    NodeId m_nextForServer = 0;
};

DML_REGISTER(PlacementPolicy, RoundRobinPlacement, "round-robin");

} // namespace
} // namespace ns3::dml
