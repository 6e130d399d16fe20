// SPDX-License-Identifier: GPL-2.0-only

#include "dml-control-timers.h"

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

void
ControlTimers::Set(uint32_t timer, std::optional<Time> delay)
{
    while (delay && m_timers.size() <= timer)
    {
        const uint32_t id = m_timers.size();
        m_timers.push_back(
            std::make_unique<Timer>(m_lane, m_context, [this, id](Ticks) { Expire(id); }));
    }
    if (timer >= m_timers.size())
    {
        return;
    }
    m_sleeping &= ~(1U << timer);
    if (m_heldSince)
    {
        m_held.erase(timer);
    }
    if (delay)
    {
        m_timers[timer]->Set(m_lane.Now() + delay->GetTimeStep());
    }
    else
    {
        m_timers[timer]->Cancel();
    }
}

void
ControlTimers::StopAll()
{
    for (uint32_t timer = 0; timer < m_timers.size(); ++timer)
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
    for (uint32_t timer = 0; timer < m_timers.size(); ++timer)
    {
        if ((m_sleeping >> timer & 1U) != 0)
        {
            Set(timer, Time(0));
        }
    }
}

} // namespace ns3::dml::detail
