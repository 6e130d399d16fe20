// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_CRUX_CUT_H
#define DML_CRUX_CUT_H

#include <cstddef>
#include <cstdint>
#include <set>
#include <vector>

namespace ns3::dml::detail
{

/// A node of Crux's contention graph, which lists the jobs in falling intensity.
struct CruxNode
{
    /// The weight of each edge from it: what is lost if a rival is put in its class.
    double intensity = 0;
    /// The later jobs that share a link with it.
    std::set<size_t> rivals{};
};

/**
 * Each job's class, below @p classes, so that no edge leads to an earlier class and those that lead
 * to a later one weigh most. It is the best cut of any of @p orders topological orders.
 */
std::vector<uint32_t> CutContentionGraph(const std::vector<CruxNode>& graph,
                                         uint32_t classes,
                                         uint32_t orders);

} // namespace ns3::dml::detail

#endif // DML_CRUX_CUT_H
