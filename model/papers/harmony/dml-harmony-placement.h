// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_HARMONY_PLACEMENT_H
#define DML_HARMONY_PLACEMENT_H

#include "dml-harmony-network.h"

#include "ns3/dml-policies.h"
#include "ns3/dml-task-dealing.h"

namespace ns3::dml
{

/// `harmony`: a learned policy puts each of a job's tasks in turn on the host that it scores
/// highest.
class HarmonyPlacement : public PlacementPolicy
{
  public:
    static TypeId GetTypeId();

    std::vector<NodeId> PlaceWorkers(const JobState& job, const ClusterView& view) override;
    std::vector<NodeId> PlaceServers(const JobState& job,
                                     const std::vector<NodeId>& workers,
                                     const ClusterView& view) override;

    /// For the job's next task after those @p placed, in the order of Topology::GetHosts.
    std::vector<float> ScoreHosts(const JobState& job,
                                  const Placement& placed,
                                  const ClusterView& view);

  private:
    /// Its workers if @p workers is empty, or else its servers.
    std::vector<NodeId> Choose(const JobState& job,
                               const std::vector<NodeId>& workers,
                               detail::HostRoom room,
                               const ClusterView& view);

    std::string m_path;
    /// It is loaded on first use, since ns-3 cannot construct an object that throws.
    std::optional<detail::HarmonyNetwork> m_network;
};

} // namespace ns3::dml

#endif // DML_HARMONY_PLACEMENT_H
