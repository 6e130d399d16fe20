// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_GRAPH_RUNNER_H
#define DML_GRAPH_RUNNER_H

#include "dml-iteration-graph.h"

#include <boost/range/iterator_range_core.hpp>
#include <deque>
#include <set>
#include <tuple>

namespace ns3::dml::detail
{

/**
 * Runs an IterationGraph round after round, with no barrier but the graph's own edges. A step goes
 * through its rounds in order, so two counters say all about it, however far tasks drift apart.
 */
class GraphRunner
{
  public:
    class Executor
    {
      public:
        virtual ~Executor() = default;
        /// Whether the crew may begin another round. If not, StartTask makes it ask again.
        virtual bool ClaimRound(uint32_t crew) = 0;
        /// Carries out a compute step or a message, and reports it to Complete in a later event.
        virtual void Execute(StepId step, uint64_t round) = 0;
        /// The crew's earliest open round is over.
        virtual void EndRound(uint32_t crew) = 0;
    };

    GraphRunner(const IterationGraph& graph, Executor& executor);

    void StartTask(TaskId task);
    /// The task begins no further step.
    void StopTask(TaskId task);
    /// Nothing more happens.
    void Halt();
    void Complete(StepId step);

  private:
    /// Each step's edges in one direction.
    class Neighbours
    {
      public:
        struct Entry
        {
            StepId step;
            uint32_t lag;
        };

        Neighbours(const IterationGraph& graph,
                   StepId IterationGraph::Edge::*own,
                   StepId IterationGraph::Edge::*other);
        boost::iterator_range<const Entry*> Of(StepId step) const;

      private:
        std::vector<size_t> m_offsets;
        std::vector<Entry> m_entries;
    };

    struct StepState
    {
        uint64_t begun = 0;
        uint64_t done = 0;
        /// What its next round still waits for.
        uint32_t blockers = 0;
    };

    struct Crew
    {
        uint32_t steps = 0;
        uint64_t roundsEnded = 0;
        /// For each open round.
        std::deque<uint32_t> stepsLeft;
    };

    struct Gate
    {
        uint32_t credits;
        /// By round and place.
        std::set<std::tuple<uint64_t, uint64_t, StepId>> waiting;
    };

    void CountBlockers(StepId id);
    bool MayBegin(StepId id);
    void Begin(StepId id);
    void Finish(StepId id);
    void RunDueSteps();

    const IterationGraph& m_graph;
    Executor& m_executor;
    Neighbours m_predecessors;
    Neighbours m_successors;
    std::vector<StepState> m_steps;
    std::vector<Crew> m_crews;
    std::vector<Gate> m_gates;
    std::vector<bool> m_active;
    /// For each task, the steps that are due but may not begin.
    std::vector<std::vector<StepId>> m_parked;
    /// A work list, since steps that take no time would otherwise recurse.
    std::deque<StepId> m_due;
    std::vector<uint32_t> m_gatesToCheck;
    bool m_halted = false;
};

} // namespace ns3::dml::detail

#endif // DML_GRAPH_RUNNER_H
