// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_PACK_PLACEMENT_H
#define DML_PACK_PLACEMENT_H

#include "ns3/dml-policies.h"

namespace ns3::dml
{

/// `pack`: the fewest hosts. The roomiest are filled until the rest fits one, chosen by best fit.
class PackPlacement : public PlacementPolicy
{
  public:
    static TypeId GetTypeId();

    std::vector<NodeId> PlaceWorkers(const JobState& job, const ClusterView& view) override;
};

} // namespace ns3::dml

#endif // DML_PACK_PLACEMENT_H
