// SPDX-License-Identifier: GPL-2.0-only

#include "dml-policies.h"

#include "ns3/dml-error.h"
#include "ns3/simulator.h"

#include <set>
#include <tuple>

namespace ns3::dml
{
namespace
{

template <typename Role>
Ptr<Role>
FillRole(const std::string& name, std::map<TypeId, Ptr<Object>>& created)
{
    const TypeId type = detail::Resolve<Role>(name);
    Ptr<Object>& object = created[type];
    if (!object)
    {
        object = detail::Instantiate<Object>(type);
    }
    return DynamicCast<Role>(object);
}

} // namespace

TypeId
QueuePolicy::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::QueuePolicy").SetParent<Object>().SetGroupName("Dml");
    return tid;
}

TypeId
PlacementPolicy::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::PlacementPolicy").SetParent<Object>().SetGroupName("Dml");
    return tid;
}

TypeId
PriorityPolicy::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::PriorityPolicy").SetParent<Object>().SetGroupName("Dml");
    return tid;
}

std::vector<NodeId>
PlacementPolicy::PlaceServers(const JobState& job,
                              const std::vector<NodeId>& workers,
                              const ClusterView& view)
{
    const std::map<NodeId, uint32_t> room = view.GetServerRoom(job.spec, workers);
    std::deque<std::pair<NodeId, uint32_t>> turns;
    for (const NodeId host : std::set<NodeId>(workers.begin(), workers.end()))
    {
        if (room.count(host) != 0)
        {
            turns.emplace_back(*room.find(host));
        }
    }
    std::vector<NodeId> servers;
    for (; servers.size() < job.spec.servers && !turns.empty(); turns.pop_front())
    {
        const auto [host, left] = turns.front();
        servers.push_back(host);
        if (left > 1)
        {
            turns.emplace_back(host, left - 1);
        }
    }
    return servers.size() == job.spec.servers ? servers
                                              : SpreadServers(job, {workers, servers}, view);
}

std::vector<double>
PlacementPolicy::ShareParameters(const JobState& /*job*/,
                                 const Placement& /*placement*/,
                                 const ClusterView& /*view*/)
{
    return {};
}

bool
PlacementPolicy::RefusesAlike() const
{
    return false;
}

TrafficDecision
PriorityPolicy::PlanTraffic(const ClusterView& /*view*/)
{
    return {};
}

std::vector<NodeId>
PlacementPolicy::SpreadServers(const JobState& job, Placement placed, const ClusterView& view)
{
    // Servers hold no GPU, so without counting them every job would choose the same hosts.
    std::multiset<NodeId> otherServers;
    for (const JobId id : view.GetRunning())
    {
        if (const std::vector<NodeId>& hosts = view.GetJob(id).placement.servers; id != job.id)
        {
            otherServers.insert(hosts.begin(), hosts.end());
        }
    }
    const std::multiset<NodeId> ownWorkers(placed.workers.begin(), placed.workers.end());
    const std::multiset<NodeId> ownServers(placed.servers.begin(), placed.servers.end());
    const std::map<NodeId, uint32_t> room = view.GetServerRoom(job.spec, placed.workers);

    std::set<std::tuple<size_t, size_t, int64_t, NodeId>> candidates;
    std::map<NodeId, uint32_t> left;
    for (const auto& [host, most] : room)
    {
        left[host] = most - ownServers.count(host);
        candidates.emplace(ownWorkers.count(host) + ownServers.count(host),
                           otherServers.count(host),
                           -int64_t{view.GetFree(host).gpus},
                           host);
    }
    while (placed.servers.size() < job.spec.servers)
    {
        if (candidates.empty())
        {
            return {};
        }
        const auto [tasks, others, busy, host] = candidates.extract(candidates.begin()).value();
        if (left[host]-- > 0)
        {
            placed.servers.push_back(host);
            candidates.emplace(tasks + 1, others, busy, host);
        }
    }
    return placed.servers;
}

void
SchedulerConfig::Check() const
{
    detail::Resolve<QueuePolicy>(queue, "queue");
    detail::Resolve<PlacementPolicy>(placement, "placement");
    detail::Resolve<PriorityPolicy>(priority, "priority");
}

void
detail::CheckWakeTime(const std::optional<Time>& time, const Object& policy)
{
    if (time && *time <= Simulator::Now())
    {
        throw Error(policy.GetInstanceTypeId().GetName() +
                    " asked to be woken at a time that is not in the future");
    }
}

Policies
CreatePolicies(const SchedulerConfig& config)
{
    config.Check();
    std::map<TypeId, Ptr<Object>> created;
    return {FillRole<QueuePolicy>(config.queue, created),
            FillRole<PlacementPolicy>(config.placement, created),
            FillRole<PriorityPolicy>(config.priority, created)};
}

} // namespace ns3::dml
