// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_TRAFFIC_PLANNER_H
#define DML_TRAFFIC_PLANNER_H

#include "dml-flow-steering.h"
#include "dml-job-watcher.h"
#include "dml-policies.h"

namespace ns3::dml::detail
{

/// Runs the priority policy, and gives jobs the classes, routes, limits and delays that it decides.
class TrafficPlanner
{
  public:
    TrafficPlanner(const Ptr<PriorityPolicy>& policy, const ClusterView& view, JobRoster& jobs);

    /// Throws Error, for the setting @p key, if the job's flows would be steered.
    void RequireUnsteered(const JobSpec& job, const std::string& key) const;
    /// @return When the policy wants to run again.
    std::optional<Time> Plan(JobWatcher& watcher);
    /// @return The jobs whose class is new.
    std::set<JobId> Prioritize(JobWatcher& watcher);

    /// Idle unless the policy is a FlowPolicy.
    FlowSteering steering;

  private:
    /// Tells of the jobs whose share of the switches' memory has changed.
    void FollowAggregators(JobWatcher& watcher);
    void ApplyPlan(JobEntry& entry, const TrafficPlan& plan, JobWatcher& watcher);

    Ptr<PriorityPolicy> m_policy;
    const ClusterView& m_view;
    JobRoster& m_jobs;
};

} // namespace ns3::dml::detail

#endif // DML_TRAFFIC_PLANNER_H
