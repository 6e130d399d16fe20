// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_JOB_AWARE_PRIORITY_H
#define DML_JOB_AWARE_PRIORITY_H

#include "ns3/dml-threshold-policy.h"

namespace ns3::dml
{

/**
 * `job-aware`, the hosts' part of our reconstruction of JAFC: a job's flows take their class and
 * their weight from the communication that it has left in this iteration.
 *
 * One object stands for all hosts, but it decides for a host from that job's own traffic alone. No
 * job is compared with another, so there is nothing that a controller would do.
 */
class JobAwarePriority : public detail::ThresholdPolicy
{
  public:
    static TypeId GetTypeId();

    std::vector<PriorityDecision> Prioritize(const ClusterView& view) override;
    std::vector<CoflowDecision> Steer(const std::vector<const Coflow*>& coflows,
                                      const ClusterView& view) override;

  private:
    /// For each flow, the most bytes that it has been seen to carry in an iteration.
    using Lesson = std::vector<uint64_t>;

    CoflowDecision SteerJob(const Coflow& coflow,
                            const Lesson& lesson,
                            const ClusterView& view) const;

    /// By job and its number of restarts, since other hosts learn anew.
    std::map<std::pair<JobId, uint32_t>, Lesson> m_lessons;
    double m_patience = 0;
};

} // namespace ns3::dml

#endif // DML_JOB_AWARE_PRIORITY_H
