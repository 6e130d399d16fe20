// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_RECENT_PACE_H
#define DML_RECENT_PACE_H

#include <algorithm>
#include <cmath>

namespace ns3::dml::detail
{

/// A job's last few iteration times, which it keeps while rivals come and go. A change makes them
/// doubtful only as far as it reaches the job.
class RecentPace
{
  public:
    void NoteIteration(double ticks)
    {
        constexpr double MEMORY = 4;
        m_count = std::min(m_count + 1, MEMORY);
        const double weight = 1 / m_count;
        const double step = ticks - m_period;
        m_period += weight * step;
        m_variance = (1 - weight) * (m_variance + weight * step * step);
        m_doubt *= 1 - weight;
        m_paused *= 1 - weight;
    }

    /// A rival that takes this share of a common link has come or gone.
    void NoteRival(double share)
    {
        m_doubt = std::hypot(m_doubt, share);
    }

    void NotePause(double ticks)
    {
        m_paused += ticks;
    }

    double GetPeriod() const
    {
        return m_period;
    }

    /// Relative, and meant to hold 19 times in 20.
    double GetError() const
    {
        // So few iterations can be alike by chance.
        constexpr double LEAST_DEVIATION = 0.05;
        const double deviation = std::max(std::sqrt(m_variance) / m_period, LEAST_DEVIATION);
        return m_count < 2 ? INFINITY : std::hypot(2 * deviation / std::sqrt(m_count - 1), m_doubt);
    }

    /// The ticks that have been skipped on much the same iterations, and so with the same error.
    double GetPaused() const
    {
        return m_paused;
    }

  private:
    double m_count = 0;
    double m_period = 0;
    double m_variance = 0;
    double m_doubt = 0;
    double m_paused = 0;
};

} // namespace ns3::dml::detail

#endif // DML_RECENT_PACE_H
