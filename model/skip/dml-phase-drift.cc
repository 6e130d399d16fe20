// SPDX-License-Identifier: GPL-2.0-only

#include "dml-phase-drift.h"

#include <algorithm>
#include <array>
#include <boost/math/statistics/univariate_statistics.hpp>
#include <cmath>
#include <numeric>

namespace ns3::dml::detail
{
namespace
{

constexpr size_t MOST_PHASE_SAMPLES = 256;

/**
 * A drift or a random walk keeps most of its variance between long batches, and each batch's mean
 * is near its neighbour's. A confined phase does neither, however wide or narrow its range.
 */
bool
IsConfined(const std::vector<double>& phases)
{
    constexpr size_t BATCHES = 8;
    constexpr size_t LEAST_BATCH = 8;
    constexpr double MOST_SHARE_BETWEEN = 0.35;
    const size_t batch = phases.size() / BATCHES;
    if (batch < LEAST_BATCH)
    {
        return false;
    }
    const size_t first = phases.size() - batch * BATCHES;
    std::array<double, BATCHES> means{};
    for (size_t i = first; i < phases.size(); ++i)
    {
        means[(i - first) / batch] += phases[i] / static_cast<double>(batch);
    }
    const double mean = std::accumulate(means.begin(), means.end(), 0.0) / BATCHES;
    double total = 0;
    for (size_t i = first; i < phases.size(); ++i)
    {
        total += std::pow(phases[i] - mean, 2) / static_cast<double>(batch);
    }
    double between = 0;
    double steps = 0;
    for (size_t i = 0; i < BATCHES; ++i)
    {
        between += std::pow(means[i] - mean, 2);
        steps += i == 0 ? 0 : std::pow(means[i] - means[i - 1], 2);
    }
    // The second is von Neumann's ratio, which is near 2 for independent batches.
    return between < MOST_SHARE_BETWEEN * total && steps >= between;
}

/// Of the steps around their mean, which is the square of how far a random walk of them gets.
double
SumSquaredSteps(const std::vector<double>& phases)
{
    const double mean = (phases.back() - phases.front()) / static_cast<double>(phases.size() - 1);
    double squares = 0;
    for (size_t i = 1; i < phases.size(); ++i)
    {
        squares += std::pow(phases[i] - phases[i - 1] - mean, 2);
    }
    return squares;
}

} // namespace

PhaseDrift
MeasureDrift(const ProgressTrack& slower,
             const ProgressTrack& faster,
             Resonance resonance,
             double from,
             double to)
{
    const auto phaseAt = [&](double time) {
        return resonance.slow * (faster.GetCountAt(time) - faster.GetFirst().count) -
               static_cast<double>(resonance.fast) *
                   (slower.GetCountAt(time) - slower.GetFirst().count);
    };
    // Samples are whole patterns apart, or the pattern's own shape would look like movement.
    const double first = std::ceil(slower.GetCountAt(from));
    const auto patterns =
        static_cast<size_t>(std::max(0.0, slower.GetCountAt(to) - first) / resonance.slow);
    if (patterns == 0)
    {
        const double net = std::abs(phaseAt(to) - phaseAt(from));
        return {net, net, false};
    }
    const size_t stride = patterns / MOST_PHASE_SAMPLES + 1;
    std::vector<double> phases;
    double last = from;
    for (size_t pattern = 0; pattern <= patterns; pattern += stride)
    {
        last = slower.GetTimeAt(first + static_cast<double>(pattern * resonance.slow));
        phases.push_back(phaseAt(last));
    }
    const double scale = (to - from) / (last - slower.GetTimeAt(first));
    const auto [least, most] = std::minmax_element(phases.begin(), phases.end());
    const double net = std::abs(phases.back() - phases.front());
    const double walk = SumSquaredSteps(phases);
    // A random walk's variance is a sixth of that. Each limit is passed about once in a thousand.
    return {scale * net,
            scale * (*most - *least),
            IsConfined(phases),
            boost::math::statistics::variance(phases) < 0.1 * walk / 6,
            net < 3.3 * std::sqrt(walk)};
}

} // namespace ns3::dml::detail
