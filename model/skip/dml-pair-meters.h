// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_PAIR_METERS_H
#define DML_PAIR_METERS_H

#include "ns3/dml-units.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace ns3::dml::detail
{

/// Measures for how long a queue pair's path is at work on its bytes, and how often it runs dry.
class BusyMeter
{
  public:
    void Begin(Ticks now)
    {
        m_since = now;
        m_latePost.reset();
    }

    /// A message was queued at this offset, behind bytes that had not arrived.
    void NoteLatePost(uint64_t offset, Ticks now)
    {
        m_latePost = m_latePost.value_or(std::pair(offset, now));
    }

    /// @param done When the last of the bytes that have arrived left, had there been no queues.
    void NoteArrival(uint64_t arrived, double done)
    {
        if (m_latePost && arrived >= m_latePost->first)
        {
            const double pause = std::max(0.0, static_cast<double>(m_latePost->second) - done);
            m_ticks -= pause;
            m_pauses += pause > 0 ? 1 : 0;
            m_latePost.reset();
        }
    }

    /// All have arrived.
    void End(double done)
    {
        ++m_pauses;
        m_ticks += std::max(1.0, done - static_cast<double>(m_since));
    }

    /// Since Begin.
    double GetOpenTicks(Ticks now) const
    {
        return static_cast<double>(now - m_since);
    }

    /// Until the latest End.
    double GetClosedTicks() const
    {
        return m_ticks;
    }

    uint64_t CountPauses() const
    {
        return m_pauses;
    }

  private:
    Ticks m_since = 0;
    std::optional<std::pair<uint64_t, Ticks>> m_latePost;
    double m_ticks = 0;
    uint64_t m_pauses = 0;
};

/// Averages a queue pair's ACKs over about 16 polls, so that those booked are those really sent.
class AckMeter
{
  public:
    /// Begins an interval.
    void Restart(Ticks now, uint64_t acknowledged)
    {
        m_since = now;
        m_acks = 0;
        m_acknowledged = acknowledged;
    }

    void Count()
    {
        ++m_acks;
    }

    Ticks GetInterval(Ticks now) const
    {
        return now - m_since;
    }

    void Poll(Ticks now, uint64_t acknowledged, double payloadBytes)
    {
        const auto blend = [](double& mean, double value) {
            mean = mean == 0 ? value : mean + (value - mean) / 16;
        };
        const auto packets = static_cast<double>(acknowledged - m_acknowledged) / payloadBytes;
        blend(perTick, m_acks / static_cast<double>(GetInterval(now)));
        blend(perPacket, m_acks / std::max(m_acks, packets));
        Restart(now, acknowledged);
    }

    /// Zero before the first poll.
    double perPacket = 0;
    double perTick = 0;

  private:
    Ticks m_since = 0;
    double m_acks = 0;
    uint64_t m_acknowledged = 0;
};

} // namespace ns3::dml::detail

#endif // DML_PAIR_METERS_H
