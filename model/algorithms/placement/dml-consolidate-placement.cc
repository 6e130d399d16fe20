// SPDX-License-Identifier: GPL-2.0-only

#include "dml-pack-placement.h"

#include "ns3/dml-resource-ledger.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <set>

namespace ns3::dml
{
namespace
{

/// `consolidate`: as `pack`, but a job waits until it fits as few hosts as in an empty cluster.
class ConsolidatePlacement : public PackPlacement
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid = TypeId("ns3::dml::ConsolidatePlacement")
                                      .SetParent<PackPlacement>()
                                      .SetGroupName("Dml")
                                      .AddConstructor<ConsolidatePlacement>();
        return tid;
    }

    std::vector<NodeId> PlaceWorkers(const JobState& job, const ClusterView& view) override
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

    bool RefusesAlike() const override
    {
        return true;
    }
};

DML_REGISTER(PlacementPolicy, ConsolidatePlacement, "consolidate");

} // namespace
} // namespace ns3::dml
