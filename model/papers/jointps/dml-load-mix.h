// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_LOAD_MIX_H
#define DML_LOAD_MIX_H

#include <cstdint>
#include <vector>

namespace ns3::dml::detail
{

/// For each link, what it would bear if one choice got everything. No load is negative.
using LoadColumn = std::vector<double>;

/// The largest load on any link, when each column counts with its share.
double FindPeakLoad(const std::vector<LoadColumn>& columns, const std::vector<double>& shares);

/**
 * The shares, adding up to 1, that make that peak least. Each column needs a load above zero.
 * @param work It grows by the number of multiplications.
 */
std::vector<double> FindFlattestMix(const std::vector<LoadColumn>& columns, uint64_t& work);

} // namespace ns3::dml::detail

#endif // DML_LOAD_MIX_H
