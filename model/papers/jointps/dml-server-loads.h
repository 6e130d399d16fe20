// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_SERVER_LOADS_H
#define DML_SERVER_LOADS_H

#include "dml-load-mix.h"

#include "ns3/dml-cluster-view.h"

namespace ns3::dml::detail
{

/// How long each link would need for a job's pushes, depending on where its servers are.
class ServerLoads
{
  public:
    ServerLoads(const JobState& job, const std::vector<NodeId>& workers, const ClusterView& view);

    /// At most @p count of the hosts in @p room, the most promising first.
    std::vector<NodeId> Shortlist(const std::map<NodeId, uint32_t>& room, size_t count) const;

    /**
     * For each host, the seconds for each bit of the gradient if it held all parameters. Links that
     * could never be the slowest are left out.
     */
    std::vector<LoadColumn> Measure(const std::vector<NodeId>& hosts) const;
    /// The same for the pushes to a server from @p host itself, which share its internal rate.
    double GetInternalLoad(NodeId host) const;

  private:
    double GetMeanSlowness(NodeId node) const;

    const ClusterView& m_view;
    /// The gradients that leave each of the workers' hosts.
    std::map<NodeId, double> m_pushes;
    bool m_pullsMeetPushes;
    /// Seconds for a bit on each link, beside the jobs that run.
    std::vector<double> m_slowness;
};

} // namespace ns3::dml::detail

#endif // DML_SERVER_LOADS_H
