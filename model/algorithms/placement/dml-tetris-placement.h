// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_TETRIS_PLACEMENT_H
#define DML_TETRIS_PLACEMENT_H

#include "ns3/dml-policies.h"

namespace ns3::dml
{

/// `tetris` (Grandl et al., SIGCOMM 2014): each task where its demand aligns best with what is
/// free.
class TetrisPlacement : public PlacementPolicy
{
  public:
    static TypeId GetTypeId();

    std::vector<NodeId> PlaceWorkers(const JobState& job, const ClusterView& view) override;
    std::vector<NodeId> PlaceServers(const JobState& job,
                                     const std::vector<NodeId>& workers,
                                     const ClusterView& view) override;
};

} // namespace ns3::dml

#endif // DML_TETRIS_PLACEMENT_H
