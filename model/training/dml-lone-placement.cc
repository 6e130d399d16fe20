// SPDX-License-Identifier: GPL-2.0-only

#include "dml-lone-placement.h"

#include <algorithm>

namespace ns3::dml::detail
{
namespace
{

struct RoomyHost
{
    NodeId id;
    /// For workers.
    uint32_t room;
};

/// Those with most room first, and those that failed links have cut off last.
std::vector<RoomyHost>
ListHostsByRoom(const JobSpec& job, const Topology& topology)
{
    std::vector<RoomyHost> hosts;
    for (const NodeId host : topology.GetHosts())
    {
        const Resources& capacity = topology.GetHost(host).capacity;
        uint64_t bandwidth = 0;
        for (const LinkId id : topology.GetLinksFrom(host))
        {
            const LinkSpec& link = topology.GetLinks()[id];
            bandwidth += link.isUp ? static_cast<uint64_t>(link.rate) : 0;
        }
        const bool isCutOff = bandwidth == 0 && !topology.GetLinksFrom(host).empty();
        uint64_t room = isCutOff ? 0 : capacity.gpus / job.gpusPerWorker;
        for (const auto& [present, need] :
             {std::pair<uint64_t, uint64_t>{capacity.cpus, job.workerDemand.cpus},
              {capacity.memory, job.workerDemand.memory},
              {bandwidth, job.workerDemand.bandwidth}})
        {
            room = need > 0 ? std::min(room, present / need) : room;
        }
        hosts.push_back({host, static_cast<uint32_t>(room)});
    }
    std::stable_sort(hosts.begin(), hosts.end(), [](const RoomyHost& a, const RoomyHost& b) {
        return a.room > b.room;
    });
    return hosts;
}

} // namespace

LonePlacement::LonePlacement(const JobSpec& job,
                             const Topology& topology,
                             const NetworkConfig& network)
    : m_topology(topology),
      m_network(network),
      m_workers(job.workers)
{
    for (const LinkSpec& link : topology.GetLinks())
    {
        if (link.rate < m_slowestInFabric && !topology.IsHost(link.from) &&
            !topology.IsHost(link.to))
        {
            m_slowestInFabric = link.rate;
        }
    }
    const std::vector<RoomyHost> all = ListHostsByRoom(job, topology);
    const size_t roomy = std::max<size_t>(
        1,
        std::count_if(all.begin(), all.end(), [](const RoomyHost& host) { return host.room > 0; }));
    for (size_t worker = 0; worker < std::min<size_t>(job.placement.workers.size(), m_workers);
         ++worker)
    {
        Add(job.placement.workers[worker], 0, 1);
    }
    for (size_t i = 0; m_slots.size() < m_workers; ++i)
    {
        const RoomyHost& host = all[i % roomy];
        Add(host.id, i / roomy, std::clamp<uint32_t>(host.room, 1, m_workers - m_slots.size()));
    }

    const size_t workerHosts = m_hosts.size();
    const ServerSite site = job.options->serverSite;
    for (uint32_t server = 0; server < job.servers; ++server)
    {
        if (server < job.placement.servers.size())
        {
            Add(job.placement.servers[server], 0, 1);
        }
        else if (site == ServerSite::Apart || site == ServerSite::WithoutGpus)
        {
            const size_t first = site == ServerSite::Apart ? workerHosts : roomy;
            m_slots.push_back(m_hosts.size());
            m_hosts.push_back(all[(first + server) % all.size()].id);
        }
        else
        {
            m_slots.push_back(server % workerHosts);
        }
    }
}

void
LonePlacement::Add(NodeId host, uint32_t copy, uint32_t tasks)
{
    const auto [slot, isNew] = m_slotsByCopy.try_emplace({host, copy}, m_hosts.size());
    if (isNew)
    {
        m_hosts.push_back(host);
    }
    m_slots.insert(m_slots.end(), tasks, slot->second);
}

std::vector<NodeId>
LonePlacement::GetWorkerHosts() const
{
    return {m_slots.begin(), m_slots.begin() + m_workers};
}

size_t
LonePlacement::CountPorts() const
{
    return m_ports.size();
}

size_t
LonePlacement::GetPort(Slot slot, uint32_t owner, bool isInternal, bool isSending)
{
    return m_ports.try_emplace({slot, owner, isInternal, isSending}, m_ports.size()).first->second;
}

const LonePlacement::Way&
LonePlacement::GetWay(TaskId from, TaskId to)
{
    const Slot slot = m_slots[from];
    const bool isInternal = slot == m_slots[to];
    const auto [way, isNew] =
        m_ways.try_emplace({isInternal, isInternal ? from : slot, isInternal ? to : m_slots[to]});
    if (isNew && isInternal)
    {
        const double seconds = 1 / m_topology.GetInternalRate(m_hosts[slot]);
        way->second = {seconds,
                       {{GetPort(slot, from, true, true), seconds},
                        {GetPort(slot, to, true, false), seconds}}};
    }
    else if (isNew)
    {
        way->second = FindWay(slot, m_slots[to]);
    }
    return way->second;
}

std::vector<Stripe>
LonePlacement::PairNics(NodeId from, NodeId to)
{
    const std::vector<LinkId>& sources = m_topology.GetLinksFrom(from);
    const std::vector<LinkId>& destinations = m_topology.GetLinksFrom(to);
    if (from != to && sources.size() + destinations.size() > 2)
    {
        Router& router = m_router ? *m_router : m_router.emplace(m_topology);
        if (std::vector<Stripe> stripes = router.PairNics(from, to); !stripes.empty())
        {
            return stripes;
        }
    }
    // Also for a copy of a host, and where no route leads, as if one did.
    std::vector<Stripe> stripes;
    for (size_t nic = 0; nic < std::min(sources.size(), destinations.size()); ++nic)
    {
        stripes.push_back({{sources[nic], destinations[nic]},
                           std::min(m_topology.GetLinks()[sources[nic]].rate,
                                    m_topology.GetLinks()[destinations[nic]].rate)});
    }
    return stripes;
}

double
LonePlacement::FindFabricRate(const Stripe& stripe)
{
    if (stripe.rate <= m_slowestInFabric)
    {
        return stripe.rate;
    }
    Router& router = m_router ? *m_router : m_router.emplace(m_topology);
    std::vector<Stripe> alone{stripe};
    router.Fit(alone);
    double rate = alone.front().rate;
    if (rate > 0 && m_network.routing == "ecmp")
    {
        for (const LinkId link : router.GetWidestPath(stripe.nics))
        {
            rate = std::min(rate, m_topology.GetLinks()[link].rate);
        }
    }
    // Where no route leads, as if one did.
    return rate > 0 ? rate : stripe.rate;
}

LonePlacement::Way
LonePlacement::FindWay(Slot from, Slot to)
{
    const std::vector<Stripe> stripes = PairNics(m_hosts[from], m_hosts[to]);
    const double wireBits =
        static_cast<double>(m_network.payload + m_network.overhead) / m_network.payload;
    Way way;
    for (const Stripe& stripe : stripes)
    {
        const auto& [nics, rate] = stripe;
        const double slowdown = m_hosts[from] == m_hosts[to] ? 1 : rate / FindFabricRate(stripe);
        // Without stripes, this is the chance that a connection takes these two NICs.
        const double share = rate / SumRates(stripes);
        const double sending = share * wireBits / m_topology.GetLinks()[nics.source].rate;
        const double receiving = share * wireBits / m_topology.GetLinks()[nics.destination].rate;
        way.ports.emplace_back(GetPort(from, nics.source, false, true), sending);
        way.ports.emplace_back(GetPort(to, nics.destination, false, false), receiving);
        way.secondsPerBit =
            m_network.stripe ? std::max(way.secondsPerBit, slowdown * wireBits / SumRates(stripes))
                             : way.secondsPerBit + slowdown * std::max(sending, receiving);
    }
    return way;
}

double
LonePlacement::GetSlowestInRing()
{
    std::map<Slot, uint32_t> workers;
    for (const Slot slot : GetWorkerHosts())
    {
        ++workers[slot];
    }
    double slowest = 0;
    for (const auto& [slot, count] : workers)
    {
        slowest = std::max(
            {slowest,
             count > 1 ? 1 / m_topology.GetInternalRate(m_hosts[slot]) : 0,
             workers.size() > 1 ? FindWay(slot, (slot + 1) % workers.size()).secondsPerBit : 0});
    }
    return slowest;
}

} // namespace ns3::dml::detail
