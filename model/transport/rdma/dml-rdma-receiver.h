// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_RDMA_RECEIVER_H
#define DML_RDMA_RECEIVER_H

#include "dml-congestion-control.h"

#include "ns3/dml-message-queue.h"
#include "ns3/dml-pair-route.h"

#include <utility>

namespace ns3::dml::detail
{

class QueuePair;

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
    RdmaReceiver(QueuePair& pair, const PairRoute& route, CongestionControl& control);

    /// The application awaits a message, as with a posted receive.
    void Post(uint64_t bytes, Connection::Callback onDelivered);
    /// Takes a data frame in, and releases it or sends it back as the ACK.
    void Receive(Frame* frame, Ticks now);
    /// The same for a trimmed header, and its NACK.
    void ReceiveHeader(Frame* frame, Ticks now);
    void ReceiveRequest(const Frame& frame);
    /// From now on, the NIC's instance of @p hook grants the sender's credit.
    void UseHook(TypeId hook);
    /// After a change of route, which may have moved it to another NIC.
    void FollowNic();
    /// For fast-forward: a sender that is carried wants none.
    void SuspendCredit(bool isSuspended);
    void Close();
    /// For a PairWatcher: takes the bytes up to @p end as arrived.
    void SkipTo(uint64_t end);
    /// Runs the callbacks of the messages that have arrived.
    void DeliverMessages();

  private:
    static constexpr uint64_t NONE = UINT64_MAX;

    /// Every byte before this one has arrived.
    uint64_t GetExpected() const
    {
        return m_received.GetPrefixEnd();
    }

    void ReceiveOutOfOrder(Frame& frame);
    void NoteUnreported(uint64_t offset);
    void TurnIntoAck(Frame& frame);
    void ShowToHook(DataPacket& packet, Frame& frame);
    void SendNack(Frame* frame, Ticks now);
    void AddSack(Frame& frame);

    QueuePair& m_pair;
    FramePool& m_frames;
    const PairRoute& m_route;
    /// Only its hook for the receiver is called.
    CongestionControl& m_control;
    /// Null unless the sender needs credit.
    Ptr<InboundFlow> m_flow;
    MessageQueue m_messages;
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
