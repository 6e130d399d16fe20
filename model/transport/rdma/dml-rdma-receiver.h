// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_RDMA_RECEIVER_H
#define DML_RDMA_RECEIVER_H

#include "ns3/dml-frame.h"

#include <utility>

namespace ns3::dml::detail
{

/**
 * The receiving end of a queue pair: what it has, and what its ACKs say.
 *
 * Under go-back-N it refuses what comes out of order, with one exception. After a change of class
 * or path, new packets may overtake old ones, so the first of them may start a run beyond a gap,
 * and that run may grow. It is as if the rest of the message had moved to another queue pair.
 */
class RdmaReceiver
{
  public:
    explicit RdmaReceiver(bool selective);

    /// Takes a data frame in, and sets its `requestsAck` if the protocol calls for an answer.
    void Receive(Frame& frame)
    {
        m_markedBytes += frame.marked ? frame.payloadBytes : 0;
        if (frame.sequence == GetExpected() && !m_received.HasGaps())
        {
            m_received.Add({frame.sequence, frame.sequence + frame.payloadBytes});
        }
        else
        {
            ReceiveOutOfOrder(frame);
        }
    }

    /// Turns the latest data frame into its answer, but for its route.
    void MakeAck(Frame& frame, FramePool& pool, uint32_t wireBytes)
    {
        frame.kind = std::exchange(m_hasNewGap, false) ? FrameKind::Nak : FrameKind::Ack;
        frame.queue = CONTROL_QUEUE;
        frame.hooked = false;
        frame.sequence = GetExpected();
        frame.wireBytes = wireBytes;
        frame.payloadBytes = std::min<uint64_t>(std::exchange(m_markedBytes, 0), UINT32_MAX);
        frame.marked = frame.payloadBytes > 0;
        frame.hasSack = false;
        if (!m_unreported.empty())
        {
            AddSack(frame, pool);
        }
    }

    /// Every byte before this one has arrived.
    uint64_t GetExpected() const
    {
        return m_received.GetPrefixEnd();
    }

  private:
    static constexpr uint64_t NONE = UINT64_MAX;

    void ReceiveOutOfOrder(Frame& frame);
    void NoteUnreported(uint64_t offset);
    void AddSack(Frame& frame, FramePool& pool);

    RangeSet m_received;
    uint64_t m_markedBytes = 0;
    bool m_hasNewGap = false;
    bool m_selective;
    /// An offset in each run that has grown since the last ACK.
    std::vector<uint64_t> m_unreported;
    uint64_t m_reportedGap = NONE;
    /// The end of a packet that asked for an ACK beyond a gap. Another is due when the gap has
    /// closed.
    uint64_t m_ackOwedAt = NONE;
};

} // namespace ns3::dml::detail

#endif // DML_RDMA_RECEIVER_H
