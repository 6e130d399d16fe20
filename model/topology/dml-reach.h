// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_REACH_H
#define DML_REACH_H

#include "dml-topology.h"

namespace ns3::dml::detail
{

/**
 * Which hosts a route joins, over the links that are up. No route leads through a host, so two
 * hosts that are joined to a third need not be joined to each other.
 */
class Reach
{
  public:
    using Hosts = std::vector<NodeId>;

    explicit Reach(const Topology& topology);

    /// Whether every host is joined to every other.
    bool IsFull() const;
    /// Whether no host is in two groups.
    bool IsTransitive() const;
    /// Sets of hosts that are all joined to each other, the largest first. Every host is in one,
    /// and so is every joined pair.
    const std::vector<Hosts>& GetGroups() const;

    /// A host is joined to itself.
    bool AreJoined(NodeId a, NodeId b) const;
    /// The hosts that are joined to all of @p hosts, which must not be empty.
    Hosts ListJoinedTo(const Hosts& hosts) const;
    /// Throws Error, for the setting @p key, unless the two are joined.
    void RequireRoute(NodeId from, NodeId to, const std::string& key) const;

  private:
    std::vector<Hosts> m_groups;
    /// By NodeId, in rising order.
    std::vector<std::vector<uint32_t>> m_groupsOf;
    bool m_isTransitive = true;
};

} // namespace ns3::dml::detail

#endif // DML_REACH_H
