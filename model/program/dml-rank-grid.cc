// SPDX-License-Identifier: GPL-2.0-only

#include "dml-rank-grid.h"

#include <algorithm>
#include <array>

namespace ns3::dml::detail
{

uint32_t
RankGrid::CountRanks(Target group) const
{
    const std::array counts{tensor,
                            context,
                            expert,
                            data * context,
                            data * context / expert,
                            std::min(pipeline, 2U),
                            tensor * context * data};
    return counts.at(group);
}

Operation
RankGrid::Exchange(CollectiveKind kind, Target group, double bytes, TrafficKind traffic) const
{
    return Operation::MakeCollective(kind, group, CountRanks(group) > 1 ? bytes : 0, traffic);
}

RankPrograms
RankGrid::Fill(std::vector<Program> stages) const
{
    const uint32_t perStage = CountRanks(STAGE);
    const uint32_t count = perStage * pipeline;
    double operations = 0;
    for (const Program& stage : stages)
    {
        operations += static_cast<double>(stage.operations.size());
    }
    CheckOperationCount(operations, operations * perStage);
    RankPrograms all{std::move(stages), std::vector<RankPrograms::Rank>(count), {}};
    for (uint32_t id = 0; id < count; ++id)
    {
        const uint32_t inStage = id % perStage;
        const uint32_t replica = inStage / (tensor * context);
        const uint32_t contextOffset = inStage / tensor % context * tensor;
        RankPrograms::Rank& rank = all.ranks[id];
        rank.program = id / perStage;
        rank.expert = replica % expert;
        const bool isAtEnd = rank.program == 0 || rank.program == pipeline - 1;
        // For each Target that is a group, how far its first rank lies before this one.
        for (const uint32_t distance : {id % tensor,
                                        contextOffset,
                                        rank.expert * tensor * context,
                                        inStage - id % tensor,
                                        contextOffset + (replica - rank.expert) * tensor * context,
                                        isAtEnd ? id - inStage : 0,
                                        inStage})
        {
            const size_t target = rank.targets.size();
            rank.targets.push_back(distance == 0 ? all.groups.size()
                                                 : all.ranks[id - distance].targets[target]);
            all.groups.resize(all.groups.size() + (distance == 0 ? 1 : 0));
            all.groups[rank.targets.back()].push_back(id);
        }
        rank.targets.insert(rank.targets.end(),
                            {(id + perStage) % count, (id + count - perStage) % count});
    }
    return all;
}

} // namespace ns3::dml::detail
