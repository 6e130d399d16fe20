// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_RANDOM_PLACEMENT_H
#define DML_RANDOM_PLACEMENT_H

#include "ns3/dml-policies.h"
#include "ns3/dml-random.h"

namespace ns3::dml
{

/// `random`: each task on a host drawn evenly from those with room for it.
class RandomPlacement : public PlacementPolicy
{
  public:
    static TypeId GetTypeId();

    std::vector<NodeId> PlaceWorkers(const JobState& job, const ClusterView& view) override;
    std::vector<NodeId> PlaceServers(const JobState& job,
                                     const std::vector<NodeId>& workers,
                                     const ClusterView& view) override;

  private:
    using Room = std::vector<std::pair<NodeId, uint32_t>>;

    std::vector<NodeId> Draw(uint32_t tasks, Room room);

    detail::RandomStream m_random{detail::RandomUse::Placement};
};

} // namespace ns3::dml

#endif // DML_RANDOM_PLACEMENT_H
