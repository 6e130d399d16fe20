// SPDX-License-Identifier: GPL-2.0-only

#include "dml-tcp-socket.h"

#include "ns3/boolean.h"
#include "ns3/dml-compat.h"
#include "ns3/dml-error.h"
#include "ns3/dml-registry.h"
#include "ns3/ipv4-end-point.h"
#include "ns3/node.h"
#include "ns3/rtt-estimator.h"
#include "ns3/tcp-header.h"
#include "ns3/tcp-l4-protocol.h"
#include "ns3/tcp-recovery-ops.h"
#include "ns3/tcp-rx-buffer.h"
#include "ns3/tcp-tx-buffer.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ns3::dml::detail
{

Ptr<DataCentreSocket>
DataCentreSocket::Make(const Ptr<Node>& node,
                       const Ptr<TcpCongestionOps>& algorithm,
                       const TcpSettings& settings)
{
    const auto tcp = node->GetObject<TcpL4Protocol>();
    TypeIdValue recovery;
    tcp->GetAttribute("RecoveryType", recovery);
    const auto rtt = CreateObject<RttMeanDeviation>();
    rtt->SetAttribute("InitialEstimation", TimeValue(settings.leastTimeout));

    auto socket = CreateObject<DataCentreSocket>();
    socket->SetNode(node);
    socket->SetTcp(tcp);
    socket->SetRtt(rtt);
    socket->Configure(settings);
    // An algorithm that does its own rate control, such as BBR, has no use for the socket's cuts.
    socket->SetUseEcn(settings.useEcn && !algorithm->HasCongControl() ? TcpSocketState::On
                                                                      : TcpSocketState::Off);
    socket->SetCongestionControlAlgorithm(algorithm);
    socket->SetRecoveryAlgorithm(Instantiate<TcpRecoveryOps>(recovery.Get()));
    return socket;
}

void
DataCentreSocket::Configure(const TcpSettings& settings)
{
    SetSegSize(settings.segmentBytes);
    SetSndBufSize(settings.bufferBytes);
    SetRcvBufSize(settings.bufferBytes);
    SetInitialCwnd(settings.initialSegments);
    SetInitialSSThresh(settings.bufferBytes);
    SetDelAckMaxCount(1);
    SetTcpNoDelay(true);
    SetSynRetries(settings.retryLimit);
    SetDataRetries(settings.retryLimit);
    SetConnTimeout(settings.leastTimeout);
    SetMinRto(settings.leastTimeout);
    // The least margin over the smoothed RTT, which is then what it is in Linux.
    SetClockGranularity(settings.leastTimeout);
    // Timestamps count milliseconds, and would round every RTT away.
    SetAttribute("Timestamp", BooleanValue(false));
    m_tcb->m_maxPacingRate = DataRate(static_cast<uint64_t>(settings.lineRate));
    m_tcb->m_pacingRate = m_tcb->m_maxPacingRate;
    m_restartsAfterIdle = settings.restartsAfterIdle;
    m_tcb->m_cWnd.ConnectWithoutContext(MakeCallback(&DataCentreSocket::ReportWindow, this));
    m_txTrace.ConnectWithoutContext(MakeCallback(&DataCentreSocket::NoteSent, this));
    m_txTrace.ConnectWithoutContext(MakeCallback(&DataCentreSocket::WriteDscp, this));
    m_rxTrace.ConnectWithoutContext(MakeCallback(&DataCentreSocket::PreventOverflow, this));
}

uint16_t
DataCentreSocket::BindAnyPort()
{
    if (Bind() != 0)
    {
        throw Error(Concat("node ", m_node->GetId(), " has no TCP port left for a connection"));
    }
    return m_endPoint->GetLocalPort();
}

void
DataCentreSocket::SetDscp(uint8_t dscp)
{
    m_dscp = dscp;
}

void
DataCentreSocket::UseSmallQueue(PacketFlow& flow, uint32_t segments)
{
    m_nicQueue = &flow;
    flow.LimitBacklog(segments, [this] {
        // In an event of its own, since the NIC is in the middle of a turn.
        if (m_sendPendingDataEvent.IsExpired() && AvailableWindow() > 0)
        {
            m_sendPendingDataEvent =
                ScheduleAction(Time(0), [this] { SendPendingData(m_connected); });
        }
    });
}

void
DataCentreSocket::Pace(double gapTicks)
{
    const double now = Simulator::Now().GetDouble();
    if (m_paceEnd > now)
    {
        m_paceEnd = now + (m_paceEnd - now) * gapTicks / m_paceGap;
        AwaitPace();
    }
    m_paceGap = gapTicks;
}

void
DataCentreSocket::AwaitPace()
{
    m_paceEvent.Cancel();
    const auto delay = static_cast<uint64_t>(std::ceil(m_paceEnd - Simulator::Now().GetDouble()));
    m_paceEvent = ScheduleAction(TimeStep(delay), [this] { SendPendingData(m_connected); });
}

uint32_t
DataCentreSocket::AvailableWindow() const
{
    const bool isHeld = (m_nicQueue != nullptr && m_nicQueue->IsFull()) ||
                        (m_paceGap > 0 && m_paceEnd > Simulator::Now().GetDouble());
    return isHeld ? 0 : TcpSocketBase::AvailableWindow();
}

int
DataCentreSocket::Send(Ptr<Packet> data, uint32_t flags)
{
    // As in Linux, an algorithm with its own rate control has its own rule.
    if (m_restartsAfterIdle && m_txBuffer->Size() == 0 && !m_congestionControl->HasCongControl())
    {
        RestartIfIdle();
    }
    return TcpSocketBase::Send(data, flags);
}

void
DataCentreSocket::RestartIfIdle()
{
    Time idle = Simulator::Now() - m_lastSent;
    uint32_t window = m_tcb->m_cWnd;
    const uint32_t least = GetInitialCwnd() * m_tcb->m_segmentSize;
    if (idle <= m_rto.Get() || window <= least)
    {
        return;
    }
    m_congestionControl->CwndEvent(m_tcb, TcpSocketState::CA_EVENT_CWND_RESTART);
    if (m_tcb->m_congState != TcpSocketState::CA_CWR)
    {
        m_tcb->m_ssThresh = std::max(m_tcb->m_ssThresh.Get(), window / 4 * 3);
    }
    for (; idle > m_rto.Get() && window > least; idle -= m_rto.Get())
    {
        window /= 2;
    }
    m_tcb->m_cWnd = std::max(window, least);
}

void
DataCentreSocket::NoteSent(Ptr<const Packet> payload,
                           const TcpHeader& header,
                           Ptr<const TcpSocketBase>)
{
    if (payload->GetSize() == 0)
    {
        return;
    }
    m_lastSent = Simulator::Now();
    if (m_paceGap > 0)
    {
        // The tick that an event is rounded up by is made good.
        m_paceEnd = std::max(m_paceEnd, m_lastSent.GetDouble() - 1) +
                    m_paceGap * payload->GetSize() / m_tcb->m_segmentSize;
        m_paceEnd = std::max(m_paceEnd, m_lastSent.GetDouble());
        AwaitPace();
    }
    const uint32_t inFlight = m_txBuffer->BytesInFlight();
    const bool isFull = inFlight + m_tcb->m_segmentSize > m_tcb->m_cWnd;
    const bool isOver = GetSequenceGap(m_use.end, m_txBuffer->HeadSequence()) >= 0;
    if (isOver || isFull || (!m_use.isFull && inFlight > m_use.mostInFlight))
    {
        m_use = {isFull,
                 inFlight,
                 std::max(header.GetSequenceNumber() + static_cast<int32_t>(payload->GetSize()),
                          m_tcb->m_highTxMark.Get())};
    }
}

void
DataCentreSocket::ReportWindow(uint32_t /*before*/, uint32_t bytes)
{
    if (!m_windowCap && std::exchange(m_reportedWindow, bytes) != bytes)
    {
        windowTrace(bytes);
    }
}

void
DataCentreSocket::WriteDscp(Ptr<const Packet> packet, const TcpHeader&, Ptr<const TcpSocketBase>)
{
    // SetIpTos will not do: a socket that has a TOS stops making its packets ECN-capable.
    SocketIpTosTag tag;
    const uint8_t ecn = ConstCast<Packet>(packet)->RemovePacketTag(tag) ? tag.GetTos() & 3 : 0;
    tag.SetTos((packet->GetSize() > 0 ? m_dscp : CONTROL_DSCP) << 2 | ecn);
    packet->AddPacketTag(tag);
}

void
DataCentreSocket::PreventOverflow(Ptr<const Packet>, const TcpHeader&, Ptr<const TcpSocketBase>)
{
    // The socket remembers where it last saw congestion. Once that is 2 GiB ago it seems to lie
    // ahead, and marks would be ignored for the next 2 GiB.
    const auto follow = [](auto& remembered, SequenceNumber32 now) {
        constexpr int32_t DISTANT = 1 << 29;
        if (GetSequenceGap(remembered, now) > 2 * DISTANT)
        {
            remembered = now - DISTANT;
        }
    };
    follow(m_ecnCESeq, m_tcb->m_rxBuffer->NextRxSequence());
    follow(m_ecnEchoSeq, m_txBuffer->HeadSequence());
    follow(m_ecnCWRSeq, m_txBuffer->HeadSequence());
    follow(m_recover, m_txBuffer->HeadSequence());
    // Some algorithms go on widening a window that the buffer does not let them use.
    m_tcb->m_cWnd = std::min(m_tcb->m_cWnd.Get(), GetSndBufSize());
}

void
DataCentreSocket::ReceivedAck(Ptr<Packet> packet, const TcpHeader& header)
{
    // Slow start may run ahead of what is used, up to twice as much.
    const uint32_t window = m_tcb->m_cWnd;
    const bool isUsed =
        m_use.isFull || (window < m_tcb->m_ssThresh && window < 2 * m_use.mostInFlight);
    const bool isCapped =
        m_nicQueue != nullptr && !isUsed && m_tcb->m_congState == TcpSocketState::CA_OPEN;
    m_windowCap = isCapped ? window : UINT32_MAX;
    TcpSocketBase::ReceivedAck(packet, header);
    m_windowCap.reset();
    ReportWindow(window, m_tcb->m_cWnd);
    // While it cuts, the socket sends as much as was just acknowledged. After a message's short
    // last segment that is less than a whole one, and no further ACK would come to raise it.
    if (m_tcb->m_cWnd < m_tcb->m_segmentSize)
    {
        m_tcb->m_cWnd = m_tcb->m_segmentSize;
        SendPendingData(m_connected);
    }
}

void
DataCentreSocket::NewAck(const SequenceNumber32& ack, bool resetsTimeout)
{
    // The algorithm has just had its say, and nothing has been sent yet.
    m_tcb->m_cWnd = std::min(m_tcb->m_cWnd.Get(), m_windowCap.value_or(UINT32_MAX));
    TcpSocketBase::NewAck(ack, resetsTimeout);
}

Ptr<TcpSocketBase>
DataCentreSocket::Fork()
{
    return this;
}

void
DataCentreSocket::CompleteFork(Ptr<Packet> packet,
                               const TcpHeader& header,
                               const Address& from,
                               const Address& to)
{
    if (m_state == LISTEN)
    {
        DeallocateEndPoint();
        TcpSocketBase::CompleteFork(packet, header, from, to);
    }
}

void
DataCentreSocket::Abort()
{
    if (m_nicQueue != nullptr)
    {
        std::exchange(m_nicQueue, nullptr)->LimitBacklog(0, nullptr);
    }
    m_state = CLOSED;
    m_paceEvent.Cancel();
    CancelAllTimers();
    DeallocateEndPoint();
}

} // namespace ns3::dml::detail
