// SPDX-License-Identifier: GPL-2.0-only

#include "dml-iteration-estimate.h"

#include "dml-gradient-buckets.h"
#include "dml-graph-runner.h"
#include "dml-iteration-builder.h"
#include "dml-lone-placement.h"

#include "ns3/dml-job-programs.h"
#include "ns3/dml-network-scale.h"
#include "ns3/dml-program-forecast.h"

#include <algorithm>
#include <queue>
#include <utility>

namespace ns3::dml::detail
{
namespace
{

/// Runs a graph on a clock of its own. A NIC sends, and receives, one message at a time.
class DryRun : public GraphRunner::Executor
{
  public:
    DryRun(const IterationGraph& graph, LonePlacement& placement)
        : m_graph(graph),
          m_placement(placement),
          m_channels(graph.GetChannels().size())
    {
    }

    /// The seconds that the last of so many rounds takes.
    double Run(uint32_t rounds)
    {
        m_roundsLeft = rounds;
        GraphRunner runner(m_graph, *this);
        for (TaskId task = 0; task < m_graph.GetTaskCount(); ++task)
        {
            runner.StartTask(task);
        }
        while (!m_events.empty())
        {
            const auto [time, step] = m_events.top();
            m_events.pop();
            m_now = time;
            runner.Complete(step);
        }
        return m_lastRound;
    }

  private:
    using Event = std::pair<double, StepId>;

    bool ClaimRound(uint32_t /*crew*/) override
    {
        return std::exchange(m_roundsLeft, std::max(m_roundsLeft, 1U) - 1) > 0;
    }

    void Execute(StepId id, uint64_t /*round*/) override
    {
        const IterationGraph::Step& step = m_graph.GetSteps()[id];
        const auto amount = static_cast<double>(step.amount);
        if (step.kind == IterationGraph::Kind::Compute)
        {
            m_events.emplace(m_now + amount / TicksPerSecond(), id);
            return;
        }
        double end = 0;
        const auto occupy = [&](double& busyUntil, double secondsPerBit) {
            busyUntil = std::max(busyUntil, m_now) + 8 * amount * secondsPerBit;
            end = std::max(end, busyUntil);
        };
        const LonePlacement::Way& way =
            m_placement.GetWay(step.task, m_graph.GetChannels()[step.resource].to);
        m_ports.resize(m_placement.CountPorts());
        occupy(m_channels[step.resource], way.secondsPerBit);
        for (const auto& [port, secondsPerBit] : way.ports)
        {
            occupy(m_ports[port], secondsPerBit);
        }
        m_events.emplace(end, id);
    }

    void EndRound(uint32_t /*crew*/) override
    {
        m_lastRound = m_now - std::exchange(m_roundStart, m_now);
    }

    const IterationGraph& m_graph;
    LonePlacement& m_placement;
    /// @name When each is free again.
    /// @{
    std::vector<double> m_ports;
    std::vector<double> m_channels;
    /// @}
    std::priority_queue<Event, std::vector<Event>, std::greater<>> m_events;
    uint32_t m_roundsLeft = 0;
    double m_now = 0;
    double m_roundStart = 0;
    double m_lastRound = 0;
};

/// Between one gradient on the slowest worker's NIC and `ps`, by the share that fits the switches.
Time
EstimateSummedIteration(JobSpec job,
                        const Topology& topology,
                        const NetworkConfig& network,
                        LonePlacement& placement)
{
    const std::vector<NodeId> hosts = placement.GetWorkerHosts();
    std::map<NodeId, double> secondsPerBit;
    double most = 0;
    for (TaskId worker = 0; worker < job.workers; ++worker)
    {
        double& own = secondsPerBit[hosts[worker]];
        own = (job.options->aggregateInHost ? 0 : own) +
              placement.GetWay(worker, job.workers).secondsPerBit;
        most = std::max(most, own);
    }
    const Time exchange = RoundToTime(8 * static_cast<double>(job.model.gradientBytes) * most);
    Time summed =
        job.options->overlap ? std::max(job.model.compute, exchange) : job.model.compute + exchange;
    if (!network.aggregatorMemory)
    {
        return summed;
    }
    const double wanted = 1.5 * NetworkScale(topology, network).GetBdp() + 1;
    const double share = std::min(static_cast<double>(*network.aggregatorMemory) / wanted, 1.0);
    job.sync = "ps";
    return share == 1
               ? summed
               : Time(share * summed.GetDouble() +
                      (1 - share) * EstimateIterationAlone(job, topology, network).GetDouble());
}

} // namespace

Time
EstimateIterationAlone(const JobSpec& job, const Topology& topology, const NetworkConfig& network)
{
    if (RunsAsPrograms(job, topology.GetHost(FindSlowestHost(topology, job.placement.workers))))
    {
        return EstimateProgramsAlone(job, topology, network);
    }
    LonePlacement placement(job, topology, network);
    if (job.sync == "ring" && !job.options->overlap && !job.options->compression)
    {
        // The usual case in a trace, whose largest rings would take seconds to build.
        const double bits =
            16 * static_cast<double>(job.model.gradientBytes) * (job.workers - 1) / job.workers;
        return job.model.compute + RoundToTime(bits * placement.GetSlowestInRing());
    }

    if (job.IsSummedInNetwork())
    {
        return EstimateSummedIteration(job, topology, network, placement);
    }

    JobSpec inStep = job;
    inStep.sync = job.UsesServers() ? "ps" : job.sync;
    CheckExchange(inStep);
    CheckIterationSize(inStep);
    const IterationGraph graph = BuildIteration(inStep, placement.GetWorkerHosts());
    // Only a job whose rounds overlap each other needs a few to settle.
    return RoundToTime(DryRun(graph, placement).Run(IsOrderedByLayer(job) ? 3 : 1));
}

} // namespace ns3::dml::detail
