// SPDX-License-Identifier: GPL-2.0-only

#include "dml-bottleneck-placement.h"

#include "dml-server-search.h"

#include "ns3/boolean.h"
#include "ns3/uinteger.h"

#include <algorithm>

namespace ns3::dml
{

/// The linear programmes grow with the cube of this, and so many servers' shares hardly differ.
constexpr uint32_t MOST_OPTIMISED_SERVERS = 128;

DML_REGISTER(PlacementPolicy, BottleneckPlacement, "min-bottleneck");

TypeId
BottleneckPlacement::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::BottleneckPlacement")
            .SetParent<PackPlacement>()
            .SetGroupName("Dml")
            .AddConstructor<BottleneckPlacement>()
            .AddAttribute("ChooseShares",
                          "Whether servers may get unequal shares of the parameters.",
                          BooleanValue(true),
                          MakeBooleanAccessor(&BottleneckPlacement::m_choosesShares),
                          MakeBooleanChecker())
            .AddAttribute("Candidates",
                          "How many more hosts than the job has servers are weighed.",
                          UintegerValue(32),
                          MakeUintegerAccessor(&BottleneckPlacement::m_candidates),
                          MakeUintegerChecker<uint32_t>(0, 1024));
    return tid;
}

std::vector<NodeId>
BottleneckPlacement::PlaceServers(const JobState& job,
                                  const std::vector<NodeId>& workers,
                                  const ClusterView& view)
{
    const JobSpec& spec = job.spec;
    if (spec.servers > MOST_OPTIMISED_SERVERS)
    {
        return PackPlacement::PlaceServers(job, workers, view);
    }
    const std::map<NodeId, uint32_t> roomByHost = view.GetServerRoom(spec, workers);
    const detail::ServerLoads loads(job, workers, view);
    const std::vector<NodeId> hosts = loads.Shortlist(roomByHost, spec.servers + m_candidates);
    std::vector<uint32_t> room;
    uint64_t totalRoom = 0;
    for (const NodeId host : hosts)
    {
        totalRoom += room.emplace_back(roomByHost.at(host));
    }
    if (totalRoom < spec.servers)
    {
        return {};
    }

    std::vector<double> shares = spec.options->sharding.shares;
    if (shares.empty() && (spec.options->sharding.byTensor || !m_choosesShares))
    {
        shares.assign(spec.servers, 1);
    }
    std::vector<NodeId> servers;
    for (const size_t host :
         detail::ServerSearch(loads, hosts, shares).ChooseHosts(spec.servers, room))
    {
        servers.push_back(hosts[host]);
    }
    return servers;
}

std::vector<double>
BottleneckPlacement::ShareParameters(const JobState& job,
                                     const Placement& placement,
                                     const ClusterView& view)
{
    if (!m_choosesShares || placement.servers.size() > MOST_OPTIMISED_SERVERS)
    {
        return {};
    }
    std::vector<NodeId> hosts;
    detail::ServerSearch::Choice choice;
    for (const NodeId host : placement.servers)
    {
        if (choice.emplace_back(std::find(hosts.begin(), hosts.end(), host) - hosts.begin()) ==
            hosts.size())
        {
            hosts.push_back(host);
        }
    }
    return detail::ServerSearch({job, placement.workers, view}, hosts, {}).ChooseShares(choice);
}

} // namespace ns3::dml
