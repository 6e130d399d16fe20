// SPDX-License-Identifier: GPL-2.0-only

#include "dml-load-mix.h"

#include <algorithm>
#include <numeric>

namespace ns3::dml::detail
{
namespace
{

/**
 * The simplex method for: maximise the sum of y, where no link's load exceeds 1 and y >= 0. Zero is
 * feasible, so it needs no first phase, and a library for linear programmes would be a large
 * dependency for that.
 */
class MixTableau
{
  public:
    explicit MixTableau(const std::vector<LoadColumn>& columns)
        : m_columns(columns),
          m_room(columns.front().size() + 1),
          m_basic(columns.front().size(), columns.size()),
          m_free(columns.size())
    {
        const double scale = *std::max_element(columns.front().begin(), columns.front().end());
        for (LoadColumn& column : m_columns)
        {
            for (double& load : column)
            {
                load /= scale;
            }
            // The last row is the objective.
            column.push_back(-1);
        }
        for (size_t row = 0; row < m_basic.size(); ++row)
        {
            // All different, so that ties cannot make the method cycle.
            m_room[row] = 1 + 1e-11 * static_cast<double>(row);
        }
        std::iota(m_free.begin(), m_free.end(), 0);
    }

    /// @return False once it is optimal.
    bool Improve()
    {
        constexpr double NOISE = 1e-9;
        const auto entering =
            std::min_element(m_columns.begin(), m_columns.end(), [](auto& a, auto& b) {
                return a.back() < b.back();
            });
        size_t leaving = m_basic.size();
        for (size_t row = 0; entering->back() < -NOISE && row < m_basic.size(); ++row)
        {
            if ((*entering)[row] > NOISE &&
                (leaving == m_basic.size() ||
                 m_room[row] * (*entering)[leaving] < m_room[leaving] * (*entering)[row]))
            {
                leaving = row;
            }
        }
        if (leaving < m_basic.size())
        {
            Pivot(leaving, entering - m_columns.begin());
        }
        return leaving < m_basic.size();
    }

    std::vector<double> GetSolution() const
    {
        std::vector<double> amounts(m_columns.size());
        for (size_t row = 0; row < m_basic.size(); ++row)
        {
            if (m_basic[row] < amounts.size())
            {
                amounts[m_basic[row]] = std::max(0.0, m_room[row]);
            }
        }
        return amounts;
    }

  private:
    void Pivot(size_t row, size_t column)
    {
        const LoadColumn pivots = m_columns[column];
        const auto eliminate = [&](LoadColumn& values) {
            const double factor = values[row] / pivots[row];
            for (size_t other = 0; factor != 0 && other < values.size(); ++other)
            {
                values[other] -= factor * pivots[other];
            }
            values[row] = factor;
        };
        m_columns[column].assign(pivots.size(), 0);
        m_columns[column][row] = 1;
        std::for_each(m_columns.begin(), m_columns.end(), eliminate);
        eliminate(m_room);
        std::swap(m_basic[row], m_free[column]);
    }

    std::vector<LoadColumn> m_columns;
    LoadColumn m_room;
    /// Which choice each row and each column stands for now. Links' slacks have a number beyond.
    std::vector<size_t> m_basic;
    std::vector<size_t> m_free;
};

} // namespace

double
FindPeakLoad(const std::vector<LoadColumn>& columns, const std::vector<double>& shares)
{
    LoadColumn sums(columns.front().size());
    for (size_t column = 0; column < columns.size(); ++column)
    {
        for (size_t row = 0; row < sums.size(); ++row)
        {
            sums[row] += shares[column] * columns[column][row];
        }
    }
    return *std::max_element(sums.begin(), sums.end());
}

std::vector<double>
FindFlattestMix(const std::vector<LoadColumn>& columns, uint64_t& work)
{
    MixTableau tableau(columns);
    // Every step is feasible, so one that is cut short is only less good.
    const size_t mostSteps = 20 * columns.size() + 20;
    size_t steps = 1;
    while (steps < mostSteps && tableau.Improve())
    {
        ++steps;
    }
    work += (steps + 2) * (columns.size() + 2) * columns.front().size();

    std::vector<double> shares = tableau.GetSolution();
    const double sum = std::accumulate(shares.begin(), shares.end(), 0.0);
    for (double& share : shares)
    {
        share = sum > 0 ? share / sum : 1 / static_cast<double>(shares.size());
    }
    return shares;
}

} // namespace ns3::dml::detail
