// SPDX-License-Identifier: GPL-2.0-only

#include "dml-rdma-receiver.h"

#include <algorithm>
#include <utility>

namespace ns3::dml::detail
{

constexpr uint32_t SACK_BLOCK_BYTES = 8;

RdmaReceiver::RdmaReceiver(bool selective)
    : m_selective(selective)
{
}

void
RdmaReceiver::ReceiveOutOfOrder(Frame& frame)
{
    const Range range{frame.sequence, frame.sequence + frame.payloadBytes};
    if (!m_selective && !frame.startsRun && range.begin > m_received.FindRunBefore(range.begin).end)
    {
        m_hasNewGap = std::exchange(m_reportedGap, GetExpected()) != GetExpected();
        frame.requestsAck = frame.requestsAck || m_hasNewGap;
        return;
    }
    m_received.Add(range);
    if (range.end > GetExpected())
    {
        if (frame.requestsAck)
        {
            m_ackOwedAt = m_ackOwedAt == NONE ? range.end : std::max(m_ackOwedAt, range.end);
        }
        if (m_selective)
        {
            NoteUnreported(range.begin);
            frame.requestsAck = frame.requestsAck ||
                                m_unreported.size() == decltype(FrameExtras::sack)::static_capacity;
        }
    }
    else if (GetExpected() >= m_ackOwedAt)
    {
        m_ackOwedAt = NONE;
        frame.requestsAck = true;
    }
}

void
RdmaReceiver::NoteUnreported(uint64_t offset)
{
    const Range run = m_received.FindRunBefore(offset);
    const auto isCovered = [&](uint64_t other) {
        return other < GetExpected() || (other >= run.begin && other < run.end);
    };
    m_unreported.erase(std::remove_if(m_unreported.begin(), m_unreported.end(), isCovered),
                       m_unreported.end());
    m_unreported.push_back(offset);
}

void
RdmaReceiver::AddSack(Frame& frame, FramePool& pool)
{
    auto& blocks = pool.GetExtras(frame).sack;
    blocks.clear();
    for (const uint64_t offset : m_unreported)
    {
        if (offset >= GetExpected())
        {
            blocks.push_back(m_received.FindRunBefore(offset));
        }
    }
    m_unreported.clear();
    frame.hasSack = true;
    frame.wireBytes += SACK_BLOCK_BYTES * blocks.size();
}

} // namespace ns3::dml::detail
