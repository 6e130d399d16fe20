// SPDX-License-Identifier: GPL-2.0-only

#include "dml-sum-tree.h"

#include <algorithm>
#include <map>
#include <utility>

namespace ns3::dml::detail
{

SumTree::SumTree(const std::vector<Path>& paths)
{
    if (std::any_of(paths.begin(), paths.end(), [](const Path& path) { return path.empty(); }))
    {
        return;
    }
    nodes.emplace_back();
    std::map<std::pair<uint32_t, LinkId>, uint32_t> known;
    for (const Path& path : paths)
    {
        uint32_t node = 0;
        for (size_t hop = path.size(); hop-- > 0;)
        {
            const uint32_t parent = node;
            // Workers that share a NIC are still leaves of their own.
            node = hop == 0 ? nodes.size()
                            : known.try_emplace({parent, path[hop]}, nodes.size()).first->second;
            if (node == nodes.size())
            {
                nodes.push_back({path[hop], parent});
                nodes[parent].children.push_back(node);
            }
            ++nodes[node].workers;
        }
        nodes[node].worker = leaves.size();
        leaves.push_back(node);
    }
}

std::map<NodeId, uint32_t>
SumTree::CountSums(const Topology& topology) const
{
    std::map<NodeId, uint32_t> sums;
    for (size_t id = 1; id < nodes.size(); ++id)
    {
        if (const Node& node = nodes[id]; node.children.size() > (node.parent == 0 ? 0 : 1))
        {
            ++sums[topology.GetLinks()[node.link].from];
        }
    }
    return sums;
}

} // namespace ns3::dml::detail
