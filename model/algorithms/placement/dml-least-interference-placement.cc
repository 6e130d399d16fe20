// SPDX-License-Identifier: GPL-2.0-only

#include "dml-least-interference-placement.h"

#include "ns3/double.h"

#include <algorithm>

namespace ns3::dml
{

DML_REGISTER(PlacementPolicy, LinearLifPlacement, "lif-linear");
DML_REGISTER(PlacementPolicy, QuadraticLifPlacement, "lif-quadratic");

// The defaults are the least-squares fits that `dml train harmony` prints.

TypeId
LinearLifPlacement::GetTypeId()
{
    static const TypeId tid = [] {
        TypeId type("ns3::dml::LinearLifPlacement");
        type.SetParent<PlacementPolicy>().SetGroupName("Dml").AddConstructor<LinearLifPlacement>();
        AddWeight(type, "Cpu", 0.376, &LinearLifPlacement::m_cpu);
        return AddWeight(type, "Bandwidth", 2.81, &LinearLifPlacement::m_bandwidth);
    }();
    return tid;
}

TypeId
QuadraticLifPlacement::GetTypeId()
{
    static const TypeId tid = [] {
        TypeId type("ns3::dml::QuadraticLifPlacement");
        type.SetParent<PlacementPolicy>()
            .SetGroupName("Dml")
            .AddConstructor<QuadraticLifPlacement>();
        AddWeight(type, "Cpu", 0.217, &QuadraticLifPlacement::m_cpu);
        AddWeight(type, "Bandwidth", 3.28, &QuadraticLifPlacement::m_bandwidth);
        AddWeight(type, "CpuSquared", 0.168, &QuadraticLifPlacement::m_cpuSquared);
        AddWeight(type, "Product", 1.44, &QuadraticLifPlacement::m_product);
        return AddWeight(type,
                         "BandwidthSquared",
                         -2.61,
                         &QuadraticLifPlacement::m_bandwidthSquared);
    }();
    return tid;
}

namespace detail
{

TypeId
LeastInterferencePlacement::AddWeight(TypeId type,
                                      const std::string& name,
                                      double weight,
                                      double LeastInterferencePlacement::*member)
{
    return type.AddAttribute(name,
                             "This term's weight in a worker's estimated slowdown.",
                             DoubleValue(weight),
                             MakeDoubleAccessor(member),
                             MakeDoubleChecker<double>(-1e6, 1e6));
}

double
LeastInterferencePlacement::SumSlowdowns(const Resources& host,
                                         const std::vector<HostedTask>& tasks) const
{
    double cpus = 0;
    double traffic = 0;
    for (const HostedTask& task : tasks)
    {
        cpus += task.CountCpus();
        traffic += task.GetTraffic();
    }
    double sum = 0;
    for (const HostedTask& task : tasks)
    {
        if (!task.isServer)
        {
            // A fitted parabola means nothing beyond a full host.
            const double cpu = std::min((cpus - task.CountCpus()) / std::max(host.cpus, 1U), 1.0);
            const double bandwidth =
                std::min((traffic - task.GetTraffic()) /
                             static_cast<double>(std::max<uint64_t>(host.bandwidth, 1)),
                         1.0);
            sum += cpu * (m_cpu + m_cpuSquared * cpu + m_product * bandwidth) +
                   bandwidth * (m_bandwidth + m_bandwidthSquared * bandwidth);
        }
    }
    return sum;
}

std::vector<NodeId>
LeastInterferencePlacement::Deal(const HostedTask& task,
                                 const std::vector<NodeId>& workers,
                                 const HostRoom& room,
                                 const ClusterView& view) const
{
    std::map<NodeId, std::vector<HostedTask>> hosted = detail::ListHostedTasks(view);
    for (auto& [host, tasks] : hosted)
    {
        // A job that is being moved still counts as running.
        const auto isOwn = [&](const HostedTask& other) { return other.job->id == task.job->id; };
        tasks.erase(std::remove_if(tasks.begin(), tasks.end(), isOwn), tasks.end());
    }
    for (const NodeId host : workers)
    {
        hosted[host].push_back({task.job, false});
    }
    const uint32_t count = task.isServer ? task.job->spec.servers : task.job->spec.workers;
    return SortHosts(DealTasks(count, room, [&](NodeId host, uint32_t dealt) {
        std::vector<HostedTask> tasks = hosted[host];
        tasks.insert(tasks.end(), dealt, task);
        const double before = SumSlowdowns(view.GetCapacity(host), tasks);
        tasks.push_back(task);
        // Servers on hosts without workers slow nobody. They spread, for the sake of their links.
        constexpr double TIE_BREAK = 1e-9;
        return SumSlowdowns(view.GetCapacity(host), tasks) - before +
               TIE_BREAK * static_cast<double>(tasks.size());
    }));
}

std::vector<NodeId>
LeastInterferencePlacement::PlaceWorkers(const JobState& job, const ClusterView& view)
{
    return Deal({&job, false}, {}, ListWorkerRoom(job.spec, view), view);
}

std::vector<NodeId>
LeastInterferencePlacement::PlaceServers(const JobState& job,
                                         const std::vector<NodeId>& workers,
                                         const ClusterView& view)
{
    return Deal({&job, true}, workers, view.GetServerRoom(job.spec, workers), view);
}

} // namespace detail
} // namespace ns3::dml
