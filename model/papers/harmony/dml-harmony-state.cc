// SPDX-License-Identifier: GPL-2.0-only

#include "dml-harmony-state.h"

#include "ns3/dml-interference.h"

#include <algorithm>
#include <cmath>

namespace ns3::dml::detail
{
namespace
{

/// Traffic is given in these bits a second.
constexpr double HARMONY_TRAFFIC_UNIT = 8e9;

/// A task that reserves no CPU still uses one.
double
CountUsedCpus(const Resources& need)
{
    return std::max<double>(need.cpus, 1);
}

/// What the tasks on a host add up to.
struct HostUse
{
    double gpus = 0;
    double cpus = 0;
    double memory = 0;
    double traffic = 0;
    double linkTraffic = 0;
    double workers = 0;
    double servers = 0;

    void Add(const HarmonyCluster::Job& job, const HarmonyState::Share& share)
    {
        const double here = share.workers;
        gpus += here * job.workerNeed.gpus;
        cpus += here * CountUsedCpus(job.workerNeed) +
                double{share.servers} * CountUsedCpus(job.serverNeed);
        memory += here * static_cast<double>(job.workerNeed.memory) +
                  share.servers * static_cast<double>(job.serverNeed.memory);
        workers += here;
        servers += share.servers;
        // Gradients that cross the host's link, with tasks that have no host yet taken as remote.
        double crossing = here < job.workers ? 2 - 2.0 / job.workers : 0;
        double gradients = here;
        if (job.servers > 0)
        {
            const double held = double{share.servers} / job.servers;
            crossing = here * (1 - held) + held * (job.workers - here);
            gradients += held * job.workers;
        }
        traffic += gradients * job.traffic;
        linkTraffic += crossing * job.traffic;
    }
};

double
DivideByCapacity(double amount, uint64_t capacity)
{
    return amount / static_cast<double>(std::max<uint64_t>(capacity, 1));
}

/// Keeps clusters that training never saw from giving the network wild numbers.
std::vector<float>
LimitFeatures(const std::vector<double>& features)
{
    std::vector<float> limited;
    limited.reserve(features.size());
    for (const double feature : features)
    {
        limited.push_back(static_cast<float>(std::min(feature, 4.0)));
    }
    return limited;
}

/// How many of a job's tasks have hosts.
struct PlacedTasks
{
    double workers = 0;
    double servers = 0;
};

std::vector<float>
DescribeHarmonyJob(const HarmonyCluster::Job& job,
                   const PlacedTasks& placed,
                   bool isNew,
                   const Resources& most)
{
    if (job.workers == 0)
    {
        return std::vector<float>(HarmonyState::JOB_FEATURES);
    }
    const bool hasServers = job.servers > 0;
    const double serverTraffic = hasServers ? job.traffic * job.workers / job.servers : 0;
    return LimitFeatures(
        {isNew ? 1.0 : 0.0,
         hasServers ? 1.0 : 0.0,
         std::log1p(job.workers),
         std::log1p(job.servers),
         std::log1p(job.workers - placed.workers),
         std::log1p(job.servers - placed.servers),
         std::log1p(job.traffic / HARMONY_TRAFFIC_UNIT),
         std::log1p(serverTraffic / HARMONY_TRAFFIC_UNIT),
         std::log1p(4 * DivideByCapacity(job.traffic, most.bandwidth)),
         DivideByCapacity(job.workerNeed.gpus, most.gpus),
         DivideByCapacity(CountUsedCpus(job.workerNeed), most.cpus),
         hasServers ? DivideByCapacity(CountUsedCpus(job.serverNeed), most.cpus) : 0});
}

std::vector<float>
DescribeHarmonyHost(const HostUse& use, const Resources& capacity, const Resources& most)
{
    return LimitFeatures(
        {DivideByCapacity(use.gpus, capacity.gpus),
         DivideByCapacity(use.cpus, capacity.cpus),
         DivideByCapacity(use.memory, capacity.memory),
         DivideByCapacity(capacity.gpus - use.gpus, most.gpus),
         std::log1p(use.traffic / HARMONY_TRAFFIC_UNIT),
         std::log1p(4 * DivideByCapacity(use.linkTraffic, capacity.bandwidth)),
         std::log1p(use.workers),
         std::log1p(use.servers),
         DivideByCapacity(static_cast<double>(capacity.bandwidth), most.bandwidth)});
}

HarmonyCluster::Job
ReadHarmonyJob(const JobState& job)
{
    const JobSpec& spec = job.spec;
    const Demand& worker = spec.workerDemand;
    const Demand& server = spec.serverDemand;
    return {HostedTask{&job, false}.GetTraffic(),
            spec.model.compute.GetSeconds(),
            spec.workers,
            spec.servers,
            {spec.gpusPerWorker, worker.cpus, worker.memory, worker.bandwidth},
            {0, server.cpus, server.memory, server.bandwidth}};
}

} // namespace

HarmonyCluster
ReadHarmonyCluster(const JobState* job, const Placement& placed, const ClusterView& view)
{
    HarmonyCluster cluster;
    std::map<NodeId, size_t> positions;
    for (const NodeId host : view.GetTopology().GetHosts())
    {
        positions[host] = cluster.capacities.size();
        cluster.capacities.push_back(view.GetCapacity(host));
    }
    const auto addJob = [&](const HarmonyCluster::Job& added, const Placement& placement) {
        std::map<size_t, HarmonyState::Share> shares;
        for (const NodeId host : placement.workers)
        {
            ++shares[positions.at(host)].workers;
        }
        for (const NodeId host : placement.servers)
        {
            ++shares[positions.at(host)].servers;
        }
        for (const auto& [host, share] : shares)
        {
            cluster.shares.push_back({cluster.jobs.size(), host, share.workers, share.servers});
        }
        cluster.jobs.push_back(added);
    };
    addJob(job != nullptr ? ReadHarmonyJob(*job) : HarmonyCluster::Job(), placed);
    for (const JobId id : view.GetRunning())
    {
        // Jobs that are being resized still count as running, on hosts that they have given up.
        const JobState& other = view.GetJob(id);
        if ((job == nullptr || id != job->id) &&
            other.placement.workers.size() == other.spec.workers &&
            other.placement.servers.size() == other.spec.servers)
        {
            addJob(ReadHarmonyJob(other), other.placement);
        }
    }
    return cluster;
}

HarmonyState
DescribeForHarmony(const HarmonyCluster& cluster)
{
    Resources most;
    for (const Resources& capacity : cluster.capacities)
    {
        most.gpus = std::max(most.gpus, capacity.gpus);
        most.cpus = std::max(most.cpus, capacity.cpus);
        most.bandwidth = std::max(most.bandwidth, capacity.bandwidth);
    }
    std::vector<HostUse> uses(cluster.capacities.size());
    std::vector<PlacedTasks> placed(cluster.jobs.size());
    for (const HarmonyState::Share& share : cluster.shares)
    {
        uses[share.host].Add(cluster.jobs[share.job], share);
        placed[share.job].workers += share.workers;
        placed[share.job].servers += share.servers;
    }

    HarmonyState state;
    state.shares = cluster.shares;
    for (size_t job = 0; job < placed.size(); ++job)
    {
        state.jobs.push_back(DescribeHarmonyJob(cluster.jobs[job], placed[job], job == 0, most));
    }
    for (size_t host = 0; host < uses.size(); ++host)
    {
        state.hosts.push_back(DescribeHarmonyHost(uses[host], cluster.capacities[host], most));
    }
    return state;
}

} // namespace ns3::dml::detail
