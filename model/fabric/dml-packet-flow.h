// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_PACKET_FLOW_H
#define DML_PACKET_FLOW_H

#include "dml-packet-summary.h"
#include "dml-pair-route.h"

#include <map>

namespace ns3::dml::detail
{

/// What the packet flows of a fabric share.
struct PacketCommons
{
    Fabric* fabric = nullptr;
    /// At 10 Gb/s and below; it grows with a port's rate.
    uint32_t markThreshold = 0;
    uint32_t nicBuffer = 0;
    /// The bytes that wait at each NIC, by its link and queue.
    std::map<std::pair<LinkId, uint8_t>, uint64_t> backlogs;
};

/// DCTCP's marking threshold in bytes, for a port of @p rate.
double ScaleMarkThreshold(double bytesAt10Gbps, double rate);

/// One direction of a 5-tuple. Its packets wait here, and it takes turns at a NIC like a queue
/// pair.
class PacketFlow final : public FrameOwner, public FrameSource
{
  public:
    PacketFlow(PacketCommons& commons,
               NodeId source,
               NodeId destination,
               FlowKey key,
               uint64_t number);

    /// False if the packet is dropped at once.
    bool Send(const Ptr<Packet>& packet, const PacketSummary& summary);
    /// Also for the packets that wait already, so that later ones do not overtake them.
    void SetClass(uint32_t trafficClass);
    /// Follows the fabric's latest routes. While none is left, it keeps the last.
    void Reroute();
    void DropBacklog();
    /// For a sender that holds back while @p frames wait, and so needs no marks from its own NIC.
    /// @p onRoom is called once half of them are left, and must not send. Zero ends the limit.
    void LimitBacklog(uint32_t frames, std::function<void()> onRoom);

    bool IsFull() const
    {
        return m_frameLimit > 0 && m_waitingFrames >= m_frameLimit;
    }

    bool HasFrames() const;

    void TakeTurn(Ticks now) override;
    void Deliver(Frame* frame, Ticks now) override;
    void Discard(Frame* frame, DropReason reason, Ticks now) override;
    void Describe(Frame& frame, FrameInfo& info) const override;
    Frame* MakeFeedback(Frame& data) override;

    /// Whether to keep it while it has no frames.
    bool isPinned = false;

  private:
    Frame* MakeFrame(const Ptr<Packet>& packet, const PacketSummary& summary, uint8_t queue);
    Ptr<Packet> Release(Frame* frame);
    void MoveTo(HostPort& nic, uint8_t queue);

    PacketCommons& m_commons;
    PortCommons& m_ports;
    uint64_t m_number;
    /// @name Empty if there is no way, even with every link up.
    /// @{
    std::optional<PairRoute> m_route;
    HostPort* m_nic = nullptr;
    /// @}
    uint8_t m_queue = FIRST_DATA_QUEUE;
    IntrusiveFifo<Frame> m_waiting;
    uint64_t m_waitingBytes = 0;
    uint32_t m_waitingFrames = 0;
    uint32_t m_frameLimit = 0;
    std::function<void()> m_onRoom;
    /// Of all flows in its class at its NIC.
    uint64_t* m_backlog = nullptr;
    /// @name Waiting or on their way.
    /// @{
    uint64_t m_dataFrames = 0;
    uint64_t m_controlFrames = 0;
    /// @}
};

} // namespace ns3::dml::detail

#endif // DML_PACKET_FLOW_H
