// SPDX-License-Identifier: GPL-2.0-only

// How a QueuePair finds and repairs losses, and follows new routes.

#include "dml-queue-pair.h"

#include "ns3/dml-error.h"
#include "ns3/dml-forwarding.h"

#include <algorithm>

namespace ns3::dml::detail
{

uint64_t
QueuePair::ReadSack(Frame& frame)
{
    uint64_t newBytes =
        m_scoreboard->NoteArrived({std::min(m_acknowledged, frame.sequence), frame.sequence});
    if (frame.hasSack)
    {
        for (const Range& block : m_fabric.frames.GetExtras(frame).sack)
        {
            newBytes += m_scoreboard->NoteArrived(block);
        }
    }
    return newBytes;
}

void
QueuePair::DetectLoss(const Frame& ack, Ticks now)
{
    if (!m_scoreboard)
    {
        if (ack.kind == FrameKind::Nak && ack.sequence == m_acknowledged)
        {
            Recover(LossSignal::Nak);
        }
        return;
    }
    // By time, as in RACK: a packet is lost once one sent after it has arrived. Where packets can
    // overtake, that one must have been sent a round trip after it.
    const Ticks rtt = now - ack.sentAt;
    const bool mayReorder =
        !m_fabric.forwarding->IsPerFlow() || (m_lastDetour >= 0 && ack.sentAt - rtt < m_lastDetour);
    if (m_retransmitTimer.MayHaveLost() &&
        m_scoreboard->DeclareLostBefore(ack.sentAt - (mayReorder ? rtt : 0)))
    {
        m_control->OnLoss(LossSignal::Nak);
    }
}

void
QueuePair::Recover(LossSignal signal)
{
    m_control->OnLoss(signal);
    m_retransmitTimer.Stop();
    m_requestedEnd = m_acknowledged;
    if (m_scoreboard)
    {
        m_scoreboard->DeclareLostBefore(NEVER);
    }
    else
    {
        m_next = m_acknowledged;
        m_messageEnd = 0;
    }
    // Senders that went on at full rate would keep the queue that dropped them full of packets
    // that are of no use, and an incast would hardly end.
    m_probeWindow =
        static_cast<uint64_t>(m_pathInfo.baseRtt.GetSeconds() * m_pathInfo.bottleneckRate / 8);
}

void
QueuePair::Discard(Frame* frame, DropReason reason, Ticks now)
{
    Release(frame);
    m_retransmitTimer.NoteLoss(now, m_sentEnd, reason == DropReason::LinkLoss);
}

void
QueuePair::Reroute()
{
    m_forward.GetNic().Withdraw(*this);
    m_back.Update();
    if (m_forward.Update())
    {
        nics = m_forward.GetNics();
        m_startsRun = true;
        m_lastDetour = m_fabric.lane.Now();
    }
    Proceed(m_fabric.lane.Now());
}

void
QueuePair::SetRoute(uint32_t route)
{
    m_forward.Choose(route);
    if (!IsClosed())
    {
        Reroute();
    }
}

LinkShares
QueuePair::GetRouteLinks(uint32_t route) const
{
    return m_forward.GetLinks(route);
}

std::string
QueuePair::DescribeStall() const
{
    if (IsClosed() || m_acknowledged == GetBytesQueued())
    {
        return "";
    }
    if (m_forward.IsCut())
    {
        return Concat("failed links have cut host ",
                      dataSource,
                      " off from host ",
                      dataDestination);
    }
    return m_retransmitTimer.HasGivenUp() ? Concat("host ",
                                                   dataSource,
                                                   " gave up on reaching host ",
                                                   dataDestination,
                                                   " after ",
                                                   m_commons->retransmit.retryLimit,
                                                   " retries were lost")
                                          : "";
}

} // namespace ns3::dml::detail
