// SPDX-License-Identifier: GPL-2.0-only

#include "dml-backlog.h"

#include "ns3/dml-job-size.h"
#include "ns3/dml-reach.h"
#include "ns3/dml-resource-ledger.h"

#include <algorithm>
#include <utility>

namespace ns3::dml::detail
{
namespace
{

Backlog::Shape
GetShape(const JobState& job)
{
    const JobSpec& spec = job.spec;
    std::vector<uint64_t> numbers{spec.workers,
                                  spec.gpusPerWorker,
                                  spec.HasRanks() ? spec.GetTensorDegree() : 0,
                                  spec.servers,
                                  CountServersFor(job, 1),
                                  HasFixedServers(job) ? 1U : 0U,
                                  static_cast<uint64_t>(spec.options->serverSite),
                                  spec.placement.workers.size()};
    for (const Demand& demand : {spec.workerDemand, spec.serverDemand})
    {
        numbers.insert(numbers.end(), {demand.cpus, demand.memory, demand.bandwidth});
    }
    for (const std::vector<NodeId>* hosts : {&spec.placement.workers, &spec.placement.servers})
    {
        numbers.insert(numbers.end(), hosts->begin(), hosts->end());
    }
    return {std::move(numbers), spec.sync};
}

/// False only if no placement policy could place the job, now or with less free.
bool
MayFit(const JobSpec& job, const ClusterView& view)
{
    if (uint64_t{job.workers} * job.gpusPerWorker > view.GetFreeGpus())
    {
        return false;
    }
    for (const auto& [host, need] : SumNeeds(job, job.placement))
    {
        if (CountRoom(view.GetFree(host), need) == 0)
        {
            return false;
        }
    }
    const bool avoidsGpus =
        job.options->serverSite == ServerSite::WithoutGpus && job.placement.servers.empty();
    const auto hasRoom = [&](const std::vector<NodeId>& hosts) {
        uint64_t workers = 0;
        uint64_t servers = 0;
        return std::any_of(hosts.begin(), hosts.end(), [&](NodeId host) {
            workers += view.GetWorkerRoom(job, host);
            if (!avoidsGpus || view.GetTopology().GetHost(host).capacity.gpus == 0)
            {
                servers += CountRoom(view.GetFree(host), GetServerNeed(job));
            }
            return workers >= job.workers && servers >= job.servers;
        });
    };
    const Reach& reach = view.GetReach();
    return reach.IsTransitive()
               ? std::any_of(reach.GetGroups().begin(), reach.GetGroups().end(), hasRoom)
               : hasRoom(view.GetTopology().GetHosts());
}

} // namespace

void
SortByArrival(std::vector<JobId>& jobs, const ClusterView& view)
{
    std::sort(jobs.begin(), jobs.end(), [&](JobId a, JobId b) {
        return std::pair(view.GetJob(a).arrival, a) < std::pair(view.GetJob(b).arrival, b);
    });
}

void
Backlog::Group::Set(JobId job, const std::optional<Least>& value)
{
    const size_t leaf = m_leaves.try_emplace(job, m_leaves.size()).first->second;
    if (const size_t leaves = m_tree.size() / 2; leaf == leaves)
    {
        m_tree.resize(4 * leaves);
        for (size_t node = leaves; node < 2 * leaves; ++node)
        {
            m_tree[node + leaves] = m_tree[node];
        }
        for (size_t node = 2 * leaves - 1; node > 0; --node)
        {
            Update(node);
        }
    }
    size_t node = m_tree.size() / 2 + leaf;
    const std::optional<Least> before = std::exchange(m_tree[node], value);
    count = count + (value ? 1 : 0) - (before ? 1 : 0);
    totalAmount -= before ? before->score.amount : 0;
    totalAmount += value ? value->score.amount : 0;
    while ((node /= 2) > 0)
    {
        Update(node);
    }
}

void
Backlog::Group::Update(size_t node)
{
    const std::optional<Least>& a = m_tree[2 * node];
    const std::optional<Least>& b = m_tree[2 * node + 1];
    if (a && b)
    {
        m_tree[node] = Least{{std::min(a->score.offset, b->score.offset),
                              std::min(a->score.amount, b->score.amount)},
                             std::min(a->tie, b->tie)};
    }
    else
    {
        m_tree[node] = a ? a : b;
    }
}

Backlog::Walk::Walk(const Backlog& backlog, Weigh weigh)
    : m_backlog(&backlog),
      m_weigh(std::move(weigh))
{
    for (const auto& [shape, group] : backlog.m_groups)
    {
        Push(group, 1);
    }
}

void
Backlog::Walk::Include(JobId job)
{
    m_ahead.push({m_backlog->GetPlace(job)});
}

std::optional<JobId>
Backlog::Walk::Next()
{
    while (!m_ahead.empty())
    {
        const Step step = m_ahead.top();
        m_ahead.pop();
        if (m_dropped.count(step.group) != 0)
        {
            continue;
        }
        if (m_paused.count(step.group) != 0)
        {
            m_held.push_back(step);
        }
        else if (step.group != nullptr && step.node < step.group->m_tree.size() / 2)
        {
            Push(*step.group, 2 * step.node);
            Push(*step.group, 2 * step.node + 1);
        }
        // Otherwise its turn came while its group was paused.
        else if (!m_last || m_last->place < step.place)
        {
            m_last = step;
            return std::get<2>(step.place.second);
        }
    }
    return std::nullopt;
}

void
Backlog::Walk::SkipAlike(bool isForGood)
{
    if (m_last && m_last->group != nullptr)
    {
        (isForGood ? m_dropped : m_paused).insert(m_last->group);
    }
}

void
Backlog::Walk::Resume()
{
    m_paused.clear();
    for (const Step& step : std::exchange(m_held, {}))
    {
        m_ahead.push(step);
    }
}

void
Backlog::Walk::Push(const Group& group, size_t node)
{
    if (const auto& least = group.m_tree[node])
    {
        const double weight = m_weigh ? m_weigh(group, least->score.amount) : 0;
        m_ahead.push({{weight + least->score.offset, least->tie}, &group, node});
    }
}

Backlog::News
Backlog::Follow(const ClusterView& view)
{
    News news;
    for (const JobId id : view.ListChangedJobs(m_mark))
    {
        const JobState& job = view.GetJob(id);
        if (job.status != JobStatus::Waiting && job.status != JobStatus::Running)
        {
            news.isMajor = news.isMajor || Knows(id);
            Forget(id);
        }
        else if (news.jobs.insert(id).second)
        {
            const auto [known, isNew] =
                m_entries.try_emplace(id, Entry{{}, {true, job.arrival.GetTimeStep(), id}});
            news.isMajor = news.isMajor || isNew;
            Leave(id, known->second);
            Join(job, known->second);
        }
    }
    if (std::exchange(m_linkChanges, view.CountLinkChanges()) != view.CountLinkChanges())
    {
        news.isMajor = true;
        for (const auto& [id, entry] : m_entries)
        {
            news.jobs.insert(id);
        }
    }
    return news;
}

void
Backlog::Join(const JobState& job, Entry& entry)
{
    if (job.status == JobStatus::Waiting)
    {
        entry.group = m_groups.try_emplace(GetShape(job)).first;
        Group& group = (*entry.group)->second;
        group.workerNeed = GetWorkerNeed(job.spec);
        group.Set(job.id, {{entry.score, entry.tie}});
    }
}

void
Backlog::Leave(JobId job, Entry& entry)
{
    if (const auto group = std::exchange(entry.group, std::nullopt))
    {
        (*group)->second.Set(job, std::nullopt);
        if ((*group)->second.count == 0)
        {
            m_groups.erase(*group);
        }
    }
}

void
Backlog::Rank(JobId job, Score score, Tie tie)
{
    Entry& entry = m_entries.at(job);
    entry.score = score;
    entry.tie = tie;
    if (entry.group)
    {
        (*entry.group)->second.Set(job, {{score, tie}});
    }
}

void
Backlog::Forget(JobId job)
{
    if (auto known = m_entries.extract(job))
    {
        Leave(job, known.mapped());
    }
}

bool
Backlog::Knows(JobId job) const
{
    return m_entries.count(job) != 0;
}

std::pair<double, Backlog::Tie>
Backlog::GetPlace(JobId job) const
{
    const Entry& entry = m_entries.at(job);
    return {entry.score.offset, entry.tie};
}

const std::map<Backlog::Shape, Backlog::Group>&
Backlog::GetGroups() const
{
    return m_groups;
}

QueueDecision
Backlog::Backfill(const ClusterView& view) const
{
    QueueDecision decision{{}, true};
    if (view.GetFreeGpus() == 0)
    {
        return decision;
    }
    decision.startNext = [walk = Walk(*this), &view](bool wasRefusedWithAlike) mutable {
        if (wasRefusedWithAlike)
        {
            walk.SkipAlike(true);
        }
        std::optional<JobId> id;
        while ((id = walk.Next()) && !MayFit(view.GetJob(*id).spec, view))
        {
            walk.SkipAlike(true);
        }
        return id;
    };
    return decision;
}

} // namespace ns3::dml::detail
