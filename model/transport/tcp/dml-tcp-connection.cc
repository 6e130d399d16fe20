// SPDX-License-Identifier: GPL-2.0-only

#include "dml-tcp-connection.h"

#include "dml-flow-context-reader.h"

#include "ns3/dml-compat.h"
#include "ns3/dml-error.h"
#include "ns3/dml-internet.h"
#include "ns3/dml-path-timing.h"
#include "ns3/dml-registry.h"
#include "ns3/inet-socket-address.h"
#include "ns3/simulator.h"
#include "ns3/tcp-header.h"
#include "ns3/tcp-tx-buffer.h"
#include "ns3/uinteger.h"

#include <algorithm>
#include <cmath>

namespace ns3::dml::detail
{

TcpConnection::TcpConnection(ConnectionSpec spec, const Ptr<TcpCommons>& commons, TcpRoute route)
    : Connection(std::move(spec), commons->network->GetClassCount()),
      m_commons(commons),
      m_route(std::move(route))
{
}

void
TcpConnection::Open(TypeId algorithm, const TcpSettings& settings)
{
    const ConnectionSpec& spec = GetSpec();
    TcpNetwork& network = *m_commons->network;
    const auto control = Instantiate<TcpCongestionOps>(algorithm);
    // BBR would give every connection the same stream. These lie above those that users assign.
    const uint64_t identity =
        HashPair(HashPair(HashPair(spec.label, spec.source), spec.destination), spec.stripe);
    control->SetAttributeFailSafe("Stream",
                                  UintegerValue(static_cast<uint32_t>(identity) | 1U << 31));
    if (auto* reader = dynamic_cast<FlowContextReader*>(PeekPointer(control)))
    {
        reader->m_connection = this;
    }
    m_sender = DataCentreSocket::Make(network.GetNode(spec.source), control, settings);
    m_receiver = DataCentreSocket::Make(network.GetNode(spec.destination),
                                        Instantiate<TcpCongestionOps>(algorithm),
                                        settings);
    m_ports = {m_sender->BindAnyPort(), m_receiver->BindAnyPort()};
    m_sender->SetDscp(GetDscp(spec.trafficClass));
    SetCallbacks();
    network.NoteOpen(spec, m_ports);
    if (PacketFlow* queue = network.FindNicQueue(spec, m_ports);
        queue != nullptr && settings.smallQueue > 0)
    {
        m_sender->UseSmallQueue(*queue, settings.smallQueue);
    }
    m_receiver->Listen();
    // In an event, since queue discs cannot take packets until their node has been initialised.
    Simulator::ScheduleWithContext(m_sender->GetNode()->GetId(),
                                   Time(0),
                                   &TcpConnection::Dial,
                                   Ptr<TcpConnection>(this));
}

void
TcpConnection::Dial()
{
    if (!IsClosed())
    {
        m_hasFailed =
            m_sender->Connect(InetSocketAddress(m_route.destination, m_ports.destination)) != 0;
    }
}

void
TcpConnection::SetCallbacks()
{
    const auto onFailure = MakeCallback(&TcpConnection::OnFailure, this);
    m_sender->SetConnectCallback(MakeNullCallback<void, Ptr<Socket>>(), onFailure);
    m_sender->SetCloseCallbacks(onFailure, onFailure);
    m_sender->SetSendCallback(MakeCallback(&TcpConnection::OnRoom, this));
    m_sender->TraceConnectWithoutContext("Tx", MakeCallback(&TcpConnection::OnSegment, this));
    m_sender->windowTrace.ConnectWithoutContext(MakeCallback(&TcpConnection::OnWindow, this));
    m_sender->TraceConnectWithoutContext("PacingRate",
                                         MakeCallback(&TcpConnection::OnPacingRate, this));
    m_receiver->SetRecvCallback(MakeCallback(&TcpConnection::OnData, this));
}

void
TcpConnection::DoSend(uint64_t bytes, Callback onDelivered, Callback onAcknowledged)
{
    m_undelivered.Push(bytes, m_route.framing.payload, std::move(onDelivered));
    m_unacknowledged.Push(bytes, m_route.framing.payload, std::move(onAcknowledged));
    Fill();
}

void
TcpConnection::Fill()
{
    // Whole segments where it can, since the socket copies bytes to join two writes.
    const uint32_t room = m_sender->GetTxAvailable();
    const auto bytes = static_cast<uint32_t>(
        std::min<uint64_t>(GetBytesQueued() - m_written, room - room % m_route.framing.payload));
    if (bytes > 0 && !m_hasFailed && m_sender->Send(Create<Packet>(bytes), 0) >= 0)
    {
        m_written += bytes;
    }
}

void
TcpConnection::OnRoom(Ptr<Socket>, uint32_t)
{
    if (!IsClosed())
    {
        Fill();
        m_unacknowledged.CompleteUpTo(m_written - m_sender->GetTxBuffer()->Size());
    }
}

void
TcpConnection::OnData(Ptr<Socket>)
{
    if (const Ptr<Packet> data = m_receiver->Recv(UINT32_MAX, 0))
    {
        m_received += data->GetSize();
        m_undelivered.CompleteUpTo(m_received);
    }
}

void
TcpConnection::OnFailure(Ptr<Socket>)
{
    m_hasFailed = true;
}

void
TcpConnection::OnSegment(Ptr<const Packet> payload,
                         const TcpHeader& header,
                         Ptr<const TcpSocketBase>)
{
    const auto bytes = static_cast<int32_t>(payload->GetSize());
    if (bytes == 0)
    {
        return;
    }
    const SequenceNumber32 end = header.GetSequenceNumber() + bytes;
    const int32_t fresh = m_sent == 0 ? bytes : std::max(GetSequenceGap(m_sentSequence, end), 0);
    if (fresh > 0)
    {
        m_sentSequence = end;
        m_sent += fresh;
        NoteBytesSent(m_sent);
    }
    TransportStats& stats = m_commons->stats;
    ++stats.dataPackets;
    stats.retransmissions += fresh < bytes ? 1 : 0;
    stats.payloadBytes += fresh;
}

void
TcpConnection::OnWindow(uint32_t bytes)
{
    (*m_commons->windowTrace)(GetSpec(), bytes);
}

void
TcpConnection::OnPacingRate(DataRate, DataRate rate)
{
    (*m_commons->rateTrace)(GetSpec(), static_cast<double>(rate.GetBitRate()));
}

void
TcpConnection::DoSetClass(uint32_t trafficClass)
{
    m_sender->SetDscp(GetDscp(trafficClass));
    m_commons->network->NoteClass(GetSpec(), m_ports);
}

void
TcpConnection::DoSetRateLimit(double bitsPerSecond)
{
    const double wireBits = 8.0 * (m_route.framing.payload + m_route.framing.overhead);
    m_sender->Pace(wireBits / bitsPerSecond * TicksPerSecond());
}

void
TcpConnection::DoClose()
{
    m_undelivered.Clear();
    m_unacknowledged.Clear();
    if (m_commons->isLive)
    {
        // Later, since the caller may be inside one of the sockets.
        Simulator::ScheduleNow(&TcpConnection::FreeSockets, Ptr<TcpConnection>(this));
    }
    else
    {
        FreeSockets();
    }
}

void
TcpConnection::FreeSockets()
{
    if (!m_sender)
    {
        return;
    }
    m_sender->Abort();
    m_receiver->Abort();
    if (m_commons->isLive)
    {
        m_commons->network->NoteClose(GetSpec(), m_ports);
        // Sockets schedule events for this instant that neither hold them nor can be cancelled.
        ScheduleAction(Time(0), [self = Ptr<Connection>(this), a = m_sender, b = m_receiver] {});
    }
    m_sender = nullptr;
    m_receiver = nullptr;
}

std::string
TcpConnection::DescribeStall() const
{
    const ConnectionSpec& spec = GetSpec();
    if (IsClosed() || m_received == GetBytesQueued())
    {
        return "";
    }
    if (m_commons->network->IsCut(spec))
    {
        return Concat("failed links have cut host ",
                      spec.source,
                      " off from host ",
                      spec.destination);
    }
    return m_hasFailed ? Concat("the TCP connection from host ",
                                spec.source,
                                " to host ",
                                spec.destination,
                                " gave up after repeated timeouts")
                       : "";
}

LinkShares
TcpConnection::GetLinks() const
{
    return m_commons->network->GetLinks(GetSpec());
}

LinkShares
TcpConnection::GetAckLinks() const
{
    ConnectionSpec back = GetSpec();
    std::swap(back.source, back.destination);
    return m_commons->network->GetLinks(back);
}

bool
TcpConnection::AllowsReuse() const
{
    // A TcpCongestionOps has no way to opt in.
    return false;
}

uint64_t
TcpConnection::GetBytesSent() const
{
    return m_sent;
}

Time
TcpConnection::GetIdealTime(uint64_t bytes) const
{
    TcpNetwork& network = *m_commons->network;
    const Ptr<Fabric> fabric = network.GetFabric();
    return GetLoneTransferTime(fabric ? fabric->GetTopologyNow() : network.GetTopology(),
                               network.GetIdealPath(GetSpec(), m_route),
                               bytes,
                               m_route.framing);
}

} // namespace ns3::dml::detail
