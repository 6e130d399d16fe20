// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_TCP_CONNECTION_H
#define DML_TCP_CONNECTION_H

#include "dml-tcp-network.h"
#include "dml-tcp-socket.h"

#include "ns3/dml-message-queue.h"
#include "ns3/dml-transport.h"

#include <memory>

namespace ns3::dml::detail
{

/// What the connections of a TcpTransport share.
struct TcpCommons : SimpleRefCount<TcpCommons>
{
    std::unique_ptr<TcpNetwork> network;
    TransportStats stats;
    const TracedCallback<const ConnectionSpec&, double>* rateTrace = nullptr;
    const TracedCallback<const ConnectionSpec&, uint64_t>* windowTrace = nullptr;
    bool isLive = true;
};

/// Messages over a pair of sockets. Both ends are here, so the stream needs no framing.
class TcpConnection final : public Connection
{
  public:
    TcpConnection(ConnectionSpec spec, const Ptr<TcpCommons>& commons, TcpRoute route);

    /// Starts the handshake.
    void Open(TypeId algorithm, const TcpSettings& settings);
    /// Empty unless it has bytes to deliver and cannot.
    std::string DescribeStall() const;

    LinkShares GetLinks() const override;
    LinkShares GetAckLinks() const override;
    bool AllowsReuse() const override;
    uint64_t GetBytesSent() const override;
    Time GetIdealTime(uint64_t bytes) const override;

  private:
    void DoSend(uint64_t bytes, Callback onDelivered, Callback onAcknowledged) override;
    void DoSetClass(uint32_t trafficClass) override;
    void DoSetRateLimit(double bitsPerSecond) override;
    void DoClose() override;

    void SetCallbacks();
    void Dial();
    void Fill();
    void FreeSockets();

    /// @name The sockets' callbacks.
    /// @{
    void OnRoom(Ptr<Socket>, uint32_t);
    void OnData(Ptr<Socket>);
    void OnFailure(Ptr<Socket>);
    void OnSegment(Ptr<const Packet> payload, const TcpHeader& header, Ptr<const TcpSocketBase>);
    void OnWindow(uint32_t bytes);
    void OnPacingRate(DataRate, DataRate rate);
    /// @}

    Ptr<TcpCommons> m_commons;
    TcpRoute m_route;
    TcpPorts m_ports;
    Ptr<DataCentreSocket> m_sender;
    Ptr<DataCentreSocket> m_receiver;
    MessageQueue m_undelivered;
    MessageQueue m_unacknowledged;
    /// @name Offsets in the stream, which unlike TCP's own do not wrap.
    /// @{
    uint64_t m_written = 0;
    uint64_t m_sent = 0;
    uint64_t m_received = 0;
    /// @}
    /// TCP's number for m_sent, once there is one.
    SequenceNumber32 m_sentSequence;
    bool m_hasFailed = false;
};

} // namespace ns3::dml::detail

#endif // DML_TCP_CONNECTION_H
