// SPDX-License-Identifier: GPL-2.0-only

#include "dml-message-queue.h"

#include <algorithm>
#include <utility>

namespace ns3::dml::detail
{

void
MessageQueue::Push(uint64_t bytes,
                   uint32_t payload,
                   Connection::Callback onDelivered,
                   Connection::Callback onAcknowledged)
{
    m_messages.Push({m_bytesPushed,
                     m_bytesPushed + bytes,
                     m_packetsPushed,
                     std::move(onDelivered),
                     std::move(onAcknowledged)});
    m_bytesPushed += bytes;
    m_packetsPushed += (bytes - 1) / payload + 1;
    RefreshNextEnds();
}

CompactQueue<MessageQueue::Message>::const_iterator
MessageQueue::Find(uint64_t offset) const
{
    return std::partition_point(m_messages.begin(),
                                m_messages.end(),
                                [offset](const Message& message) { return message.end <= offset; });
}

uint64_t
MessageQueue::FindEnd(uint64_t offset) const
{
    return Find(offset)->end;
}

void
MessageQueue::Locate(uint64_t offset, uint32_t payload, FrameInfo& info) const
{
    const auto message = Find(offset);
    if (offset == m_bytesPushed)
    {
        info.packetNumber = m_packetsPushed;
    }
    else if (message != m_messages.end() && offset >= message->begin)
    {
        info.packetNumber = message->firstPacket + (offset - message->begin) / payload;
        info.startsMessage = offset == message->begin;
        info.endsMessage = offset + payload >= message->end;
    }
}

void
MessageQueue::DeliverOne()
{
    const Connection::Callback callback =
        std::exchange(m_messages[m_deliveredCount++].onDelivered, nullptr);
    RefreshNextEnds();
    if (callback)
    {
        callback();
    }
}

void
MessageQueue::AcknowledgeOne()
{
    const Connection::Callback callback = std::move(m_messages.front().onAcknowledged);
    m_messages.pop_front();
    --m_deliveredCount;
    RefreshNextEnds();
    if (callback)
    {
        callback();
    }
}

void
MessageQueue::Clear()
{
    m_messages.set_capacity(0);
    m_deliveredCount = 0;
    RefreshNextEnds();
}

void
MessageQueue::RefreshNextEnds()
{
    m_nextDelivery = m_deliveredCount < m_messages.size() ? m_messages[m_deliveredCount].end : NONE;
    m_nextAcknowledgement = m_messages.empty() ? NONE : m_messages.front().end;
}

} // namespace ns3::dml::detail
