// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_CRUX_PRIORITY_H
#define DML_CRUX_PRIORITY_H

#include "ns3/dml-policies.h"

namespace ns3::dml
{

/**
 * `crux`: the jobs that compute most for each second on their busiest link choose their paths
 * first and get the earlier classes (Cao et al., SIGCOMM 2024). It decides anew when a job starts
 * or stops.
 */
class CruxPriority : public PriorityPolicy
{
  public:
    static TypeId GetTypeId();

    TrafficDecision PlanTraffic(const ClusterView& view) override;
    std::vector<PriorityDecision> Prioritize(const ClusterView& view) override;

  private:
    /// The routes of the job's flows, which are added to @p loads, each a share of a link's time.
    std::vector<uint32_t> ChooseRoutes(const JobState& job,
                                       const ClusterView& view,
                                       LinkShares& loads) const;

    uint32_t m_routes = 0;
    uint32_t m_orders = 0;
    /// Each job's id and restarts, as of the last decision.
    std::vector<std::pair<JobId, uint32_t>> m_running;
    uint64_t m_linkChanges = 0;
    /// Whether the jobs or the links have changed for the present decision.
    bool m_hasNews = false;
};

} // namespace ns3::dml

#endif // DML_CRUX_PRIORITY_H
