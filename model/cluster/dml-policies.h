// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_POLICIES_H
#define DML_POLICIES_H

// A scheduler is three choices. Each runs when a job arrives, leaves or ends an epoch, or a link
// changes. It reads a view and returns a decision, which the cluster checks and carries out. Object
// is a virtual base so that one class can fill several roles; DML_REGISTER it for each.

#include "dml-cluster-view.h"

#include "ns3/dml-registry.h"
#include "ns3/object.h"

#include <functional>

namespace ns3::dml
{

/**
 * A job's new size or new hosts. A running job that gets the tasks and hosts that it has goes on
 * undisturbed, and one that cannot be placed is pre-empted. Jobs placed by hand are left as they
 * are.
 */
struct Reshape
{
    JobId job = 0;
    /// Zero keeps the number.
    uint32_t workers = 0;
    uint32_t servers = 0;
    /// For its next start only. Either list may be left to the placement policy.
    Placement placement{};
};

/// When a job is planned to finish. It is reported beside the real finish, and binds nothing.
struct Promise
{
    JobId job = 0;
    Time finish;
};

/// It is carried out in this order: reject, preempt, reshape, start.
struct QueueDecision
{
    /// Waiting jobs, to be started in this order.
    std::vector<JobId> start;
    /// Whether to go on past a job that cannot be placed now.
    bool backfill = false;
    /// Waiting jobs that will never run.
    std::vector<JobId> reject{};
    /// Running jobs that go back to the queue.
    std::vector<JobId> preempt{};
    /// Running or waiting jobs. All give up their hosts before any is placed again.
    std::vector<Reshape> reshape{};
    /// A later time at which to run the policies again, unless they run before.
    std::optional<Time> wakeAt{};
    /// For waiting jobs. Each replaces an earlier one.
    std::vector<Promise> promises{};
    /**
     * For backfilling from a long queue: after `start`, it is asked for one job after another until
     * it names none. It is told whether PlacementPolicy::RefusesAlike holds for the last one.
     */
    std::function<std::optional<JobId>(bool wasRefusedWithAlike)> startNext{};
};

/// Who runs.
class QueuePolicy : public virtual Object
{
  public:
    static constexpr const char* KIND = "queue policy";
    static TypeId GetTypeId();

    virtual QueueDecision Admit(const ClusterView& view) = 0;

    /// Whether no job starts before all earlier ones have. Fast-forward then skips past arrivals.
    virtual bool KeepsArrivalOrder() const
    {
        return false;
    }
};

/// Where. It is not asked about tasks that were placed by hand.
class PlacementPolicy : public virtual Object
{
  public:
    static constexpr const char* KIND = "placement policy";
    static TypeId GetTypeId();

    /// Each worker's host, or nothing if the job must wait.
    virtual std::vector<NodeId> PlaceWorkers(const JobState& job, const ClusterView& view) = 0;

    /**
     * Each server's host, or nothing if the job must wait. The view counts the workers as placed.
     * By default the workers' hosts in turn, and then others as by SpreadServers.
     */
    virtual std::vector<NodeId> PlaceServers(const JobState& job,
                                             const std::vector<NodeId>& workers,
                                             const ClusterView& view);

    /**
     * Each server's share of the parameters, or nothing for equal shares. It is asked when a job
     * that has no `shards` of its own starts on @p placement.
     */
    virtual std::vector<double> ShareParameters(const JobState& job,
                                                const Placement& placement,
                                                const ClusterView& view);

    /// Whether, having placed no workers for a job, it places none for any job of that size and
    /// those demands until resources are freed. Backfilling then does not ask it about them.
    virtual bool RefusesAlike() const;

  protected:
    /// Puts each server that @p placed lacks where the job has the fewest tasks, then where other
    /// jobs have the fewest servers, then where most GPUs are free.
    static std::vector<NodeId> SpreadServers(const JobState& job,
                                             Placement placed,
                                             const ClusterView& view);
};

struct PriorityDecision
{
    JobId job = 0;
    uint32_t trafficClass = 0;
};

/// How a running job is to send, apart from its class. What is left out stays, until it restarts.
struct TrafficPlan
{
    JobId job = 0;
    /// Bits a second on the wire, for each worker and direction. Infinity lifts the limit.
    std::optional<double> workerRate{};
    /// The next iteration that no worker has begun begins so much later. It replaces a delay that
    /// is still to come.
    std::optional<Time> delay{};
    /// For each of ClusterView::GetFlows, its JobFlow::route.
    std::vector<uint32_t> routes{};
    /// For JobState::rank.
    std::optional<uint32_t> rank{};
    /// The most bytes that it may have of each switch's memory for sums. Others share what it
    /// leaves.
    std::optional<uint64_t> aggregatorMemory{};
};

struct TrafficDecision
{
    std::vector<TrafficPlan> plans{};
    /// A later time at which to run the policies again, unless they run before.
    std::optional<Time> wakeAt{};
};

/// Whose packets go first. A priority that was set by hand wins.
class PriorityPolicy : public virtual Object
{
  public:
    static constexpr const char* KIND = "priority policy";
    static TypeId GetTypeId();

    /// It is asked, and its answer carried out, just before Prioritize.
    virtual TrafficDecision PlanTraffic(const ClusterView& view);

    /// Running jobs that are left out keep their class.
    virtual std::vector<PriorityDecision> Prioritize(const ClusterView& view) = 0;
};

/// The three policies, each by its short name or by the name of its TypeId.
struct SchedulerConfig
{
    std::string queue = "fifo";
    std::string placement = "pack";
    std::string priority = "none";

    /// Throws Error for an unknown name.
    void Check() const;
};

struct Policies
{
    Ptr<QueuePolicy> queue;
    Ptr<PlacementPolicy> placement;
    Ptr<PriorityPolicy> priority;
};

/// Roles that name the same type share one object.
Policies CreatePolicies(const SchedulerConfig& config);

namespace detail
{

/// Throws Error unless @p time, which @p policy asked to be woken at, is in the future or empty.
void CheckWakeTime(const std::optional<Time>& time, const Object& policy);

} // namespace detail

} // namespace ns3::dml

#endif // DML_POLICIES_H
