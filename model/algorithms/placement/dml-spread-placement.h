// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_SPREAD_PLACEMENT_H
#define DML_SPREAD_PLACEMENT_H

#include "ns3/dml-policies.h"

namespace ns3::dml
{

/// `spread`: each task on the host with the fewest of the job's tasks, then with the most free
/// GPUs.
class SpreadPlacement : public PlacementPolicy
{
  public:
    static TypeId GetTypeId();

    std::vector<NodeId> PlaceWorkers(const JobState& job, const ClusterView& view) override;
    std::vector<NodeId> PlaceServers(const JobState& job,
                                     const std::vector<NodeId>& workers,
                                     const ClusterView& view) override;
};

} // namespace ns3::dml

#endif // DML_SPREAD_PLACEMENT_H
