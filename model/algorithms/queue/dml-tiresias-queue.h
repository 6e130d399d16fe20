// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_TIRESIAS_QUEUE_H
#define DML_TIRESIAS_QUEUE_H

#include "dml-ranked-queue.h"

namespace ns3::dml
{

/// `tiresias` (Gu et al., NSDI 2019): least attained service first, in three queues.
class TiresiasQueue : public detail::RankedQueue
{
  public:
    static TypeId GetTypeId();

    QueueDecision Admit(const ClusterView& view) override;

  private:
    Scores Rank(const std::vector<JobId>& jobs, const ClusterView& view) override;

    void CountService(const ClusterView& view);
    /// The GPU-seconds that the job has to go to a threshold. Empty if it has reached it.
    std::optional<double> GetServiceToGo(JobId job, double threshold) const;
    int CountThresholdsAhead(JobId job) const;

    double m_firstThreshold = 0;
    double m_secondThreshold = 0;
    /// By job: GPU-seconds, up to m_countedUntil.
    std::vector<double> m_service;
    Time m_countedUntil;
    std::optional<Time> m_wakeTime;
    /// The GPUs of the jobs that the last decision left running, or tried to start.
    std::map<JobId, double> m_holders;
};

} // namespace ns3::dml

#endif // DML_TIRESIAS_QUEUE_H
