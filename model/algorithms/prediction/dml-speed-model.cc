// SPDX-License-Identifier: GPL-2.0-only

#include "dml-speed-model.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace ns3::dml::detail
{
namespace
{

using SpeedTerms = std::array<double, 4>;
constexpr size_t SPEED_TERMS = std::tuple_size_v<SpeedTerms>;

SpeedTerms
GetSpeedTerms(double workers, double servers)
{
    return {1, servers > 0 ? workers / servers : (workers - 1) / workers, workers, servers};
}

double
WeighSpeedTerms(const SpeedTerms& terms, const SpeedTerms& coefficients)
{
    return std::inner_product(terms.begin(), terms.end(), coefficients.begin(), 0.0);
}

/// Brings each row's weighted sum close to 1 with the terms in the bit set @p used. Nothing if they
/// depend on each other.
std::optional<SpeedTerms>
SolveSpeedTerms(const std::vector<SpeedTerms>& rows, unsigned used)
{
    // The normal equations, with x = 0 for a term that is left out.
    std::array<SpeedTerms, SPEED_TERMS> matrix{};
    SpeedTerms x{};
    SpeedTerms diagonal{};
    for (size_t i = 0; i < SPEED_TERMS; ++i)
    {
        const bool isUsed = (used >> i & 1) != 0;
        for (size_t row = 0; isUsed && row < rows.size(); ++row)
        {
            x[i] += rows[row][i];
            for (size_t j = 0; j < SPEED_TERMS; ++j)
            {
                matrix[i][j] += rows[row][i] * rows[row][j] * (used >> j & 1);
            }
        }
        diagonal[i] = matrix[i][i] += isUsed ? 0 : 1;
    }
    for (size_t i = 0; i < SPEED_TERMS; ++i)
    {
        if (!(matrix[i][i] > 1e-10 * diagonal[i]))
        {
            return std::nullopt;
        }
        for (size_t other = 0; other < SPEED_TERMS; ++other)
        {
            const double factor = other == i ? 0 : matrix[other][i] / matrix[i][i];
            x[other] -= factor * x[i];
            for (size_t j = 0; j < SPEED_TERMS; ++j)
            {
                matrix[other][j] -= factor * matrix[i][j];
            }
        }
    }
    for (size_t i = 0; i < SPEED_TERMS; ++i)
    {
        x[i] /= matrix[i][i];
    }
    return x;
}

/// The optimum is the free fit of some of the terms, and four have few enough subsets to try.
SpeedTerms
FitSpeedTerms(const std::vector<SpeedTerms>& rows)
{
    SpeedTerms best{};
    auto bestError = static_cast<double>(rows.size());
    for (unsigned used = 1; used < 1U << SPEED_TERMS; ++used)
    {
        const std::optional<SpeedTerms> fit = SolveSpeedTerms(rows, used);
        if (!fit || *std::min_element(fit->begin(), fit->end()) < 0)
        {
            continue;
        }
        double error = 0;
        for (const SpeedTerms& row : rows)
        {
            const double miss = WeighSpeedTerms(row, *fit) - 1;
            error += miss * miss;
        }
        // Of fits that differ only by rounding, the first has the plainest terms.
        if (error < bestError - 1e-12)
        {
            best = *fit;
            bestError = error;
        }
    }
    return best;
}

} // namespace

void
SpeedModel::SetSample(uint32_t workers, uint32_t servers, double seconds)
{
    if (seconds > 0)
    {
        m_samples[{workers, servers}] = seconds;
        m_coefficients.reset();
    }
}

double
SpeedModel::GetIterationSeconds(uint32_t workers, uint32_t servers)
{
    if (!m_coefficients)
    {
        std::vector<SpeedTerms> rows;
        rows.reserve(m_samples.size());
        for (const auto& [size, seconds] : m_samples)
        {
            for (double& term : rows.emplace_back(GetSpeedTerms(size.first, size.second)))
            {
                term /= seconds;
            }
        }
        m_coefficients = FitSpeedTerms(rows);
    }
    return WeighSpeedTerms(GetSpeedTerms(workers, servers), *m_coefficients);
}

} // namespace ns3::dml::detail
