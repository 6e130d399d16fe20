// SPDX-License-Identifier: GPL-2.0-only

#include "dml-network-scale.h"

#include "dml-buffer-plan.h"

#include <algorithm>
#include <map>

namespace ns3::dml
{

namespace
{

double
FindOversubscription(const Topology& topology)
{
    // A node's tier is its distance from the nearest host.
    std::vector<size_t> tiers(topology.GetNodeCount(), SIZE_MAX);
    std::vector<NodeId> reached = topology.GetHosts();
    for (const NodeId host : reached)
    {
        tiers[host] = 0;
    }
    std::map<size_t, double> upward;
    for (size_t next = 0; next < reached.size(); ++next)
    {
        const size_t tier = tiers[reached[next]];
        for (const LinkId id : topology.GetLinksFrom(reached[next]))
        {
            const LinkSpec& link = topology.GetLinks()[id];
            if (tiers[link.to] == SIZE_MAX)
            {
                tiers[reached.emplace_back(link.to)] = tier + 1;
            }
            if (tiers[link.to] >= tier)
            {
                upward[tier] += link.rate;
            }
        }
    }
    double most = 1;
    for (const auto& [tier, rate] : upward)
    {
        most = std::max(most, upward.begin()->second / rate);
    }
    return most;
}

/// Breadth first, since routes have the fewest hops. @param bits Of a packet and its ACK.
/// @return The RTT to it, and the host.
std::pair<Time, NodeId>
FindFurthestHost(const Topology& topology, NodeId start, double bits)
{
    std::pair furthest(Time(0), start);
    std::vector<bool> isReached(topology.GetNodeCount());
    std::vector reached{furthest};
    isReached[start] = true;
    for (size_t next = 0; next < reached.size(); ++next)
    {
        const auto [rtt, node] = reached[next];
        if (next > 0 && topology.IsHost(node))
        {
            furthest = std::max(furthest, reached[next]);
            continue;
        }
        for (const LinkId id : topology.GetLinksFrom(node))
        {
            if (const LinkSpec& link = topology.GetLinks()[id]; !isReached[link.to])
            {
                isReached[link.to] = true;
                reached.emplace_back(rtt + 2 * link.delay + detail::RoundToTime(bits / link.rate),
                                     link.to);
            }
        }
    }
    return furthest;
}

} // namespace

NetworkScale::NetworkScale(const Topology& topology, const NetworkConfig& config)
    : rate(detail::GetSlowestNicRate(topology)),
      packetBytes(config.payload + config.overhead),
      oversubscription(FindOversubscription(topology))
{
    if (!topology.GetHosts().empty())
    {
        const double bits = 8 * (packetBytes + config.overhead);
        const NodeId end = FindFurthestHost(topology, topology.GetHosts().front(), bits).second;
        rtt = FindFurthestHost(topology, end, bits).first;
    }
}

double
NetworkScale::GetBdp() const
{
    return rtt.IsZero() ? 0 : rate * rtt.GetSeconds() / 8;
}

} // namespace ns3::dml
