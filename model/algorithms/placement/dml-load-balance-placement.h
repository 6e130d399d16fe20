// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_LOAD_BALANCE_PLACEMENT_H
#define DML_LOAD_BALANCE_PLACEMENT_H

#include "ns3/dml-policies.h"

namespace ns3::dml
{

/// `load-balance`: each task on the host whose resources are least used.
class LoadBalancePlacement : public PlacementPolicy
{
  public:
    static TypeId GetTypeId();

    std::vector<NodeId> PlaceWorkers(const JobState& job, const ClusterView& view) override;
    std::vector<NodeId> PlaceServers(const JobState& job,
                                     const std::vector<NodeId>& workers,
                                     const ClusterView& view) override;
};

} // namespace ns3::dml

#endif // DML_LOAD_BALANCE_PLACEMENT_H
