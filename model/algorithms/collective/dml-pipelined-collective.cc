// SPDX-License-Identifier: GPL-2.0-only

#include "dml-pipelined-collective.h"

#include "ns3/uinteger.h"

#include <algorithm>

namespace ns3::dml::detail
{

TypeId
PipelinedCollective::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::PipelinedCollective")
            .SetParent<Collective>()
            .SetGroupName("Dml")
            .AddAttribute("Chunks",
                          "The most chunks that a tree's or a chain's data is cut into.",
                          UintegerValue(64),
                          MakeUintegerAccessor(&PipelinedCollective::m_mostChunks),
                          MakeUintegerChecker<uint32_t>(1, 100'000))
            .AddAttribute("MinChunkBytes",
                          "Data is not cut into chunks smaller than this.",
                          UintegerValue(32 << 10),
                          MakeUintegerAccessor(&PipelinedCollective::m_leastChunkBytes),
                          MakeUintegerChecker<uint64_t>(1));
    return tid;
}

std::vector<uint64_t>
PipelinedCollective::Cut(uint64_t bytes) const
{
    std::vector<uint64_t> chunks(std::clamp<uint64_t>(bytes / m_leastChunkBytes, 1, m_mostChunks));
    for (size_t i = 0; i < chunks.size(); ++i)
    {
        chunks[i] = GetEvenShare(bytes, chunks.size(), i);
    }
    return chunks;
}

uint32_t
PipelinedCollective::GetMostChunks() const
{
    return m_mostChunks;
}

} // namespace ns3::dml::detail
