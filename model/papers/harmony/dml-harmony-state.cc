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

    void Add(const JobState& job, const HarmonyState::Share& share)
    {
        const JobSpec& spec = job.spec;
        const HostedTask worker{&job, false};
        const HostedTask server{&job, true};
        const double here = share.workers;
        gpus += here * spec.gpusPerWorker;
        cpus += here * worker.CountCpus() + double{share.servers} * server.CountCpus();
        memory += here * static_cast<double>(spec.workerDemand.memory) +
                  share.servers * static_cast<double>(spec.serverDemand.memory);
        workers += here;
        servers += share.servers;
        // Gradients that cross the host's link, with tasks that have no host yet taken as remote.
        double crossing = here < spec.workers ? 2 - 2.0 / spec.workers : 0;
        double gradients = here;
        if (spec.servers > 0)
        {
            const double held = double{share.servers} / spec.servers;
            crossing = here * (1 - held) + held * (spec.workers - here);
            gradients += held * spec.workers;
        }
        traffic += gradients * worker.GetTraffic();
        linkTraffic += crossing * worker.GetTraffic();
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

std::vector<float>
DescribeHarmonyJob(const JobState& job, const Placement& placed, bool isNew, const Resources& most)
{
    const JobSpec& spec = job.spec;
    const HostedTask worker{&job, false};
    const HostedTask server{&job, true};
    const bool hasServers = spec.servers > 0;
    return LimitFeatures({isNew ? 1.0 : 0.0,
                          hasServers ? 1.0 : 0.0,
                          std::log1p(spec.workers),
                          std::log1p(spec.servers),
                          std::log1p(spec.workers - placed.workers.size()),
                          std::log1p(spec.servers - placed.servers.size()),
                          std::log1p(worker.GetTraffic() / HARMONY_TRAFFIC_UNIT),
                          hasServers ? std::log1p(server.GetTraffic() / HARMONY_TRAFFIC_UNIT) : 0,
                          std::log1p(4 * DivideByCapacity(worker.GetTraffic(), most.bandwidth)),
                          DivideByCapacity(spec.gpusPerWorker, most.gpus),
                          DivideByCapacity(worker.CountCpus(), most.cpus),
                          hasServers ? DivideByCapacity(server.CountCpus(), most.cpus) : 0});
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

} // namespace

HarmonyState
DescribeForHarmony(const JobState& job, const Placement& placed, const ClusterView& view)
{
    std::vector<Resources> capacities;
    std::map<NodeId, size_t> positions;
    Resources most;
    for (const NodeId host : view.GetTopology().GetHosts())
    {
        positions[host] = capacities.size();
        const Resources& capacity = capacities.emplace_back(view.GetCapacity(host));
        most.gpus = std::max(most.gpus, capacity.gpus);
        most.cpus = std::max(most.cpus, capacity.cpus);
        most.bandwidth = std::max(most.bandwidth, capacity.bandwidth);
    }

    HarmonyState state;
    std::vector<HostUse> uses(capacities.size());
    const auto addJob = [&](const JobState& added, const Placement& placement) {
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
            state.shares.push_back({state.jobs.size(), host, share.workers, share.servers});
            uses[host].Add(added, share);
        }
        state.jobs.push_back(DescribeHarmonyJob(added, placement, state.jobs.empty(), most));
    };
    addJob(job, placed);
    for (const JobId id : view.GetRunning())
    {
        // Jobs that are being resized still count as running, on hosts that they have given up.
        const JobState& other = view.GetJob(id);
        if (id != job.id && other.placement.workers.size() == other.spec.workers &&
            other.placement.servers.size() == other.spec.servers)
        {
            addJob(other, other.placement);
        }
    }
    for (size_t host = 0; host < uses.size(); ++host)
    {
        state.hosts.push_back(DescribeHarmonyHost(uses[host], capacities[host], most));
    }
    return state;
}

} // namespace ns3::dml::detail
