// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_RESULTS_H
#define DML_RESULTS_H

#include "dml-row-log.h"
#include "dml-staged-file.h"

#include "ns3/dml-cluster.h"
#include "ns3/dml-congestion-log.h"
#include "ns3/dml-flow-set.h"

#include <iosfwd>
#include <map>

namespace ns3::dml
{

namespace detail
{
class ScenarioInputs;
} // namespace detail

enum class Outcome : uint8_t
{
    /// All work finished or was rejected.
    Finished,
    /// The stop time came, or the user's code called Simulator::Stop.
    Stopped,
    /// Work is left and nothing more will happen.
    Stuck,
    Interrupted,
    /// An exception or a crash ended it in the middle of an event.
    Failed,
};

struct JobResult
{
    std::string name;
    std::string model;
    std::string sync;
    uint32_t workers = 0;
    uint32_t servers = 0;
    JobStatus status = JobStatus::Expected;
    Time arrival;
    std::optional<Time> start;
    std::optional<Time> finish;
    /// Those completed.
    uint64_t iterations = 0;
    std::optional<Time> meanIteration;
    /// The payload that left a host.
    uint64_t bytesSent = 0;
    /// Those completed, and the loss after the last of them.
    uint64_t epochs = 0;
    std::optional<double> loss;
    uint32_t restarts = 0;
    /// Empty without a deadline, and for a job that could still meet it.
    std::optional<bool> metDeadline;
    /// Zero if the job was rejected. Empty if it has no utility or is unfinished.
    std::optional<double> utility;
    /// Of `iterations`, those that fast-forward skipped.
    uint64_t iterationsSkipped = 0;
    /// How far fast-forward may have moved its finish. Meant to hold 19 times in 20.
    Time error;
    /// Whether it was simulated for long because its group did not settle.
    bool didNotSettle = false;
    /// If the queue policy promised a finish: that, and what it would be worth.
    std::optional<Time> plannedFinish;
    std::optional<double> plannedUtility;

    /// From arrival to finish.
    std::optional<Time> GetCompletionTime() const;
    /// Also if it is unfinished, and so has earned none.
    bool hasUtility = false;
    /// @name For a transformer, over its completed iterations.
    /// @{
    std::optional<double> tokensPerSecond{};
    /// The share of its GPUs' peak that the model's own FLOPs take, without recomputation.
    std::optional<double> mfu{};
    /// @}
    /// In its completed iterations.
    std::vector<Communication> communication{};
};

enum class FlowKind : uint8_t
{
    Listed,
    /// Listed and endless. Its `bytes` are those that left the host.
    Endless,
    Poisson,
    Incast,
};

struct FlowResult : FlowRecord
{
    FlowKind kind = FlowKind::Listed;
    /// Which of the run's background traffic it belongs to, from 0.
    std::optional<uint32_t> background;
    /// If so the run did not wait for it.
    bool isOfEndlessTraffic = false;
};

struct IterationResult : IterationRecord
{
    /// An index into Results::jobs.
    JobId job;

    detail::RowCells Pack() const;
    static IterationResult Unpack(const detail::RowCells& cells);
};

struct EpochResult
{
    JobId job;
    /// From 1.
    uint64_t epoch;
    Time end;
    /// Of the job so far.
    uint64_t iterations;
    std::optional<double> loss;

    detail::RowCells Pack() const;
    static EpochResult Unpack(const detail::RowCells& cells);
};

struct DecisionResult
{
    Time time;
    JobId job;
    DecisionKind kind;
    /// For DecisionKind::Place.
    Placement placement;
    /// For DecisionKind::SetClass.
    uint32_t trafficClass;
    /// The job's numbers of tasks from then on.
    uint32_t workers;
    uint32_t servers;
    /// For DecisionKind::Place: JobState::shares.
    std::vector<double> shares{};
};

/// One direction of a link.
struct LinkResult : LinkStats
{
    std::string from;
    std::string to;
    /// As it was built.
    double rate;
    /// With faults: from time 0 to the end of the run, and from the first job or flow to the end.
    double meanRate = rate;
    double meanWorkingRate = rate;
};

/// All that a run produced. Printing it gives a table for people to read.
struct Results
{
    Outcome outcome = Outcome::Finished;
    /// What is unfinished, and why. Empty if nothing is.
    std::string unfinished;

    std::vector<JobResult> jobs;
    /// The listed ones, then those of each background traffic.
    std::vector<FlowResult> flows;
    RowLog<IterationResult> iterations;
    RowLog<EpochResult> epochs;
    std::vector<DecisionResult> decisions;
    std::vector<LinkResult> links;
    /// By source and destination host, the payload of the jobs' completed iterations.
    std::map<std::pair<NodeId, NodeId>, double> traffic;
    /// Empty without a fabric.
    std::vector<CongestionInterval> congestion;
    TransportStats transport;

    Time simulatedTime;
    uint64_t seed = 0;
    /// The name of the SimulatorImpl's TypeId.
    std::string simulator;
    uint64_t events = 0;
    /// Spent in Simulator::Run.
    double cpuSeconds = 0;
    /// The scenario with its defaults filled in, if the run came from a scenario file.
    std::string scenarioYaml;
    /// What was recorded. It waits on disk for Write, and goes with the last copy of these results.
    detail::StagedFiles recordings;
    /// The files that the scenario read, which Write copies.
    std::shared_ptr<const detail::ScenarioInputs> inputs;

    /// Throws Error if there is no such job.
    const JobResult& GetJob(const std::string& name) const;
    uint64_t CountJobs(JobStatus status) const;
    bool HasUnfinishedJobs() const;
    /// Over the jobs that were not rejected. An unfinished one counts with its time so far, which
    /// makes the mean a lower bound.
    std::optional<Time> GetMeanCompletionTime() const;
    /// From the first arrival to the last finish of a job or a flow. Empty while any is unfinished.
    /// Endless traffic does not count.
    std::optional<Time> GetMakespan() const;
    /// Over the jobs that have one.
    std::optional<double> GetTotalUtility() const;
    uint64_t CountMissedDeadlines() const;
    uint64_t CountIterationsSimulated() const;
    uint64_t CountIterationsSkipped() const;
    /// Sums over all links; the peak is the largest.
    LinkStats GetLinkTotals() const;

    /// Writes the result files, each whole or not at all. Throws Error if it cannot.
    void Write(const std::string& directory) const;
};

std::ostream& operator<<(std::ostream& stream, const Results& results);

namespace detail
{

/// "finished", "rejected" or "unfinished".
const char* GetStatusName(JobStatus status);
const char* GetOutcomeName(Outcome outcome);

} // namespace detail
} // namespace ns3::dml

#endif // DML_RESULTS_H
