// SPDX-License-Identifier: GPL-2.0-only

#include "dml-loss-recovery.h"

#include <algorithm>

namespace ns3::dml::detail
{

LossRecovery::LossRecovery(bool isSelective,
                           EventLane& lane,
                           uint32_t context,
                           const RetransmitSettings& settings,
                           Ticks baseRtt,
                           std::function<void(Ticks)> onTimeout)
    : timer(lane, context, settings, baseRtt, std::move(onTimeout)),
      m_scoreboard(isSelective ? std::make_unique<Scoreboard>() : nullptr)
{
}

Range
LossRecovery::TakeRepair()
{
    return m_scoreboard->TakeLost();
}

void
LossRecovery::NoteSent(const Frame& frame, Ticks now)
{
    const uint64_t end = frame.sequence + frame.payloadBytes;
    m_next = std::max(m_next, end);
    if (m_scoreboard)
    {
        m_scoreboard->NoteSent({frame.sequence, end}, now);
    }
    if (frame.requestsAck)
    {
        m_requestedEnd = std::max(m_requestedEnd, end);
        m_openRequest = now;
        timer.NoteAckRequested(now);
    }
}

uint64_t
LossRecovery::ReadAck(Frame& ack, FramePool& frames, Ticks now)
{
    NoteAnswer(ack.sentAt);
    const Range inOrder{std::min(m_acknowledged, ack.sequence), ack.sequence};
    uint64_t newBytes =
        m_scoreboard ? m_scoreboard->NoteArrived(inOrder) : inOrder.end - inOrder.begin;
    if (ack.hasSack)
    {
        for (const Range& block : frames.GetExtras(ack).sack)
        {
            newBytes += m_scoreboard->NoteArrived(block);
        }
    }
    m_acknowledged = std::max(m_acknowledged, ack.sequence);
    m_next = std::max(m_next, m_acknowledged);
    if (newBytes > 0)
    {
        m_probeWindow = NOT_PROBING;
        timer.NoteProgress(now, now - ack.sentAt, m_acknowledged, AwaitsAck());
    }
    return newBytes;
}

bool
LossRecovery::RevealsLoss(const Frame& ack, bool mayReorder, Ticks now)
{
    if (!m_scoreboard)
    {
        return ack.kind == FrameKind::Nak && ack.sequence == m_acknowledged;
    }
    // By time, as in RACK: a packet is lost once one sent after it has arrived. Where packets can
    // overtake, that one must have been sent a round trip after it.
    return timer.MayHaveLost() &&
           m_scoreboard->DeclareLostBefore(ack.sentAt - (mayReorder ? now - ack.sentAt : 0));
}

void
LossRecovery::StartOver(uint64_t probeBytes)
{
    timer.Stop();
    m_requestedEnd = m_acknowledged;
    m_probeWindow = probeBytes;
    if (m_scoreboard)
    {
        m_scoreboard->DeclareLostBefore(NEVER);
    }
    else
    {
        m_next = m_acknowledged;
    }
}

void
LossRecovery::SkipTo(uint64_t end)
{
    if (m_scoreboard)
    {
        m_scoreboard->NoteArrived({m_acknowledged, end});
    }
    m_next = m_acknowledged = end;
}

} // namespace ns3::dml::detail
