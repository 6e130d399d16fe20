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

} // namespace

NetworkScale::NetworkScale(const Topology& topology, const NetworkConfig& config)
    : rate(detail::GetSlowestNicRate(topology)),
      packetBytes(config.payload + config.overhead),
      oversubscription(FindOversubscription(topology))
{
    // Breadth first, since routes have the fewest hops.
    std::vector<std::optional<Time>> rtts(topology.GetNodeCount());
    std::vector<NodeId> reached;
    if (!topology.GetHosts().empty())
    {
        rtts[reached.emplace_back(topology.GetHosts().front())] = Time(0);
    }
    for (size_t next = 0; next < reached.size(); ++next)
    {
        const Time here = rtts[reached[next]].value_or(Time(0));
        if (next > 0 && topology.IsHost(reached[next]))
        {
            rtt = std::max(rtt, here);
            continue;
        }
        for (const LinkId id : topology.GetLinksFrom(reached[next]))
        {
            if (const LinkSpec& link = topology.GetLinks()[id]; !rtts[link.to])
            {
                rtts[reached.emplace_back(link.to)] =
                    here + 2 * link.delay +
                    detail::RoundToTime(8 * (packetBytes + config.overhead) / link.rate);
            }
        }
    }
}

double
NetworkScale::GetBdp() const
{
    return rtt.IsZero() ? 0 : rate * rtt.GetSeconds() / 8;
}

} // namespace ns3::dml
