// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_DATA_PACKET_H
#define DML_DATA_PACKET_H

#include "dml-frame.h"

namespace ns3::dml
{
namespace detail
{

class PortHooks;

/// Throws Error unless the frame's congestion control has declared a field of this type.
void RequireFieldType(const Frame& frame, const std::type_info& type);

} // namespace detail

/// The field that a congestion control declared with UseField, in one packet. Valid during a hook's
/// call only.
class PacketField
{
  public:
    PacketField() = default;

    PacketField(detail::Frame& frame, detail::FramePool& pool)
        : m_frame(&frame),
          m_pool(&pool)
    {
    }

    /// In a data packet that is about to leave, it starts as all zeros.
    template <typename Field>
    Field& GetField() const
    {
        if (m_frame->owner->fieldType != &typeid(Field))
        {
            detail::RequireFieldType(*m_frame, typeid(Field));
        }
        return *reinterpret_cast<Field*>(m_pool->GetExtras(*m_frame).field.data());
    }

  protected:
    detail::Frame* m_frame = nullptr;
    detail::FramePool* m_pool = nullptr;
};

/// A data packet as a hook at the sender, a switch or the receiver sees it.
class DataPacket : public PacketField
{
  public:
    using PacketField::PacketField;

    /// The same for all packets of a connection.
    uint64_t GetFlowHash() const
    {
        return m_frame->owner->flowHash;
    }

    /// The offset of its first byte in the connection.
    uint64_t GetSequence() const
    {
        return m_frame->sequence;
    }

    uint32_t GetPayloadBytes() const
    {
        return m_frame->payloadBytes;
    }

    uint32_t GetWireBytes() const
    {
        return m_frame->wireBytes;
    }

    /// Of a packet that is not trimmed.
    uint32_t GetClass() const
    {
        return m_frame->queue - detail::FIRST_DATA_QUEUE;
    }

    /// Whether only its header is left. GetPayloadBytes still tells what it had.
    bool IsTrimmed() const
    {
        return m_frame->kind == FrameKind::Trimmed;
    }

    /// Whether that happened at the port in front of the receiver.
    bool WasTrimmedLast() const
    {
        return IsTrimmed() && m_frame->wasTrimmedLast;
    }

    uint32_t GetPath() const
    {
        return m_frame->path;
    }

    /// At the sender, in place of what the routing's PathSelector chose. It is taken modulo 256.
    void SetPath(uint32_t path)
    {
        m_frame->path = path % detail::MAX_PATHS;
    }

    /// At the receiver: discards it and sends a NACK. That needs selective recovery.
    void Refuse()
    {
        m_isRefused = true;
    }

    bool IsRefused() const
    {
        return m_isRefused;
    }

    bool IsMarked() const
    {
        return m_frame->marked;
    }

    /// Sets the ECN mark.
    void Mark()
    {
        m_frame->marked = true;
    }

    /// Has the receiver answer this packet, whatever `ack_every` says.
    void RequestAck()
    {
        m_frame->requestsAck = true;
    }

    /**
     * At a switch or the receiver: when the hook returns, sends the sender a control frame with a
     * copy of the field. It arrives as CongestionControl::OnFeedback.
     */
    void SendFeedback()
    {
        m_wantsFeedback = true;
    }

    bool WantsFeedback() const
    {
        return m_wantsFeedback;
    }

  private:
    friend class SwitchHook;
    friend class detail::PortHooks;

    bool m_wantsFeedback = false;
    bool m_isRefused = false;
    bool m_mayBeTaken = false;
    bool m_isTaken = false;
};

} // namespace ns3::dml

#endif // DML_DATA_PACKET_H
