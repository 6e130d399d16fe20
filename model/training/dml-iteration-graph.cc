// SPDX-License-Identifier: GPL-2.0-only

#include "dml-iteration-graph.h"

#include "ns3/dml-error.h"
#include "ns3/dml-long-event.h"

#include <algorithm>

namespace ns3::dml::detail
{

IterationGraph::IterationGraph(std::vector<uint32_t> crews, uint32_t servers)
    : m_crews(std::move(crews)),
      m_crewSizes(*std::max_element(m_crews.begin(), m_crews.end()) + 1),
      m_servers(servers)
{
    for (const uint32_t crew : m_crews)
    {
        ++m_crewSizes[crew];
    }
}

StepId
IterationGraph::AddJoin(TaskId task, const Dependencies& after)
{
    return Add({Kind::Join, task, GetCrew(task), 0, 0}, after);
}

StepId
IterationGraph::AddCompute(TaskId task, Time duration, const Dependencies& after)
{
    return Add(
        {Kind::Compute, task, GetCrew(task), 0, static_cast<uint64_t>(duration.GetTimeStep())},
        after);
}

StepId
IterationGraph::AddMessage(TaskId from, TaskId to, uint64_t bytes, const Dependencies& after)
{
    // Between a worker and a server it is the worker's.
    const uint32_t crew = GetCrew(std::min(from, to));
    if (bytes == 0)
    {
        return Add({Kind::Join, from, crew, 0, 0}, after);
    }
    return Add({Kind::Message, from, crew, AddToChannel(from, to, bytes), bytes}, after);
}

uint32_t
IterationGraph::AddToChannel(TaskId from, TaskId to, uint64_t bytes)
{
    const auto [entry, isNew] = m_channelsByEnds.try_emplace({from, to}, m_channels.size());
    if (isNew)
    {
        m_channels.push_back({from, to, 0});
    }
    m_channels[entry->second].bytes += bytes;
    return entry->second;
}

StepId
IterationGraph::AddPrograms(uint64_t hash, const Dependencies& after)
{
    return Add({Kind::Programs, 0, 0, 0, hash}, after);
}

uint32_t
IterationGraph::DeclareMessages(TaskId from, TaskId to, uint64_t bytes, uint64_t count)
{
    m_declared.push_back({AddToChannel(from, to, bytes * count), bytes, count});
    return m_declared.back().channel;
}

const std::vector<IterationGraph::Declared>&
IterationGraph::GetDeclared() const
{
    return m_declared;
}

uint32_t
IterationGraph::AddGate(uint32_t credits)
{
    m_gates.push_back(credits);
    return m_gates.size() - 1;
}

StepId
IterationGraph::AddAcquire(TaskId task, uint32_t gate, uint64_t place, const Dependencies& after)
{
    return Add({Kind::Acquire, task, GetCrew(task), gate, place}, after);
}

StepId
IterationGraph::AddRelease(TaskId task, uint32_t gate, const Dependencies& after)
{
    return Add({Kind::Release, task, GetCrew(task), gate, 0}, after);
}

void
IterationGraph::AddEdge(const Edge& edge)
{
    m_edges.push_back(edge);
}

void
IterationGraph::Seal()
{
    m_channelsByEnds.clear();
    m_steps.shrink_to_fit();
    m_edges.shrink_to_fit();
    m_channels.shrink_to_fit();
}

uint32_t
IterationGraph::GetCrew(TaskId task) const
{
    return task < m_crews.size() ? m_crews[task] : 0;
}

StepId
IterationGraph::Add(const Step& step, const Dependencies& after)
{
    const StepId id = m_steps.size();
    if (id == MAX_STEPS)
    {
        throw Error(Concat("an iteration has more than ", MAX_STEPS, " messages and steps"));
    }
    for (const StepId earlier : after)
    {
        AddEdge({earlier, id, 0});
    }
    m_steps.push_back(step);
    LongEventCheck::Poll(m_steps.size(), 1 << 18);
    return id;
}

uint32_t
IterationGraph::GetTaskCount() const
{
    return m_crews.size() + m_servers;
}

const std::vector<uint32_t>&
IterationGraph::GetCrewSizes() const
{
    return m_crewSizes;
}

const std::vector<IterationGraph::Edge>&
IterationGraph::GetEdges() const
{
    return m_edges;
}

const std::vector<IterationGraph::Channel>&
IterationGraph::GetChannels() const
{
    return m_channels;
}

const std::vector<uint32_t>&
IterationGraph::GetGates() const
{
    return m_gates;
}

} // namespace ns3::dml::detail
