// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_OPTIMUS_PLACEMENT_H
#define DML_OPTIMUS_PLACEMENT_H

#include "ns3/dml-policies.h"

namespace ns3::dml
{

/// `optimus` (Peng et al., EuroSys 2018): the fewest hosts over which the tasks spread evenly.
class OptimusPlacement : public PlacementPolicy
{
  public:
    static TypeId GetTypeId();

    std::vector<NodeId> PlaceWorkers(const JobState& job, const ClusterView& view) override;
};

} // namespace ns3::dml

#endif // DML_OPTIMUS_PLACEMENT_H
