// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_RANK_EXECUTION_H
#define DML_RANK_EXECUTION_H

#include "dml-program-forecast.h"

#include "ns3/dml-busy-until.h"
#include "ns3/dml-communication.h"
#include "ns3/dml-iteration-graph.h"
#include "ns3/dml-transport.h"

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace ns3::dml::detail
{

/// Carries out a job's RankPrograms: it times their compute, and expands each transfer as it
/// starts.
class RankExecution : private ProgramRunner::Executor
{
  public:
    /// Stands for something that is under way. It is never a StepId.
    using Token = uint64_t;

    /// The engine that it runs in, which reports each token's end to Complete in a later event.
    class Engine
    {
      public:
        virtual ~Engine() = default;
        /// It stands still while the job is frozen.
        virtual Ticks GetClock() const = 0;
        /// How long the task takes for so much work.
        virtual Ticks Stretch(TaskId task, Ticks work) = 0;
        virtual void Wait(TaskId task, Ticks delay, Token token) = 0;
        virtual void Send(uint32_t channel, uint64_t bytes, Token token) = 0;
        virtual void EndPrograms() = 0;

        /// Empty if nobody listens.
        std::function<void(const TaskSpan&)> onSpan;
    };

    /// Begins an iteration.
    static constexpr Token BEGIN = Token{1} << 32;

    /// @param host Its GPUs and its NCCL stand for those of all the job's hosts.
    RankExecution(const JobSpec& job,
                  const HostSpec& host,
                  const std::vector<Seat>& seats,
                  const Transport& transport,
                  CommunicationMeter& meter,
                  Engine& engine);

    /// One step stands for the programs. The channels are those that their transfers use.
    IterationGraph BuildGraph();
    void Complete(Token token);

    /// When nothing is under way: what a rank waits for.
    std::string DescribeFault() const
    {
        return m_runner.DescribeFault();
    }

    /// If transfers met only at NICs.
    Time GetIdealIteration();
    /// @param connections One for each of the graph's channels.
    std::vector<TrafficPhase> ListPhases(const std::vector<Ptr<Connection>>& connections);

  private:
    static constexpr Token LANE = Token{1} << 62;
    static constexpr Token COMPUTE = Token{1} << 63;

    struct OpenTransfer
    {
        RankOperation operation;
        const TransferPattern* pattern;
        TransferTiming timing;
        Ticks start;
        size_t lanesLeft;
    };

    struct OpenLane
    {
        std::shared_ptr<OpenTransfer> transfer;
        size_t index;
        uint32_t roundsLeft;
        /// The messages and timers that it waits for.
        size_t pending = 1;
        /// Its round ends no sooner.
        Ticks floor = 0;
    };

    void Compute(RankOperation operation) override;
    void Transfer(RankOperation operation) override;
    void AdvanceLane(uint32_t id);
    void BeginRound(uint32_t id, Ticks start);
    void EndTransfer(const OpenTransfer& transfer);
    void Report(uint32_t rank,
                const Operation& operation,
                const std::string& name,
                Ticks duration) const;
    /// Declares the messages that so many of the operation send.
    void Declare(IterationGraph& graph, uint32_t rank, const Operation& operation, uint64_t count);
    uint64_t Hash() const;
    Ticks ToTicks(double seconds) const;

    Engine& m_engine;
    CommunicationMeter& m_meter;
    const std::vector<Seat>& m_seats;
    double m_ticksPerSecond;
    std::optional<NcclSpec> m_nccl;
    std::shared_ptr<const RankPrograms> m_programs;
    TransferPlanner m_planner;
    ProgramRunner m_runner;
    std::optional<ProgramForecast> m_forecast;
    /// Each rank's link within its host.
    std::vector<BusyUntil> m_ports;
    /// The ranks that a timeline shows.
    std::vector<bool> m_isShown;
    std::vector<OpenLane> m_lanes;
    std::vector<uint32_t> m_freeLanes;
    /// By the sender's program and the kind, the bytes on each channel in an iteration.
    std::map<std::pair<uint32_t, TrafficKind>, std::map<uint32_t, double>> m_channelBytes;
    /// For the timeline: when each of the shown ranks' open compute began.
    std::map<Token, Ticks> m_computeStarts;
};

} // namespace ns3::dml::detail

#endif // DML_RANK_EXECUTION_H
