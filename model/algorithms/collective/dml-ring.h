// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_RING_H
#define DML_RING_H

#include "ns3/dml-collective.h"

namespace ns3::dml::detail
{

/// Ranks that pass the chunks of a buffer around a circle.
class Ring
{
  public:
    /// Of all the plan's ranks, and for its whole buffer.
    explicit Ring(CollectivePlan& plan);
    /// @param inputs For each of @p ranks, the messages that bring it its data.
    Ring(CollectivePlan& plan,
         std::vector<uint32_t> ranks,
         uint64_t bytes,
         std::vector<CollectivePlan::Messages> inputs);

    /// @param summed How many ranks' data each member starts with.
    void ReduceScatter(uint32_t summed = 1);
    void AllGather(uint32_t summed);

    /// What the member at @p position must have received for its result to be whole.
    const CollectivePlan::Messages& GetResult(size_t position) const;

  private:
    void PassChunks(uint32_t summed);

    CollectivePlan& m_plan;
    std::vector<uint32_t> m_ranks;
    uint64_t m_bytes;
    std::vector<CollectivePlan::Messages> m_inputs;
    /// The inputs and the latest chunk. Earlier chunks came before it on the same connection.
    std::vector<CollectivePlan::Messages> m_held;
    size_t m_round = 0;
};

} // namespace ns3::dml::detail

#endif // DML_RING_H
