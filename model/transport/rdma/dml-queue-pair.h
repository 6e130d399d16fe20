// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_QUEUE_PAIR_H
#define DML_QUEUE_PAIR_H

#include "dml-congestion-control.h"
#include "dml-control-timers.h"
#include "dml-pacer.h"
#include "dml-rdma-receiver.h"
#include "dml-retransmit-timer.h"
#include "dml-scoreboard.h"

#include "ns3/dml-message-queue.h"
#include "ns3/dml-pair-route.h"
#include "ns3/dml-transport.h"

#include <memory>

namespace ns3::dml::detail
{

/// What all the queue pairs of a transport share.
struct QueuePairCommons : SimpleRefCount<QueuePairCommons>
{
    Ptr<Fabric> fabric;
    TransportStats stats;
    RetransmitSettings retransmit{};
    uint64_t pairsMade = 0;
    /// The transport's, which closes every queue pair before it goes.
    const TracedCallback<const ConnectionSpec&, double>* rateTrace = nullptr;
    const TracedCallback<const ConnectionSpec&, uint64_t>* windowTrace = nullptr;
};

/// A reliable connection over the fabric from one NIC. This file is its sender and ties in the
/// rest.
class QueuePair final : public Connection,
                        private FrameOwner,
                        private FrameSource,
                        private Steerable
{
  public:
    QueuePair(const ConnectionSpec& spec,
              const Ptr<QueuePairCommons>& commons,
              const Ptr<CongestionControl>& control);

    void SetRoute(uint32_t route) override;
    LinkShares GetLinks() const override;
    LinkShares GetRouteLinks(uint32_t route) const override;
    LinkShares GetAckLinks() const override;
    void HoldControl(bool isHeld) override;
    bool AllowsReuse() const override;
    uint64_t GetBytesSent() const override;
    Time GetIdealTime(uint64_t bytes) const override;

    /// The fabric's routes have changed.
    void Reroute();

    bool HasFramesInFlight() const;
    /// Why it has stopped trying, if it has.
    std::string DescribeStall() const;

  private:
    void DoSend(uint64_t bytes, Callback onDelivered, Callback onAcknowledged) override;
    void DoSetClass(uint32_t trafficClass) override;
    void DoSetRateLimit(double bitsPerSecond) override;
    void DoClose() override;

    void TakeTurn(Ticks now) override;
    void Deliver(Frame* frame, Ticks now) override;
    void Discard(Frame* frame, DropReason reason, Ticks now) override;
    void Describe(Frame& frame, FrameInfo& info) const override;
    Frame* MakeFeedback(Frame& data) override;

    void SteerRate(double bitsPerSecond) override;
    void SteerWindow(uint64_t bytes) override;
    void SteerClass(uint32_t trafficClass) override;
    void SetTimer(uint32_t timer, std::optional<Time> delay) override;
    void DeclareField(const std::type_info& type,
                      uint32_t memoryBytes,
                      uint32_t wireBytes) override;
    void DeclareSwitchHook(TypeId type) override;
    const FlowContext& GetFlowContext() override;
    uint64_t GetNextSequence() const override;

    ControlTimers& MakeControlTimers();
    uint64_t GetInFlight() const;
    bool MaySend() const;
    /// Arranges the next turn at the NIC, if there is something to send.
    void Proceed(Ticks now);
    Frame* MakeDataFrame(Ticks now);
    void NoteSent(const Frame& frame, Ticks now);
    void ReceiveData(Frame* frame, Ticks now);
    void ReceiveAck(Frame& frame, Ticks now);
    uint64_t ReadSack(Frame& frame);
    void DetectLoss(const Frame& ack, Ticks now);
    void Recover(LossSignal signal);
    Frame* TakeFrame();
    void Release(Frame* frame);

    Ptr<QueuePairCommons> m_commons;
    PortCommons& m_fabric;
    Ptr<CongestionControl> m_control;

    /// @name Offsets in the byte stream.
    /// @{
    uint64_t m_acknowledged = 0;
    uint64_t m_next = 0;
    uint64_t m_sentEnd = 0;
    uint64_t m_messageEnd = 0;
    /// The end of the furthest packet that asked for an ACK.
    uint64_t m_requestedEnd = 0;
    /// @}

    uint64_t m_window = CongestionControl::NO_WINDOW;
    /// After a setback, holds the sender to one round trip's worth until that is seen to arrive.
    uint64_t m_probeWindow = CongestionControl::NO_WINDOW;
    /// Packets sent up to this may come out of order, since the class or the path changed then.
    Ticks m_lastDetour = -1;
    uint32_t m_packetsSinceRequest = 0;
    uint32_t m_framesInFlight = 0;
    /// With the congestion control's field.
    uint32_t m_overhead;
    uint32_t m_fieldMemoryBytes = 0;
    uint8_t m_queue;
    bool m_startsRun = false;
    bool m_isHooked = false;
    /// Null under go-back-N.
    std::unique_ptr<Scoreboard> m_scoreboard;

    PairRoute m_forward;
    PairRoute m_back;
    PathInfo m_pathInfo;
    Pacer m_pacer;
    Timer m_paceTimer;
    RetransmitTimer m_retransmitTimer;
    /// Null until they are needed.
    std::unique_ptr<ControlTimers> m_controlTimers;
    RdmaReceiver m_receiver;
    MessageQueue m_messages;

    Ticks m_idleSince = NEVER;
    uint64_t m_id;
};

} // namespace ns3::dml::detail

#endif // DML_QUEUE_PAIR_H
