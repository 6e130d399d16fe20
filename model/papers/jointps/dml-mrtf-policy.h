// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_MRTF_POLICY_H
#define DML_MRTF_POLICY_H

#include "ns3/dml-backlog.h"
#include "ns3/dml-coflow-pacer.h"
#include "ns3/dml-epoch-predictor.h"

namespace ns3::dml
{

/**
 * `mrtf`, minimum remaining time first, in our reconstruction of JointPS. As a queue it starts the
 * jobs in that order and pre-empts none. As a priority it gives them classes and rates in it.
 */
class MrtfPolicy : public QueuePolicy, public FlowPolicy
{
  public:
    static TypeId GetTypeId();

    QueueDecision Admit(const ClusterView& view) override;
    TrafficDecision PlanTraffic(const ClusterView& view) override;
    std::vector<PriorityDecision> Prioritize(const ClusterView& view) override;
    std::vector<CoflowDecision> Steer(const std::vector<const Coflow*>& coflows,
                                      const ClusterView& view) override;

  private:
    /// Jobs are served from the lowest key.
    double GetKey(const JobState& job, const ClusterView& view);

    EpochPredictor m_predictor;
    detail::CoflowPacer m_pacer;
    detail::Backlog m_backlog;

    bool m_predicts = true;
    bool m_paces = true;
    bool m_byArrival = false;
};

} // namespace ns3::dml

#endif // DML_MRTF_POLICY_H
