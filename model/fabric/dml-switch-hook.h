// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_SWITCH_HOOK_H
#define DML_SWITCH_HOOK_H

#include "dml-data-packet.h"
#include "dml-port-view.h"

#include "ns3/dml-event-lane.h"
#include "ns3/object.h"

#include <memory>

namespace ns3::dml
{
namespace detail
{
class PortHooks;
} // namespace detail

/// What becomes of a packet for which its queue has no room.
enum class Overflow : uint8_t
{
    Drop,
    /// Its header goes on ahead of all data, and the receiver answers with a NACK.
    Trim,
};

namespace detail
{
struct FrameDiscarder
{
    void operator()(Frame* frame) const;
};
} // namespace detail

/// A packet that a hook keeps, outside the switch's buffer. To destroy it is to consume it.
using HeldPacket = std::unique_ptr<detail::Frame, detail::FrameDiscarder>;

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
    /// Without PFC. @param usual What `network.trimming` asks for, and the default answer.
    virtual Overflow OnOverflow(DataPacket& packet, Overflow usual);
    virtual void OnTimer();

  protected:
    const PortView& GetPort() const;

    /**
     * Calls OnTimer once. If no packet has come or gone since the call before, this one waits for
     * the next packet, so that an idle port makes no events.
     */
    void StartTimer(Time delay);

    /// In OnEnqueue: the packet does not go on. Under PFC, its sender will not time out for it.
    static HeldPacket Take(DataPacket& packet);
    static HeldPacket Copy(DataPacket& packet);
    /// For its field. It is valid while the packet is held.
    DataPacket Open(const HeldPacket& packet) const;
    /// Puts it in this port's queue when the hook has returned, without another OnEnqueue.
    void Forward(HeldPacket packet);
    /// The same for another of the switch's links, from whose end it takes a shortest path.
    void Forward(HeldPacket packet, LinkId link);

  private:
    friend class detail::PortHooks;

    void Attach(const PortView& port, detail::PortHooks& hooks);
    void NotePacket();
    void Expire();

    std::optional<PortView> m_port;
    detail::PortHooks* m_hooks = nullptr;
    std::optional<detail::Timer> m_timer;
    bool m_sawPacket = false;
    bool m_timerOverdue = false;
};

} // namespace ns3::dml

#endif // DML_SWITCH_HOOK_H
