// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_PROGRESS_H
#define DML_PROGRESS_H

#include "dml-work.h"

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>

namespace ns3::dml
{

struct Progress
{
    Time now;
    /// An estimate of the share of the run's CPU time that is spent, from 0 to 1.
    double fraction;
    /// Finished or rejected.
    uint64_t jobsDone;
    uint64_t jobs;
    /// Whether fast-forward is off, and jobs have enough iterations left for it to help.
    bool couldFastForward = false;
};

namespace detail
{

Progress MeasureProgress(const Work& work,
                         const Transport& transport,
                         const std::optional<Time>& stop,
                         bool skips);

/**
 * Runs a function as a simulator event a few times a second of wall-clock time. A period of
 * simulated time would not do: one second of it can cost a microsecond or an hour.
 */
class WallClockTicker
{
  public:
    explicit WallClockTicker(std::function<void()> tick);
    ~WallClockTicker();
    WallClockTicker(const WallClockTicker&) = delete;
    WallClockTicker& operator=(const WallClockTicker&) = delete;

  private:
    /// Shared with the pending event, which may run after the ticker has gone.
    struct Tick
    {
        std::function<void()> function;
        std::atomic<bool> isPending{false};
    };

    void Loop();

    std::shared_ptr<Tick> m_tick;
    std::mutex m_mutex;
    std::condition_variable m_endRequested;
    bool m_ending = false;
    std::thread m_thread;
};

} // namespace detail
} // namespace ns3::dml

#endif // DML_PROGRESS_H
