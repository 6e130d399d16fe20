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
    PortHooks(SwitchPort& port, PortCommons& commons);

    void Run(void (SwitchHook::*hook)(DataPacket&), Frame& frame, Ticks now);
    void Clear();

  private:
    /// A hook's feedback enters the switch as if by this port, in an event of its own.
    void Handle(Event* event, Ticks now) override;

    SwitchPort& m_port;
    PortCommons& m_commons;
    std::vector<std::pair<TypeId, Ptr<SwitchHook>>> m_hooks;
};

} // namespace ns3::dml::detail

#endif // DML_PORT_HOOKS_H
