// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_OPTIMUS_QUEUE_H
#define DML_OPTIMUS_QUEUE_H

#include "dml-elastic-queue.h"

#include "ns3/dml-epoch-predictor.h"
#include "ns3/dml-speed-model.h"

namespace ns3::dml
{

/// `optimus` (Peng et al., EuroSys 2018): each task goes where it saves most remaining time.
class OptimusQueue : public detail::ElasticQueue
{
  public:
    static TypeId GetTypeId();

  private:
    /// What is known of a job's speed.
    struct Profile
    {
        detail::SpeedModel model;
        uint64_t iterationsSeen = 0;
        Time timeSeen;
        /// ClusterView::CountLinkChanges when the model was made.
        uint64_t linkChanges = 0;
    };

    Sizes Allocate(const Jobs& jobs, detail::RoomPlan plan, const ClusterView& view) override;
    uint32_t CountServers(const JobState& job,
                          uint32_t workers,
                          detail::TaskCounts goal) const override;
    Time GetInterval() const override;

    void Observe(const JobState& job, const ClusterView& view);
    double PredictSecondsLeft(const JobState& job, detail::TaskCounts size);
    /// The seconds that one more task saves, over its dominant share.
    double GetGain(const JobState& job,
                   detail::TaskCounts size,
                   bool isServer,
                   const detail::ResourceVector& capacity);
    /// Whether @p size only adds tasks to a running job, and saves less than the restart costs.
    bool IsPointless(const JobState& job, detail::TaskCounts size);

    Time m_interval;
    EpochPredictor m_predictor;
    std::map<JobId, Profile> m_profiles;
};

} // namespace ns3::dml

#endif // DML_OPTIMUS_QUEUE_H
