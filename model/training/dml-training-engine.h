// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_TRAINING_ENGINE_H
#define DML_TRAINING_ENGINE_H

#include "dml-graph-runner.h"
#include "dml-message-sizer.h"
#include "dml-step-freezer.h"
#include "dml-training.h"
#include "dml-worker-pace.h"

#include "ns3/dml-aggregator-pool.h"
#include "ns3/dml-rank-execution.h"

#include <memory>

namespace ns3::dml::detail
{

/**
 * Carries out a graph's steps as ns-3 events and as messages, and counts its rounds as iterations.
 * An iteration is one batch for each worker, whichever workers did them.
 */
class TrainingEngine : public GraphRunner::Executor, public RankExecution::Engine
{
  public:
    TrainingEngine(Training& training, const Placement& placement, uint64_t firstIteration);

    std::map<LinkId, uint64_t> GetLinkBytes(TaskId firstSender, TaskId endSender) const;
    /// What the busiest link needs for those tasks' payload in an iteration.
    Time GetBusiestLinkTime(TaskId firstSender, TaskId endSender) const;
    void Halt();
    /// Before it starts. @p source may be null if the compressor is adaptive.
    void VarySizes(std::shared_ptr<GradientSource> source);
    bool HasVaryingSizes() const;
    /// Stretches the worker's compute steps that are yet to begin. @return Whether that is a
    /// change.
    bool SetSlowdown(TaskId worker, double slowdown);
    double GetSlowdown(TaskId worker) const;
    /// See TrafficPlan::aggregatorMemory. It does nothing for a job whose switches do not sum.
    void LimitAggregators(uint64_t bytes) const;
    /// See TrafficPlan::delay.
    void Delay(Time delay);

    /// The rounds that each crew has ended.
    std::vector<uint64_t> CountRounds() const;
    /// The rounds that @p worker has begun to compute, and when it began the last.
    std::pair<uint64_t, Ticks> GetLatestRound(TaskId worker) const;
    /// The iterations that no worker has begun or is about to.
    uint64_t CountSkippable() const;
    /// Holds the job, and sets so many iterations aside.
    void Freeze(uint64_t iterations);
    /// Goes on where it was, with so many of those counted as done.
    void Thaw(uint64_t iterations);

    /// Of the iteration that has ended last.
    std::vector<Communication> communication;
    CommunicationMeter meter;
    /// Each worker's. Empty if the job's connections may use all of their hosts' NICs.
    const std::vector<Seat> seats;
    /// Null unless the job runs as programs.
    const std::unique_ptr<RankExecution> ranks;
    IterationGraph graph;
    GraphRunner runner;
    std::vector<NodeId> hosts;
    std::vector<bool> started;
    /// One for each of the graph's channels.
    std::vector<Ptr<Connection>> connections;
    /// Null unless switches sum its gradients.
    std::shared_ptr<AggregatorPool::Tenant> aggregation;
    uint64_t iterationsDone;
    /// If it is set, it gets the messages that cross the network, and sends them in its own time.
    std::function<void(uint32_t channel, uint64_t bytes, Connection::Callback onDelivered)> relay;
    /// Whether a policy sets its pace, so that it is like no other job of its shape.
    bool isSteered = false;

  private:
    struct Worker
    {
        WorkerPace pace;
        uint64_t roundsBegun = 0;
        /// Those in which it has launched NCCL.
        uint64_t roundsLaunched = 0;
        /// In its latest round.
        Ticks computed = 0;
        Ticks begunAt = 0;
        /// By the round that they put off.
        std::map<uint64_t, Ticks> delays{};
    };

    struct Crew
    {
        uint64_t roundsEnded = 0;
        /// For each open round, the most that a worker has computed in it.
        std::deque<Ticks> computed;
    };

    bool ClaimRound(uint32_t crew) override;
    void Execute(StepId id, uint64_t round) override;
    void EndRound(uint32_t crew) override;
    Ticks GetClock() const override;
    Ticks Stretch(TaskId task, Ticks work) override;
    void Wait(TaskId task, Ticks delay, RankExecution::Token token) override;
    void Send(uint32_t channel, uint64_t bytes, RankExecution::Token token) override;
    void EndPrograms() override;
    void Connect();
    void JoinAggregators();
    /// What to call when the step or the token ends.
    Connection::Callback MakeCompletion(uint64_t step, bool isHeld);
    /// The same, which also reports the step to onSpan.
    Connection::Callback AddSpan(const IterationGraph::Step& step, Connection::Callback complete);
    /// Of those tasks' messages in an iteration, in an empty network.
    Time EstimateExchange(TaskId firstSender, TaskId endSender) const;
    /// The seconds that the hosts' software adds to a message.
    double ChargeHostDelay(const IterationGraph::Step& step, uint64_t round, uint64_t bytes);
    void SendMessage(StepId message,
                     uint64_t round,
                     uint64_t bytes,
                     Connection::Callback onDelivered);
    void BeginChannelRound(uint32_t channel, uint64_t round);
    TimedSender& GetTimedSender(uint32_t channel);
    void Complete(const StepFreezer::Ticket& ticket);
    void CompleteAfter(Ticks delay, uint64_t step);
    /// @return The delay that a policy has asked for.
    Ticks BeginWorkerRound(Worker& worker, uint64_t round);
    Time BeginCompute(const IterationGraph::Step& step, uint64_t round);
    void EndIteration(Time compute);

    Training& m_training;
    const JobSpec& m_job;
    uint64_t m_firstIteration;
    std::vector<uint32_t> m_contexts;
    std::vector<Worker> m_workers;
    std::vector<Crew> m_crews;
    /// For each channel.
    std::vector<uint64_t> m_roundsBegun;

    bool m_holdsMessages;
    bool m_isHalted = false;
    StepFreezer m_freezer;
    std::unique_ptr<MessageSizer> m_sizer;
    /// By channel.
    std::map<uint32_t, Ptr<TimedSender>> m_timedSenders;
    Time m_frozenAt;
    uint64_t m_batchesSetAside = 0;

    uint64_t m_batchesUnclaimed;
    /// Those that are done but make no whole iteration yet, and the ticks that they computed for.
    uint64_t m_spareBatches = 0;
    double m_spareCompute = 0;
    std::optional<Time> m_start;
    Time m_iterationStart;
};

} // namespace ns3::dml::detail

#endif // DML_TRAINING_ENGINE_H
