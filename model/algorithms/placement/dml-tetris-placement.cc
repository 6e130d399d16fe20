// SPDX-License-Identifier: GPL-2.0-only

#include "dml-task-dealing.h"

#include "ns3/dml-policies.h"
#include "ns3/dml-resource-ledger.h"
#include "ns3/dml-resource-shares.h"

namespace ns3::dml
{
namespace
{

std::vector<NodeId>
DealByAlignment(uint32_t tasks,
                const Resources& need,
                const detail::HostRoom& room,
                const ClusterView& view)
{
    return detail::SortHosts(detail::DealTasks(tasks, room, [&](NodeId host, uint32_t dealt) {
        detail::ResourceVector free = detail::ToResourceVector(view.GetFree(host));
        detail::AddResourceVector(free, need, -static_cast<double>(dealt));
        return -detail::GetAlignment(free, need, view.GetCapacity(host));
    }));
}

/// `tetris` (Grandl et al., SIGCOMM 2014): each task where its demand aligns best with what is
/// free.
class TetrisPlacement : public PlacementPolicy
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid = TypeId("ns3::dml::TetrisPlacement")
                                      .SetParent<PlacementPolicy>()
                                      .SetGroupName("Dml")
                                      .AddConstructor<TetrisPlacement>();
        return tid;
    }

    std::vector<NodeId> PlaceWorkers(const JobState& job, const ClusterView& view) override
    {
        const detail::HostRoom room = detail::ListWorkerRoom(job.spec, view);
        return DealByAlignment(job.spec.workers, detail::GetWorkerNeed(job.spec), room, view);
    }

    std::vector<NodeId> PlaceServers(const JobState& job,
                                     const std::vector<NodeId>& workers,
                                     const ClusterView& view) override
    {
        const Resources need = detail::GetServerNeed(job.spec);
        // Without a demand every host scores zero, and all servers would land on the first.
        return detail::IsNothing(need) ? SpreadServers(job, {workers, {}}, view)
                                       : DealByAlignment(job.spec.servers,
                                                         need,
                                                         view.GetServerRoom(job.spec, workers),
                                                         view);
    }
};

DML_REGISTER(PlacementPolicy, TetrisPlacement, "tetris");

} // namespace
} // namespace ns3::dml
