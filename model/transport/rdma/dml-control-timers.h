// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_CONTROL_TIMERS_H
#define DML_CONTROL_TIMERS_H

#include "ns3/dml-event-lane.h"

#include <array>
#include <map>
#include <optional>

namespace ns3::dml::detail
{

/**
 * A congestion control's timers. After very many expiries with no ACK and no new message they sleep
 * until there is one, or an algorithm with a periodic timer would keep a deadlocked run going for
 * ever.
 */
class ControlTimers
{
  public:
    ControlTimers(EventLane& lane, uint32_t context, std::function<void(uint32_t)> onExpiry);

    /// Without a delay, stops it.
    void Set(uint32_t timer, std::optional<Time> delay);
    void StopAll();
    /// Timers that expire while they are held do so again, later by the length of the hold.
    void Hold(bool isHeld);

    void NoteActivity()
    {
        m_quietExpiries = 0;
        if (m_sleeping != 0)
        {
            Wake();
        }
    }

  private:
    std::optional<Timer>& GetSlot(uint32_t timer);
    void Expire(uint32_t timer);
    void Wake();

    uint32_t m_quietExpiries = 0;
    /// A bit for each timer.
    uint32_t m_sleeping = 0;
    /// Every timer that has been set has a number below this.
    uint32_t m_count = 0;
    std::optional<Ticks> m_heldSince;
    EventLane& m_lane;
    uint32_t m_context;
    std::function<void(uint32_t)> m_onExpiry;
    /// Few algorithms have more, and these are set without following a pointer.
    std::array<std::optional<Timer>, 2> m_firstTimers;
    std::map<uint32_t, std::optional<Timer>> m_otherTimers;
    /// By timer, how long into the hold it expired.
    std::map<uint32_t, Ticks> m_held;
};

} // namespace ns3::dml::detail

#endif // DML_CONTROL_TIMERS_H
