// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_MESSAGE_QUEUE_H
#define DML_MESSAGE_QUEUE_H

#include "dml-connection.h"

#include "ns3/dml-compact-queue.h"
#include "ns3/dml-frame-info.h"

namespace ns3::dml::detail
{

/// A connection's unacknowledged messages, by their offsets in its byte stream.
class MessageQueue
{
  public:
    /// @param payload The most that a packet holds.
    void Push(uint64_t bytes,
              uint32_t payload,
              Connection::Callback onDelivered,
              Connection::Callback onAcknowledged);

    /// The end of the message that holds the byte at @p offset.
    uint64_t FindEnd(uint64_t offset) const;

    /// Fills in the packet number of @p offset, and whether that packet starts or ends its message.
    void Locate(uint64_t offset, uint32_t payload, FrameInfo& info) const;

    /// Runs the callbacks of the messages that end by @p offset. They may push or clear.
    void DeliverUpTo(uint64_t offset)
    {
        while (offset >= m_nextDelivery)
        {
            DeliverOne();
        }
    }

    void AcknowledgeUpTo(uint64_t offset)
    {
        while (offset >= m_nextAcknowledgement)
        {
            AcknowledgeOne();
        }
    }

    void Clear();

  private:
    static constexpr uint64_t NONE = std::numeric_limits<uint64_t>::max();

    struct Message
    {
        uint64_t begin;
        uint64_t end;
        uint64_t firstPacket;
        Connection::Callback onDelivered;
        Connection::Callback onAcknowledged;
    };

    CompactQueue<Message>::const_iterator Find(uint64_t offset) const;
    void DeliverOne();
    void AcknowledgeOne();
    void RefreshNextEnds();

    /// Copies of two ends, so that most packets do not touch the queue.
    uint64_t m_nextDelivery = NONE;
    uint64_t m_nextAcknowledgement = NONE;
    size_t m_deliveredCount = 0;
    CompactQueue<Message> m_messages;
    uint64_t m_bytesPushed = 0;
    uint64_t m_packetsPushed = 0;
};

} // namespace ns3::dml::detail

#endif // DML_MESSAGE_QUEUE_H
