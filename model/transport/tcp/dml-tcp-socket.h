// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_TCP_SOCKET_H
#define DML_TCP_SOCKET_H

#include "ns3/dml-packet-flow.h"
#include "ns3/tcp-congestion-ops.h"
#include "ns3/tcp-socket-base.h"

namespace ns3::dml::detail
{

/// Of segments without data: CS6, for network control.
constexpr uint8_t CONTROL_DSCP = 48;

struct TcpSettings
{
    uint32_t segmentBytes = 0;
    uint32_t bufferBytes = 0;
    uint32_t initialSegments = 0;
    uint32_t retryLimit = 0;
    Time leastTimeout;
    double lineRate = 0;
    bool useEcn = false;
    bool restartsAfterIdle = false;
    /// The most segments that wait at the NIC. Zero for any number.
    uint32_t smallQueue = 0;
};

/**
 * ns-3's socket, set up for a data centre and for one connection. It adds three of Linux's rules
 * for a sender: small queues, no growth of an unused window, and slow start after idling.
 */
class DataCentreSocket : public TcpSocketBase
{
  public:
    static Ptr<DataCentreSocket> Make(const Ptr<Node>& node,
                                      const Ptr<TcpCongestionOps>& algorithm,
                                      const TcpSettings& settings);

    /// Takes a free port. Throws Error if there is none.
    uint16_t BindAnyPort();
    void SetDscp(uint8_t dscp);
    /// Keeps no more than @p segments waiting in @p flow, which must last until Abort.
    void UseSmallQueue(PacketFlow& flow, uint32_t segments);
    /// Leaves @p gapTicks between the starts of two full segments.
    void Pace(double gapTicks);
    int Send(Ptr<Packet> data, uint32_t flags) override;
    /// Frees the port and stops the timers, without a word to the peer. Not from its own callbacks.
    void Abort();

    /// The congestion window, without the values that it has only while an ACK is processed.
    TracedCallback<uint32_t> windowTrace;

  private:
    void Configure(const TcpSettings& settings);
    void WriteDscp(Ptr<const Packet> packet, const TcpHeader&, Ptr<const TcpSocketBase>);
    void PreventOverflow(Ptr<const Packet>, const TcpHeader&, Ptr<const TcpSocketBase>);
    void ReceivedAck(Ptr<Packet> packet, const TcpHeader& header) override;
    void NewAck(const SequenceNumber32& ack, bool resetsTimeout) override;
    uint32_t AvailableWindow() const override;
    void NoteSent(Ptr<const Packet> payload, const TcpHeader& header, Ptr<const TcpSocketBase>);
    void AwaitPace();
    void RestartIfIdle();
    void ReportWindow(uint32_t before, uint32_t bytes);

    /// @name A listener becomes the one connection that it accepts, and leaves no copy behind.
    /// @{
    Ptr<TcpSocketBase> Fork() override;
    void CompleteFork(Ptr<Packet> packet,
                      const TcpHeader& header,
                      const Address& from,
                      const Address& to) override;

    /// @}

    /// How much of the congestion window the latest round trip used.
    struct WindowUse
    {
        bool isFull = false;
        uint32_t mostInFlight = 0;
        /// The round trip ends once this is acknowledged.
        SequenceNumber32 end;
    };

    uint8_t m_dscp = 0;
    /// @name In ticks, with their fractions.
    /// @{
    double m_paceGap = 0;
    double m_paceEnd = 0;
    /// @}
    EventId m_paceEvent;
    bool m_restartsAfterIdle = false;
    Time m_lastSent;
    /// Null without small queues.
    PacketFlow* m_nicQueue = nullptr;
    WindowUse m_use;
    /// While an ACK is processed: how far it may widen the window.
    std::optional<uint32_t> m_windowCap;
    uint32_t m_reportedWindow = 0;
};

} // namespace ns3::dml::detail

#endif // DML_TCP_SOCKET_H
