// SPDX-License-Identifier: GPL-2.0-only

#include "dml-job-flows.h"

#include "dml-training-engine.h"

#include "ns3/dml-error.h"

#include <utility>

namespace ns3::dml::detail
{

JobFlows::JobFlows(TrainingEngine& engine, uint32_t workers)
    : m_engine(engine),
      m_workers(workers)
{
    m_flows.reserve(engine.connections.size());
    for (uint32_t channel = 0; channel < engine.connections.size(); ++channel)
    {
        if (const ConnectionSpec& spec = engine.connections[channel]->GetSpec();
            spec.source != spec.destination)
        {
            m_flows.push_back({channel});
        }
    }
}

size_t
JobFlows::GetCount() const
{
    return m_flows.size();
}

uint32_t
JobFlows::GetChannel(size_t flow) const
{
    if (flow >= m_flows.size())
    {
        throw Error(Concat("the job has no flow ", flow));
    }
    return m_flows[flow].channel;
}

Connection&
JobFlows::GetConnection(size_t flow) const
{
    return *m_engine.connections[GetChannel(flow)];
}

JobFlow
JobFlows::Describe(size_t flow) const
{
    const IterationGraph::Channel& channel = m_engine.graph.GetChannels()[GetChannel(flow)];
    return {m_engine.hosts[channel.from],
            m_engine.hosts[channel.to],
            channel.bytes,
            channel.from >= m_workers,
            m_flows[flow].route,
            GetConnection(flow).GetLinks()};
}

bool
JobFlows::SetRoutes(const std::vector<uint32_t>& routes)
{
    if (routes.size() != m_flows.size())
    {
        throw Error(Concat(routes.size(), " routes were given for ", m_flows.size(), " flows"));
    }
    bool hasChanged = false;
    for (size_t flow = 0; flow < routes.size(); ++flow)
    {
        if (std::exchange(m_flows[flow].route, routes[flow]) != routes[flow])
        {
            GetConnection(flow).SetRoute(routes[flow]);
            hasChanged = true;
        }
    }
    return hasChanged;
}

void
JobFlows::SetWorkerRate(double bitsPerSecond)
{
    if (!(bitsPerSecond >= 1))
    {
        throw Error("a rate limit must be at least 1bps");
    }
    m_workerRate = bitsPerSecond;
    const std::vector<IterationGraph::Channel>& channels = m_engine.graph.GetChannels();
    // A server's flows count for the worker that they go to.
    const auto getSide = [this](const IterationGraph::Channel& channel) {
        const bool isPull = channel.from >= m_workers;
        return std::pair(isPull ? channel.to : channel.from, isPull);
    };
    std::map<std::pair<TaskId, bool>, double> totals;
    for (const Flow& flow : m_flows)
    {
        totals[getSide(channels[flow.channel])] +=
            static_cast<double>(channels[flow.channel].bytes);
    }
    for (size_t flow = 0; flow < m_flows.size(); ++flow)
    {
        const IterationGraph::Channel& channel = channels[m_flows[flow].channel];
        const double share = static_cast<double>(channel.bytes) / totals[getSide(channel)];
        m_flows[flow].workerLimit = std::max(1.0, bitsPerSecond * share);
        ApplyLimits(flow);
    }
}

double
JobFlows::GetWorkerRate() const
{
    return m_workerRate;
}

void
JobFlows::SetRateLimit(size_t flow, double bitsPerSecond)
{
    if (std::exchange(m_flows[flow].limit, bitsPerSecond) != bitsPerSecond)
    {
        ApplyLimits(flow);
    }
}

void
JobFlows::ApplyLimits(size_t flow) const
{
    GetConnection(flow).SetRateLimit(std::min(m_flows[flow].limit, m_flows[flow].workerLimit));
}

} // namespace ns3::dml::detail
