// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_MRTF_POLICY_H
#define DML_MRTF_POLICY_H

#include "ns3/dml-coflow-pacer.h"
#include "ns3/dml-epoch-predictor.h"
#include "ns3/dml-ranked-queue.h"

namespace ns3::dml
{

/**
 * `mrtf`, minimum remaining time first, in our reconstruction of JointPS. As a queue it runs the
 * jobs in that order. As a priority it gives them classes and rates in it.
 */
class MrtfPolicy : public detail::RankedQueue, public FlowPolicy
{
  public:
    static TypeId GetTypeId();

    QueueDecision Admit(const ClusterView& view) override;
    TrafficDecision PlanTraffic(const ClusterView& view) override;
    std::vector<PriorityDecision> Prioritize(const ClusterView& view) override;
    std::vector<CoflowDecision> Steer(const std::vector<const Coflow*>& coflows,
                                      const ClusterView& view) override;

  private:
    Scores Rank(const std::vector<JobId>& jobs, const ClusterView& view) override;
    /// Jobs are served from the lowest key.
    double GetKey(const JobState& job, const ClusterView& view);

    EpochPredictor m_predictor;
    detail::CoflowPacer m_pacer;
    detail::Backlog m_waiting;
    /// The running jobs that share no link with another.
    std::set<JobId> m_alone;

    bool m_predicts = true;
    bool m_preempts = true;
    bool m_paces = true;
    bool m_byArrival = false;
};

} // namespace ns3::dml

#endif // DML_MRTF_POLICY_H
