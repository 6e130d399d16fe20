// SPDX-License-Identifier: GPL-2.0-only

#include "dml-ring.h"

#include <numeric>

namespace ns3::dml::detail
{

Ring::Ring(CollectivePlan& plan)
    : Ring(plan,
           std::vector<uint32_t>(plan.GetRankCount()),
           plan.GetBytes(),
           std::vector<CollectivePlan::Messages>(plan.GetRankCount()))
{
    std::iota(m_ranks.begin(), m_ranks.end(), 0);
}

Ring::Ring(CollectivePlan& plan,
           std::vector<uint32_t> ranks,
           uint64_t bytes,
           std::vector<CollectivePlan::Messages> inputs)
    : m_plan(plan),
      m_ranks(std::move(ranks)),
      m_bytes(bytes),
      m_inputs(std::move(inputs)),
      m_held(m_inputs)
{
}

void
Ring::ReduceScatter(uint32_t summed)
{
    for (uint32_t members = 1; members < m_ranks.size(); ++members)
    {
        PassChunks(members * summed);
    }
}

void
Ring::AllGather(uint32_t summed)
{
    for (size_t step = 1; step < m_ranks.size(); ++step)
    {
        PassChunks(summed);
    }
}

const CollectivePlan::Messages&
Ring::GetResult(size_t position) const
{
    return m_held[position];
}

void
Ring::PassChunks(uint32_t summed)
{
    const size_t size = m_ranks.size();
    std::vector<CollectivePlan::Messages> held = m_inputs;
    for (size_t position = 0; position < size; ++position)
    {
        // A member passes on the chunk that it got in the round before.
        const size_t chunk = (position + size - m_round % size) % size;
        const size_t next = (position + 1) % size;
        held[next].push_back(m_plan.Send(m_ranks[position],
                                         m_ranks[next],
                                         GetEvenShare(m_bytes, size, chunk),
                                         m_held[position],
                                         summed));
    }
    m_held = std::move(held);
    ++m_round;
}

} // namespace ns3::dml::detail
