// SPDX-License-Identifier: GPL-2.0-only

#include "dml-tetris-placement.h"

#include "dml-task-dealing.h"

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

} // namespace

DML_REGISTER(PlacementPolicy, TetrisPlacement, "tetris");

TypeId
TetrisPlacement::GetTypeId()
{
    static const TypeId tid = TypeId("ns3::dml::TetrisPlacement")
                                  .SetParent<PlacementPolicy>()
                                  .SetGroupName("Dml")
                                  .AddConstructor<TetrisPlacement>();
    return tid;
}

std::vector<NodeId>
TetrisPlacement::PlaceWorkers(const JobState& job, const ClusterView& view)
{
    const detail::HostRoom room = detail::ListWorkerRoom(job.spec, view);
    return DealByAlignment(job.spec.workers, detail::GetWorkerNeed(job.spec), room, view);
}

std::vector<NodeId>
TetrisPlacement::PlaceServers(const JobState& job,
                              const std::vector<NodeId>& workers,
                              const ClusterView& view)
{
    const Resources need = detail::GetServerNeed(job.spec);
    // Without a demand every host scores zero, and all servers would land on the first.
    return detail::IsNothing(need) ? SpreadServers(job, {workers, {}}, view)
                                   : DealByAlignment(job.spec.servers,
                                                     need,
                                                     view.GetServerRoom(job.spec, workers),
                                                     view);
}

} // namespace ns3::dml
