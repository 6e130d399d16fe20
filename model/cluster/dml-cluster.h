// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_CLUSTER_H
#define DML_CLUSTER_H

#include "dml-interference.h"
#include "dml-job-names.h"
#include "dml-job-progress.h"
#include "dml-policies.h"
#include "dml-resource-ledger.h"

#include "ns3/dml-gradient-source.h"
#include "ns3/dml-host-application.h"
#include "ns3/dml-reach.h"
#include "ns3/dml-skipper.h"
#include "ns3/dml-training.h"
#include "ns3/event-id.h"

#include <memory>
#include <set>

namespace ns3::dml
{

namespace detail
{
class FastForward;
class FlowSteering;
} // namespace detail

struct FastForwardConfig
{
    /// The relative error that a job's rate of progress may have, 19 times in 20.
    double tolerance = 0.01;

    /// Throws Error for a value out of range.
    void Check() const;
};

enum class DecisionKind : uint8_t
{
    Admit,
    Place,
    SetClass,
    Reject,
    Preempt,
    Resize,
    Migrate,
};

/// The life cycle of jobs: they arrive, wait, run and leave. It lives until Simulator::Destroy.
class Cluster : public Object, public ClusterView, private detail::ProgressBook
{
  public:
    static TypeId GetTypeId();

    using JobCallback = void (*)(const JobState& job);
    using DecisionCallback = void (*)(const JobState& job, DecisionKind kind);
    using IterationCallback = void (*)(const JobState& job, const IterationRecord& record);

    Cluster(const Ptr<Transport>& transport, Policies policies);
    ~Cluster() override;

    /// @name Fast-forward. Simulation calls these for you.
    /// @{
    /// Before any job starts, and before any other connection is made.
    void EnableFastForward(const FastForwardConfig& config = {});
    /// Jobs that use the network are not skipped past @p from, nor until @p until. Say so for
    /// traffic that starts then, or it may miss a job that is being held.
    void ExpectTraffic(Time from, Time until);
    /// When the run has ended: credits and reports the skips that are under way.
    void CloseSkips();
    /// The bytes on the wire that skipped iterations would have put on @p link, without ACKs.
    uint64_t GetSkippedBytes(LinkId link) const;
    /// @}

    /// @param arrival A time, not a delay. It may be called while the simulation runs.
    JobId Submit(const Job& job, Time arrival);
    /// Before any job starts. Null, the default, is for tasks that do not slow each other.
    void SetInterference(const Ptr<InterferenceModel>& model);
    /// Puts real training behind a parameter-server job that has not started.
    void Attach(JobId id, std::shared_ptr<GradientSource> source);

    uint32_t GetJobCount() const;
    /// The payload that has left the job's hosts.
    uint64_t GetBytesSent(JobId job) const;
    /// Whether every job has finished or was rejected.
    bool IsDone() const;
    /// The last time at which an arrival, a change, a restart or a policy's timer is due.
    Time GetLastPlannedTime() const;
    /// Whether links that have failed or slowed leave it no hosts, even if nothing else ran.
    bool IsCutOff(JobId job) const;

    const Topology& GetTopology() const override;
    uint64_t CountLinkChanges() const override;
    const NetworkConfig& GetNetwork() const override;
    uint32_t GetClassCount() const override;
    const Resources& GetFree(NodeId host) const override;
    uint64_t GetFreeGpus() const override;
    uint64_t GetLinkBytes(LinkId link) const override;
    const std::deque<JobId>& GetWaiting() const override;
    const std::vector<JobId>& GetRunning() const override;
    const JobState& GetJob(JobId job) const override;
    std::vector<JobId> ListChangedJobs(uint64_t& mark) const override;
    Time GetIterationEstimate(JobId job) const override;
    std::vector<JobFlow> GetFlows(JobId job) const override;
    LinkShares GetRouteLinks(JobId job, size_t flow, uint32_t route) const override;

  private:
    /// What only a job that has started, or that has a loss curve, needs.
    struct Life
    {
        Ptr<Training> training;
        std::optional<detail::LossReporter> loss;
        /// By its earlier trainings.
        uint64_t bytesSent = 0;
        /// What its next start costs.
        Time restartCost;
        /// What a policy asked for its next start.
        Placement wish;
        std::shared_ptr<GradientSource> source;
    };

    struct Entry
    {
        JobState state;
        std::unique_ptr<Life> life;
        /// For GetIterationEstimate, with the count of link changes that it holds for.
        mutable std::optional<std::pair<Time, uint64_t>> estimate;

        Life& GetLife();
    };

