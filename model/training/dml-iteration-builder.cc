// SPDX-License-Identifier: GPL-2.0-only

#include "dml-iteration-builder.h"

#include "dml-exchange.h"

#include "ns3/dml-error.h"
#include "ns3/dml-text.h"

#include <algorithm>
#include <utility>

namespace ns3::dml::detail
{
namespace
{

/// For each bucket, a step of each worker.
using StepsByBucket = std::vector<std::vector<StepId>>;

struct Passes
{
    /// Where the forward pass needs the bucket's parameters.
    StepsByBucket needed;
    /// Where the backward pass has produced its gradient.
    StepsByBucket ready;
};

Passes
AddPasses(IterationGraph& graph, const JobSpec& job, const std::vector<Bucket>& buckets)
{
    Passes passes{StepsByBucket(buckets.size()), StepsByBucket(buckets.size())};
    const bool byLayer = IsOrderedByLayer(job);
    for (TaskId worker = 0; worker < job.workers; ++worker)
    {
        const StepId first = graph.GetSteps().size();
        IterationGraph::Dependencies previous;
        // Compute that nothing interrupts is one step.
        Time pending;
        const auto compute = [&] {
            previous.assign(1, graph.AddCompute(worker, std::exchange(pending, Time(0)), previous));
            return previous.front();
        };
        for (size_t index = buckets.size(); index-- > 0;)
        {
            pending += buckets[index].forward;
            passes.needed[index].push_back(byLayer ? compute() : first);
        }
        for (size_t index = 0; index < buckets.size(); ++index)
        {
            pending += buckets[index].backward;
            passes.ready[index].push_back(compute());
        }
        graph.AddEdge({previous.front(), first, 1});
    }
    return passes;
}

std::vector<Team>
FormTeams(const JobSpec& job, const std::vector<NodeId>& workerHosts)
{
    if (job.options->aggregateInHost)
    {
        return CollectivePlan(workerHosts, 0).GetRanksByHost();
    }
    std::vector<Team> teams(job.workers);
    for (TaskId worker = 0; worker < job.workers; ++worker)
    {
        teams[worker].push_back(worker);
    }
    return teams;
}

} // namespace

IterationGraph
BuildIteration(const JobSpec& job, const std::vector<NodeId>& workerHosts)
{
    const std::vector<Team> teams = FormTeams(job, workerHosts);
    std::vector<uint32_t> crews(job.workers);
    for (uint32_t team = 0; job.sync == "ps-async" && team < teams.size(); ++team)
    {
        for (const TaskId worker : teams[team])
        {
            crews[worker] = team;
        }
    }
    IterationGraph graph(std::move(crews), job.servers);

    std::vector<Bucket> buckets = CutIntoBuckets(job);
    Ptr<Compressor> compressor;
    if (job.options->compression && graph.GetTaskCount() > 1)
    {
        compressor = CreateCompressor(*job.options->compression);
        for (Bucket& bucket : buckets)
        {
            bucket.backward += compressor->GetTime(bucket.bytes);
        }
    }

    const Passes passes = AddPasses(graph, job, buckets);
    const std::unique_ptr<Exchange> exchange =
        job.UsesServers() ? MakeParameterExchange(graph, job, teams, compressor)
                          : MakeCollectiveExchange(graph, job, workerHosts, compressor);
    for (size_t index = 0; index < buckets.size(); ++index)
    {
        for (uint64_t part = 0; part < buckets[index].parts; ++part)
        {
            const uint64_t place = (buckets.size() - index) * IterationGraph::MAX_STEPS + part;
            const std::vector<StepId> through =
                exchange->Add({buckets[index], part, place, passes.ready[index]});
            for (TaskId worker = 0; worker < job.workers; ++worker)
            {
                graph.AddEdge({through[worker], passes.needed[index][worker], 1});
            }
        }
    }
    graph.Seal();
    return graph;
}

std::vector<std::string>
ListSyncs()
{
    std::vector<std::string> names = GetNames<Collective>();
    names.insert(names.end(), {"ps", "ps-async", "in-network"});
    std::sort(names.begin(), names.end());
    return names;
}

void
CheckExchange(const JobSpec& job)
{
    if (!job.UsesServers() && job.sync != "ring")
    {
        const std::vector<std::string> names = ListSyncs();
        if (job.sync.find("::") == std::string::npos &&
            !std::binary_search(names.begin(), names.end(), job.sync))
        {
            throw Error("sync", DescribeUnknown("sync", job.sync, names));
        }
        Resolve<Collective>(job.sync, "sync");
    }
    if (job.options->compression)
    {
        CreateCompressor(*job.options->compression);
    }
}

void
RequireAggregators(const JobSpec& job, bool hasAggregators)
{
    if (job.IsSummedInNetwork() && !hasAggregators)
    {
        throw Error("sync", "switches sum packets only under the transport rdma");
    }
}

double
CountIterationSteps(const JobSpec& job)
{
    const double workers = job.workers;
    constexpr double OTHER_STEPS_PER_WORKER = 7;
    double steps = 0;
    const double collective =
        job.UsesServers() ? 0 : CreateCollective(job.sync)->CountMessages(job.workers);
    for (const Bucket& bucket : CutIntoBuckets(job))
    {
        const auto servers = std::count_if(bucket.shards.begin(),
                                           bucket.shards.end(),
                                           [](uint64_t bytes) { return bytes > 0; });
        steps += static_cast<double>(bucket.parts) *
                 (collective + (2 * workers + 1) * static_cast<double>(servers) +
                  OTHER_STEPS_PER_WORKER * workers);
    }
    return steps;
}

void
CheckIterationSize(const JobSpec& job)
{
    if (job.HasRanks())
    {
        return;
    }
    // Traces hold millions of jobs, nearly all of them too small to need a closer look.
    const double workers = job.workers;
    const std::optional<Overlap>& overlap = job.options->overlap;
    double parts = 1;
    if (overlap)
    {
        parts = job.model.layers ? static_cast<double>(job.model.layers->size())
                                 : ModelProfile::EQUAL_LAYERS;
        parts += IsOrderedByLayer(job) ? static_cast<double>(job.model.gradientBytes) /
                                             static_cast<double>(overlap->partBytes)
                                       : 0;
    }
    constexpr double GENEROUS_STEPS_PER_WORKER = 300;
    if (parts * workers * (2 * (workers + job.servers) + GENEROUS_STEPS_PER_WORKER) <
        IterationGraph::MAX_STEPS)
    {
        return;
    }

    const double steps = CountIterationSteps(job);
    if (steps > IterationGraph::MAX_STEPS)
    {
        throw Error(overlap ? "overlap" : "workers",
                    Concat("an iteration would have up to ",
                           FormatFixed(steps, 0),
                           " messages and steps, and the limit is ",
                           IterationGraph::MAX_STEPS,
                           overlap ? "; use larger buckets or parts"
                                   : "; halving-doubling needs the fewest"));
    }
}

} // namespace ns3::dml::detail
