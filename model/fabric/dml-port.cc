// SPDX-License-Identifier: GPL-2.0-only

#include "dml-port.h"

namespace ns3::dml::detail
{

Port::Port(PortCommons& commons, LinkId link, const LinkSpec& spec)
    : m_roundRobin(commons.config.roundRobin),
      m_ticksPerByte(8 * TicksPerSecond() / spec.rate),
      m_delay(spec.delay.GetTimeStep()),
      m_commons(commons),
      m_node(spec.from),
      m_link(link),
      m_rate(spec.rate),
      m_lossDraws(RandomUse::Loss, link)
{
    m_wake.handler = this;
    SetLossRate(spec.loss);
}

void
Port::Attach(Port& peer, uint32_t nodeContext)
{
    m_peer = &peer;
    context = nodeContext;
}

NodeId
Port::GetNode() const
{
    return m_node;
}

void
Port::SetRate(double rate)
{
    m_rate = rate;
    Reserve(m_reserved);
}

void
Port::Reserve(double bitsPerSecond)
{
    m_reserved = bitsPerSecond;
    m_ticksPerByte = 8 * TicksPerSecond() / (m_rate - std::min(bitsPerSecond, m_rate / 2));
}

void
Port::SetUp(bool isUp)
{
    m_isUp = isUp;
    UpdateInspection();
    if (!isUp)
    {
        ObeyPause(0, m_commons.lane.Now());
    }
}

bool
Port::IsUp() const
{
    return m_isUp;
}

LinkStats
Port::GetStats() const
{
    LinkStats stats = m_stats;
    stats.bytes += m_sentBytes;
    return stats;
}

void
Port::SetLossRate(double chance)
{
    if (chance > 0)
    {
        RequirePackets(m_commons.config, "loss", "link loss");
    }
    m_lossRate = chance;
    UpdateInspection();
}

void
Port::SetLossFilter(std::function<bool(const FrameInfo&)> isLost)
{
    if (isLost)
    {
        RequirePackets(m_commons.config, "loss", "link loss");
    }
    m_lossFilter = std::move(isLost);
    UpdateInspection();
}

PortTraces&
Port::Watch()
{
    if (!m_watched)
    {
        m_traces = std::make_unique<PortTraces>();
        m_watched = true;
        UpdateInspection();
        m_commons.NoteChange();
    }
    return *m_traces;
}

void
Port::ForgetListeners()
{
    m_watched = false;
    m_traces.reset();
    SetLossFilter(nullptr);
}

void
Port::UpdateInspection()
{
    m_inspectsArrivals = m_watched || !m_isUp || m_lossRate > 0 || m_lossFilter;
    LinkRisk risk = m_isUp ? LinkRisk::None : LinkRisk::Failure;
    risk = m_lossRate > 0 ? LinkRisk::Loss : risk;
    risk = m_lossRate >= 0.5 || m_lossFilter ? LinkRisk::HeavyLoss : risk;
    if (risk > m_risk)
    {
        m_risk = risk;
        m_commons.hasRiskyLink = true;
        m_commons.NoteChange();
    }
}

uint8_t
Port::PickDataQueue()
{
    const uint64_t ready = m_backlogged & ~m_paused & ~Bit(CONTROL_QUEUE);
    if (ready == 0 || (ready & Bit(PAUSE_QUEUE)) != 0)
    {
        return PickQueue();
    }
    return m_roundRobin ? PickInTurn(ready) : static_cast<uint8_t>(__builtin_ctzll(ready));
}

uint8_t
Port::PickInTurn(uint64_t ready)
{
    const uint64_t later = ready & ~(Bit(m_lastServed + 1) - 1);
    m_lastServed = static_cast<uint8_t>(__builtin_ctzll(later != 0 ? later : ready));
    return m_lastServed;
}

bool
Port::Inspect(Frame* frame, Ticks now)
{
    if (frame->kind != FrameKind::Pause && (!m_isUp || IsLost(*frame)))
    {
        m_peer->Drop(frame, m_isUp ? DropReason::LinkLoss : DropReason::LinkDown, now);
        return false;
    }
    if (m_watched)
    {
        m_traces->receive(Describe(*frame, *m_peer));
    }
    if (frame->kind == FrameKind::Pause)
    {
        ObeyPause(m_isUp ? frame->sequence : 0, now);
        m_commons.frames.Give(frame);
        return false;
    }
    return true;
}

bool
Port::IsLost(Frame& frame)
{
    return (m_lossRate > 0 && m_lossDraws.Uniform() < m_lossRate) ||
           (m_lossFilter && m_lossFilter(Describe(frame, *m_peer)));
}

void
Port::ObeyPause(uint64_t paused, Ticks now)
{
    const uint64_t changed = paused ^ m_paused;
    const uint64_t begun = __builtin_popcountll(changed & paused);
    m_stats.pauses += begun;
    m_commons.congestion.At(now).pauses += begun;
    m_paused = paused;
    EnsureWake(now);
    for (uint64_t left = m_watched ? changed : 0; left != 0; left &= left - 1)
    {
        const auto queue = static_cast<uint8_t>(__builtin_ctzll(left));
        m_traces->pause(queue - FIRST_DATA_QUEUE, IsPaused(queue));
    }
}

void
Port::Drop(Frame* frame, DropReason reason, Ticks now)
{
    ++m_stats.drops;
    ++m_commons.congestion.At(now).drops;
    if (m_watched)
    {
        m_traces->drop(Describe(*frame, *this), reason);
    }
    frame->owner->Discard(frame, reason, now);
}

void
Port::CountMark(Frame& frame)
{
    ++m_stats.marks;
    ++m_commons.congestion.At(m_commons.lane.Now()).marks;
    if (m_watched)
    {
        m_traces->mark(Describe(frame, *this));
    }
}

void
Port::TraceTransmit(Frame& frame) const
{
    m_traces->transmit(Describe(frame, *this));
}

FrameInfo
Port::Describe(Frame& frame, const Port& sender)
{
    FrameInfo info{};
    info.kind = frame.kind;
    info.wireBytes = frame.wireBytes;
    if (frame.kind == FrameKind::Pause)
    {
        info.source = sender.m_node;
        info.destination = sender.m_peer->m_node;
        info.pausedClasses = frame.sequence >> FIRST_DATA_QUEUE;
        return info;
    }
    const FrameOwner& owner = *frame.owner;
    info.source = frame.IsForward() ? owner.dataSource : owner.dataDestination;
    info.destination = frame.IsForward() ? owner.dataDestination : owner.dataSource;
    info.trafficClass = std::max(frame.queue, FIRST_DATA_QUEUE) - FIRST_DATA_QUEUE;
    info.sequence = frame.sequence;
    info.payloadBytes = frame.HasPayload() ? frame.payloadBytes : 0;
    info.marked = frame.marked;
    info.ecnCapable = frame.HasPayload() && owner.ecn;
    info.requestsAck = frame.kind == FrameKind::Data && frame.requestsAck;
    owner.Describe(frame, info);
    return info;
}

} // namespace ns3::dml::detail
