// SPDX-License-Identifier: GPL-2.0-only

#include "dml-event-lane.h"

#include "dml-compat.h"
#include "dml-fast-simulator.h"

#include "ns3/simulator.h"

namespace ns3::dml::detail
{

EventLane::EventLane()
{
    if (const auto fast = DynamicCast<FastSimulatorImpl>(Simulator::GetImplementation()))
    {
        m_queue = &fast->GetQueue();
    }
}

Ticks
EventLane::NowThroughSimulator()
{
    return Simulator::Now().GetTimeStep();
}

void
EventLane::ScheduleThroughSimulator(Event* event, Ticks time)
{
    ScheduleActionOn(event->handler->context,
                     TimeStep(time - NowThroughSimulator()),
                     [event, time] { event->handler->Handle(event, time); });
}

void
EventLane::Alarm::Handle(Event* /*event*/, Ticks now)
{
    lane->m_alarms.Give(this);
    if (timer != nullptr)
    {
        timer->Ring(now);
    }
}

void
EventLane::Alarm::PrefetchFor(const Event* /*event*/) const
{
    if (timer != nullptr && user != nullptr)
    {
        user->PrefetchState();
    }
}

Timer::Timer(EventLane& lane,
             uint32_t context,
             std::function<void(Ticks)> onExpiry,
             const Prefetchable* user)
    : m_lane(lane),
      m_user(user),
      m_context(context),
      m_onExpiry(std::move(onExpiry))
{
}

Timer::~Timer()
{
    if (m_alarm != nullptr)
    {
        m_alarm->timer = nullptr;
    }
}

void
Timer::Arm()
{
    if (m_alarm != nullptr)
    {
        m_alarm->timer = nullptr;
    }
    m_alarm = m_lane.m_alarms.Take();
    m_alarm->handler = m_alarm;
    m_alarm->needs = m_user != nullptr ? static_cast<const void*>(m_user) : this;
    m_alarm->context = m_context;
    m_alarm->lane = &m_lane;
    m_alarm->timer = this;
    m_alarm->user = m_user;
    m_alarmTime = m_deadline;
    m_lane.Schedule(m_alarm, m_deadline);
}

void
Timer::Ring(Ticks now)
{
    m_alarm = nullptr;
    if (m_deadline == now)
    {
        m_deadline = NEVER;
        m_onExpiry(now);
    }
    else if (IsSet())
    {
        Arm();
    }
}

} // namespace ns3::dml::detail
