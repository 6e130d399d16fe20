// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_CLUSTER_VIEW_H
#define DML_CLUSTER_VIEW_H

#include "ns3/dml-aggregator-use.h"
#include "ns3/dml-communication.h"
#include "ns3/dml-job-flows.h"
#include "ns3/dml-job.h"
#include "ns3/dml-network-config.h"

#include <deque>
#include <map>
#include <memory>

namespace ns3::dml
{

namespace detail
{
class Reach;
class Router;
} // namespace detail

class InterferenceModel;

/// A job's position in the order of submission.
using JobId = uint32_t;

enum class JobStatus : uint8_t
{
    /// Submitted, for a time that has not come.
    Expected,
    Waiting,
    Running,
    Finished,
    Rejected,
    /// Pre-empted by hand, and not in the queue.
    Suspended,
};

/// What the cluster knows of a job.
struct JobState
{
    JobId id = 0;
    JobStatus status = JobStatus::Expected;
    /// Whether fast-forward simulated it for long, because its group did not settle.
    bool didNotSettle = false;
    /// After a resize it has the new numbers of tasks, and the iterations that the work then takes.
    /// The loss curve is left out.
    JobSpec spec;
    Time arrival;
    /// The first time that it got its hosts.
    std::optional<Time> start;
    std::optional<Time> finish;
    uint64_t iterationsDone = 0;
    /// When the latest of them ended.
    Time lastIterationEnd;
    /// Their durations, summed.
    Time trainingTime;

    /// Work is counted in batches. An iteration is one for each worker that the job has then.
    uint64_t batchesDone = 0;
    uint64_t batches = 0;
    /// Zero for a job that has no epochs.
    uint64_t batchesPerEpoch = 0;
    uint64_t epochsDone = 0;
    /// After each epoch so far, if the job has a loss curve.
    std::vector<double> losses;

    uint32_t submittedWorkers = 0;
    uint32_t submittedServers = 0;
    /// How often it was started again after a pre-emption, a resize or a migration.
    uint32_t restarts = 0;
    uint32_t trafficClass = 0;
    /// When it begins, or began, to work where it is now.
    Time readyAt;

    /// @name Fast-forward.
    /// @{
    /// Of iterationsDone.
    uint64_t iterationsSkipped = 0;
    /// How far its own skips may have moved it in time, and how far other jobs' may have.
    Time skippingError;
    Time inheritedError;
    /// @}

    /// Where it runs, or ran last.
    Placement placement;
    /// Once it is placed: Training::GetIdealIteration(). While it runs, that follows the links.
    Time idealIteration;
    /// While it runs: the payload that it puts on each link in an iteration.
    std::map<LinkId, uint64_t> linkBytes;
    /// Each server's share of the parameters, if the placement policy chose them.
    std::vector<double> shares;
    /// The priority policy's note of the job's place among the others, which may say more than its
    /// class. Fast-forward observes the job anew when it changes.
    uint32_t rank = 0;
    /// The shortest that it has simulated where it is now, since its ideal last changed. Zero
    /// before the first.
    Time shortestIteration;
    /// If the queue policy made a Promise.
    std::optional<Time> plannedFinish;
    /// With more workers an iteration would have too many messages and steps to be simulated.
    uint32_t workerLimit = JobSpec::MAX_TASKS;

    /// The most workers that a queue policy may give it.
    uint32_t GetMaxWorkers() const
    {
        return std::min(std::max(spec.options->maxWorkers, submittedWorkers), workerLimit);
    }

    Time GetTimeError() const
    {
        return skippingError + inheritedError;
    }
};

/// What a policy may know: all that a real scheduler could, and nothing of the future.
class ClusterView
{
  public:
    virtual ~ClusterView() = default;

    /// With each link's present rate and state.
    virtual const Topology& GetTopology() const = 0;
    /// It rises whenever a link fails, slows down or recovers, and when routes follow. What was
    /// worked out from the links holds while it stays.
    virtual uint64_t CountLinkChanges() const;
    virtual const NetworkConfig& GetNetwork() const;
    virtual uint32_t GetClassCount() const = 0;
    virtual const Resources& GetFree(NodeId host) const = 0;
    virtual uint64_t GetFreeGpus() const = 0;
    /// The bytes that have crossed @p link so far, on the wire.
    virtual uint64_t GetLinkBytes(LinkId link) const = 0;

    /// Null if tasks do not slow each other.
    virtual InterferenceModel* GetInterference() const
    {
        return nullptr;
    }

    /// By arrival, then by order of submission.
    virtual const std::deque<JobId>& GetWaiting() const = 0;
    /// In the order in which they started.
    virtual const std::vector<JobId>& GetRunning() const = 0;
    virtual const JobState& GetJob(JobId job) const = 0;
    /**
     * The jobs whose status or size may have changed since the last call, some perhaps twice. With
     * it a queue need not look at every waiting job each time.
     * @param mark The caller's own, zero at first. It is moved on.
     */
    virtual std::vector<JobId> ListChangedJobs(uint64_t& mark) const;

    /// About how long an iteration would take if the job had the network, as it is now, to itself.
    Time EstimateIteration(const JobSpec& job) const;
    /// The same for a job at its present size. The answer is remembered while it holds.
    virtual Time GetIterationEstimate(JobId job) const;

    /// Those of a running job's connections that cross the network.
    virtual std::vector<JobFlow> GetFlows(JobId job) const;
    /// When in its iteration a running job sends, if its ranks have programs. Otherwise empty.
    virtual std::vector<TrafficPhase> GetTrafficPhases(JobId job) const;

    /// Of a running job. It is empty unless switches sum the job's gradients.
    virtual AggregatorUse GetAggregatorUse(JobId /*job*/) const
    {
        return {};
    }

    /// The bytes that a switch has for all such jobs.
    virtual uint64_t GetAggregatorMemory(NodeId /*node*/) const
    {
        return 0;
    }

    /// The links that one of GetFlows would cross on another JobFlow::route.
    virtual LinkShares GetRouteLinks(JobId job, size_t flow, uint32_t route) const;
    /// What each link would carry if each of @p sources sent its amount to @p destination, split
    /// evenly over the shortest paths that are up.
    LinkShares SpreadTraffic(const std::map<NodeId, double>& sources, NodeId destination) const;

    /// Whether a route joins the two hosts now.
    bool AreJoined(NodeId a, NodeId b) const;
    /// For the built-in policies. It holds until the links change.
    const detail::Reach& GetReach() const;

    /// What @p host has when nothing runs. Its bandwidth is that of its links that are up.
    Resources GetCapacity(NodeId host) const;
    /// How many more of the job's workers @p host has room for.
    uint32_t GetWorkerRoom(const JobSpec& job, NodeId host) const;
    /// The same for servers, for each host that has room, that the job allows them on and that
    /// is joined to all of @p workers.
    std::map<NodeId, uint32_t> GetServerRoom(const JobSpec& job,
                                             const std::vector<NodeId>& workers) const;

  private:
    void ForgetOldLinks() const;

    mutable uint64_t m_linkChangesSeen = 0;
    mutable std::shared_ptr<detail::Router> m_router;
    mutable std::shared_ptr<const detail::Reach> m_reach;
};

} // namespace ns3::dml

#endif // DML_CLUSTER_VIEW_H
