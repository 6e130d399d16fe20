// SPDX-License-Identifier: GPL-2.0-only

#include "dml-switch-port.h"

#include "dml-forwarding.h"

#include <algorithm>
#include <utility>

namespace ns3::dml::detail
{

SwitchPort::SwitchPort(PortCommons& commons,
                       LinkId link,
                       const LinkSpec& spec,
                       Switch& owner,
                       bool leadsToHost)
    : Port(commons, link, spec),
      m_classes(FIRST_DATA_QUEUE + commons.config.classes),
      m_switch(owner),
      m_pfc(owner.MakeIngress(spec, commons.config)),
      m_marker(owner.MakeMarker(spec, commons.config, leadsToHost)),
      m_queueLimit(owner.GetQueueLimit(spec, commons.config)),
      m_draws(RandomUse::Marking, link)
{
}

void
SwitchPort::Handle(Event* event, Ticks now)
{
    if (IsWake(event))
    {
        Serve(now);
    }
    else if (auto* frame = static_cast<Frame*>(event); Accept(frame, now))
    {
        if (frame->route == nullptr || frame->hooked)
        {
            ForwardWithCare(frame, now);
            return;
        }
        auto& egress = static_cast<SwitchPort&>(**frame->route++);
        if (egress.CanSendAtOnce(frame->queue, now))
        {
            egress.Transmit(frame, now);
        }
        else
        {
            egress.Enqueue(frame, *this, now);
        }
    }
}

void
SwitchPort::PrefetchFor(const Event* event) const
{
    constexpr size_t USED_BYTES = sizeof(*this) - sizeof(m_hooks);
    if (IsWake(event))
    {
        Prefetch(this, USED_BYTES);
        if (m_expected != nullptr)
        {
            Prefetch(m_expected->route);
            Prefetch(m_expected->owner);
        }
    }
    else if (const Frame& frame = *static_cast<const Frame*>(event); frame.route != nullptr)
    {
        Prefetch(frame.route);
    }
    else if (m_commons.forwarding->IsBySender() && frame.kind == FrameKind::Data &&
             !frame.owner->stopsAtSwitches)
    {
        Prefetch(m_commons.forwarding->ChoosePort(GetNode(), frame, 0), USED_BYTES);
    }
}

void
SwitchPort::ForwardWithCare(Frame* frame, Ticks now)
{
    if (frame->hooked)
    {
        m_commons.frames.PrefetchField(*frame);
    }
    else if (frame->owner->stopsAtSwitches)
    {
        frame->owner->Deliver(frame, now);
        return;
    }
    SwitchPort* egress = frame->route != nullptr
                             ? static_cast<SwitchPort*>(*frame->route++)
                             : m_commons.forwarding->ChoosePort(GetNode(), *frame, now);
    if (egress == nullptr)
    {
        // Counted on the link by which it came.
        GetPeer().Drop(frame, DropReason::LinkDown, now);
        return;
    }
    if (!frame->hooked || egress->GetHooks().Run(&SwitchHook::OnEnqueue, *frame, now))
    {
        egress->Send(frame, now);
    }
}

void
SwitchPort::Send(Frame* frame, Ticks now)
{
    if (!CanSendAtOnce(frame->queue, now))
    {
        Enqueue(frame, static_cast<SwitchPort&>(*frame->handler), now);
        return;
    }
    if (frame->hooked)
    {
        GetHooks().Run(&SwitchHook::OnDequeue, *frame, now);
    }
    Transmit(frame, now);
}

void
SwitchPort::Enqueue(Frame* frame, SwitchPort& ingress, Ticks now)
{
    frame->ingressQueue = frame->queue;
    // The first test spares an ACK the wait for its owner's memory.
    if (frame->queue > FIRST_DATA_QUEUE && frame->queue > frame->owner->latestQueue)
    {
        frame->queue = frame->owner->latestQueue;
        frame->startsRun = true;
    }
    ClassQueue& state = m_classes[frame->queue];
    if (frame->queue >= FIRST_DATA_QUEUE)
    {
        if (!(m_commons.config.pfc ? ingress.AdmitLossless(*frame, now) : AdmitLossy(frame, now)))
        {
            Shed(frame, now);
            return;
        }
        state.waitingBytes += frame->wireBytes;
        m_waitingBytes += frame->wireBytes;
        m_stats.peakQueueBytes = std::max<uint64_t>(m_stats.peakQueueBytes, m_waitingBytes);
        uint64_t& recentPeak = m_commons.congestion.At(now).peakQueueBytes;
        recentPeak = std::max<uint64_t>(recentPeak, m_waitingBytes);
        if (m_watched)
        {
            m_traces->queue(frame->queue - FIRST_DATA_QUEUE, state.waitingBytes);
        }
    }
    if (state.waiting.IsEmpty() && frame->queue >= FIRST_DATA_QUEUE)
    {
        ExpectToSend(m_expected = frame);
    }
    state.waiting.Push(frame);
    m_backlogged |= Bit(frame->queue);
    EnsureWake(now);
}

bool
SwitchPort::AdmitLossless(const Frame& frame, Ticks now)
{
    const uint64_t paused = m_pfc.GetPaused();
    const bool fits = m_pfc.Admit(frame.ingressQueue, frame.wireBytes);
    if (fits)
    {
        AnnouncePauses(paused, now);
    }
    return fits;
}

bool
SwitchPort::AdmitLossy(Frame* frame, Ticks now)
{
    ClassQueue& state = m_classes[frame->queue];
    SharedBuffer& buffer = m_switch.m_buffer;
    if (static_cast<double>(state.waitingBytes + frame->wireBytes) <= m_queueLimit &&
        buffer.Allows(state.waitingBytes, frame->wireBytes, m_switch.m_dropFraction))
    {
        buffer.freeBytes -= frame->wireBytes;
        return true;
    }
    if (m_switch.m_dropCandidates == 0)
    {
        return false;
    }
    if (!state.lottery)
    {
        state.lottery = std::make_unique<DropLottery>(m_switch.m_dropCandidates);
    }
    Frame* loser = state.lottery->Draw(state.waiting, frame, m_draws);
    if (loser == frame)
    {
        return false;
    }
    state.waitingBytes -= loser->wireBytes;
    m_waitingBytes -= loser->wireBytes;
    buffer.freeBytes += loser->wireBytes - frame->wireBytes;
    Shed(loser, now);
    return true;
}

void
SwitchPort::Shed(Frame* frame, Ticks now)
{
    const Overflow usual = m_commons.config.trimming ? Overflow::Trim : Overflow::Drop;
    if (frame->kind != FrameKind::Data ||
        (frame->hooked ? GetHooks().Judge(*frame, usual) : usual) == Overflow::Drop)
    {
        Drop(frame, DropReason::BufferFull, now);
        return;
    }
    ++m_stats.trims;
    frame->kind = FrameKind::Trimmed;
    frame->wireBytes = std::max(frame->wireBytes - frame->payloadBytes, 1U);
    frame->queue = CONTROL_QUEUE;
    frame->hooked = false;
    frame->wasTrimmedLast = m_marker.isLastHop;
    m_classes[CONTROL_QUEUE].waiting.Push(frame);
    m_backlogged |= Bit(CONTROL_QUEUE);
    EnsureWake(now);
}

void
SwitchPort::Serve(Ticks now)
{
    if (HasWork())
    {
        // Headers go first, but get at most half of the link, or a large incast would send nothing
        // else.
        const bool isDataDue = m_headerBytes > 0 && m_headerBytes >= m_commons.config.payload;
        const uint8_t queue = isDataDue ? PickDataQueue() : PickQueue();
        Transmit(queue == PAUSE_QUEUE ? MakePauseFrame() : Dequeue(queue, now), now);
    }
    m_awake = false;
    EnsureWake(now);
}

Frame*
SwitchPort::Dequeue(uint8_t queue, Ticks now)
{
    ClassQueue& state = m_classes[queue];
    Frame* frame = state.waiting.Pop();
    if (queue >= FIRST_DATA_QUEUE)
    {
        m_expected = state.waiting.Front();
    }
    ExpectToSend(m_expected);
    m_backlogged &= state.waiting.IsEmpty() ? ~Bit(queue) : ~uint64_t{0};
    if (queue < FIRST_DATA_QUEUE)
    {
        m_headerBytes +=
            frame->kind == FrameKind::Trimmed && m_waitingBytes > 0 ? frame->wireBytes : 0;
        return frame;
    }
    m_headerBytes = 0;
    state.waitingBytes -= frame->wireBytes;
    m_waitingBytes -= frame->wireBytes;
    if (m_commons.config.pfc)
    {
        auto& ingress = static_cast<SwitchPort&>(*frame->handler);
        const uint64_t paused = ingress.m_pfc.GetPaused();
        ingress.m_pfc.Release(frame->ingressQueue, frame->wireBytes);
        ingress.AnnouncePauses(paused, now);
    }
    else
    {
        m_switch.m_buffer.freeBytes += frame->wireBytes;
        if (state.lottery)
        {
            state.lottery->NoteServed(frame);
        }
    }
    if (state.waitingBytes > 0 && frame->owner->ecn && !frame->marked &&
        m_marker.Marks(*frame->owner->ecn,
                       state.waitingBytes,
                       m_switch.m_buffer.freeBytes,
                       m_draws))
    {
        frame->marked = true;
        CountMark(*frame);
    }
    if (frame->hooked)
    {
        GetHooks().Run(&SwitchHook::OnDequeue, *frame, now);
    }
    if (m_watched)
    {
        m_traces->queue(queue - FIRST_DATA_QUEUE, state.waitingBytes);
    }
    return frame;
}

void
SwitchPort::Promote(const FrameOwner& owner, Ticks now)
{
    ClassQueue& target = m_classes[owner.latestQueue];
    for (uint8_t queue = owner.latestQueue + 1; (m_backlogged >> queue) != 0; ++queue)
    {
        ClassQueue& state = m_classes[queue];
        const int64_t bytesBefore = state.waitingBytes;
        state.lottery.reset();
        for (IntrusiveFifo<Frame> old = std::exchange(state.waiting, {}); !old.IsEmpty();)
        {
            Frame* frame = old.Pop();
            if (frame->owner != &owner)
            {
                state.waiting.Push(frame);
                continue;
            }
            frame->queue = owner.latestQueue;
            frame->startsRun = true;
            state.waitingBytes -= frame->wireBytes;
            target.waitingBytes += frame->wireBytes;
            target.waiting.Push(frame);
            m_backlogged |= Bit(owner.latestQueue);
        }
        m_backlogged &= state.waiting.IsEmpty() ? ~Bit(queue) : ~uint64_t{0};
        if (m_watched && state.waitingBytes != bytesBefore)
        {
            m_traces->queue(queue - FIRST_DATA_QUEUE, state.waitingBytes);
            m_traces->queue(owner.latestQueue - FIRST_DATA_QUEUE, target.waitingBytes);
        }
    }
    EnsureWake(now);
}

void
SwitchPort::AnnouncePauses(uint64_t before, Ticks now)
{
    if (m_pfc.GetPaused() != before)
    {
        m_backlogged |= Bit(PAUSE_QUEUE);
        EnsureWake(now);
    }
}

Frame*
SwitchPort::MakePauseFrame()
{
    // One frame tells the state of every class, so pause frames never queue behind each other.
    m_backlogged &= ~Bit(PAUSE_QUEUE);
    Frame* frame = m_commons.frames.Take();
    frame->route = nullptr;
    frame->kind = FrameKind::Pause;
    frame->wireBytes = PAUSE_FRAME_BYTES;
    frame->sequence = m_pfc.GetPaused();
    return frame;
}

void
SwitchPort::SetUp(bool isUp)
{
    Port::SetUp(isUp);
    // The neighbour forgot its pauses when the link failed.
    if (isUp)
    {
        AnnouncePauses(0, m_commons.lane.Now());
    }
}

std::vector<const Port*>
SwitchPort::GetIngressPorts(uint8_t queue) const
{
    std::vector<const Port*> ports;
    const IntrusiveFifo<Frame>& waiting = m_classes[queue].waiting;
    for (const Frame* frame = waiting.Front(); frame != nullptr;
         frame = IntrusiveFifo<Frame>::After(frame))
    {
        const auto* ingress = static_cast<const Port*>(frame->handler);
        if (std::find(ports.begin(), ports.end(), ingress) == ports.end())
        {
            ports.push_back(ingress);
        }
    }
    return ports;
}

PortHooks&
SwitchPort::GetHooks()
{
    if (!m_hooks)
    {
        m_hooks.emplace(*this, m_commons);
        m_sentByQueue = std::make_unique<decltype(m_sentByQueue)::element_type>();
    }
    return *m_hooks;
}

void
SwitchPort::ClearHooks()
{
    if (m_hooks)
    {
        m_hooks->Clear();
    }
}

void
SwitchPort::ForgetListeners()
{
    ClearHooks();
    Port::ForgetListeners();
}

double
SwitchPort::GetUnmarkedBytes(const EcnProfile& profile) const
{
    // Thresholds that were set by hand may lie beyond the buffer.
    constexpr double MOST_SHARE = 0.05;
    const int64_t freeBytes = m_switch.m_buffer.freeBytes;
    return std::min({m_marker.GetUnmarkedBytes(profile, freeBytes),
                     MOST_SHARE * static_cast<double>(freeBytes),
                     m_queueLimit / 2});
}

uint32_t
SwitchPort::MarkModelled(const EcnProfile& profile, double waitingBytes, uint32_t packets)
{
    const auto waiting = static_cast<int64_t>(waitingBytes);
    const double chance =
        m_marker.GetChance(profile, waiting, m_switch.m_buffer.freeBytes - waiting);
    uint32_t marks = chance >= 1 ? packets : 0;
    // One draw and a walk along the binomial distribution, where there would be one for each
    // packet.
    if (chance > 0 && chance < 1)
    {
        double term = 1;
        for (uint32_t packet = 0; packet < packets; ++packet)
        {
            term *= 1 - chance;
        }
        for (double left = m_draws.Uniform(); left >= term && marks < packets; ++marks)
        {
            left -= term;
            term *= chance / (1 - chance) * (packets - marks) / (marks + 1);
        }
    }
    CongestionCounts& recent = m_commons.congestion.At(m_commons.lane.Now());
    recent.marks += marks;
    m_stats.marks += marks;
    recent.peakQueueBytes = std::max<uint64_t>(recent.peakQueueBytes, waiting);
    m_stats.peakQueueBytes = std::max<uint64_t>(m_stats.peakQueueBytes, waiting);
    return marks;
}

double
SwitchPort::GetModelledLimit(double waitingBytes) const
{
    const double fraction = m_commons.config.pfc ? m_pfc.GetFraction() : m_switch.m_dropFraction;
    return std::min(m_queueLimit,
                    fraction * (static_cast<double>(m_switch.m_buffer.freeBytes) - waitingBytes));
}

uint64_t
SwitchPort::GetWaitingBytes() const
{
    return m_waitingBytes;
}

uint64_t
SwitchPort::GetWaitingBytes(uint32_t trafficClass) const
{
    return trafficClass < m_commons.config.classes
               ? m_classes[FIRST_DATA_QUEUE + trafficClass].waitingBytes
               : 0;
}

uint64_t
SwitchPort::GetQueuesBehind(uint32_t trafficClass) const
{
    const bool isNone = m_commons.config.roundRobin || trafficClass >= NetworkConfig::MAX_CLASSES;
    return isNone ? 0 : ~(Bit(FIRST_DATA_QUEUE + trafficClass + 1) - 1);
}

uint64_t
SwitchPort::GetWaitingBytesBehind(uint32_t trafficClass) const
{
    uint64_t bytes = 0;
    for (uint64_t left = m_backlogged & GetQueuesBehind(trafficClass); left != 0; left &= left - 1)
    {
        bytes += m_classes[__builtin_ctzll(left)].waitingBytes;
    }
    return bytes;
}

uint64_t
SwitchPort::GetSentBytesBehind(uint32_t trafficClass) const
{
    uint64_t bytes = 0;
    for (uint64_t left = m_sentQueues & GetQueuesBehind(trafficClass); left != 0; left &= left - 1)
    {
        bytes += (*m_sentByQueue)[__builtin_ctzll(left)];
    }
    return bytes;
}

} // namespace ns3::dml::detail
