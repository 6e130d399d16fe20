// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_MESSAGE_QUEUE_H
#define DML_MESSAGE_QUEUE_H

#include "dml-connection.h"

#include "ns3/dml-compact-queue.h"
#include "ns3/dml-frame-info.h"

namespace ns3::dml::detail
{

/// The messages that one end of a connection waits for, by their offsets in the byte stream.
class MessageQueue
{
  public:
    /// @param payload The most that a packet holds.
    void Push(uint64_t bytes, uint32_t payload, Connection::Callback onComplete);

    /// The end of the message that holds the byte at @p offset.
    uint64_t FindEnd(uint64_t offset) const;
    /// Fills in the packet number of @p offset, and whether that packet starts or ends its message.
    void Locate(uint64_t offset, uint32_t payload, FrameInfo& info) const;

    /// Runs the callbacks of the messages that end by @p offset. They may push or clear.
    void CompleteUpTo(uint64_t offset)
    {
        while (offset >= m_firstEnd)
        {
            CompleteOne();
        }
    }

    void Clear();

  private:
    struct Message
    {
        uint64_t begin;
        uint64_t end;
        uint64_t firstPacket;
        Connection::Callback onComplete;
    };

    CompactQueue<Message>::const_iterator Find(uint64_t offset) const;
    void CompleteOne();

    /// A copy, so that most packets do not touch the queue.
    uint64_t m_firstEnd = UINT64_MAX;
    CompactQueue<Message> m_messages;
    uint64_t m_bytesPushed = 0;
    uint64_t m_packetsPushed = 0;
};

} // namespace ns3::dml::detail

#endif // DML_MESSAGE_QUEUE_H
