// SPDX-License-Identifier: GPL-2.0-only

#include "dml-epoch-predictor.h"

#include "dml-loss-fit.h"

#include <algorithm>

namespace ns3::dml
{
namespace
{

double
PredictLastEpoch(const JobState& job)
{
    const auto done = static_cast<double>(job.epochsDone);
    const std::optional<detail::LossFit> fit = detail::FitLoss(job.losses);
    const std::optional<double> last =
        fit ? fit->FindLastEpoch(job.spec.options->convergence) : std::nullopt;
    // Not the submitted limit, which may be so large that the job would never get its turn.
    return std::max(done + 1, last.value_or(2 * done));
}

} // namespace

double
EpochPredictor::GetBatchesLeft(const JobState& job)
{
    if (job.status == JobStatus::Finished)
    {
        return 0;
    }
    const auto submitted = static_cast<double>(job.batches - job.batchesDone);
    if (job.batchesPerEpoch == 0 || !job.spec.options->convergence.IsSet())
    {
        return submitted;
    }
    const auto [known, isNew] = m_predictions.try_emplace(job.id);
    if (isNew || known->second.epochsDone != job.epochsDone)
    {
        known->second = {job.epochsDone, PredictLastEpoch(job)};
    }
    const double predicted = known->second.lastEpoch * static_cast<double>(job.batchesPerEpoch) -
                             static_cast<double>(job.batchesDone);
    return std::min(submitted, std::max(1.0, predicted));
}

void
EpochPredictor::Forget(const ClusterView& view)
{
    if (m_predictions.size() <= 2 * m_kept)
    {
        return;
    }
    for (auto known = m_predictions.begin(); known != m_predictions.end();)
    {
        const JobStatus status = view.GetJob(known->first).status;
        const bool hasLeft = status == JobStatus::Finished || status == JobStatus::Rejected;
        known = hasLeft ? m_predictions.erase(known) : std::next(known);
    }
    m_kept = m_predictions.size();
}

} // namespace ns3::dml
