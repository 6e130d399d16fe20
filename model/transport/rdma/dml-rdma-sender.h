// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_RDMA_SENDER_H
#define DML_RDMA_SENDER_H

#include "dml-congestion-control.h"
#include "dml-control-timers.h"
#include "dml-credit-requester.h"
#include "dml-loss-recovery.h"
#include "dml-pacer.h"

#include "ns3/dml-message-queue.h"
#include "ns3/dml-pair-route.h"
#include "ns3/dml-path-selector.h"

namespace ns3::dml::detail
{

class QueuePair;

/// The sending end of a queue pair. It cuts messages into packets, as fast as its congestion
/// control allows.
class RdmaSender final : private FrameSource, private Steerable
{
  public:
    RdmaSender(QueuePair& pair, PairRoute& route, CongestionControl& control, const PathInfo& path);

    void Post(uint64_t bytes, Connection::Callback onAcknowledged);
    void ReceiveAck(Frame& frame, Ticks now);
    void ReceiveNack(Frame& frame, Ticks now);
    void ReceiveCredit(const Frame& frame, Ticks now);
    /// Starts to load what ReceiveAck will read.
    void PrefetchForAck() const;

    void SetQueue(uint8_t queue);
    void SetRateLimit(double bitsPerSecond);
    /// Follows the fabric's latest routes.
    void Reroute(bool haveAcksMoved);
    /// That of the worst link on its way and back.
    void SetRisk(LinkRisk risk);
    void HoldControl(bool isHeld);
    void Close();

    uint64_t GetBytesSent() const
    {
        return m_sentEnd;
    }

    uint8_t GetQueue() const
    {
        return m_queue;
    }

    const MessageQueue& GetMessages() const;
    /// Why it has stopped trying, if it has.
    std::string DescribeStall() const;

    /// @name For a PairWatcher.
    /// @{
    /// Stops it from sending new packets. It still repairs losses.
    /// @param sendsOneMore To ask for an ACK of those under way.
    void Hold(bool sendsOneMore);
    /// @param notBefore When the gap behind its latest packet ends.
    void Resume(Ticks notBefore);
    /// Whether it is held, and all that it has sent is acknowledged.
    bool IsDrained() const;
    /// While it is drained: takes the bytes up to @p end as sent and arrived.
    void SkipTo(uint64_t end);
    /// Acts as on the ACK of skipped bytes.
    void AcknowledgeSkipped(uint64_t end);
    /// The next packet, as if it had left at @p time. The caller puts it on its way.
    Frame* MakePacket(Ticks time);

    uint64_t GetAcknowledged() const
    {
        return m_recovery.GetAcknowledged();
    }

    Ticks GetNextTime() const
    {
        return m_pacer.GetNextTime();
    }

    double GetRateLimit() const
    {
        return m_pacer.GetLimit();
    }

    /// The share of its packets that would ask for an ACK on an idle path.
    double GetAckShare() const;
    /// @}

  private:
    void TakeTurn(Ticks now) override;
    void PrefetchState() const override;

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
    uint64_t GetBytesInFlight() const override;
    void Resend(uint64_t sequence) override;
    void DeclareCredit(TypeId hook, int64_t window) override;
    void SteerCredit(int64_t bytes) override;
    int64_t GetCredit() const override;

    /// What both sending and an ACK read.
    void PrefetchSelf() const;
    ControlTimers& MakeControlTimers();
    /// Apart from credit.
    bool MaySend() const;

    bool LacksCredit() const
    {
        return m_credit && m_credit->balance <= 0 && m_heldAt == UINT64_MAX;
    }

    bool HasGivenUpOnCredit() const;
    /// On the wire, of the bytes from @p next on and of those to repair.
    int64_t CountBacklog(uint64_t next) const;
    void PayCredit(Frame& frame);
    /// Arranges the next turn at the NIC, if there is something to send.
    void Proceed(Ticks now);
    Frame* MakeDataFrame(Ticks now);
    void NoteSent(const Frame& frame, Ticks now);
    void StartOver();
    void NoteIdle(Ticks now);
    /// Its next packets may overtake those before.
    void NoteDetour();

    QueuePair& m_pair;
    PortCommons& m_fabric;
    PairRoute& m_route;
    CongestionControl& m_control;
    /// @name Offsets in the byte stream.
    /// @{
    uint64_t m_sentEnd = 0;
    uint64_t m_messageEnd = 0;
    /// What was sent before this took another route.
    uint64_t m_routeBegin = 0;
    /// No packet begins here or beyond.
    uint64_t m_heldAt = UINT64_MAX;
    /// @}
    uint64_t m_window = CongestionControl::NO_WINDOW;
    /// In bytes: see CongestionControl::GetAckMargin.
    uint64_t m_ackMargin = 0;
    uint32_t m_packetsSinceRequest = 0;
    /// With the congestion control's field.
    uint32_t m_overhead;
    uint32_t m_fieldMemoryBytes = 0;
    uint8_t m_queue;
    bool m_startsRun = false;
    bool m_isHooked = false;
    /// Each null unless it is in use.
    std::unique_ptr<CreditRequester> m_credit;
    Ptr<PathSelector> m_paths;
    Pacer m_pacer;
    Timer m_paceTimer;
    LossRecovery m_recovery;
    MessageQueue m_messages;
    /// Null until they are needed.
    std::unique_ptr<ControlTimers> m_controlTimers;
    /// What the path holds in a round trip.
    uint64_t m_pathBytes;
    Ticks m_lastDetour = -1;
    Ticks m_idleSince = NEVER;
    Ticks m_controlHeldSince = 0;
    uint8_t m_controlHolds = 0;
};

} // namespace ns3::dml::detail

#endif // DML_RDMA_SENDER_H
