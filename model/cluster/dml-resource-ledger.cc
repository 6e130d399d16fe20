// SPDX-License-Identifier: GPL-2.0-only

#include "dml-resource-ledger.h"

#include "ns3/dml-error.h"
#include "ns3/dml-text.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace ns3::dml::detail
{
namespace
{

/// A need that no host could meet stays one.
template <typename Count>
void
AddUpTo(Count& sum, Count part)
{
    sum += std::min(part, std::numeric_limits<Count>::max() - sum);
}

} // namespace

void
AddResources(Resources& sum, const Resources& part)
{
    AddUpTo(sum.gpus, part.gpus);
    AddUpTo(sum.cpus, part.cpus);
    AddUpTo(sum.memory, part.memory);
    AddUpTo(sum.bandwidth, part.bandwidth);
}

void
SubtractResources(Resources& free, const Resources& need, uint32_t times)
{
    free.gpus -= times * need.gpus;
    free.cpus -= times * need.cpus;
    free.memory -= times * need.memory;
    free.bandwidth -= times * need.bandwidth;
}

Resources
GetWorkerNeed(const JobSpec& job)
{
    return {job.gpusPerWorker,
            job.workerDemand.cpus,
            job.workerDemand.memory,
            job.workerDemand.bandwidth};
}

Resources
GetServerNeed(const JobSpec& job)
{
    return {0, job.serverDemand.cpus, job.serverDemand.memory, job.serverDemand.bandwidth};
}

std::map<NodeId, Resources>
SumNeeds(const JobSpec& job, const Placement& placement)
{
    std::map<NodeId, Resources> needs;
    for (const NodeId host : placement.workers)
    {
        AddResources(needs[host], GetWorkerNeed(job));
    }
    for (const NodeId host : placement.servers)
    {
        AddResources(needs[host], GetServerNeed(job));
    }
    return needs;
}

uint32_t
CountRoom(const Resources& free, const Resources& need)
{
    const auto fits = [](uint64_t have, uint64_t want) -> uint64_t {
        return want == 0 ? JobSpec::MAX_TASKS : have / want;
    };
    return std::min({uint64_t{JobSpec::MAX_TASKS},
                     fits(free.gpus, need.gpus),
                     fits(free.cpus, need.cpus),
                     fits(free.memory, need.memory),
                     fits(free.bandwidth, need.bandwidth)});
}

Resources
GetCapacity(const Topology& topology, NodeId host)
{
    Resources capacity = topology.GetHost(host).capacity;
    capacity.bandwidth = 0;
    for (const LinkId link : topology.GetLinksFrom(host))
    {
        const LinkSpec& spec = topology.GetLinks()[link];
        AddUpTo(capacity.bandwidth, spec.isUp ? static_cast<uint64_t>(spec.rate) : 0);
    }
    return capacity;
}

std::string
DescribeResources(const Resources& resources, const Resources& need)
{
    std::vector<std::string> parts;
    const auto add = [&](uint64_t needed, const std::string& text) {
        if (needed > 0)
        {
            parts.push_back(text);
        }
    };
    add(need.gpus, Concat(resources.gpus, resources.gpus == 1 ? " GPU" : " GPUs"));
    add(need.cpus, Concat(resources.cpus, resources.cpus == 1 ? " CPU" : " CPUs"));
    add(need.memory, FormatBytes(resources.memory));
    add(need.bandwidth, FormatRate(static_cast<double>(resources.bandwidth)));
    return Join(parts, ", ");
}

ResourceLedger::ResourceLedger(const Topology& topology)
    : m_free(topology.GetNodeCount()),
      m_bandwidth(topology.GetNodeCount()),
      m_isHost(topology.GetNodeCount()),
      m_hosts(topology.GetHosts().size())
{
    std::map<std::tuple<uint32_t, uint32_t, uint64_t, uint64_t>, size_t> kinds;
    for (const NodeId host : topology.GetHosts())
    {
        const Resources capacity = GetCapacity(topology, host);
        Exchange(host, capacity);
        m_bandwidth[host].present = capacity.bandwidth;
        m_isHost[host] = true;
        m_gpus += capacity.gpus;
        const auto [kind, isNew] =
            kinds.try_emplace({capacity.gpus, capacity.cpus, capacity.memory, capacity.bandwidth},
                              m_kinds.size());
        if (isNew)
        {
            m_kinds.emplace_back(capacity, 0);
        }
        ++m_kinds[kind->second].second;
    }
}

const Resources&
ResourceLedger::GetFree(NodeId host) const
{
    return m_free.at(host);
}

uint64_t
ResourceLedger::GetFreeGpus() const
{
    return m_freeGpus;
}

uint64_t
ResourceLedger::GetGpus() const
{
    return m_gpus;
}

std::optional<uint64_t>
ResourceLedger::CountHostsFor(uint64_t tasks, const Resources& need, bool withoutGpus) const
{
    std::map<uint64_t, uint64_t, std::greater<>> hostsByRoom;
    for (const auto& [capacity, count] : m_kinds)
    {
        hostsByRoom[CountRoom(capacity, need)] += withoutGpus && capacity.gpus > 0 ? 0 : count;
    }
    hostsByRoom.erase(0);
    uint64_t hosts = 0;
    for (const auto& [room, count] : hostsByRoom)
    {
        const uint64_t used = std::min(count, (tasks + room - 1) / room);
        hosts += used;
        tasks -= std::min(tasks, used * room);
    }
    return tasks == 0 ? std::optional(hosts) : std::nullopt;
}

std::string
ResourceLedger::FindObstacle(const JobSpec& job) const
{
    const Resources worker = GetWorkerNeed(job);
    const Resources server = GetServerNeed(job);
    const std::optional<uint64_t> workerHosts = CountHostsFor(job.workers, worker);
    if (!workerHosts)
    {
        return Concat(job.workers, " workers of ", DescribeResources(worker, worker), " each");
    }
    const bool withoutGpus =
        job.options->serverSite == ServerSite::WithoutGpus && job.placement.servers.empty();
    const std::optional<uint64_t> serverHosts = CountHostsFor(job.servers, server, withoutGpus);
    if (!serverHosts && withoutGpus)
    {
        return Concat(job.servers, " servers on hosts without GPUs");
    }
    if (!serverHosts)
    {
        return Concat(job.servers, " servers of ", DescribeResources(server, server), " each");
    }
    if (job.options->serverSite == ServerSite::Apart && job.placement.servers.empty() &&
        *workerHosts + *serverHosts > m_hosts)
    {
        return "its servers apart from its workers";
    }
    return "";
}

bool
ResourceLedger::CanHold(const JobSpec& job, const Placement& placement) const
{
    const std::map<NodeId, Resources> needs = SumNeeds(job, placement);
    return std::all_of(needs.begin(), needs.end(), [this](const auto& need) {
        return need.first < m_free.size() && m_isHost[need.first] &&
               CountRoom(m_free[need.first], need.second) > 0;
    });
}

std::string
ResourceLedger::DescribeLack(const JobSpec& job, const Placement& placement) const
{
    for (const auto& [host, need] : SumNeeds(job, placement))
    {
        if (host >= m_free.size() || !m_isHost[host])
        {
            return Concat("there is no host ", host);
        }
        const Resources& free = m_free[host];
        const Resources lacking{need.gpus > free.gpus ? need.gpus : 0,
                                need.cpus > free.cpus ? need.cpus : 0,
                                need.memory > free.memory ? need.memory : 0,
                                need.bandwidth > free.bandwidth ? need.bandwidth : 0};
        if (CountRoom(free, need) == 0)
        {
            return Concat("the job needs ",
                          DescribeResources(need, lacking),
                          " on host ",
                          host,
                          ", which has ",
                          DescribeResources(free, lacking),
                          " free");
        }
    }
    return "";
}

void
ResourceLedger::Take(const JobSpec& job, const Placement& placement)
{
    for (const auto& [host, need] : SumNeeds(job, placement))
    {
        Resources free = m_free[host];
        SubtractResources(free, need);
        m_bandwidth[host].reserved += need.bandwidth;
        Exchange(host, free);
    }
}

void
ResourceLedger::Return(const JobSpec& job, const Placement& placement)
{
    for (auto& [host, need] : SumNeeds(job, placement))
    {
        m_bandwidth[host].reserved -= need.bandwidth;
        AddResources(need, m_free[host]);
        need.bandwidth = m_bandwidth[host].GetFree();
        Exchange(host, need);
    }
}

void
ResourceLedger::FollowLinks(const Topology& topology)
{
    for (const NodeId host : topology.GetHosts())
    {
        m_bandwidth[host].present = GetCapacity(topology, host).bandwidth;
        m_free[host].bandwidth = m_bandwidth[host].GetFree();
    }
}

Resources
ResourceLedger::Exchange(NodeId host, const Resources& free)
{
    m_freeGpus = m_freeGpus + free.gpus - m_free[host].gpus;
    return std::exchange(m_free[host], free);
}

} // namespace ns3::dml::detail
