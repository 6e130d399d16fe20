// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_PORT_HOOKS_H
#define DML_PORT_HOOKS_H

#include "dml-port.h"
#include "dml-switch-hook.h"

namespace ns3::dml::detail
{

/// The switch hooks of one port: an instance for each algorithm whose packets have come by.
class PortHooks : private EventHandler
{
  public:
    PortHooks(SwitchPort& port, PortCommons& itsCommons);

    /// @return Whether the hook has left the frame to the switch.
    bool Run(void (SwitchHook::*hook)(DataPacket&), Frame& frame, Ticks now);
    Overflow Judge(Frame& frame, Overflow usual);
    void Forward(HeldPacket packet, LinkId link);
    void Clear();

    using EventHandler::context;
    PortCommons& commons;

  private:
    /// A hook's feedback enters the switch as if by this port, in an event of its own.
    void Handle(Event* event, Ticks now) override;

    SwitchHook& GetInstance(const Frame& frame);
    void SendForwarded(Ticks now);

    SwitchPort& m_port;
    /// They leave in an event of their own, since the port may be in the middle of sending.
    std::vector<std::pair<HeldPacket, SwitchPort*>> m_forwarded;
    Timer m_timer;
    std::vector<std::pair<TypeId, Ptr<SwitchHook>>> m_hooks;
};

} // namespace ns3::dml::detail

#endif // DML_PORT_HOOKS_H
