// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_LAYER_TABLE_H
#define DML_LAYER_TABLE_H

#include "ns3/dml-rank-programs.h"
#include "ns3/dml-units.h"
#include "ns3/dml-word-rows.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ns3::dml::detail
{

/// A workload in the text of ASTRA-sim 1, or of SimAI and AICB, which extend it.
struct LayerTable
{
    struct Pass
    {
        Time compute;
        /// Empty if nothing is sent.
        std::optional<CollectiveKind> collective{};
        uint64_t bytes = 0;
        /// SimAI's ending of the collective's name: "", "_ep" or "_dp_ep".
        std::string group{};
    };

    struct Row
    {
        std::string name;
        Pass forward;
        Pass inputGradient;
        Pass weightGradient;
        /// The table's, unless each row has its own.
        std::string scheme;
        uint32_t line;
    };

    /// It starts at the current row, which is the header. A plain Error is about the row that is
    /// current then.
    LayerTable(WordRows& lines, long double secondsPerUnit);

    /// Whether it has what only SimAI and AICB write.
    bool IsOfSimAi() const;
    /// A number in the header, by its key in lower case.
    uint64_t Get(const std::string& key, uint64_t fallback) const;

    /// In lower case, such as "hybrid_transformer".
    std::string scheme;
    /// The numbers after each key. Those right after the scheme have the key "".
    std::map<std::string, std::vector<uint64_t>> header;
    std::vector<Row> rows;
};

} // namespace ns3::dml::detail

#endif // DML_LAYER_TABLE_H
