// SPDX-License-Identifier: GPL-2.0-only

#include "dml-gpu-servers.h"

#include "ns3/dml-error.h"

#include <algorithm>
#include <map>

namespace ns3::dml::detail
{

namespace
{

std::vector<HostSpec>
ListServers(const Topology& gpus, uint32_t gpusEach, const GpuSpec& gpu)
{
    const std::vector<NodeId>& hosts = gpus.GetHosts();
    if (hosts.back() + 1 != hosts.size() || hosts.size() % gpusEach != 0)
    {
        throw Error(Concat("servers of ",
                           gpusEach,
                           " GPUs need the first nodes to be GPUs, and to fill them; with "
                           "`servers: false` each GPU is a host"));
    }
    std::vector<HostSpec> servers(hosts.size() / gpusEach);
    for (const NodeId host : hosts)
    {
        double nvLink = 0;
        for (const LinkId id : gpus.GetLinksFrom(host))
        {
            const LinkSpec& link = gpus.GetLinks()[id];
            nvLink +=
                gpus.IsNvSwitch(link.to) || link.to / gpusEach == host / gpusEach ? link.rate : 0;
        }
        HostSpec& server = servers[host / gpusEach];
        server.capacity.gpus = gpusEach;
        server.gpu = gpu;
        server.internalRate = nvLink > 0 ? std::min(nvLink, server.internalRate.value_or(nvLink))
                                         : server.internalRate;
    }
    for (const HostSpec& server : servers)
    {
        if (server.internalRate != servers.front().internalRate)
        {
            throw Error("the servers' NVLink rates differ; give them one rate here and the others "
                        "under hosts.groups, or keep each GPU a host with `servers: false`");
        }
    }
    return servers;
}

} // namespace

Topology
JoinGpusIntoServers(const Topology& gpus, uint32_t gpusEach, const GpuSpec& gpu)
{
    const std::vector<HostSpec> servers = ListServers(gpus, gpusEach, gpu);
    Topology topology;
    for (NodeId node = 0; node < gpus.GetNodeCount(); ++node)
    {
        const bool isGone = gpus.IsHost(node) || gpus.IsNvSwitch(node);
        node < servers.size()
            ? topology.AddHost(servers[node])
            : topology.AddSwitch(isGone ? Concat("unlinked", node) : gpus.GetName(node));
    }
    const auto getPlace = [&](NodeId node) { return gpus.IsHost(node) ? node / gpusEach : node; };
    std::map<NodeId, NodeId> serversByNvSwitch;
    for (LinkId id = 0; id < gpus.GetLinks().size(); id += 2)
    {
        const LinkSpec& link = gpus.GetLinks()[id];
        const NodeId from = getPlace(link.from);
        if (gpus.IsNvSwitch(link.from) ||
            (gpus.IsNvSwitch(link.to) &&
             (!gpus.IsHost(link.from) ||
              serversByNvSwitch.try_emplace(link.to, from).first->second != from)))
        {
            throw Error(Concat(
                "the link from ",
                link.from,
                " to ",
                link.to,
                " takes an NVSwitch beyond one server; with `servers: false` each GPU is a host"));
        }
        if (!gpus.IsNvSwitch(link.to) && from != getPlace(link.to))
        {
            topology.AddLink(from, getPlace(link.to), link.rate, link.delay, link.loss);
        }
    }
    return topology;
}

} // namespace ns3::dml::detail
