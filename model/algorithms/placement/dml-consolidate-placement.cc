// SPDX-License-Identifier: GPL-2.0-only

#include "dml-consolidate-placement.h"

#include "ns3/dml-resource-ledger.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <set>

namespace ns3::dml
{

DML_REGISTER(PlacementPolicy, ConsolidatePlacement, "consolidate");

TypeId
ConsolidatePlacement::GetTypeId()
{
    static const TypeId tid = TypeId("ns3::dml::ConsolidatePlacement")
                                  .SetParent<PackPlacement>()
                                  .SetGroupName("Dml")
                                  .AddConstructor<ConsolidatePlacement>();
    return tid;
}

std::vector<NodeId>
ConsolidatePlacement::PlaceWorkers(const JobState& job, const ClusterView& view)
{
    std::vector<NodeId> workers = PackPlacement::PlaceWorkers(job, view);
    const size_t used = std::set(workers.begin(), workers.end()).size();
    if (used <= 1)
    {
        return workers;
    }
    std::vector<uint64_t> rooms;
    for (const NodeId host : view.GetTopology().GetHosts())
    {
        if (view.AreJoined(workers.front(), host))
        {
            rooms.push_back(
                detail::CountRoom(view.GetCapacity(host), detail::GetWorkerNeed(job.spec)));
        }
    }
    std::sort(rooms.begin(), rooms.end(), std::greater());
    rooms.resize(used - 1);
    const bool wouldFitFewer =
        std::accumulate(rooms.begin(), rooms.end(), uint64_t{0}) >= job.spec.workers;
    return wouldFitFewer ? std::vector<NodeId>() : workers;
}

bool
ConsolidatePlacement::RefusesAlike() const
{
    return true;
}

} // namespace ns3::dml
