// SPDX-License-Identifier: GPL-2.0-only

#include "dml-switch-port.h"

#include "dml-buffer-plan.h"
#include "dml-forwarding.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace ns3::dml::detail
{

/// Thresholds scaled to slower ports would be a packet or two.
constexpr double LEAST_ECN_RATE = 10e9;

SwitchPort::SwitchPort(PortCommons& commons, LinkId link, const LinkSpec& spec, Switch& owner)
    : Port(commons, link, spec),
      m_classes(FIRST_DATA_QUEUE + commons.config.classes),
      m_switch(owner),
      m_classHeadroom(static_cast<int64_t>(GetClassHeadroom(spec, commons.config))),
      m_pauseFraction(owner.GetPauseFraction(spec.rate)),
      m_ecnRate(std::max(spec.rate, LEAST_ECN_RATE)),
      m_draws(RandomUse::Marking, link)
{
    // A queue that may hold a times the free pool stops at a / (1 + a) of it. With PFC it takes two
    // ports like this one to congest it, and each may hold its fraction.
    const double fraction = commons.config.pfc ? 2 * m_pauseFraction : owner.m_dropFraction;
    m_ecnCeiling = owner.m_ecnCeiling > 0 ? owner.m_ecnCeiling * fraction / (1 + fraction)
                                          : std::numeric_limits<double>::infinity();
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
SwitchPort::ForwardWithCare(Frame* frame, Ticks now)
{
    if (frame->hooked)
    {
        m_commons.frames.PrefetchField(*frame);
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
    if (frame->hooked)
    {
        egress->RunHook(&SwitchHook::OnEnqueue, *frame, now);
    }
    if (!egress->CanSendAtOnce(frame->queue, now))
    {
        egress->Enqueue(frame, *this, now);
        return;
    }
    if (frame->hooked)
    {
        egress->RunHook(&SwitchHook::OnDequeue, *frame, now);
    }
    egress->Transmit(frame, now);
}

void
SwitchPort::Enqueue(Frame* frame, SwitchPort& ingress, Ticks now)
{
    frame->ingressQueue = frame->queue;
    frame->queue = std::min(frame->queue, frame->owner->latestQueue);
    ClassState& state = m_classes[frame->queue];
    if (frame->queue >= FIRST_DATA_QUEUE)
    {
        if (!(m_commons.config.pfc ? ingress.AdmitLossless(*frame, now)
                                   : AdmitLossy(*frame) || Displace(frame, now)))
        {
            Drop(frame, DropReason::BufferFull, now);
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
    state.waiting.Push(frame);
    m_backlogged |= Bit(frame->queue);
    EnsureWake(now);
}

void
SwitchPort::Serve(Ticks now)
{
    if (HasWork())
    {
        const uint8_t queue = PickQueue();
        Transmit(queue == PAUSE_QUEUE ? MakePauseFrame() : Dequeue(queue, now), now);
    }
    m_awake = false;
    EnsureWake(now);
}

Frame*
SwitchPort::Dequeue(uint8_t queue, Ticks now)
{
    ClassState& state = m_classes[queue];
    Frame* frame = state.waiting.Pop();
    ExpectToSend(state.waiting.Front());
    m_backlogged &= state.waiting.IsEmpty() ? ~Bit(queue) : ~uint64_t{0};
    if (queue < FIRST_DATA_QUEUE)
    {
        return frame;
    }
    state.waitingBytes -= frame->wireBytes;
    m_waitingBytes -= frame->wireBytes;
    if (m_commons.config.pfc)
    {
        static_cast<SwitchPort*>(frame->handler)->ReleaseLossless(*frame, now);
    }
    else
    {
        m_switch.m_freeShared += frame->wireBytes;
        if (state.lottery)
        {
            state.lottery->NoteServed(frame);
        }
    }
    if (state.waitingBytes > 0 && frame->owner->ecn)
    {
        MarkIfCongested(*frame, state.waitingBytes);
    }
    if (frame->hooked)
    {
        RunHook(&SwitchHook::OnDequeue, *frame, now);
    }
    if (m_watched)
    {
        m_traces->queue(queue - FIRST_DATA_QUEUE, state.waitingBytes);
    }
    return frame;
}

void
SwitchPort::MarkIfCongested(Frame& frame, int64_t waitingBytes)
{
    const EcnProfile& profile = *frame.owner->ecn;
    double scale = profile.referenceRate > 0 ? m_ecnRate / profile.referenceRate : 1;
    const double ceiling = m_ecnCeiling * static_cast<double>(m_switch.m_freeShared + waitingBytes);
    if (const double mean = (profile.minBytes + profile.maxBytes) / 2; mean * scale > ceiling)
    {
        scale = ceiling / mean;
    }
    const double low = m_switch.m_ecnMin > 0 ? m_switch.m_ecnMin : profile.minBytes * scale;
    const double high = m_switch.m_ecnMax > 0 ? m_switch.m_ecnMax : profile.maxBytes * scale;
    const auto length = static_cast<double>(waitingBytes);
    // If the two cross, the one that the user set decides.
    const bool beyondHigh = length > high && (length > low || m_switch.m_ecnMax > 0);
    if (frame.marked || (!beyondHigh && length <= low))
    {
        return;
    }
    const double top =
        m_switch.m_ecnMaxProbability > 0 ? m_switch.m_ecnMaxProbability : profile.maxProbability;
    if (beyondHigh || m_draws.Uniform() * (high - low) < top * (length - low))
    {
        frame.marked = true;
        CountMark(frame);
    }
}

void
SwitchPort::Promote(const FrameOwner& owner, Ticks now)
{
    ClassState& target = m_classes[owner.latestQueue];
    for (uint8_t queue = owner.latestQueue + 1; (m_backlogged >> queue) != 0; ++queue)
    {
        ClassState& state = m_classes[queue];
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

} // namespace ns3::dml::detail
