// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_CONSOLIDATE_PLACEMENT_H
#define DML_CONSOLIDATE_PLACEMENT_H

#include "dml-pack-placement.h"

namespace ns3::dml
{

/// `consolidate`: as `pack`, but a job waits until it fits as few hosts as in an empty cluster.
class ConsolidatePlacement : public PackPlacement
{
  public:
    static TypeId GetTypeId();

    std::vector<NodeId> PlaceWorkers(const JobState& job, const ClusterView& view) override;
    bool RefusesAlike() const override;
};

} // namespace ns3::dml

#endif // DML_CONSOLIDATE_PLACEMENT_H
