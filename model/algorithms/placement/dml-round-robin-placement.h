// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_ROUND_ROBIN_PLACEMENT_H
#define DML_ROUND_ROBIN_PLACEMENT_H

#include "ns3/dml-policies.h"

namespace ns3::dml
{

/// `round-robin`: each task on the next host with room, going on from the last job's.
class RoundRobinPlacement : public PlacementPolicy
{
  public:
    static TypeId GetTypeId();

    std::vector<NodeId> PlaceWorkers(const JobState& job, const ClusterView& view) override;
    std::vector<NodeId> PlaceServers(const JobState& job,
                                     const std::vector<NodeId>& workers,
                                     const ClusterView& view) override;

  private:
    NodeId m_nextForWorker = 0;
    NodeId m_nextForServer = 0;
};

} // namespace ns3::dml

#endif // DML_ROUND_ROBIN_PLACEMENT_H
