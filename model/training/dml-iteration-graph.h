// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_ITERATION_GRAPH_H
#define DML_ITERATION_GRAPH_H

#include "ns3/dml-units.h"

#include <cstdint>
#include <map>
#include <vector>

namespace ns3::dml::detail
{

/// A worker or a server of one job. Workers come first.
using TaskId = uint32_t;
using StepId = uint32_t;

/**
 * The steps that a job repeats, and what each waits for in the same round or an earlier one. Every
 * way to synchronise is such a graph, and one engine runs them all.
 *
 * A crew is workers that go through their rounds together: all of them, unless the job is
 * asynchronous.
 */
class IterationGraph
{
  public:
    static constexpr uint32_t MAX_STEPS = 20'000'000;
    using Dependencies = std::vector<StepId>;

    enum class Kind : uint8_t
    {
        /// Takes no time.
        Join,
        Compute,
        /// Done when it is delivered.
        Message,
        /// Done when it gets one of its gate's credits.
        Acquire,
        /// Gives the credit back.
        Release,
        /// Done when every rank is through its program: see RankExecution.
        Programs,
    };

    struct Step
    {
        Kind kind;
        /// Who computes or sends.
        TaskId task;
        uint32_t crew;
        /// The channel or the gate.
        uint32_t resource;
        /// Ticks, bytes, the place in the gate's queue, or a hash of the programs.
        uint64_t amount;
    };

    struct Edge
    {
        StepId before;
        StepId after;
        /// How many rounds earlier `before` is.
        uint32_t lag;
    };

    /// The messages from one task to another. They share a connection, and keep their order.
    struct Channel
    {
        TaskId from;
        TaskId to;
        uint64_t bytes;
    };

    /// Messages of one size that the programs send in each round.
    struct Declared
    {
        uint32_t channel;
        uint64_t bytes;
        uint64_t count;
    };

    /// @param crews Each worker's, numbered from 0.
    IterationGraph(std::vector<uint32_t> crews, uint32_t servers);

    StepId AddJoin(TaskId task, const Dependencies& after);
    StepId AddCompute(TaskId task, Time duration, const Dependencies& after);
    /// An empty message is a join.
    StepId AddMessage(TaskId from, TaskId to, uint64_t bytes, const Dependencies& after);
    StepId AddPrograms(uint64_t hash, const Dependencies& after);
    /// @return Their channel.
    uint32_t DeclareMessages(TaskId from, TaskId to, uint64_t bytes, uint64_t count);
    uint32_t AddGate(uint32_t credits);
    /// Of those that wait at a gate, the earliest round goes first, and then the lowest @p place.
    StepId AddAcquire(TaskId task, uint32_t gate, uint64_t place, const Dependencies& after);
    StepId AddRelease(TaskId task, uint32_t gate, const Dependencies& after);
    /// In the first `edge.lag` rounds there is nothing to wait for.
    void AddEdge(const Edge& edge);

    /// Frees what only building needs. Add no message afterwards.
    void Seal();

    uint32_t GetTaskCount() const;
    /// The workers in each crew.
    const std::vector<uint32_t>& GetCrewSizes() const;
    const std::vector<Edge>& GetEdges() const;
    const std::vector<Channel>& GetChannels() const;
    const std::vector<Declared>& GetDeclared() const;
    /// Each gate's credits.
    const std::vector<uint32_t>& GetGates() const;

    const std::vector<Step>& GetSteps() const
    {
        return m_steps;
    }

  private:
    uint32_t GetCrew(TaskId task) const;
    StepId Add(const Step& step, const Dependencies& after);
    uint32_t AddToChannel(TaskId from, TaskId to, uint64_t bytes);

    std::vector<uint32_t> m_crews;
    std::vector<uint32_t> m_crewSizes;
    uint32_t m_servers;
    std::vector<Step> m_steps;
    std::vector<Edge> m_edges;
    std::vector<Channel> m_channels;
    std::vector<Declared> m_declared;
    std::map<std::pair<TaskId, TaskId>, uint32_t> m_channelsByEnds;
    std::vector<uint32_t> m_gates;
};

} // namespace ns3::dml::detail

#endif // DML_ITERATION_GRAPH_H
