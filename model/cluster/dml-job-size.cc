// SPDX-License-Identifier: GPL-2.0-only

#include "dml-job-size.h"

#include "ns3/dml-error.h"
#include "ns3/dml-iteration-builder.h"
#include "ns3/dml-text.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ns3::dml::detail
{

TaskCounts
GetTaskCounts(const JobSpec& job)
{
    return {job.workers, job.servers};
}

bool
HasFixedServers(const JobState& job)
{
    return !job.spec.options->sharding.shares.empty();
}

uint32_t
CountServersFor(const JobState& job, uint32_t workers)
{
    if (!job.spec.UsesServers() || HasFixedServers(job))
    {
        return job.spec.servers;
    }
    // Rounding must not add a server to a product that is whole.
    const double servers = std::ceil(workers * GetServersPerWorker(job) * (1 - 1e-12));
    return static_cast<uint32_t>(std::min<double>(servers, JobSpec::MAX_TASKS));
}

double
GetServersPerWorker(const JobState& job)
{
    const auto worker = static_cast<double>(job.spec.workerDemand.bandwidth);
    const auto server = static_cast<double>(job.spec.serverDemand.bandwidth);
    return job.spec.UsesServers() && worker > 0 && server > 0
               ? std::min(1.0, worker / server)
               : static_cast<double>(job.submittedServers) / job.submittedWorkers;
}

uint32_t
GetBundleSize(const JobSpec& job, const Topology& topology)
{
    const uint32_t tensor = job.GetTensorDegree();
    if (tensor == 1 || !job.placement.workers.empty())
    {
        return 1;
    }
    uint32_t gpus = 1;
    for (const NodeId host : topology.GetHosts())
    {
        gpus = std::max(gpus, topology.GetHost(host).capacity.gpus);
    }
    return tensor <= gpus ? tensor : std::gcd(tensor, gpus);
}

JobSpec
BundleWorkers(JobSpec job, const Topology& topology)
{
    const uint32_t bundle = GetBundleSize(job, topology);
    job.workers /= bundle;
    job.gpusPerWorker *= bundle;
    job.workerDemand = {job.workerDemand.cpus * bundle,
                        job.workerDemand.memory * bundle,
                        job.workerDemand.bandwidth * bundle};
    return job;
}

bool
IsWithinStepLimit(JobSpec job, TaskCounts size)
{
    job.workers = size.workers;
    job.servers = size.servers;
    try
    {
        CheckIterationSize(job);
        return true;
    }
    catch (const Error&)
    {
        return false;
    }
}

void
LimitWorkers(JobState& job, uint64_t gpus)
{
    const auto isWithin = [&](uint32_t workers) {
        return IsWithinStepLimit(job.spec, {workers, CountServersFor(job, workers)});
    };
    uint32_t tooMany = std::min<uint64_t>(job.GetMaxWorkers(), gpus / job.spec.gpusPerWorker);
    if (tooMany <= 1 || isWithin(tooMany))
    {
        return;
    }
    job.workerLimit = 1;
    while (job.workerLimit + 1 < tooMany)
    {
        const uint32_t middle = (job.workerLimit + tooMany) / 2;
        (isWithin(middle) ? job.workerLimit : tooMany) = middle;
    }
    if (job.spec.options->maxWorkers > 0)
    {
        Warn(Concat("job ",
                    Quote(job.spec.name),
                    " can grow to ",
                    job.workerLimit,
                    " workers, not to its max_workers: with more, an iteration would have over ",
                    IterationGraph::MAX_STEPS,
                    " messages and steps"));
    }
}

} // namespace ns3::dml::detail
