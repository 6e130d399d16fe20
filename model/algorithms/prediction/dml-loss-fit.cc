// SPDX-License-Identifier: GPL-2.0-only

#include "dml-loss-fit.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace ns3::dml::detail
{
namespace
{

struct LossPoint
{
    double epoch;
    double loss;
};

/// The same curve as scale / (k + shift) + floor, which is linear once the shift is chosen.
struct ShiftedLossFit
{
    double shift = 0;
    double scale = 0;
    double floor = 0;
    double error = 0;
};

/// Evenly spaced from the latest back, so that a fit costs the same however long the job has run.
std::vector<LossPoint>
ThinLosses(const std::vector<double>& losses)
{
    constexpr size_t MOST_POINTS = 256;
    const size_t stride = (losses.size() + MOST_POINTS - 1) / MOST_POINTS;
    std::vector<LossPoint> points;
    points.reserve(losses.size() / stride + 1);
    for (size_t i = (losses.size() - 1) % stride; i < losses.size(); i += stride)
    {
        points.push_back({static_cast<double>(i + 1), losses[i]});
    }
    return points;
}

ShiftedLossFit
FitLossAtShift(const std::vector<LossPoint>& points, double shift)
{
    double weights = 0;
    double meanX = 0;
    double meanLoss = 0;
    for (const auto& [epoch, loss] : points)
    {
        weights += epoch;
        meanX += epoch / (epoch + shift);
        meanLoss += epoch * loss;
    }
    meanX /= weights;
    meanLoss /= weights;

    double variance = 0;
    double covariance = 0;
    for (const auto& [epoch, loss] : points)
    {
        const double x = 1 / (epoch + shift) - meanX;
        variance += epoch * x * x / weights;
        covariance += epoch * x * (loss - meanLoss) / weights;
    }
    ShiftedLossFit fit{shift, std::max(0.0, covariance / variance)};
    fit.floor = meanLoss - fit.scale * meanX;
    if (fit.floor < 0)
    {
        fit.floor = 0;
        fit.scale = std::max(0.0, (covariance + meanX * meanLoss) / (variance + meanX * meanX));
    }
    for (const auto& [epoch, loss] : points)
    {
        const double miss = fit.scale / (epoch + shift) + fit.floor - loss;
        fit.error += epoch * miss * miss;
    }
    return fit;
}

/// Over log(1 + shift): a grid, since there may be several minima, and then ever smaller steps.
ShiftedLossFit
SearchLossShift(const std::vector<LossPoint>& points)
{
    constexpr int GRID_STEPS = 16;
    constexpr int HALVINGS = 28;
    // Beyond this the curve is a straight line over the epochs seen.
    const double widest = std::log1p(1e4 * points.back().epoch);
    ShiftedLossFit best = FitLossAtShift(points, 0);
    const auto attempt = [&](double position) {
        const ShiftedLossFit fit =
            FitLossAtShift(points, std::expm1(std::clamp(position, 0.0, widest)));
        best = fit.error < best.error ? fit : best;
    };
    double step = widest / GRID_STEPS;
    for (int i = 1; i <= GRID_STEPS; ++i)
    {
        attempt(i * step);
    }
    for (int i = 0; i < HALVINGS; ++i)
    {
        step /= 2;
        const double centre = std::log1p(best.shift);
        attempt(centre - step);
        attempt(centre + step);
    }
    return best;
}

} // namespace

double
LossFit::GetLoss(double epoch) const
{
    return 1 / (a * epoch + b) + c;
}

std::optional<double>
LossFit::FindLastEpoch(const Convergence& rule) const
{
    double epoch = std::numeric_limits<double>::infinity();
    if (rule.target && *rule.target > c)
    {
        epoch = std::max(1.0, (1 / (*rule.target - c) - b) / a);
    }
    if (rule.drop && *rule.drop > 0)
    {
        // With u = k + b / a, the fall over w epochs is w / (a u (u - w)).
        const double w = rule.window;
        const double u = (w + std::sqrt(w * w + 4 * w / (a * *rule.drop))) / 2;
        epoch = std::min(epoch, std::max(w + 1, u - b / a));
    }
    // The fit's rounding must not add an epoch to a rule that is met exactly.
    return std::isfinite(epoch) ? std::optional(std::ceil(epoch - 1e-4)) : std::nullopt;
}

std::optional<LossFit>
FitLoss(const std::vector<double>& losses)
{
    constexpr size_t FEWEST_POINTS = 4;
    if (losses.size() < FEWEST_POINTS ||
        !std::all_of(losses.begin(), losses.end(), [](double loss) { return std::isfinite(loss); }))
    {
        return std::nullopt;
    }
    const ShiftedLossFit best = SearchLossShift(ThinLosses(losses));
    if (!(best.scale > 0) || !std::isfinite(best.error))
    {
        return std::nullopt;
    }
    const LossFit fit{1 / best.scale, best.shift / best.scale, best.floor};
    // Rounding gives a flat curve a tiny slope.
    const bool falls =
        fit.GetLoss(static_cast<double>(losses.size())) < (1 - 1e-9) * fit.GetLoss(1);
    return falls ? std::optional(fit) : std::nullopt;
}

} // namespace ns3::dml::detail
