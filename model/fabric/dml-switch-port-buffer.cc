// SPDX-License-Identifier: GPL-2.0-only

// What a SwitchPort takes of the shared buffer, and when it pauses its neighbour.

#include "dml-switch-port.h"

#include <algorithm>
#include <utility>

namespace ns3::dml::detail
{

bool
SwitchPort::AdmitLossy(const Frame& frame)
{
    const int64_t free = m_switch.m_freeShared;
    const auto wanted = static_cast<double>(m_classes[frame.queue].waitingBytes + frame.wireBytes);
    if (frame.wireBytes > free || wanted > m_switch.m_dropFraction * static_cast<double>(free))
    {
        return false;
    }
    m_switch.m_freeShared -= frame.wireBytes;
    return true;
}

bool
SwitchPort::Displace(Frame* frame, Ticks now)
{
    if (m_switch.m_dropCandidates == 0)
    {
        return false;
    }
    ClassState& state = m_classes[frame->queue];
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
    m_switch.m_freeShared += loser->wireBytes - frame->wireBytes;
    Drop(loser, DropReason::BufferFull, now);
    return true;
}

bool
SwitchPort::AdmitLossless(const Frame& frame, Ticks now)
{
    ClassState& state = m_classes[frame.ingressQueue];
    const int64_t bytes = frame.wireBytes;
    const int64_t free = m_switch.m_freeShared;
    const double threshold = m_pauseFraction * static_cast<double>(free);
    if (bytes <= free && static_cast<double>(state.sharedBytes + bytes) <= threshold)
    {
        state.sharedBytes += bytes;
        m_switch.m_freeShared -= bytes;
        return true;
    }
    if (state.headroomBytes + bytes > m_classHeadroom)
    {
        return false;
    }
    state.headroomBytes += bytes;
    m_switch.m_usedHeadroom += bytes;
    AskPeerToPause(m_peerPaused | Bit(frame.ingressQueue), now);
    return true;
}

void
SwitchPort::ReleaseLossless(const Frame& frame, Ticks now)
{
    ClassState& state = m_classes[frame.ingressQueue];
    const int64_t fromHeadroom = std::min<int64_t>(state.headroomBytes, frame.wireBytes);
    const int64_t fromShared = frame.wireBytes - fromHeadroom;
    state.headroomBytes -= fromHeadroom;
    m_switch.m_usedHeadroom -= fromHeadroom;
    state.sharedBytes -= fromShared;
    m_switch.m_freeShared += fromShared;

    // The headroom must be whole again before the next pause could need it.
    if ((m_peerPaused & Bit(frame.ingressQueue)) != 0 && state.headroomBytes == 0)
    {
        const double threshold = m_pauseFraction * static_cast<double>(m_switch.m_freeShared);
        if (state.sharedBytes == 0 ||
            static_cast<double>(state.sharedBytes + m_switch.m_resumeOffset) <= threshold)
        {
            AskPeerToPause(m_peerPaused & ~Bit(frame.ingressQueue), now);
        }
    }
}

void
SwitchPort::AskPeerToPause(uint64_t queues, Ticks now)
{
    if (queues != m_peerPaused)
    {
        m_peerPaused = queues;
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
    frame->sequence = m_peerPaused;
    return frame;
}

void
SwitchPort::SetUp(bool isUp)
{
    Port::SetUp(isUp);
    // The neighbour forgot its pauses when the link failed.
    if (isUp)
    {
        AskPeerToPause(std::exchange(m_peerPaused, 0), m_commons.lane.Now());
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

} // namespace ns3::dml::detail
