// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_FLOW_STEERING_H
#define DML_FLOW_STEERING_H

#include "dml-steered-job.h"

#include "ns3/event-id.h"

namespace ns3::dml::detail
{

/// Runs a FlowPolicy over the running jobs, whenever their flows call for it.
class FlowSteering
{
  public:
    /// With a null policy it takes no job.
    FlowSteering(const Ptr<FlowPolicy>& policy, const ClusterView& view);

    void Add(JobId job, const Ptr<Training>& training);
    void Remove(JobId job);
    void FollowRoutes();
    /// Has the policy asked later in this instant.
    void Request();

  private:
    void Steer();

    Ptr<FlowPolicy> m_policy;
    const ClusterView& m_view;
    std::map<JobId, SteeredJob> m_jobs;
    bool m_isRequested = false;
    EventId m_timer;
    std::optional<Time> m_wakeAt;
};

} // namespace ns3::dml::detail

#endif // DML_FLOW_STEERING_H
