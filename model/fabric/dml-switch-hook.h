// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_SWITCH_HOOK_H
#define DML_SWITCH_HOOK_H

#include "dml-data-packet.h"
#include "dml-port-view.h"

#include "ns3/dml-event-lane.h"
#include "ns3/object.h"

namespace ns3::dml
{
namespace detail
{
class PortHooks;
} // namespace detail

/**
 * The part of a congestion control that runs in switches. Each egress port gets an instance when
 * the algorithm's first packet comes, so members are state for that port. It sees only the data
 * packets of the algorithms that name it in CongestionControl::UseSwitchHook.
 */
class SwitchHook : public Object
{
  public:
    static TypeId GetTypeId();

    virtual void OnStart();
    /// The packet has come for this port. It is not in the queue yet, and may still be dropped.
    virtual void OnEnqueue(DataPacket& packet);
    /// The packet has left the queue and is about to go on the wire.
    virtual void OnDequeue(DataPacket& packet);
    virtual void OnTimer();

  protected:
    const PortView& GetPort() const;

    /**
     * Calls OnTimer once. If no packet has come or gone since the call before, this one waits for
     * the next packet, so that an idle port makes no events.
     */
    void StartTimer(Time delay);

  private:
    friend class detail::PortHooks;

    void Attach(const PortView& port, detail::EventLane& lane, uint32_t context);
    void NotePacket();
    void Expire();

    std::optional<PortView> m_port;
    detail::EventLane* m_lane = nullptr;
    std::optional<detail::Timer> m_timer;
    bool m_sawPacket = false;
    bool m_timerOverdue = false;
};

} // namespace ns3::dml

#endif // DML_SWITCH_HOOK_H
