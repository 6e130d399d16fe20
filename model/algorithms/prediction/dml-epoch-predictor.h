// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_EPOCH_PREDICTOR_H
#define DML_EPOCH_PREDICTOR_H

#include "ns3/dml-cluster-view.h"

namespace ns3::dml
{

/// Predicts when jobs will converge, from their losses so far. A policy keeps one as a member.
class EpochPredictor
{
  public:
    /**
     * The batches until the fitted loss meets the job's rule: no more than were submitted, and
     * above zero until it has finished. If the fit fails or never meets the rule, as many epochs
     * are taken to remain as are done, and at least one.
     */
    double GetBatchesLeft(const JobState& job);

    /// Drops what it remembers of jobs that have left, whenever that has had time to pile up.
    void Forget(const ClusterView& view);

  private:
    struct Prediction
    {
        uint64_t epochsDone = 0;
        double lastEpoch = 0;
    };

    std::map<JobId, Prediction> m_predictions;
    /// How many of them were left after the last Forget that looked at them.
    size_t m_kept = 0;
};

} // namespace ns3::dml

#endif // DML_EPOCH_PREDICTOR_H
