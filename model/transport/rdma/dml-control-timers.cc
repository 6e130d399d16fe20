// SPDX-License-Identifier: GPL-2.0-only

#include "dml-control-timers.h"

#include <algorithm>
#include <utility>

namespace ns3::dml::detail
{

constexpr uint32_t MOST_QUIET_EXPIRIES = 100'000;

ControlTimers::ControlTimers(EventLane& lane,
                             uint32_t context,
                             std::function<void(uint32_t)> onExpiry)
    : m_lane(lane),
      m_context(context),
      m_onExpiry(std::move(onExpiry))
{
}

std::optional<Timer>&
ControlTimers::GetSlot(uint32_t timer)
{
    return timer < m_firstTimers.size() ? m_firstTimers[timer] : m_otherTimers[timer];
}

void
ControlTimers::Set(uint32_t timer, std::optional<Time> delay)
{
    if (!delay && timer >= m_count)
    {
        return;
    }
    std::optional<Timer>& slot = GetSlot(timer);
    if (!slot)
    {
        slot.emplace(m_lane, m_context, [this, timer](Ticks) { Expire(timer); });
        m_count = std::max(m_count, timer + 1);
    }
    m_sleeping &= ~(1U << timer);
    if (m_heldSince)
    {
        m_held.erase(timer);
    }
    if (delay)
    {
        slot->Set(m_lane.Now() + delay->GetTimeStep());
    }
    else
    {
        slot->Cancel();
    }
}

void
ControlTimers::StopAll()
{
    for (uint32_t timer = 0; timer < m_count; ++timer)
    {
        Set(timer, std::nullopt);
    }
}

void
ControlTimers::Hold(bool isHeld)
{
    m_heldSince = isHeld ? std::optional(m_lane.Now()) : std::nullopt;
    for (const auto& [timer, delay] : std::exchange(m_held, {}))
    {
        Set(timer, TimeStep(delay));
    }
}

void
ControlTimers::Expire(uint32_t timer)
{
    if (m_heldSince)
    {
        m_held[timer] = m_lane.Now() - *m_heldSince;
    }
    else if (++m_quietExpiries > MOST_QUIET_EXPIRIES)
    {
        m_sleeping |= 1U << timer;
    }
    else
    {
        m_onExpiry(timer);
    }
}

void
ControlTimers::Wake()
{
    for (uint32_t timer = 0; timer < m_count; ++timer)
    {
        if ((m_sleeping >> timer & 1U) != 0)
        {
            Set(timer, Time(0));
        }
    }
}

} // namespace ns3::dml::detail
