// SPDX-License-Identifier: GPL-2.0-only

#include "dml-first-fit.h"

#include "dml-resource-ledger.h"

#include <algorithm>

namespace ns3::dml::detail
{
namespace
{

bool
ListsHost(const std::vector<NodeId>& hosts, NodeId host)
{
    return std::find(hosts.begin(), hosts.end(), host) != hosts.end();
}

} // namespace

FirstFit::FirstFit(const Topology& topology, const Reach& reach)
    : m_topology(&topology),
      m_reach(&reach),
      m_free(topology.GetNodeCount())
{
    for (const NodeId host : topology.GetHosts())
    {
        m_free[host] = GetCapacity(topology, host);
    }
}

FirstFit::FirstFit(const ClusterView& view)
    : m_topology(&view.GetTopology()),
      m_reach(&view.GetReach()),
      m_free(m_topology->GetNodeCount())
{
    for (const NodeId host : m_topology->GetHosts())
    {
        m_free[host] = view.GetFree(host);
    }
}

const Resources&
FirstFit::GetFree(NodeId host) const
{
    return m_free[host];
}

bool
FirstFit::Take(const JobSpec& job, const Placement& placement)
{
    const Resources worker = GetWorkerNeed(job);
    const Resources server = GetServerNeed(job);
    const size_t workers = placement.workers.size();
    const auto getTask = [&](size_t task) {
        return task < workers ? std::pair(placement.workers[task], &worker)
                              : std::pair(placement.servers[task - workers], &server);
    };
    for (size_t task = 0; task < workers + placement.servers.size(); ++task)
    {
        if (const auto [host, need] = getTask(task); !TakeTask(host, *need))
        {
            while (task-- > 0)
            {
                AddResources(m_free[getTask(task).first], *getTask(task).second);
            }
            return false;
        }
    }
    return true;
}

void
FirstFit::Return(const JobSpec& job, const Placement& placement)
{
    const auto give = [this](const std::vector<NodeId>& hosts, const Resources& need) {
        for (const NodeId host : hosts)
        {
            AddResources(m_free[host], need);
        }
    };
    give(placement.workers, GetWorkerNeed(job));
    give(placement.servers, GetServerNeed(job));
}

std::optional<Placement>
FirstFit::Fit(const JobSpec& job, const Placement& kept, TaskCounts size)
{
    m_hadWorkerRoom = false;
    std::optional<Placement> placement = FitInGroups(job, kept, size);
    if (!placement && !m_reach->IsFull() && kept.workers != job.placement.workers)
    {
        placement = FitInGroups(job, job.placement, size);
    }
    if (!placement && !m_reach->IsTransitive() && job.placement.workers.empty())
    {
        placement = FitInMesh(job, size);
    }
    return placement;
}

std::optional<Placement>
FirstFit::Fit(const JobSpec& job)
{
    return Fit(job, job.placement, GetTaskCounts(job));
}

bool
FirstFit::HadWorkerRoom() const
{
    return m_hadWorkerRoom;
}

std::optional<Placement>
FirstFit::FitInGroups(const JobSpec& job, const Placement& kept, TaskCounts size)
{
    for (const std::vector<NodeId>& group : m_reach->GetGroups())
    {
        std::optional<Placement> placement = Fill(job, kept, size, group);
        if (placement || kept.workers.size() == size.workers)
        {
            return placement;
        }
    }
    return std::nullopt;
}

std::optional<Placement>
FirstFit::FitInMesh(const JobSpec& job, TaskCounts size)
{
    if (!job.placement.servers.empty())
    {
        return Fill(job, job.placement, size, m_reach->ListJoinedTo(job.placement.servers));
    }
    if (job.UsesServers())
    {
        for (const NodeId hub : m_topology->GetHosts())
        {
            // The hub comes last, so that servers that must be apart can have it.
            std::vector<NodeId> hosts = m_reach->ListJoinedTo({hub});
            std::stable_partition(hosts.begin(), hosts.end(), [&](NodeId host) {
                return (host == hub) == (job.options->serverSite == ServerSite::WithWorkers);
            });
            if (std::optional<Placement> placement = Fill(job, {}, size, hosts))
            {
                return placement;
            }
        }
        return std::nullopt;
    }
    WorkerRooms rooms;
    for (const NodeId host : m_topology->GetHosts())
    {
        if (const uint32_t room = CountRoom(m_free[host], GetWorkerNeed(job)); room > 0)
        {
            rooms[host] = room;
        }
    }
    return Fill(job, {SearchJoinedWorkers(job, size.workers, rooms, *m_reach), {}}, size, {});
}

std::optional<Placement>
FirstFit::Fill(const JobSpec& job,
               Placement placement,
               TaskCounts size,
               const std::vector<NodeId>& hosts)
{
    if (!Take(job, placement))
    {
        return std::nullopt;
    }
    const Resources need = GetWorkerNeed(job);
    const uint32_t bundle = GetBundleSize(job, *m_topology);
    const bool isApart =
        job.options->serverSite == ServerSite::Apart && job.placement.servers.empty();
    for (auto host = hosts.begin(); host != hosts.end() && placement.workers.size() < size.workers;
         ++host)
    {
        if (!(isApart && ListsHost(placement.servers, *host)))
        {
            AddTasks(*host, need, size.workers, placement.workers);
            for (; placement.workers.size() % bundle != 0; placement.workers.pop_back())
            {
                AddResources(m_free[placement.workers.back()], need);
            }
        }
    }
    if (placement.workers.size() == size.workers)
    {
        m_hadWorkerRoom = true;
        AddServers(job, placement, size.servers);
        if (placement.servers.size() == size.servers && !FindMissingRoute(job, placement, *m_reach))
        {
            return placement;
        }
    }
    Return(job, placement);
    return std::nullopt;
}

void
FirstFit::AddServers(const JobSpec& job, Placement& placement, uint32_t count)
{
    const ServerSite site = job.options->serverSite;
    const std::vector<NodeId>& workers = placement.workers;
    const auto isAllowed = [&](NodeId host) {
        if (site == ServerSite::WithoutGpus)
        {
            return m_topology->GetHost(host).capacity.gpus == 0;
        }
        return site == ServerSite::Anywhere ||
               ListsHost(workers, host) == (site == ServerSite::WithWorkers);
    };
    const auto isJoined = [&](NodeId host) {
        return m_reach->IsFull() || std::all_of(workers.begin(), workers.end(), [&](NodeId worker) {
                   return m_reach->AreJoined(host, worker);
               });
    };
    // From the far end, out of the workers' way.
    const std::vector<NodeId>& hosts = m_topology->GetHosts();
    for (auto host = hosts.rbegin(); host != hosts.rend() && placement.servers.size() < count;
         ++host)
    {
        if (isAllowed(*host) && isJoined(*host))
        {
            AddTasks(*host, GetServerNeed(job), count, placement.servers);
        }
    }
}

void
FirstFit::AddTasks(NodeId host, const Resources& need, uint32_t count, std::vector<NodeId>& tasks)
{
    while (tasks.size() < count && TakeTask(host, need))
    {
        tasks.push_back(host);
    }
}

bool
FirstFit::TakeTask(NodeId host, const Resources& need)
{
    Resources& free = m_free[host];
    const bool fits = free.gpus >= need.gpus && free.cpus >= need.cpus &&
                      free.memory >= need.memory && free.bandwidth >= need.bandwidth;
    if (fits)
    {
        SubtractResources(free, need);
    }
    return fits;
}

} // namespace ns3::dml::detail
