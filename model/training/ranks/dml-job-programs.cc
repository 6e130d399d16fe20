// SPDX-License-Identifier: GPL-2.0-only

#include "dml-job-programs.h"

#include "dml-transformer-programs.h"

#include "ns3/dml-error.h"
#include "ns3/dml-gradient-buckets.h"
#include "ns3/dml-program-writer.h"
#include "ns3/dml-text.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <tuple>

namespace ns3::dml::detail
{

namespace
{

std::optional<CollectiveKind>
FindNcclCollective(const std::string& sync)
{
    static const std::map<std::string, CollectiveKind> kinds{
        {"ring", CollectiveKind::AllReduce},
        {"all-gather", CollectiveKind::AllGather},
        {"reduce-scatter", CollectiveKind::ReduceScatter},
        {"all-to-all", CollectiveKind::AllToAll},
        {"broadcast", CollectiveKind::Broadcast}};
    const auto found = kinds.find(sync);
    return found == kinds.end() ? std::nullopt : std::optional(found->second);
}

Time
GetGivenCompute(const JobSpec& job)
{
    return job.model.isComputeDerived ? Time(0) : job.model.compute;
}

RankPrograms
BuildDataParallelPrograms(const JobSpec& job)
{
    const RankGrid grid{1, 1, job.workers};
    const std::vector<Bucket> buckets = CutIntoBuckets(job);
    ProgramWriter writer;
    writer.SetLabel("forward");
    for (const Bucket& bucket : buckets)
    {
        writer.Run(Operation::MakeCompute(1e9 * bucket.forward.GetSeconds()));
    }
    writer.SetLabel("backward");
    ProgramWriter::Queue queue;
    for (const Bucket& bucket : buckets)
    {
        writer.Run(Operation::MakeCompute(1e9 * bucket.backward.GetSeconds()));
        writer.Start(grid.Exchange(FindNcclCollective(job.sync).value_or(CollectiveKind::AllReduce),
                                   RankGrid::DATA,
                                   static_cast<double>(bucket.bytes),
                                   TrafficKind::Data),
                     queue);
    }
    return grid.Fill({writer.Take()});
}

} // namespace

bool
RunsAsPrograms(const JobSpec& job, const HostSpec& host)
{
    return job.HasRanks() || (host.nccl && FindNcclCollective(job.sync) &&
                              !job.options->compression && !IsOrderedByLayer(job));
}

std::shared_ptr<const RankPrograms>
BuildPrograms(const JobSpec& job, const HostSpec& host)
{
    if (job.model.workload)
    {
        return job.model.workload->build(job.workers, host);
    }
    if (!job.model.transformer)
    {
        return std::make_shared<RankPrograms>(BuildDataParallelPrograms(job));
    }
    const TransformerSplit split(job);
    return std::make_shared<RankPrograms>(
        BuildTransformerPrograms({split, host.gpu, GetGivenCompute(job)}, job.options->overlap));
}

NodeId
FindSlowestHost(const Topology& topology, const std::vector<NodeId>& hosts)
{
    const auto getSpeed = [&](NodeId host) {
        topology.RequireHost(host, "hosts");
        const HostSpec& spec = topology.GetHost(host);
        return std::tuple(spec.gpu.flops * spec.gpu.efficiency, !spec.nccl, host);
    };
    return hosts.empty() ? topology.GetUsualHost()
                         : *std::min_element(hosts.begin(), hosts.end(), [&](NodeId a, NodeId b) {
                               return getSpeed(a) < getSpeed(b);
                           });
}

void
DeriveModelTotals(JobSpec& job, const HostSpec& host)
{
    ModelProfile& model = job.model;
    if (model.workload)
    {
        model.compute = RoundToTime(BuildPrograms(job, host)->SumCompute());
    }
    else if (model.transformer)
    {
        const TransformerSplit split(job);
        const TransformerCosts costs(split, host.gpu, GetGivenCompute(job));
        const auto [dense, expert] = costs.CountStageWeights(0);
        model.gradientBytes =
            std::llround(std::min(1e18, (dense + expert) * split.parallel.gradientBytes));
        if (GetGivenCompute(job).IsZero())
        {
            model.compute = RoundToTime(costs.GetCompute());
            model.isComputeDerived = true;
        }
    }
}

std::string
DescribeMemoryLack(const JobSpec& job, const HostSpec& host)
{
    if (!job.model.transformer)
    {
        return "";
    }
    const TransformerSplit split(job);
    const double needed = TransformerCosts(split, host.gpu, Time(0)).EstimateMemory();
    const auto present = static_cast<double>(host.gpu.memory);
    return needed <= present ? ""
                             : Concat("this split of ",
                                      Quote(job.model.name),
                                      " over ",
                                      job.workers,
                                      " GPUs needs about ",
                                      FormatFixed(needed / 0x1p30, 0),
                                      " GiB of memory on a GPU, which has ",
                                      FormatFixed(present / 0x1p30, 0),
                                      " GiB; it is simulated as if it fitted");
}

} // namespace ns3::dml::detail
