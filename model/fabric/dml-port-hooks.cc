// SPDX-License-Identifier: GPL-2.0-only

#include "dml-port-hooks.h"

#include "dml-switch-port.h"

#include "ns3/dml-registry.h"

#include <algorithm>

namespace ns3::dml::detail
{

PortHooks::PortHooks(SwitchPort& port, PortCommons& commons)
    : m_port(port),
      m_commons(commons)
{
    context = port.context;
}

void
PortHooks::Run(void (SwitchHook::*hook)(DataPacket&), Frame& frame, Ticks now)
{
    const TypeId type = frame.owner->switchHook;
    auto found = std::find_if(m_hooks.begin(), m_hooks.end(), [type](const auto& entry) {
        return entry.first == type;
    });
    if (found == m_hooks.end())
    {
        found = m_hooks.emplace(found, type, Instantiate<SwitchHook>(type));
        found->second->Attach(PortView(m_port), m_commons.lane, context);
    }
    SwitchHook& instance = *found->second;
    const bool wasMarked = frame.marked;
    DataPacket packet(frame, m_commons.frames);
    instance.NotePacket();
    (instance.*hook)(packet);
    if (frame.marked && !wasMarked)
    {
        m_port.CountMark(frame);
    }
    if (Frame* feedback = packet.WantsFeedback() ? frame.owner->MakeFeedback(frame) : nullptr)
    {
        feedback->handler = this;
        m_commons.lane.Schedule(feedback, now);
    }
}

void
PortHooks::Handle(Event* event, Ticks now)
{
    m_port.ForwardWithCare(static_cast<Frame*>(event), now);
}

void
PortHooks::Clear()
{
    m_hooks.clear();
}

} // namespace ns3::dml::detail
