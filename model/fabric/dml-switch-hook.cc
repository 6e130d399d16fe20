// SPDX-License-Identifier: GPL-2.0-only

#include "dml-switch-hook.h"

#include "dml-port-hooks.h"

#include "ns3/dml-error.h"

#include <utility>

namespace ns3::dml
{

TypeId
SwitchHook::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::SwitchHook").SetParent<Object>().SetGroupName("Dml");
    return tid;
}

void
SwitchHook::Attach(const PortView& port, detail::PortHooks& hooks)
{
    m_port = port;
    m_hooks = &hooks;
    m_timer.emplace(hooks.commons.lane, hooks.context, [this](detail::Ticks) { Expire(); });
    OnStart();
}

void
SwitchHook::OnStart()
{
}

void
SwitchHook::OnEnqueue(DataPacket& /*packet*/)
{
}

void
SwitchHook::OnDequeue(DataPacket& /*packet*/)
{
}

Overflow
SwitchHook::OnOverflow(DataPacket& /*packet*/, Overflow usual)
{
    return usual;
}

void
SwitchHook::OnTimer()
{
}

void
detail::FrameDiscarder::operator()(Frame* frame) const
{
    frame->owner->Discard(frame, DropReason::BufferFull, 0);
}

HeldPacket
SwitchHook::Take(DataPacket& packet)
{
    if (!packet.m_mayBeTaken || std::exchange(packet.m_isTaken, true))
    {
        throw Error("a switch hook can take a packet once, in OnEnqueue");
    }
    return HeldPacket(packet.m_frame);
}

HeldPacket
SwitchHook::Copy(DataPacket& packet)
{
    return HeldPacket(packet.m_frame->owner->MakeCopy(*packet.m_frame));
}

DataPacket
SwitchHook::Open(const HeldPacket& packet) const
{
    if (!packet || m_hooks == nullptr)
    {
        throw Error("a switch hook has used a packet that it does not hold");
    }
    return {*packet, m_hooks->commons.frames};
}

void
SwitchHook::Forward(HeldPacket packet)
{
    Forward(std::move(packet), GetPort().GetLink());
}

void
SwitchHook::Forward(HeldPacket packet, LinkId link)
{
    Open(packet);
    m_hooks->Forward(std::move(packet), link);
}

const PortView&
SwitchHook::GetPort() const
{
    if (!m_port)
    {
        throw Error("a switch hook has no port before OnStart");
    }
    return *m_port;
}

void
SwitchHook::StartTimer(Time delay)
{
    if (!m_timer || delay.IsStrictlyNegative() || delay.GetTimeStep() > detail::LONGEST_TIME)
    {
        throw Error("a switch hook's timer starts from OnStart on, and lies ahead");
    }
    m_timerOverdue = false;
    m_timer->Set(m_hooks->commons.lane.Now() + delay.GetTimeStep());
}

void
SwitchHook::NotePacket()
{
    m_sawPacket = true;
    if (std::exchange(m_timerOverdue, false))
    {
        OnTimer();
    }
}

void
SwitchHook::Expire()
{
    m_timerOverdue = !std::exchange(m_sawPacket, false);
    if (!m_timerOverdue)
    {
        OnTimer();
    }
}

} // namespace ns3::dml
