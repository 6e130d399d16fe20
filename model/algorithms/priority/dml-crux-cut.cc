// SPDX-License-Identifier: GPL-2.0-only

#include "dml-crux-cut.h"

#include "ns3/dml-random.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace ns3::dml::detail
{

namespace
{

using CruxJobs = std::vector<size_t>;

/// The connected parts, each in falling intensity.
std::map<size_t, CruxJobs>
SplitCruxGraph(const std::vector<CruxNode>& graph)
{
    CruxJobs parents(graph.size());
    std::iota(parents.begin(), parents.end(), 0);
    const auto findRoot = [&parents](size_t job) {
        while (parents[job] != job)
        {
            job = parents[job] = parents[parents[job]];
        }
        return job;
    };
    for (size_t job = 0; job < graph.size(); ++job)
    {
        for (const size_t rival : graph[job].rivals)
        {
            const size_t root = findRoot(job);
            parents[findRoot(rival)] = root;
        }
    }
    std::map<size_t, CruxJobs> parts;
    for (size_t job = 0; job < graph.size(); ++job)
    {
        parts[findRoot(job)].push_back(job);
    }
    return parts;
}

/// By a hash, so that it takes nothing from the run's random streams.
CruxJobs
DrawCruxOrder(const std::vector<CruxNode>& graph, const CruxJobs& part, uint32_t draw)
{
    std::map<size_t, size_t> edgesIn;
    for (const size_t job : part)
    {
        for (const size_t rival : graph[job].rivals)
        {
            ++edgesIn[rival];
        }
    }
    CruxJobs order;
    std::copy_if(part.begin(), part.end(), std::back_inserter(order), [&](size_t job) {
        return edgesIn.count(job) == 0;
    });
    // Those from `next` on are free to come next.
    for (size_t next = 0; next < order.size(); ++next)
    {
        std::swap(order[next], order[next + HashPair(draw, next) % (order.size() - next)]);
        for (const size_t rival : graph[order[next]].rivals)
        {
            if (--edgesIn[rival] == 0)
            {
                order.push_back(rival);
            }
        }
    }
    return order;
}

struct CruxCut
{
    /// The weight of the edges within classes.
    double loss = INFINITY;
    /// Where in the order the last class begins.
    size_t lastStart = 0;
};

/// Item [k][n] is the best way to cut the first n of @p order into k runs.
std::vector<std::vector<CruxCut>>
CutCruxOrder(const std::vector<CruxNode>& graph, const CruxJobs& order, uint32_t classes)
{
    std::vector best(classes + 1, std::vector<CruxCut>(order.size() + 1));
    best[0][0].loss = 0;
    // For each job, the weight of its edges to those before `end`.
    std::vector<double> weights(order.size());
    for (size_t end = 1; end <= order.size(); ++end)
    {
        double within = 0;
        for (size_t start = end; start-- > 0;)
        {
            const CruxNode& node = graph[order[start]];
            weights[start] += node.rivals.count(order[end - 1]) > 0 ? node.intensity : 0;
            within += weights[start];
            for (uint32_t runs = 1; runs <= classes; ++runs)
            {
                if (const double loss = best[runs - 1][start].loss + within;
                    loss < best[runs][end].loss)
                {
                    best[runs][end] = {loss, start};
                }
            }
        }
    }
    return best;
}

/// @p part has more jobs than there are classes.
void
CompressCruxPart(const std::vector<CruxNode>& graph,
                 const CruxJobs& part,
                 uint32_t classes,
                 uint32_t orders,
                 std::vector<uint32_t>& chosen)
{
    double leastLoss = INFINITY;
    for (uint32_t draw = 0; draw < orders; ++draw)
    {
        const CruxJobs order = draw == 0 ? part : DrawCruxOrder(graph, part, draw);
        const auto best = CutCruxOrder(graph, order, classes);
        if (best[classes].back().loss >= leastLoss)
        {
            continue;
        }
        leastLoss = best[classes].back().loss;
        size_t end = order.size();
        for (uint32_t runs = classes; runs > 0; --runs)
        {
            for (const size_t start = best[runs][end].lastStart; end > start; --end)
            {
                chosen[order[end - 1]] = runs - 1;
            }
        }
    }
}

} // namespace

std::vector<uint32_t>
CutContentionGraph(const std::vector<CruxNode>& graph, uint32_t classes, uint32_t orders)
{
    // Where the longest chain fits the classes, this cuts every edge.
    std::vector<uint32_t> chosen(graph.size());
    for (size_t job = 0; job < graph.size(); ++job)
    {
        for (const size_t rival : graph[job].rivals)
        {
            chosen[rival] = std::max(chosen[rival], chosen[job] + 1);
        }
    }
    for (const auto& [root, part] : SplitCruxGraph(graph))
    {
        if (std::any_of(part.begin(), part.end(), [&](size_t job) {
                return chosen[job] >= classes;
            }))
        {
            CompressCruxPart(graph, part, classes, orders, chosen);
        }
    }
    return chosen;
}

} // namespace ns3::dml::detail
