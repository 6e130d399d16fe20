// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_CLUSTER_H
#define DML_CLUSTER_H

#include "dml-host-contention.h"
#include "dml-job-names.h"
#include "dml-policy-runner.h"
#include "dml-traffic-planner.h"

#include "ns3/dml-host-application.h"
#include "ns3/dml-reach.h"

#include <deque>
#include <set>

namespace ns3::dml
{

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
class Cluster : public Object, public ClusterView
{
  public:
    static TypeId GetTypeId();

    using JobCallback = void (*)(const JobState& job);
    using DecisionCallback = void (*)(const JobState& job, DecisionKind kind);
    using IterationCallback = void (*)(const JobState& job, const IterationRecord& record);
    using SpanCallback = void (*)(const JobState& job, const TaskSpan& span);

    Cluster(const Ptr<Transport>& transport, Policies policies);
    ~Cluster() override;

    /// @param arrival A time, not a delay. It may be called while the simulation runs.
    JobId Submit(const Job& job, Time arrival);
    /// Before any job starts. Null, the default, is for tasks that do not slow each other.
    void SetInterference(const Ptr<InterferenceModel>& model);
    /// Puts real training behind a parameter-server job that has not started.
    void Attach(JobId id, std::shared_ptr<GradientSource> source);

    /// Says that traffic of your own runs between these times. Fast-forward, which holds jobs
    /// still, would else let it miss them.
    /// @param hosts Those that it runs between. Empty for any.
    void ExpectTraffic(Time from, Time until, const std::vector<NodeId>& hosts = {});

    uint32_t GetJobCount() const;
    /// The payload that has left the job's hosts.
    uint64_t GetBytesSent(JobId job) const;
    /// Throws Error unless the job runs.
    const Training& GetTraining(JobId job) const;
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
    InterferenceModel* GetInterference() const override;
    const std::deque<JobId>& GetWaiting() const override;
    const std::vector<JobId>& GetRunning() const override;
    const JobState& GetJob(JobId job) const override;
    std::vector<JobId> ListChangedJobs(uint64_t& mark) const override;
    Time GetIterationEstimate(JobId job) const override;
    std::vector<JobFlow> GetFlows(JobId job) const override;
    std::vector<TrafficPhase> GetTrafficPhases(JobId job) const override;
    AggregatorUse GetAggregatorUse(JobId job) const override;
    uint64_t GetAggregatorMemory(NodeId node) const override;
    LinkShares GetRouteLinks(JobId job, size_t flow, uint32_t route) const override;

    /// @name For a watcher, which may hold jobs and credit them with iterations.
    /// @{
    /// Before any job starts, and before any other connection is made.
    void SetWatcher(std::unique_ptr<detail::JobWatcher> watcher);
    detail::JobWatcher& GetWatcher() const;
    detail::JobEntry& GetEntry(JobId id);
    void ReportIterations(JobId id, const IterationRecord& record);
    /// Ends the epochs that are complete, and the job if it is done or has converged.
    void EndEpochs(JobId id);

    /// @}

    const Ptr<Transport>& GetTransport() const
    {
        return m_transport;
    }

    const Policies& GetPolicies() const
    {
        return m_policies;
    }

  private:
    friend class detail::PolicyRunner;

    void DoDispose() override;
    void Plan(Time time);
    void Arrive(JobId id);
    /// For the hosts that it has, or would usually get.
    void DeriveTotals(JobSpec& job, const std::vector<NodeId>& hosts);
    void Start(detail::JobEntry& entry, Placement placement);
    /// The job as it trains on @p placement, with the placement policy's shares.
    JobSpec ShareParameters(JobState& job, const Placement& placement);
    void Launch(detail::JobEntry& entry);
    /// Ends its training, but leaves its resources to the caller.
    void Halt(detail::JobEntry& entry);
    void EndIteration(JobId id, const IterationRecord& record);
    void Reject(JobState& job, const std::string& warning);
    void Leave(JobState& job, JobStatus status);
    void NoteFault(const LinkFault& fault);
    void FollowLinks();
    /// Whether the job might find hosts with the links as built that it does not find now.
    bool MayFaultsHinder(const JobSpec& job) const;

    Ptr<Transport> m_transport;
    Policies m_policies;
    detail::ResourceLedger m_ledger;
    detail::Reach m_builtReach;
    uint64_t m_linkChanges = 0;
    detail::JobNames m_names;
    std::set<std::string> m_memoryWarnings;
    std::map<NodeId, Ptr<detail::HostApplication>> m_hosts;
    detail::JobRoster m_jobs;
    uint32_t m_jobsLeft = 0;
    Time m_lastPlanned;
    detail::PolicyRunner m_runner;
    /// Empty once the simulation is over.
    std::optional<detail::TrafficPlanner> m_planner;
    detail::HostContention m_contention;
    std::unique_ptr<detail::JobWatcher> m_watcher;
    TracedCallback<const JobState&> m_arrivalTrace;
    TracedCallback<const JobState&, DecisionKind> m_decisionTrace;
    TracedCallback<const JobState&, const IterationRecord&> m_iterationTrace;
    TracedCallback<const JobState&, const TaskSpan&> m_spanTrace;
    TracedCallback<const JobState&> m_epochTrace;
    TracedCallback<const JobState&> m_departureTrace;
};

} // namespace ns3::dml

#endif // DML_CLUSTER_H
