// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_QUEUE_PAIR_H
#define DML_QUEUE_PAIR_H

#include "dml-pair-watcher.h"
#include "dml-rdma-receiver.h"
#include "dml-rdma-sender.h"

#include "ns3/dml-transport.h"

namespace ns3::dml::detail
{

/// What all the queue pairs of a transport share.
struct QueuePairCommons : SimpleRefCount<QueuePairCommons>
{
    Ptr<Fabric> fabric;
    TransportStats stats;
    RetransmitSettings retransmit{};
    uint64_t pairsMade = 0;
    NetworkScale scale;
    /// By the NIC's link and the type.
    std::map<std::pair<LinkId, TypeId>, Ptr<ReceiverHook>> receiverHooks;
    /// If it is set, it is asked about each new pair, and may give null.
    std::function<std::unique_ptr<PairWatcher>(QueuePair&)> makeWatcher;
    /// The transport's, which closes every queue pair before it goes.
    const TracedCallback<const ConnectionSpec&, double>* rateTrace = nullptr;
    const TracedCallback<const ConnectionSpec&, uint64_t>* windowTrace = nullptr;
};

/// A reliable connection from one NIC to another: a sender and a receiver that learn of each other
/// only through packets.
class QueuePair final : public Connection, public FrameOwner
{
  public:
    QueuePair(const ConnectionSpec& spec,
              const Ptr<QueuePairCommons>& shared,
              const Ptr<CongestionControl>& control);

    void SetRoute(uint32_t route) override;
    LinkShares GetLinks() const override;
    LinkShares GetRouteLinks(uint32_t route) const override;
    LinkShares GetAckLinks() const override;
    void HoldControl(bool isHeld) override;
    bool AllowsReuse() const override;
    SkipError GetSkipError() const override;
    uint64_t GetBytesSent() const override;
    Time GetIdealTime(uint64_t bytes) const override;

    /// The fabric's routes have changed.
    void Reroute();

    /// Something else about the network has changed.
    void NoteNetworkChange();
    bool HasFramesInFlight() const;
    /// Why it has stopped trying, if it has.
    std::string DescribeStall() const;

    /// @name For its two ends.
    /// @{
    Frame* TakeFrame();
    void Release(Frame* frame);
    Frame* MakeFeedback(Frame& data) override;
    /// A Request or a Credit, from the start of @p route.
    void SendControl(FrameKind kind,
                     int64_t total,
                     const PairRoute& route,
                     bool requestsAnswer = false);
    using Connection::NoteBytesSent;
    const Ptr<QueuePairCommons> commons;
    std::unique_ptr<PairWatcher> watcher;
    /// @}

    /// @name For its watcher.
    /// @{
    using Connection::GetWatched;

    RdmaSender& GetSender()
    {
        return m_sender;
    }

    RdmaReceiver& GetReceiver()
    {
        return m_receiver;
    }

    CongestionControl& GetControl() const
    {
        return *m_control;
    }

    const PairRoute& GetRoute() const
    {
        return m_forward;
    }

    const PairRoute& GetAckRoute() const
    {
        return m_back;
    }

    /// @}

  private:
    void DoSend(uint64_t bytes, Callback onDelivered, Callback onAcknowledged) override;
    void DoSetClass(uint32_t trafficClass) override;
    void DoSetRateLimit(double bitsPerSecond) override;
    void DoSetWeight(double weight) override;
    void DoWatchSent() override;
    void DoClose() override;
    /// Tells the sender whether its links can lose packets.
    void AssessRisk();
    void Tell(void (PairWatcher::*news)()) const;

    void Deliver(Frame* frame, Ticks now) override;
    void PrefetchFor(const Frame& frame) const override;
    void Discard(Frame* frame, DropReason reason, Ticks now) override;
    void Describe(Frame& frame, FrameInfo& info) const override;
    Frame* MakeCopy(Frame& data) override;
    PathInfo DescribeOwnPath() const;

    PortCommons& m_fabric;
    Ptr<CongestionControl> m_control;
    uint32_t m_framesInFlight = 0;
    PairRoute m_forward;
    PairRoute m_back;
    RdmaReceiver m_receiver;
    RdmaSender m_sender;
    uint64_t m_id;
    double m_weight = 1;
};

} // namespace ns3::dml::detail

#endif // DML_QUEUE_PAIR_H
