// SPDX-License-Identifier: GPL-2.0-only

#include "dml-message-queue.h"

#include <algorithm>
#include <utility>

namespace ns3::dml::detail
{

void
MessageQueue::Push(uint64_t bytes, uint32_t payload, Connection::Callback onComplete)
{
    m_messages.Push({m_bytesPushed, m_bytesPushed + bytes, m_packetsPushed, std::move(onComplete)});
    m_bytesPushed += bytes;
    m_packetsPushed += (bytes - 1) / payload + 1;
    m_firstEnd = m_messages.front().end;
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
MessageQueue::CompleteOne()
{
    const Connection::Callback callback = std::move(m_messages.front().onComplete);
    m_messages.pop_front();
    m_firstEnd = m_messages.empty() ? UINT64_MAX : m_messages.front().end;
    if (callback)
    {
        callback();
    }
}

void
MessageQueue::Clear()
{
    m_firstEnd = UINT64_MAX;
    m_messages.set_capacity(0);
}

} // namespace ns3::dml::detail
