// SPDX-License-Identifier: GPL-2.0-only

#include "dml-cluster-view.h"

#include "dml-resource-ledger.h"

#include "ns3/dml-error.h"
#include "ns3/dml-iteration-estimate.h"
#include "ns3/dml-reach.h"
#include "ns3/dml-router.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

namespace ns3::dml
{

uint64_t
ClusterView::CountLinkChanges() const
{
    return 0;
}

const NetworkConfig&
ClusterView::GetNetwork() const
{
    static const NetworkConfig defaults;
    return defaults;
}

std::vector<JobId>
ClusterView::ListChangedJobs(uint64_t& mark) const
{
    // All that have been seen so far.
    const auto see = [&](JobId id) { mark = std::max(mark, uint64_t{id} + 1); };
    std::for_each(GetWaiting().begin(), GetWaiting().end(), see);
    std::for_each(GetRunning().begin(), GetRunning().end(), see);
    std::vector<JobId> jobs(mark);
    std::iota(jobs.begin(), jobs.end(), 0);
    return jobs;
}

Time
ClusterView::EstimateIteration(const JobSpec& job) const
{
    return detail::EstimateIterationAlone(job, GetTopology(), GetNetwork());
}

Time
ClusterView::GetIterationEstimate(JobId job) const
{
    return EstimateIteration(GetJob(job).spec);
}

std::vector<JobFlow>
ClusterView::GetFlows(JobId /*job*/) const
{
    return {};
}

std::vector<TrafficPhase>
ClusterView::GetTrafficPhases(JobId /*job*/) const
{
    return {};
}

LinkShares
ClusterView::GetRouteLinks(JobId job, size_t flow, uint32_t /*route*/) const
{
    return GetFlows(job).at(flow).links;
}

LinkShares
ClusterView::SpreadTraffic(const std::map<NodeId, double>& sources, NodeId destination) const
{
    GetTopology().RequireHost(destination, "");
    for (const auto& [source, amount] : sources)
    {
        GetTopology().RequireHost(source, "");
    }
    ForgetOldLinks();
    if (!m_router)
    {
        m_router = std::make_shared<detail::Router>(GetTopology());
    }
    return m_router->Gather(sources, destination);
}

bool
ClusterView::AreJoined(NodeId a, NodeId b) const
{
    GetTopology().RequireHost(a, "");
    GetTopology().RequireHost(b, "");
    return GetReach().AreJoined(a, b);
}

const detail::Reach&
ClusterView::GetReach() const
{
    ForgetOldLinks();
    if (!m_reach)
    {
        m_reach = std::make_shared<detail::Reach>(GetTopology());
    }
    return *m_reach;
}

void
ClusterView::ForgetOldLinks() const
{
    if (std::exchange(m_linkChangesSeen, CountLinkChanges()) != CountLinkChanges())
    {
        m_router.reset();
        m_reach.reset();
    }
}

Resources
ClusterView::GetCapacity(NodeId host) const
{
    return detail::GetCapacity(GetTopology(), host);
}

uint32_t
ClusterView::GetWorkerRoom(const JobSpec& job, NodeId host) const
{
    return detail::CountRoom(GetFree(host), detail::GetWorkerNeed(job));
}

std::map<NodeId, uint32_t>
ClusterView::GetServerRoom(const JobSpec& job, const std::vector<NodeId>& workers) const
{
    const std::set<NodeId> workerHosts(workers.begin(), workers.end());
    const ServerSite site = job.options->serverSite;
    const bool areAllJoined = GetReach().IsFull();
    std::map<NodeId, uint32_t> room;
    for (const NodeId host : GetTopology().GetHosts())
    {
        const uint32_t servers = detail::CountRoom(GetFree(host), detail::GetServerNeed(job));
        const ServerSite here =
            workerHosts.count(host) != 0 ? ServerSite::WithWorkers : ServerSite::Apart;
        const bool isAllowed = site == ServerSite::WithoutGpus
                                   ? GetTopology().GetHost(host).capacity.gpus == 0
                                   : site == ServerSite::Anywhere || site == here;
        const auto isJoined = [&](NodeId worker) { return AreJoined(worker, host); };
        if (servers > 0 && isAllowed &&
            (areAllJoined || std::all_of(workerHosts.begin(), workerHosts.end(), isJoined)))
        {
            room.emplace_hint(room.end(), host, servers);
        }
    }
    return room;
}

} // namespace ns3::dml
