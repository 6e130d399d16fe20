// SPDX-License-Identifier: GPL-2.0-only

#include "dml-job-memory.h"

#include "ns3/dml-error.h"
#include "ns3/dml-exchange.h"
#include "ns3/dml-iteration-builder.h"
#include "ns3/dml-job-programs.h"
#include "ns3/dml-router.h"
#include "ns3/dml-text-table.h"

#include <algorithm>
#include <sys/resource.h>
#include <unistd.h>

namespace ns3::dml::detail
{
namespace
{

/// These are measured, and rounded down so that no job that fits is refused.
constexpr double BYTES_PER_GRAPH_STEP = 150;

double
GetConnectionBytes(const NetworkConfig& network)
{
    return network.transport == "tcp" ? 10'000 : network.IsFluid() ? 1000 : 1700;
}

/// The connections between its hosts, if its workers fill one host after another.
double
CountJobConnections(const JobSpec& job, const Topology& topology, const NetworkConfig& network)
{
    const double pairs = job.UsesServers() ? 2.0 * job.workers * job.servers
                                           : CreateCollective(job.sync)->CountPairs(job.workers);
    constexpr double FEW_PAIRS = 1000;
    if (pairs < FEW_PAIRS)
    {
        return pairs;
    }
    const std::vector<NodeId>& hosts = topology.GetHosts();
    uint32_t perHost = 1;
    for (const NodeId host : hosts)
    {
        perHost = std::max(perHost, topology.GetHost(host).capacity.gpus / job.gpusPerWorker);
    }
    const double senders = job.options->aggregateInHost ? 1.0 / perHost : 1;
    const double remote = std::max(0.0, 1 - (perHost - 1.0) / job.workers);
    const size_t stripes = network.stripe && hosts.size() > 1
                               ? Router(topology).PairNics(hosts.front(), hosts.back()).size()
                               : 1;
    return pairs * senders * remote * static_cast<double>(stripes);
}

} // namespace

void
CheckJobMemory(const JobSpec& job, const Topology& topology, const NetworkConfig& network)
{
    // Traces hold millions of jobs, nearly all of them too small to need a closer look.
    constexpr uint32_t FEW_TASKS = 32;
    if (uint64_t{job.workers} + job.servers <= FEW_TASKS && !job.options->overlap)
    {
        return;
    }
    if (RunsAsPrograms(job, topology.GetHost(topology.GetUsualHost())))
    {
        return;
    }
    const double steps = CountIterationSteps(job);
    const double connections = CountJobConnections(job, topology, network);
    const auto needed = static_cast<uint64_t>(steps * BYTES_PER_GRAPH_STEP +
                                              connections * GetConnectionBytes(network));

    const auto machine = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    rlimit allowed{RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &allowed);
    const uint64_t limit = std::min<uint64_t>(machine, allowed.rlim_cur);
    if (needed > limit)
    {
        throw Error("workers",
                    Concat("the job needs about ",
                           ShowBytes(needed),
                           " of memory for ",
                           ShowCount(static_cast<uint64_t>(connections)),
                           " connections and ",
                           ShowCount(static_cast<uint64_t>(steps)),
                           " steps an iteration, but ",
                           limit == machine ? "this machine has " : "ulimit -v allows ",
                           ShowBytes(limit)));
    }
}

} // namespace ns3::dml::detail
