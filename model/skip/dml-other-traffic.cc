// SPDX-License-Identifier: GPL-2.0-only

#include "dml-other-traffic.h"

#include <algorithm>
#include <utility>

namespace ns3::dml::detail
{
namespace
{

void
EraseClosed(std::vector<Ptr<Connection>>& connections)
{
    connections.erase(
        std::remove_if(connections.begin(),
                       connections.end(),
                       [](const Ptr<Connection>& connection) { return connection->IsClosed(); }),
        connections.end());
}

} // namespace

std::set<SharedResource>
ListResources(const Connection& connection)
{
    std::set<SharedResource> resources;
    for (const LinkShares& links : {connection.GetLinks(), connection.GetAckLinks()})
    {
        for (const auto& [link, share] : links)
        {
            resources.insert(link);
        }
    }
    return resources;
}

void
OtherTraffic::Add(const Ptr<Connection>& connection)
{
    for (const SharedResource resource : ListResources(*connection))
    {
        std::vector<Ptr<Connection>>& connections = m_connections[resource];
        if (connections.size() == connections.capacity())
        {
            EraseClosed(connections);
        }
        connections.push_back(connection);
    }
}

void
OtherTraffic::Reroute()
{
    std::map<uint64_t, Ptr<Connection>> open;
    for (auto& [resource, connections] : std::exchange(m_connections, {}))
    {
        EraseClosed(connections);
        for (const Ptr<Connection>& connection : connections)
        {
            open.emplace(connection->GetSpec().id, connection);
        }
    }
    for (const auto& [id, connection] : open)
    {
        Add(connection);
    }
}

bool
OtherTraffic::IsCrossing(const std::set<SharedResource>& resources) const
{
    return !m_connections.empty() &&
           std::any_of(resources.begin(), resources.end(), [this](SharedResource resource) {
               return m_connections.count(resource) != 0;
           });
}

void
OtherTraffic::DropClosed(const std::set<SharedResource>& resources)
{
    for (const SharedResource resource : resources)
    {
        if (const auto found = m_connections.find(resource); found != m_connections.end())
        {
            EraseClosed(found->second);
            if (found->second.empty())
            {
                m_connections.erase(found);
            }
        }
    }
}

void
OtherTraffic::Expect(Ticks from, Ticks until)
{
    m_expected[from] = std::max(m_expected[from], until);
}

void
OtherTraffic::ExpectOn(std::set<SharedResource> links, Ticks from, Ticks until)
{
    m_local.push_back({std::move(links), from, until});
}

Ticks
OtherTraffic::GetNextExpected(Ticks now, const std::vector<GroupMember*>& jobs)
{
    while (!m_expected.empty() && m_expected.begin()->second < now)
    {
        m_expected.erase(m_expected.begin());
    }
    Ticks next = m_expected.empty() ? LONGEST_TIME : m_expected.begin()->first;
    for (const LocalTraffic& traffic : m_local)
    {
        const auto isShared = [&](SharedResource link) { return traffic.links.count(link) != 0; };
        for (const GroupMember* job : jobs)
        {
            if (traffic.until >= now &&
                std::any_of(job->resources.begin(), job->resources.end(), isShared))
            {
                next = std::min(next, traffic.from);
            }
        }
    }
    return std::max(now, next);
}

void
OtherTraffic::ExpectArrival(Ticks time, double leastLength)
{
    m_jobs.emplace(time, leastLength);
}

void
OtherTraffic::ExpectChange(Ticks time, double leastLength)
{
    m_jobs.emplace(time, leastLength);
    m_changes.emplace(time, leastLength);
}

void
OtherTraffic::SetQueueing(bool isQueueing)
{
    m_isQueueing = isQueueing;
}

Ticks
OtherTraffic::GetNextJob(Ticks now) const
{
    const auto& jobs = m_isQueueing ? m_changes : m_jobs;
    const auto next = jobs.upper_bound(now);
    return next == jobs.end() ? LONGEST_TIME : next->first;
}

std::optional<Ticks>
OtherTraffic::FindShortJob(Ticks from, Ticks until, double length) const
{
    const auto& jobs = m_isQueueing ? m_changes : m_jobs;
    for (auto job = jobs.lower_bound(from); job != jobs.end() && job->first < until; ++job)
    {
        if (job->second < length)
        {
            return job->first;
        }
    }
    return std::nullopt;
}

} // namespace ns3::dml::detail
