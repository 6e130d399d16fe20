// SPDX-License-Identifier: GPL-2.0-only

#include "dml-job-check.h"

#include "dml-first-fit.h"
#include "dml-job-size.h"

#include "ns3/dml-connection.h"
#include "ns3/dml-error.h"
#include "ns3/dml-iteration-builder.h"
#include "ns3/dml-job-programs.h"

namespace ns3::dml::detail
{
namespace
{

void
CheckHosts(const JobSpec& job, const Topology& topology)
{
    for (const NodeId host : job.placement.workers)
    {
        topology.RequireHost(host, "hosts");
    }
    for (const NodeId host : job.placement.servers)
    {
        topology.RequireHost(host, "server_hosts");
    }
    for (const auto& [host, need] : SumNeeds(job, job.placement))
    {
        if (const Resources present = GetCapacity(topology, host); CountRoom(present, need) == 0)
        {
            throw Error(need.gpus > 0 ? "hosts" : "server_hosts",
                        Concat("the job needs ",
                               DescribeResources(need, need),
                               " on host ",
                               host,
                               ", which has ",
                               DescribeResources(present, need)));
        }
    }
}

void
CheckRoutes(const JobSpec& job, const Reach& reach)
{
    const Placement& given = job.placement;
    if (const auto missing = FindMissingRoute(job, given, reach))
    {
        reach.RequireRoute(missing->first,
                           missing->second,
                           job.UsesServers() ? "server_hosts" : "hosts");
    }
    // The tasks that are left to the placement policy must reach all of these.
    const std::vector<NodeId>& hosts = given.workers.empty() ? given.servers : given.workers;
    if (!reach.IsFull() && job.UsesServers() && !hosts.empty() && reach.ListJoinedTo(hosts).empty())
    {
        for (const NodeId host : hosts)
        {
            reach.RequireRoute(hosts.front(),
                               host,
                               given.workers.empty() ? "server_hosts" : "hosts");
        }
    }
}

void
CheckSize(const JobSpec& job, const Topology& topology)
{
    if (RunsAsPrograms(job, topology.GetHost(topology.GetUsualHost())))
    {
        return;
    }
    try
    {
        CheckIterationSize(job);
    }
    catch (const Error&)
    {
        // A job that will be rejected is no reason to refuse the others.
        if (ResourceLedger(topology).FindObstacle(job).empty())
        {
            throw;
        }
    }
}

void
CheckChanges(JobSpec job, const Topology& topology, const Reach& reach)
{
    const ResourceLedger ledger(topology);
    for (const JobChange& change : job.options->changes)
    {
        if (change.action != JobChange::Action::Resize &&
            change.action != JobChange::Action::Migrate)
        {
            continue;
        }
        const auto [workers, servers] = GetNewSize(change);
        job.workers = workers > 0 ? workers : job.workers;
        job.servers = servers > 0 ? servers : job.servers;
        job.placement = change.placement;
        try
        {
            CheckShape(job, topology, ledger);
            CheckRoutes(job, reach);
            if (const std::string obstacle = FindObstacle(job, topology, ledger, reach);
                !obstacle.empty())
            {
                throw Error(obstacle);
            }
        }
        catch (const Error& error)
        {
            throw Error("changes", Concat("at ", FormatTime(change.time), ": ", error.what()));
        }
    }
}

} // namespace

void
CheckJob(const JobSpec& job, const Topology& topology, const Reach& reach, uint32_t classes)
{
    CheckExchange(job);
    job.Check();
    CheckClass(job.priority.value_or(0), classes);
    CheckHosts(job, topology);
    CheckSize(job, topology);
    CheckRoutes(job, reach);
    if (job.HasRanks())
    {
        // It throws if the ranks are beyond the limits, or the file does not suit the workers.
        JobSpec derived = job;
        DeriveModelTotals(derived,
                          topology.GetHost(FindSlowestHost(topology, job.placement.workers)));
        CheckTraining(derived);
    }
    if (!job.options->changes.empty())
    {
        CheckChanges(job, topology, reach);
    }
}

std::string
FindObstacle(const JobSpec& job,
             const Topology& topology,
             const ResourceLedger& ledger,
             const Reach& reach)
{
    if (const std::string obstacle = ledger.FindObstacle(BundleWorkers(job, topology));
        !obstacle.empty())
    {
        return "even the empty cluster cannot hold " + obstacle;
    }
    if (reach.IsFull() || FirstFit(topology, reach).Fit(job))
    {
        return "";
    }
    return Concat("even in the empty cluster, no hosts were found for its ",
                  job.workers,
                  " workers",
                  job.UsesServers() ? " and its servers" : "",
                  " that have all the routes that sync ",
                  job.sync,
                  " needs");
}

void
CheckShape(const JobSpec& job, const Topology& topology, const ResourceLedger& ledger)
{
    CheckTraining(job);
    CheckHosts(job, topology);
    if (const std::string obstacle = ledger.FindObstacle(job); !obstacle.empty())
    {
        throw Error("even the empty cluster cannot hold " + obstacle);
    }
    CheckSize(job, topology);
}

void
CheckArrival(const JobSpec& job, Time arrival)
{
    if (const std::vector<JobChange>& changes = job.options->changes;
        !changes.empty() && changes.front().time < arrival)
    {
        throw Error("changes",
                    Concat("the first is at ",
                           FormatTime(changes.front().time),
                           ", before the job arrives at ",
                           FormatTime(arrival)));
    }
}

std::pair<uint32_t, uint32_t>
GetNewSize(const JobChange& change)
{
    if (change.action != JobChange::Action::Resize)
    {
        return {0, 0};
    }
    return {change.workers > 0 ? change.workers : change.placement.workers.size(),
            change.servers > 0 ? change.servers : change.placement.servers.size()};
}

} // namespace ns3::dml::detail
