// SPDX-License-Identifier: GPL-2.0-only

#include "dml-joined-tasks.h"

#include "ns3/dml-iteration-builder.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace ns3::dml::detail
{
namespace
{

using Neighbours = std::vector<std::vector<uint32_t>>;

/// The pairs of workers that exchange messages, in a job without servers.
std::vector<std::pair<TaskId, TaskId>>
ListTalkingWorkers(JobSpec job, const std::vector<NodeId>& hosts)
{
    job.workers = hosts.size();
    std::vector<std::pair<TaskId, TaskId>> pairs;
    if (job.HasRanks())
    {
        // Any two may talk, so each host's first worker stands for it.
        std::map<NodeId, TaskId> firsts;
        for (TaskId worker = 0; worker < job.workers; ++worker)
        {
            if (firsts.emplace(hosts[worker], worker).second)
            {
                for (const auto& [host, other] : firsts)
                {
                    pairs.emplace_back(other, worker);
                }
            }
        }
        return pairs;
    }
    if (job.sync == "ring")
    {
        // Its graph would grow with the square of the workers.
        for (TaskId worker = 0; worker < job.workers; ++worker)
        {
            pairs.emplace_back(worker, (worker + 1) % job.workers);
        }
        return pairs;
    }
    const IterationGraph graph = BuildIteration(job, hosts);
    for (const IterationGraph::Channel& channel : graph.GetChannels())
    {
        pairs.emplace_back(channel.from, channel.to);
    }
    return pairs;
}

std::vector<uint32_t>
CountStepsFrom(uint32_t first, const Neighbours& neighbours)
{
    std::vector<uint32_t> steps(neighbours.size(), UINT32_MAX);
    steps[first] = 0;
    std::vector<uint32_t> reached{first};
    for (size_t next = 0; next < reached.size(); ++next)
    {
        for (const uint32_t other : neighbours[reached[next]])
        {
            if (steps[other] == UINT32_MAX)
            {
                steps[reached.emplace_back(other)] = steps[reached[next]] + 1;
            }
        }
    }
    return steps;
}

/// Gives the workers hosts one by one, and goes back where it cannot go on.
class WorkerSearch
{
  public:
    WorkerSearch(const JobSpec& job, uint32_t workers, const WorkerRooms& rooms, const Reach& reach)
        : m_job(job),
          m_reach(reach),
          m_peers(workers),
          m_room(rooms.rbegin()->first + 1),
          m_joined(m_room.size())
    {
        std::vector<NodeId> apart(workers);
        std::iota(apart.begin(), apart.end(), 0);
        for (const auto& [from, to] : ListTalkingWorkers(job, apart))
        {
            m_peers[from].push_back(to);
            m_peers[to].push_back(from);
        }
        m_workerSteps = CountStepsFrom(0, m_peers);
        for (const auto& [host, room] : rooms)
        {
            m_room[m_hosts.emplace_back(host)] = room;
            for (const NodeId other : reach.ListJoinedTo({host}))
            {
                if (rooms.count(other) != 0)
                {
                    m_joined[host].push_back(other);
                }
            }
        }
    }

    std::vector<NodeId> Run()
    {
        for (const NodeId first : m_hosts)
        {
            m_hostSteps = CountStepsFrom(first, m_joined);
            if (CountReachableRoom() >= m_peers.size() && Try(first))
            {
                break;
            }
        }
        return m_placed;
    }

  private:
    static constexpr uint32_t MOST_TRIES = 20'000;

    uint64_t CountReachableRoom() const
    {
        return std::accumulate(m_hosts.begin(),
                               m_hosts.end(),
                               uint64_t{0},
                               [this](uint64_t room, NodeId host) {
                                   return room +
                                          (m_hostSteps[host] < UINT32_MAX ? m_room[host] : 0);
                               });
    }

    /// Puts the next worker on @p host, and the rest after it, or else changes nothing.
    bool Try(NodeId host) // NOLINT(misc-no-recursion)
    {
        if (++m_tries > MOST_TRIES)
        {
            return false;
        }
        m_placed.push_back(host);
        --m_room[host];
        if (m_placed.size() < m_peers.size())
        {
            for (const auto& [waysOn, next] : ListChoices())
            {
                if (Try(next))
                {
                    return true;
                }
            }
        }
        // A collective may send other messages where workers share a host.
        else if (!FindMissingRoute(m_job, {m_placed, {}}, m_reach))
        {
            return true;
        }
        ++m_room[host];
        m_placed.pop_back();
        return false;
    }

    /// For the next worker: the last one's host, then those with the fewest ways on (Warnsdorff).
    std::set<std::pair<size_t, NodeId>> ListChoices() const
    {
        const TaskId worker = m_placed.size();
        std::vector<NodeId> peers;
        for (const TaskId peer : m_peers[worker])
        {
            if (peer < worker)
            {
                peers.push_back(m_placed[peer]);
            }
        }
        const auto hasRoom = [this](NodeId host) { return m_room[host] > 0; };
        std::set<std::pair<size_t, NodeId>> choices;
        for (const NodeId host : peers.empty() ? m_hosts : m_joined[peers.front()])
        {
            const auto isJoined = [&](NodeId peer) { return m_reach.AreJoined(host, peer); };
            const bool stays = host == m_placed.back();
            // A host's workers are consecutive, and a ring must be able to get back to its start.
            if (hasRoom(host) && m_hostSteps[host] <= m_workerSteps[worker] &&
                std::all_of(peers.begin(), peers.end(), isJoined) &&
                (stays || std::find(m_placed.begin(), m_placed.end(), host) == m_placed.end()))
            {
                const std::vector<NodeId>& joined = m_joined[host];
                choices.emplace(stays ? 0 : std::count_if(joined.begin(), joined.end(), hasRoom),
                                host);
            }
        }
        return choices;
    }

    const JobSpec& m_job;
    const Reach& m_reach;
    /// For each worker, those that it exchanges messages with.
    Neighbours m_peers;
    std::vector<NodeId> m_hosts;
    /// By NodeId.
    std::vector<uint32_t> m_room;
    Neighbours m_joined;
    /// From the first worker, and from its host.
    std::vector<uint32_t> m_workerSteps;
    std::vector<uint32_t> m_hostSteps;
    std::vector<NodeId> m_placed;
    uint32_t m_tries = 0;
};

} // namespace

std::optional<std::pair<NodeId, NodeId>>
FindMissingRoute(const JobSpec& job, const Placement& placement, const Reach& reach)
{
    const std::vector<NodeId>& workers = placement.workers;
    if (reach.IsFull() || workers.empty())
    {
        return std::nullopt;
    }
    std::vector<std::pair<NodeId, NodeId>> needed;
    const std::set<NodeId> workerHosts(workers.begin(), workers.end());
    if (job.UsesServers() || reach.IsTransitive())
    {
        // Where being joined is transitive, any one worker can stand for the others.
        const std::vector<NodeId>& servers = placement.servers;
        for (const NodeId hub : job.UsesServers() ? std::set(servers.begin(), servers.end())
                                                  : std::set{workers.front()})
        {
            for (const NodeId host : workerHosts)
            {
                needed.emplace_back(hub, host);
            }
        }
    }
    else if (workerHosts.size() > 1)
    {
        for (const auto& [from, to] : ListTalkingWorkers(job, workers))
        {
            needed.emplace_back(workers[from], workers[to]);
        }
    }
    const auto missing = std::find_if(needed.begin(), needed.end(), [&](const auto& pair) {
        return !reach.AreJoined(pair.first, pair.second);
    });
    return missing == needed.end() ? std::nullopt : std::optional(*missing);
}

std::vector<NodeId>
SearchJoinedWorkers(const JobSpec& job,
                    uint32_t workers,
                    const WorkerRooms& rooms,
                    const Reach& reach)
{
    uint64_t total = 0;
    for (const auto& [host, room] : rooms)
    {
        total += room;
    }
    return total < workers ? std::vector<NodeId>() : WorkerSearch(job, workers, rooms, reach).Run();
}

} // namespace ns3::dml::detail
