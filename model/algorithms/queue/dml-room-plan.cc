// SPDX-License-Identifier: GPL-2.0-only

#include "dml-room-plan.h"

#include <algorithm>

namespace ns3::dml::detail
{
namespace
{

/// The cluster owns it, and outlives the plan.
std::shared_ptr<const Placement>
BorrowPlacement(const JobState& job)
{
    return {std::shared_ptr<void>(), &job.placement};
}

} // namespace

RoomPlan::RoomPlan(const ClusterView& view)
    : m_hosts(view)
{
    m_placements.reserve(view.GetRunning().size());
    for (const JobId id : view.GetRunning())
    {
        m_placements.emplace_back(id, BorrowPlacement(view.GetJob(id)));
    }
    std::sort(m_placements.begin(), m_placements.end(), [](const auto& a, const auto& b) {
        return a.first < b.first;
    });
}

size_t
RoomPlan::Find(JobId job) const
{
    const auto isBefore = [job](const auto& entry) { return entry.first < job; };
    return std::partition_point(m_placements.begin(), m_placements.end(), isBefore) -
           m_placements.begin();
}

const Resources&
RoomPlan::GetFree(NodeId host) const
{
    return m_hosts.GetFree(host);
}

const Placement&
RoomPlan::GetPlacement(JobId job) const
{
    static const Placement nowhere;
    const size_t place = Find(job);
    const bool isPlaced = place < m_placements.size() && m_placements[place].first == job &&
                          m_placements[place].second;
    return isPlaced ? *m_placements[place].second : nowhere;
}

TaskCounts
RoomPlan::GetSize(JobId job) const
{
    const Placement& placement = GetPlacement(job);
    return {static_cast<uint32_t>(placement.workers.size()),
            static_cast<uint32_t>(placement.servers.size())};
}

template <typename Take>
bool
RoomPlan::Replace(const JobState& job, Take take)
{
    const Placement& before = GetPlacement(job.id);
    m_hosts.Return(job.spec, before);
    SharedPlacement next = take();
    if (!next)
    {
        m_hosts.Take(job.spec, before);
        return false;
    }
    auto entry = m_placements.begin() + static_cast<ptrdiff_t>(Find(job.id));
    if (entry == m_placements.end() || entry->first != job.id)
    {
        entry = m_placements.emplace(entry, job.id, nullptr);
    }
    entry->second = std::move(next);
    return true;
}

bool
RoomPlan::Resize(const JobState& job, TaskCounts size)
{
    const bool isNew = GetSize(job.id).workers == 0;
    Placement kept = isNew ? job.spec.placement : GetPlacement(job.id);
    // Otherwise a server could stay behind on a host that the workers have left.
    const bool serversFollow = !isNew && job.spec.options->serverSite == ServerSite::WithWorkers;
    kept.workers.resize(std::min<size_t>(kept.workers.size(), size.workers));
    kept.servers.resize(serversFollow ? 0 : std::min<size_t>(kept.servers.size(), size.servers));
    return Replace(job, [&] {
        std::optional<Placement> next = m_hosts.Fit(job.spec, kept, size);
        return next ? std::make_shared<const Placement>(std::move(*next)) : nullptr;
    });
}

bool
RoomPlan::Add(const JobState& job)
{
    return Resize(job, GetTaskCounts(job.spec));
}

void
RoomPlan::Remove(const JobState& job)
{
    if (GetSize(job.id).workers > 0)
    {
        m_hosts.Return(job.spec, GetPlacement(job.id));
        m_placements[Find(job.id)].second = nullptr;
    }
}

bool
RoomPlan::Restore(const JobState& job)
{
    return Replace(job, [&] {
        return m_hosts.Take(job.spec, job.placement) ? BorrowPlacement(job) : nullptr;
    });
}

bool
RoomPlan::LackedWorkerRoom() const
{
    return !m_hosts.HadWorkerRoom();
}

} // namespace ns3::dml::detail