    void DoDispose() override;
    void Plan(Time time);
    void Arrive(JobId id);
    void SetStatus(JobState& job, JobStatus status);
    /// Where the job is, or belongs, in the queue.
    std::deque<JobId>::iterator FindInQueue(JobId id);
    void Enqueue(JobState& job);
    void Dequeue(JobId id);
    void Start(Entry& entry, Placement placement);
    /// The job as it trains on @p placement, with the placement policy's shares.
    JobSpec ShareParameters(JobState& job, const Placement& placement);
    void Launch(const Entry& entry);
    /// Ends its training, but leaves its resources to the caller.
    void Halt(Entry& entry);
    void EndIteration(JobId id, const IterationRecord& record);
    void Reject(JobState& job, const std::string& warning);
    void Leave(JobState& job, JobStatus status);

    void EndEpochs(JobId id) override;

    // In dml-cluster-skipping.cc.
    void Watch(JobId id, const Ptr<Training>& training);
    void NoteConnection(const Ptr<Connection>& connection);
    /// Tells fast-forward when the job may begin to use the network.
    void Announce(const JobState& job);
    void CreditSkipped(JobId id,
                       uint64_t count,
                       Time duration,
                       const detail::IterationTraffic& traffic) override;
    void ReportSkipped(JobId id, const IterationRecord& stretch) override;

    // In dml-cluster-decisions.cc.
    void RequestScheduling();
    void RunPolicies();

    /// @param hasTriedJobs Whether the queue has just tried to start some.
    void SetTimer(const std::optional<Time>& time, bool hasTriedJobs);
    void StartAdmittedJobs(const QueueDecision& decision);
    /// @return False if it goes on waiting. Then @p isRefused tells if its workers got no hosts.
    bool TryToStart(JobId id, bool& isRefused);
    /// Halts it. Its next start costs this, or what is left of the last one's cost if that is more.
    void Stop(Entry& entry, Time cost);
    void Preempt(Entry& entry);
    void ReshapeJobs(const std::vector<Reshape>& reshapes);
    /// Gives a job its new size. If it runs, its resources are free until Move.
    void Release(Entry& entry, uint32_t workers, uint32_t servers);
    void Move(Entry& entry);
    void NoteChange(JobId id, size_t index);
    void ApplyChange(JobId id, size_t index);
    /// The job that a policy named. Throws Error unless it has this status.
    Entry& GetDecidedJob(JobId id, JobStatus status, const Object& policy);

    // In dml-cluster-interference.cc.
    void NoteChangedHosts(const Placement& placement);
    void ApplyInterference();

    // In dml-cluster-traffic.cc.
    void NoteFault(const LinkFault& fault);
    void FollowLinks();
    /// Whether the job might find hosts with the links as built that it does not find now.
    bool MayFaultsHinder(const JobSpec& job) const;
    /// Throws Error, for the setting @p key, if the job's flows would be steered.
    void RequireUnsteered(const JobSpec& job, const std::string& key) const;
    /// @return When the priority policy wants to run again.
    std::optional<Time> PlanTraffic();
    void ApplyPlan(Entry& entry, const TrafficPlan& plan);
    void ApplyPriorities();
    const Training& GetTraining(JobId job) const;

    Ptr<Transport> m_transport;
    Policies m_policies;
    detail::ResourceLedger m_ledger;
    detail::Reach m_builtReach;
    uint64_t m_linkChanges = 0;
    detail::JobNames m_names;
    std::map<NodeId, Ptr<detail::HostApplication>> m_hosts;
    std::deque<Entry> m_jobs;
    std::deque<JobId> m_waiting;
    std::vector<JobId> m_running;
    /// A job is added whenever its status or its size changes.
    std::vector<JobId> m_changedJobs;
    uint32_t m_jobsLeft = 0;
    bool m_schedulingRequested = false;
    /// Placed since the policies last ran. They are launched once they have their classes.
    std::vector<JobId> m_placed;
    /// They wait for the policies' turn, so that what ends in the same instant has ended.
    std::vector<std::pair<JobId, size_t>> m_dueChanges;
    EventId m_timer;
    Time m_lastPlanned;

    /// Null unless the priority policy is a FlowPolicy.
    std::unique_ptr<detail::FlowSteering> m_steering;

    std::unique_ptr<detail::FastForward> m_fastForward;
    Ptr<InterferenceModel> m_interference;
    /// Those whose tasks have changed since the interference model was last asked.
    std::set<NodeId> m_changedHosts;
    bool m_isConnectingJob = false;
    /// Payload, for each link.
    std::vector<uint64_t> m_skippedBytes;
    /// Of the jobs that have left since the policies last ran.
    Time m_departureError;

    TracedCallback<const JobState&> m_arrivalTrace;
    TracedCallback<const JobState&, DecisionKind> m_decisionTrace;
    TracedCallback<const JobState&, const IterationRecord&> m_iterationTrace;
    TracedCallback<const JobState&> m_epochTrace;
    TracedCallback<const JobState&> m_departureTrace;
};

} // namespace ns3::dml

#endif // DML_CLUSTER_H
