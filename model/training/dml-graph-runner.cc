// SPDX-License-Identifier: GPL-2.0-only

#include "dml-graph-runner.h"

#include <numeric>
#include <utility>

namespace ns3::dml::detail
{

GraphRunner::Neighbours::Neighbours(const IterationGraph& graph,
                                    StepId IterationGraph::Edge::*own,
                                    StepId IterationGraph::Edge::*other)
    : m_offsets(graph.GetSteps().size() + 1),
      m_entries(graph.GetEdges().size())
{
    for (const IterationGraph::Edge& edge : graph.GetEdges())
    {
        ++m_offsets[edge.*own];
    }
    std::partial_sum(m_offsets.begin(), m_offsets.end(), m_offsets.begin());
    for (auto edge = graph.GetEdges().rbegin(); edge != graph.GetEdges().rend(); ++edge)
    {
        m_entries[--m_offsets[*edge.*own]] = {*edge.*other, edge->lag};
    }
}

boost::iterator_range<const GraphRunner::Neighbours::Entry*>
GraphRunner::Neighbours::Of(StepId step) const
{
    return {m_entries.data() + m_offsets[step], m_entries.data() + m_offsets[step + 1]};
}

GraphRunner::GraphRunner(const IterationGraph& graph, Executor& executor)
    : m_graph(graph),
      m_executor(executor),
      m_predecessors(graph, &IterationGraph::Edge::after, &IterationGraph::Edge::before),
      m_successors(graph, &IterationGraph::Edge::before, &IterationGraph::Edge::after),
      m_steps(graph.GetSteps().size()),
      m_crews(graph.GetCrewSizes().size()),
      m_active(graph.GetTaskCount()),
      m_parked(graph.GetTaskCount())
{
    for (const uint32_t credits : graph.GetGates())
    {
        m_gates.push_back({credits, {}});
    }
    for (StepId id = 0; id < m_steps.size(); ++id)
    {
        ++m_crews[graph.GetSteps()[id].crew].steps;
        CountBlockers(id);
    }
}

void
GraphRunner::StartTask(TaskId task)
{
    m_active[task] = true;
    const std::vector<StepId> parked = std::exchange(m_parked[task], {});
    m_due.insert(m_due.end(), parked.begin(), parked.end());
    RunDueSteps();
}

void
GraphRunner::StopTask(TaskId task)
{
    m_active[task] = false;
}

void
GraphRunner::Halt()
{
    m_halted = true;
}

void
GraphRunner::Complete(StepId step)
{
    if (!m_halted)
    {
        Finish(step);
        RunDueSteps();
    }
}

void
GraphRunner::CountBlockers(StepId id)
{
    StepState& state = m_steps[id];
    for (const auto& [earlier, lag] : m_predecessors.Of(id))
    {
        state.blockers += m_steps[earlier].done + lag <= state.begun ? 1 : 0;
    }
    if (state.blockers == 0)
    {
        m_due.push_back(id);
    }
}

bool
GraphRunner::MayBegin(StepId id)
{
    const IterationGraph::Step& step = m_graph.GetSteps()[id];
    Crew& crew = m_crews[step.crew];
    if (!m_active[step.task])
    {
        return false;
    }
    if (m_steps[id].begun == crew.roundsEnded + crew.stepsLeft.size())
    {
        if (!m_executor.ClaimRound(step.crew))
        {
            return false;
        }
        crew.stepsLeft.push_back(crew.steps);
    }
    return true;
}

void
GraphRunner::Begin(StepId id)
{
    const IterationGraph::Step& step = m_graph.GetSteps()[id];
    const uint64_t round = m_steps[id].begun++;
    CountBlockers(id);
    switch (step.kind)
    {
    case IterationGraph::Kind::Compute:
    case IterationGraph::Kind::Message:
    case IterationGraph::Kind::Programs:
        m_executor.Execute(id, round);
        break;
    case IterationGraph::Kind::Acquire:
        m_gates[step.resource].waiting.emplace(round, step.amount, id);
        m_gatesToCheck.push_back(step.resource);
        break;
    case IterationGraph::Kind::Release:
        ++m_gates[step.resource].credits;
        m_gatesToCheck.push_back(step.resource);
        [[fallthrough]];
    case IterationGraph::Kind::Join:
        Finish(id);
    }
}

void
GraphRunner::Finish(StepId id)
{
    const uint64_t round = m_steps[id].done++;
    for (const auto& [later, lag] : m_successors.Of(id))
    {
        if (StepState& state = m_steps[later]; round + lag == state.begun && --state.blockers == 0)
        {
            m_due.push_back(later);
        }
    }
    const uint32_t crewId = m_graph.GetSteps()[id].crew;
    if (Crew& crew = m_crews[crewId]; --crew.stepsLeft[round - crew.roundsEnded] == 0)
    {
        crew.stepsLeft.pop_front();
        ++crew.roundsEnded;
        m_executor.EndRound(crewId);
    }
}

void
GraphRunner::RunDueSteps()
{
    // Gates come last, so that they choose among all that has become ready.
    while (!m_halted && !(m_due.empty() && m_gatesToCheck.empty()))
    {
        if (!m_due.empty())
        {
            const StepId id = m_due.front();
            m_due.pop_front();
            if (MayBegin(id))
            {
                Begin(id);
            }
            else
            {
                m_parked[m_graph.GetSteps()[id].task].push_back(id);
            }
        }
        else if (Gate& gate = m_gates[m_gatesToCheck.back()];
                 gate.credits > 0 && !gate.waiting.empty())
        {
            --gate.credits;
            Finish(std::get<2>(gate.waiting.extract(gate.waiting.begin()).value()));
        }
        else
        {
            m_gatesToCheck.pop_back();
        }
    }
}

} // namespace ns3::dml::detail
