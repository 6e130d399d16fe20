// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_SUM_TREE_H
#define DML_SUM_TREE_H

#include "ns3/dml-router.h"
#include "ns3/dml-topology.h"

#include <cstdint>
#include <map>
#include <vector>

namespace ns3::dml::detail
{

/// The paths from workers to a server, joined where they meet. Node 0 is the server.
struct SumTree
{
    static constexpr uint32_t NONE = UINT32_MAX;

    /// A place at which sums leave by one link: a worker's NIC, or a switch's port.
    struct Node
    {
        LinkId link = 0;
        uint32_t parent = 0;
        /// Of a leaf.
        uint32_t worker = NONE;
        /// Under it.
        uint32_t workers = 0;
        std::vector<uint32_t> children{};
    };

    /// @param paths Each worker's. The tree is empty if one of them is.
    explicit SumTree(const std::vector<Path>& paths);

    /// How many sums each switch forms at once for each slot. The last before the server always
    /// counts.
    std::map<NodeId, uint32_t> CountSums(const Topology& topology) const;

    std::vector<Node> nodes;
    /// By worker.
    std::vector<uint32_t> leaves;
};

} // namespace ns3::dml::detail

#endif // DML_SUM_TREE_H
