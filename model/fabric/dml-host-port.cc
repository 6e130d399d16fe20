// SPDX-License-Identifier: GPL-2.0-only

#include "dml-host-port.h"

#include <utility>

namespace ns3::dml::detail
{

HostPort::HostPort(PortCommons& commons, LinkId link, const LinkSpec& spec)
    : Port(commons, link, spec),
      m_ready(FIRST_DATA_QUEUE + commons.config.classes)
{
}

void
HostPort::Handle(Event* event, Ticks now)
{
    if (IsWake(event))
    {
        Serve(now);
    }
    else if (auto* frame = static_cast<Frame*>(event); Accept(frame, now))
    {
        frame->owner->Deliver(frame, now);
    }
}

void
HostPort::PrefetchFor(const Event* event) const
{
    if (!IsWake(event))
    {
        if (const auto& frame = static_cast<const Frame&>(*event); frame.kind != FrameKind::Pause)
        {
            frame.owner->PrefetchFor(frame);
        }
    }
    else if (HasWork() && GetFirstReady() >= FIRST_DATA_QUEUE)
    {
        m_ready[GetFirstReady()].Front()->PrefetchState();
    }
}

void
HostPort::Serve(Ticks now)
{
    while (HasWork() && GetFreeTime() <= now)
    {
        const uint8_t queue = PickQueue();
        if (queue == CONTROL_QUEUE)
        {
            Frame* frame = m_control.Pop();
            m_backlogged &= m_control.IsEmpty() ? ~Bit(queue) : ~uint64_t{0};
            Transmit(frame, now);
        }
        else
        {
            FrameSource* source = m_ready[queue].Pop();
            m_backlogged &= m_ready[queue].IsEmpty() ? ~Bit(queue) : ~uint64_t{0};
            source->m_offeredQueue = 0;
            source->TakeTurn(now);
        }
    }
    m_awake = false;
    EnsureWake(now);
}

void
HostPort::Withdraw(FrameSource& source)
{
    if (source.IsOffered())
    {
        const uint8_t queue = std::exchange(source.m_offeredQueue, 0);
        m_ready[queue].Remove(&source);
        m_backlogged &= m_ready[queue].IsEmpty() ? ~Bit(queue) : ~uint64_t{0};
    }
}

} // namespace ns3::dml::detail
