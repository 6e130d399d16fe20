// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_RECEIVER_HOOK_H
#define DML_RECEIVER_HOOK_H

#include "ns3/dml-data-packet.h"
#include "ns3/dml-event-lane.h"
#include "ns3/dml-network-scale.h"
#include "ns3/object.h"
#include "ns3/simple-ref-count.h"

#include <cstdint>
#include <memory>

namespace ns3::dml
{

namespace detail
{
class Port;
class QueuePair;
class RdmaReceiver;
} // namespace detail

class ReceiverHook;

/// A connection as its receiving NIC sees it. Bytes are on the wire. It may outlive the connection.
class InboundFlow : public SimpleRefCount<InboundFlow>
{
  public:
    InboundFlow(detail::QueuePair& pair, ReceiverHook& hook);

    /// What its sender has asked for and not been granted, with the packets that got a NACK.
    uint64_t GetWantedBytes() const;
    /// Sends credit, for no more than it wants. @return For how many bytes.
    uint64_t Grant(uint64_t bytes);
    /// Its traffic class, or 0 if the network serves classes in turn.
    uint32_t GetRank() const;
    /// Of a full packet.
    uint32_t GetPacketBytes() const;

  private:
    friend class detail::RdmaReceiver;

    /// Tells the hook, if the flow has begun to want credit.
    void Review();
    void SendTotal() const;

    /// Null once it is closed.
    detail::QueuePair* m_pair;
    ReceiverHook& m_hook;
    uint32_t m_packetBytes = 0;

    int64_t m_demand = 0;
    int64_t m_nacked = 0;
    int64_t m_granted = 0;
    bool m_isAwaited = false;
    /// While fast-forward carries it.
    bool m_isSuspended = false;
};

/**
 * The part of a congestion control that runs in a receiving NIC. All the connections that name it
 * in CongestionControl::UseCredit share one instance there, so it can pace their senders.
 */
class ReceiverHook : public Object
{
  public:
    static TypeId GetTypeId();

    /// The flow wants credit. It is not announced again until a Grant leaves it wanting nothing.
    virtual void OnDemand(const Ptr<InboundFlow>& flow) = 0;
    /// A packet or a trimmed header has arrived.
    virtual void OnPacket(InboundFlow& flow, DataPacket& packet);
    virtual void OnTimer();

    /// For transports.
    void Attach(const detail::Port& nic, detail::EventLane& lane, const NetworkScale& scale);

  protected:
    /// The NIC's, in bits a second, as it is now.
    double GetRate() const;
    const NetworkScale& GetScale() const;
    /// Calls OnTimer once. Starting a running timer moves it.
    void StartTimer(Time delay);
    bool IsTimerRunning() const;

  private:
    const detail::Port* m_nic = nullptr;
    NetworkScale m_scale;
    detail::EventLane* m_lane = nullptr;
    std::unique_ptr<detail::Timer> m_timer;
};

} // namespace ns3::dml

#endif // DML_RECEIVER_HOOK_H
