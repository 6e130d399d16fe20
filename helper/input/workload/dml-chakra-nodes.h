// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_CHAKRA_NODES_H
#define DML_CHAKRA_NODES_H

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ns3::dml::detail
{

/// What dml uses of a node of a Chakra execution trace.
struct ChakraNode
{
    uint64_t id = 0;
    std::string name;
    uint64_t type = 0;
    std::vector<uint64_t> dataDependencies;
    std::vector<uint64_t> controlDependencies;
    /// Its involved_dim.
    std::vector<uint64_t> dimensions;
    uint64_t microseconds = 0;
    /// The text of its inputs' values.
    std::string inputs;
    /// The attributes that are whole numbers or flags, and those that are text.
    std::map<std::string, int64_t> numbers;
    std::map<std::string, std::string> texts;

    /// Throws Error if it is negative.
    std::optional<uint64_t> FindCount(const std::string& attribute) const;
};

/// Calls @p take for each node in one rank's file. Throws Error if that is damaged or cut off.
void ParseChakraNodes(std::string_view bytes, const std::function<void(ChakraNode)>& take);

} // namespace ns3::dml::detail

#endif // DML_CHAKRA_NODES_H
