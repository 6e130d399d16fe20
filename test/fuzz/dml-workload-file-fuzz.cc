// SPDX-License-Identifier: GPL-2.0-only

#include "dml-fuzz.h"

#include "ns3/dml-error.h"
#include "ns3/dml-program-check.h"
#include "ns3/dml-workload-file.h"

#include <memory>
#include <string_view>

namespace ns3::dml::fuzz
{

void
WorkloadFileTarget(std::string_view input)
{
    // Chakra's first record is short, so its length is no letter.
    WorkloadFileOptions options;
    options.format = !input.empty() && static_cast<uint8_t>(input.front()) < ' ' ? "chakra" : "";
    const std::shared_ptr<const Workload> workload =
        ReadWorkloadFile(StoreAsFile(input), options).model.workload;
    constexpr uint32_t MOST_RANKS = 64;
    const uint32_t ranks = workload->ranks > 0 ? workload->ranks : 4;
    if (ranks > MOST_RANKS)
    {
        return;
    }
    // The check needs each rank's own program.
    const std::shared_ptr<const detail::RankPrograms> shared = workload->build(ranks, {});
    detail::RankPrograms own{{}, {}, shared->groups};
    for (uint32_t rank = 0; rank < ranks; ++rank)
    {
        own.ranks.push_back({rank});
        for (detail::Operation& operation :
             own.programs.emplace_back(shared->GetProgram(rank)).operations)
        {
            operation.target = shared->Resolve(rank, operation);
        }
    }
    try
    {
        detail::CheckPrograms(own);
    }
    catch (const Error&)
    {
        Require(false, "what is read can run to its end");
    }
}

} // namespace ns3::dml::fuzz
