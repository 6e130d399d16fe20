// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_BOTTLENECK_PLACEMENT_H
#define DML_BOTTLENECK_PLACEMENT_H

#include "ns3/dml-pack-placement.h"

namespace ns3::dml
{

/**
 * `min-bottleneck`, the placement in our reconstruction of JointPS: workers as by `pack`, and the
 * servers' hosts and shares so that the slowest link needs the least time.
 */
class BottleneckPlacement : public PackPlacement
{
  public:
    static TypeId GetTypeId();

    std::vector<NodeId> PlaceServers(const JobState& job,
                                     const std::vector<NodeId>& workers,
                                     const ClusterView& view) override;
    std::vector<double> ShareParameters(const JobState& job,
                                        const Placement& placement,
                                        const ClusterView& view) override;

  private:
    bool m_choosesShares = true;
    uint32_t m_candidates = 0;
};

} // namespace ns3::dml

#endif // DML_BOTTLENECK_PLACEMENT_H
