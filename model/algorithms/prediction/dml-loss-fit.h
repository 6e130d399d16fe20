// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_LOSS_FIT_H
#define DML_LOSS_FIT_H

#include "ns3/dml-loss-curve.h"

namespace ns3::dml::detail
{

/// The loss 1 / (a k + b) + c after k epochs, as in Optimus (Peng et al., EuroSys 2018).
struct LossFit
{
    double a = 0;
    double b = 0;
    double c = 0;

    double GetLoss(double epoch) const;
    /// The first epoch after which the curve meets @p rule, if there is one.
    std::optional<double> FindLastEpoch(const Convergence& rule) const;
};

/**
 * Least squares with no coefficient negative, in which epoch k has weight k.
 * @param losses After the first epoch, the second, and so on.
 * @return Nothing for fewer than four losses, or for ones that do not fall or are not numbers.
 */
std::optional<LossFit> FitLoss(const std::vector<double>& losses);

} // namespace ns3::dml::detail

#endif // DML_LOSS_FIT_H
