// SPDX-License-Identifier: GPL-2.0-only

#include "dml-crux-cut.h"

#include "ns3/dml-error.h"
#include "ns3/dml-policies.h"
#include "ns3/uinteger.h"

#include <algorithm>
#include <utility>

namespace ns3::dml
{
namespace
{

/// The running jobs that use the network, in falling intensity: GPU-seconds of compute for each
/// second on the busiest link.
std::vector<std::pair<double, JobId>>
RankByGpuIntensity(const ClusterView& view)
{
    std::vector<std::pair<double, JobId>> ranking;
    for (const JobId id : view.GetRunning())
    {
        const JobState& job = view.GetJob(id);
        double seconds = 0;
        for (const auto& [link, bytes] : job.linkBytes)
        {
            const double rate = view.GetTopology().GetLinks()[link].rate;
            seconds = std::max(seconds, 8 * static_cast<double>(bytes) / rate);
        }
        if (seconds > 0)
        {
            const double work =
                job.spec.model.compute.GetSeconds() * job.spec.workers * job.spec.gpusPerWorker;
            ranking.emplace_back(work / seconds, id);
        }
    }
    std::sort(ranking.begin(), ranking.end(), [](const auto& a, const auto& b) {
        return std::pair(-a.first, a.second) < std::pair(-b.first, b.second);
    });
    return ranking;
}

LinkShares
GetCruxRouteLinks(const ClusterView& view, JobId job, size_t flow, uint32_t route)
{
    try
    {
        return view.GetRouteLinks(job, flow, route);
    }
    catch (const Error& error)
    {
        throw Error(
            detail::Concat("crux chooses paths, but ",
                           error.what(),
                           "; set ns3::dml::CruxPriority::Routes to 1 to leave them alone"));
    }
}

/**
 * `crux`: the jobs that compute most for each second on their busiest link choose their paths
 * first and get the earlier classes (Cao et al., SIGCOMM 2024). It decides anew when a job starts
 * or stops.
 */
class CruxPriority : public PriorityPolicy
{
  public:
    static TypeId GetTypeId();

    TrafficDecision PlanTraffic(const ClusterView& view) override;
    std::vector<PriorityDecision> Prioritize(const ClusterView& view) override;

  private:
    /// The routes of the job's flows, which are added to @p loads, each a share of a link's time.
    std::vector<uint32_t> ChooseRoutes(const JobState& job,
                                       const ClusterView& view,
                                       LinkShares& loads) const;

    uint32_t m_routes = 0;
    uint32_t m_orders = 0;
    /// Each job's id and restarts, as of the last decision.
    std::vector<std::pair<JobId, uint32_t>> m_running;
    uint64_t m_linkChanges = 0;
    /// Whether the jobs or the links have changed for the present decision.
    bool m_hasNews = false;
};

DML_REGISTER(PriorityPolicy, CruxPriority, "crux");

TypeId
CruxPriority::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::CruxPriority")
            .SetParent<PriorityPolicy>()
            .SetGroupName("Dml")
            .AddConstructor<CruxPriority>()
            .AddAttribute("Routes",
                          "ECMP draws to try for each flow; 1 leaves the paths alone.",
                          UintegerValue(16),
                          MakeUintegerAccessor(&CruxPriority::m_routes),
                          MakeUintegerChecker<uint32_t>(1, 4096))
            .AddAttribute("Orders",
                          "Topological orders to try when the classes are too few.",
                          UintegerValue(20),
                          MakeUintegerAccessor(&CruxPriority::m_orders),
                          MakeUintegerChecker<uint32_t>(1, 10000));
    return tid;
}

TrafficDecision
CruxPriority::PlanTraffic(const ClusterView& view)
{
    std::vector<std::pair<JobId, uint32_t>> running;
    running.reserve(view.GetRunning().size());
    for (const JobId id : view.GetRunning())
    {
        running.emplace_back(id, view.GetJob(id).restarts);
    }
    // Paths change intensities, so deciding again on the same jobs might never come to rest.
    m_hasNews = running != m_running || view.CountLinkChanges() != m_linkChanges;
    m_running = std::move(running);
    m_linkChanges = view.CountLinkChanges();
    TrafficDecision decision;
    if (m_hasNews && m_routes > 1)
    {
        LinkShares loads;
        for (const auto& [intensity, id] : RankByGpuIntensity(view))
        {
            decision.plans.push_back({id, {}, {}, ChooseRoutes(view.GetJob(id), view, loads)});
        }
    }
    return decision;
}

std::vector<uint32_t>
CruxPriority::ChooseRoutes(const JobState& job, const ClusterView& view, LinkShares& loads) const
{
    const double period = std::max(job.idealIteration, TimeStep(1)).GetSeconds();
    const std::vector<JobFlow> flows = view.GetFlows(job.id);
    std::vector<uint32_t> routes(flows.size());
    for (size_t flow = 0; flow < flows.size(); ++flow)
    {
        const double rate = 8 * static_cast<double>(flows[flow].bytesPerIteration) / period;
        const auto getLoad = [&](LinkId link, double share) {
            return loads[link] + share * rate / view.GetTopology().GetLinks()[link].rate;
        };
        // Highest first. The highest alone is often that of a host's link, which every path has.
        const auto listLoads = [&](const LinkShares& links) {
            std::vector<double> listed;
            listed.reserve(links.size());
            for (const auto& [link, share] : links)
            {
                listed.push_back(getLoad(link, share));
            }
            std::sort(listed.rbegin(), listed.rend());
            return listed;
        };
        routes[flow] = flows[flow].route;
        LinkShares best = flows[flow].links;
        std::vector<double> least = listLoads(best);
        for (uint32_t route = 0; route < m_routes; ++route)
        {
            if (LinkShares links = GetCruxRouteLinks(view, job.id, flow, route);
                !links.empty() && listLoads(links) < least)
            {
                routes[flow] = route;
                best = std::move(links);
                least = listLoads(best);
            }
        }
        for (const auto& [link, share] : best)
        {
            loads[link] = getLoad(link, share);
        }
    }
    return routes;
}

std::vector<PriorityDecision>
CruxPriority::Prioritize(const ClusterView& view)
{
    if (!m_hasNews)
    {
        return {};
    }
    std::vector<PriorityDecision> decisions;
    std::vector<detail::CruxNode> graph;
    std::map<LinkId, std::vector<size_t>> users;
    for (const auto& [intensity, id] : RankByGpuIntensity(view))
    {
        const JobState& job = view.GetJob(id);
        if (job.spec.priority)
        {
            continue;
        }
        for (const auto& [link, bytes] : job.linkBytes)
        {
            for (const size_t earlier : users[link])
            {
                graph[earlier].rivals.insert(graph.size());
            }
            users[link].push_back(graph.size());
        }
        graph.push_back({intensity});
        decisions.push_back({id});
    }
    const std::vector<uint32_t> classes =
        detail::CutContentionGraph(graph, view.GetClassCount(), m_orders);
    for (size_t i = 0; i < decisions.size(); ++i)
    {
        decisions[i].trafficClass = classes[i];
    }
    return decisions;
}

} // namespace
} // namespace ns3::dml
