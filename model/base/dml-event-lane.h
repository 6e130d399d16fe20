// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_EVENT_LANE_H
#define DML_EVENT_LANE_H

#include "dml-event-queue.h"
#include "dml-pool.h"

#include <functional>

namespace ns3::dml::detail
{

class Timer;

/// Schedules typed events: straight into the fast simulator's queue, or through any other
/// simulator.
class EventLane
{
  public:
    /// Binds to the simulator in use.
    EventLane();

    bool IsFast() const
    {
        return m_queue != nullptr;
    }

    Ticks Now() const
    {
        return IsFast() ? m_queue->Now() : NowThroughSimulator();
    }

    /// An event cannot be taken back, and must live until it has run.
    void Schedule(Event* event, Ticks time)
    {
        if (IsFast())
        {
            m_queue->Insert(event, time);
        }
        else
        {
            ScheduleThroughSimulator(event, time);
        }
    }

    /// See EventQueue::SetDeepFetch.
    void SetDeepFetch(bool isOn)
    {
        if (IsFast())
        {
            m_queue->SetDeepFetch(isOn);
        }
    }

  private:
    friend class Timer;

    /// A timer's pending event. It belongs to the lane so that it can outlive its timer.
    struct alignas(CACHE_LINE_BYTES) Alarm : Event, EventHandler
    {
        void Handle(Event* event, Ticks now) override;
        void PrefetchFor(const Event* event) const override;

        EventLane* lane = nullptr;
        Timer* timer = nullptr;
        const Prefetchable* user = nullptr;
    };

    static Ticks NowThroughSimulator();
    static void ScheduleThroughSimulator(Event* event, Ticks time);

    EventQueue* m_queue = nullptr;
    Pool<Alarm> m_alarms;
};

/// A one-shot timer that is cheap to push back: that schedules nothing until the old time comes.
class Timer
{
  public:
    /// @param user What @p onExpiry reads, if that is worth fetching ahead.
    Timer(EventLane& lane,
          uint32_t context,
          std::function<void(Ticks)> onExpiry,
          const Prefetchable* user = nullptr);
    ~Timer();
    Timer(const Timer&) = delete;
    Timer& operator=(const Timer&) = delete;

    void Set(Ticks deadline)
    {
        m_deadline = deadline;
        if (m_alarm == nullptr || deadline < m_alarmTime)
        {
            Arm();
        }
    }

    void Cancel()
    {
        m_deadline = NEVER;
    }

    bool IsSet() const
    {
        return m_deadline != NEVER;
    }

  private:
    friend class EventLane;

    void Arm();
    void Ring(Ticks now);

    Ticks m_deadline = NEVER;
    EventLane::Alarm* m_alarm = nullptr;
    Ticks m_alarmTime = 0;
    EventLane& m_lane;
    const Prefetchable* m_user;
    uint32_t m_context;
    std::function<void(Ticks)> m_onExpiry;
};

} // namespace ns3::dml::detail

#endif // DML_EVENT_LANE_H
