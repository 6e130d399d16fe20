// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_RETRANSMIT_TIMER_H
#define DML_RETRANSMIT_TIMER_H

#include "ns3/dml-port.h"

#include <algorithm>

namespace ns3::dml::detail
{

struct RetransmitSettings
{
    Ticks leastTimeout;
    uint32_t retryLimit;
    /// Whether only a link can lose a packet without a NACK.
    bool lossless;
};

/**
 * Tells a sender that an ACK is overdue, with exponential back-off.
 *
 * A lossless fabric can hold a low class back for any time, and its operators set timeouts of
 * seconds so as not to resend then. Here the timer lapses instead, unless a link of the path has
 * failed or loses packets. That also lets a deadlocked run come to rest, so that it can be
 * reported.
 */
class RetransmitTimer
{
  public:
    RetransmitTimer(EventLane& lane,
                    uint32_t context,
                    const RetransmitSettings& settings,
                    Ticks baseRtt,
                    std::function<void(Ticks)> onTimeout);

    void NoteAckRequested(Ticks now)
    {
        if (!m_waiting)
        {
            m_waiting = true;
            Restart(now);
        }
    }

    /// An ACK moved the window.
    void NoteProgress(Ticks now, Ticks rtt, uint64_t acknowledged, bool stillWaiting)
    {
        m_rtt = rtt;
        m_backoff = 0;
        m_retries = 0;
        m_acknowledged = acknowledged;
        m_waiting = stillWaiting;
        if (stillWaiting)
        {
            Restart(now);
        }
        else
        {
            m_timer.Cancel();
        }
    }

    /// The path has this risk from now on. What was sent up to @p sentEnd met the risk before.
    void SetRisk(LinkRisk risk, uint64_t sentEnd, Ticks now);
    void Stop();

    /// A switch may drop its packets after all.
    void ExpectDrops()
    {
        m_settings.lossless = false;
    }

    bool HasHeavyLoss() const
    {
        return m_risk == LinkRisk::HeavyLoss;
    }

    /// False only if the fabric is lossless and nothing unacknowledged has crossed a risky link.
    bool MayHaveLost() const
    {
        return !m_settings.lossless || m_risk != LinkRisk::None || m_acknowledged < m_suspectEnd;
    }

    /// Whether so many retries in a row went unanswered, on a path with heavy loss, that the timer
    /// has stopped.
    bool HasGivenUp() const;

  private:
    static constexpr Ticks RTTS_PER_TIMEOUT = 4;

    void Restart(Ticks now)
    {
        m_timer.Set(now +
                    (std::max(m_settings.leastTimeout, RTTS_PER_TIMEOUT * m_rtt) << m_backoff));
    }

    void Expire(Ticks now);

    bool m_waiting = false;
    LinkRisk m_risk = LinkRisk::None;
    uint8_t m_backoff = 0;
    uint32_t m_retries = 0;
    Ticks m_rtt;
    uint64_t m_acknowledged = 0;
    RetransmitSettings m_settings;
    Timer m_timer;
    uint64_t m_suspectEnd = 0;
    std::function<void(Ticks)> m_onTimeout;
};

} // namespace ns3::dml::detail

#endif // DML_RETRANSMIT_TIMER_H
