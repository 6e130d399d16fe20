// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_RANK_GRID_H
#define DML_RANK_GRID_H

#include "dml-rank-programs.h"

#include <cstdint>
#include <vector>

namespace ns3::dml::detail
{

/// Ranks in Megatron's order, where the tensor index varies fastest, then context, data and
/// pipeline.
struct RankGrid
{
    /// What the operations of a stage's program may aim at.
    enum Target : uint8_t
    {
        TENSOR,
        CONTEXT,
        EXPERT,
        /// Those that hold the same weights, and those that hold the same experts.
        DATA,
        EXPERT_DATA,
        /// The ranks of the first stage and of the last.
        ENDS,
        STAGE,
        /// Peers, not groups. They wrap round.
        NEXT,
        PREVIOUS,
    };

    uint32_t tensor = 1;
    uint32_t context = 1;
    uint32_t data = 1;
    uint32_t pipeline = 1;
    /// It divides `data`.
    uint32_t expert = 1;

    uint32_t CountRanks(Target group) const;
    /// A collective, which is empty if the group has one rank.
    Operation Exchange(CollectiveKind kind, Target group, double bytes, TrafficKind traffic) const;
    /// @param stages Each stage's program.
    RankPrograms Fill(std::vector<Program> stages) const;
};

} // namespace ns3::dml::detail

#endif // DML_RANK_GRID_H
