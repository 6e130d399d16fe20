// SPDX-License-Identifier: GPL-2.0-only

#include "dml-reach.h"

#include "ns3/dml-error.h"

#include <algorithm>
#include <set>

namespace ns3::dml::detail
{
namespace
{

/// The hosts on the switches that @p first leads to. Those switches are marked as @p seen.
Reach::Hosts
CollectHostsAround(NodeId first, const Topology& topology, std::vector<bool>& seen)
{
    Reach::Hosts hosts;
    seen[first] = true;
    for (std::vector<NodeId> switches{first}; !switches.empty();)
    {
        const NodeId node = switches.back();
        switches.pop_back();
        for (const LinkId id : topology.GetLinksFrom(node))
        {
            const LinkSpec& link = topology.GetLinks()[id];
            if (link.isUp && topology.IsHost(link.to))
            {
                hosts.push_back(link.to);
            }
            else if (link.isUp && !seen[link.to])
            {
                seen[switches.emplace_back(link.to)] = true;
            }
        }
    }
    std::sort(hosts.begin(), hosts.end());
    hosts.erase(std::unique(hosts.begin(), hosts.end()), hosts.end());
    return hosts;
}

/// Some may be empty, or part of another.
std::vector<Reach::Hosts>
ListJoinedSets(const Topology& topology)
{
    std::vector<Reach::Hosts> sets;
    std::vector<bool> seen(topology.GetNodeCount());
    for (NodeId node = 0; node < topology.GetNodeCount(); ++node)
    {
        if (!seen[node])
        {
            sets.push_back(topology.IsHost(node) ? Reach::Hosts{node}
                                                 : CollectHostsAround(node, topology, seen));
        }
    }
    for (const LinkSpec& link : topology.GetLinks())
    {
        if (link.isUp && link.from < link.to && topology.IsHost(link.from) &&
            topology.IsHost(link.to))
        {
            sets.push_back({link.from, link.to});
        }
    }
    return sets;
}

} // namespace

Reach::Reach(const Topology& topology)
    : m_groupsOf(topology.GetNodeCount())
{
    std::vector<Hosts> sets = ListJoinedSets(topology);
    std::sort(sets.begin(), sets.end(), [](const Hosts& a, const Hosts& b) {
        return a.size() != b.size() ? a.size() > b.size() : a < b;
    });
    for (Hosts& hosts : sets)
    {
        const auto holdsAll = [&](uint32_t group) {
            return std::all_of(hosts.begin(), hosts.end(), [&](NodeId host) {
                return std::binary_search(m_groupsOf[host].begin(), m_groupsOf[host].end(), group);
            });
        };
        if (hosts.empty() ||
            std::any_of(m_groupsOf[hosts[0]].begin(), m_groupsOf[hosts[0]].end(), holdsAll))
        {
            continue;
        }
        for (const NodeId host : hosts)
        {
            m_isTransitive = m_isTransitive && m_groupsOf[host].empty();
            m_groupsOf[host].push_back(m_groups.size());
        }
        m_groups.push_back(std::move(hosts));
    }
}

bool
Reach::IsFull() const
{
    return m_groups.size() <= 1;
}

bool
Reach::IsTransitive() const
{
    return m_isTransitive;
}

const std::vector<Reach::Hosts>&
Reach::GetGroups() const
{
    return m_groups;
}

bool
Reach::AreJoined(NodeId a, NodeId b) const
{
    const std::vector<uint32_t>& others = m_groupsOf[b];
    return std::any_of(m_groupsOf[a].begin(), m_groupsOf[a].end(), [&](uint32_t group) {
        return std::binary_search(others.begin(), others.end(), group);
    });
}

Reach::Hosts
Reach::ListJoinedTo(const Hosts& hosts) const
{
    std::set<NodeId> joined;
    for (const uint32_t group : m_groupsOf[hosts.front()])
    {
        for (const NodeId other : m_groups[group])
        {
            if (std::all_of(hosts.begin(), hosts.end(), [&](NodeId host) {
                    return AreJoined(host, other);
                }))
            {
                joined.insert(other);
            }
        }
    }
    return {joined.begin(), joined.end()};
}

void
Reach::RequireRoute(NodeId from, NodeId to, const std::string& key) const
{
    if (!AreJoined(from, to))
    {
        throw Error(key, Concat("no route leads from host ", from, " to host ", to));
    }
}

} // namespace ns3::dml::detail
