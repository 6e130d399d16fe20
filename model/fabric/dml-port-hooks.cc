// SPDX-License-Identifier: GPL-2.0-only

#include "dml-port-hooks.h"

#include "dml-forwarding.h"
#include "dml-switch-port.h"

#include "ns3/dml-error.h"
#include "ns3/dml-registry.h"

#include <algorithm>

namespace ns3::dml::detail
{

PortHooks::PortHooks(SwitchPort& port, PortCommons& itsCommons)
    : commons(itsCommons),
      m_port(port),
      m_timer(commons.lane, port.context, [this](Ticks now) { SendForwarded(now); })
{
    context = port.context;
}

SwitchHook&
PortHooks::GetInstance(const Frame& frame)
{
    const TypeId type = frame.owner->switchHook;
    auto found = std::find_if(m_hooks.begin(), m_hooks.end(), [type](const auto& entry) {
        return entry.first == type;
    });
    if (found == m_hooks.end())
    {
        found = m_hooks.emplace(found, type, Instantiate<SwitchHook>(type));
        found->second->Attach(PortView(m_port), *this);
    }
    return *found->second;
}

Overflow
PortHooks::Judge(Frame& frame, Overflow usual)
{
    DataPacket packet(frame, commons.frames);
    return GetInstance(frame).OnOverflow(packet, usual);
}

void
PortHooks::Forward(HeldPacket packet, LinkId link)
{
    SwitchPort* const port = commons.forwarding->FindSibling(m_port.GetLink(), link, *packet);
    if (port == nullptr)
    {
        throw Error(Concat("a switch hook cannot forward on link ",
                           link,
                           ", which does not lead from its switch to another or to the receiver"));
    }
    packet->route = port == &m_port ? packet->route : nullptr;
    m_forwarded.emplace_back(std::move(packet), port);
    m_timer.Set(commons.lane.Now());
}

void
PortHooks::SendForwarded(Ticks now)
{
    for (auto& [packet, port] : std::exchange(m_forwarded, {}))
    {
        port->Send(packet.release(), now);
    }
}

bool
PortHooks::Run(void (SwitchHook::*hook)(DataPacket&), Frame& frame, Ticks now)
{
    SwitchHook& instance = GetInstance(frame);
    const bool wasMarked = frame.marked;
    DataPacket packet(frame, commons.frames);
    packet.m_mayBeTaken = hook == &SwitchHook::OnEnqueue;
    instance.NotePacket();
    (instance.*hook)(packet);
    if (packet.m_isTaken)
    {
        return false;
    }
    if (frame.marked && !wasMarked)
    {
        m_port.CountMark(frame);
    }
    if (Frame* feedback = packet.WantsFeedback() ? frame.owner->MakeFeedback(frame) : nullptr)
    {
        feedback->handler = this;
        commons.lane.Schedule(feedback, now);
    }
    return true;
}

void
PortHooks::Handle(Event* event, Ticks now)
{
    m_port.ForwardWithCare(static_cast<Frame*>(event), now);
}

void
PortHooks::Clear()
{
    m_forwarded.clear();
    m_hooks.clear();
}

} // namespace ns3::dml::detail
