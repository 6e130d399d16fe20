// SPDX-License-Identifier: GPL-2.0-only

#include "dml-retransmit-timer.h"

#include <utility>

namespace ns3::dml::detail
{

constexpr uint8_t MOST_DOUBLINGS = 6;

RetransmitTimer::RetransmitTimer(EventLane& lane,
                                 uint32_t context,
                                 const RetransmitSettings& settings,
                                 Ticks baseRtt,
                                 std::function<void(Ticks)> onTimeout)
    : m_rtt(baseRtt),
      m_settings(settings),
      m_timer(lane, context, [this](Ticks now) { Expire(now); }),
      m_onTimeout(std::move(onTimeout))
{
}

void
RetransmitTimer::SetRisk(LinkRisk risk, uint64_t sentEnd, Ticks now)
{
    m_suspectEnd = std::exchange(m_risk, risk) == LinkRisk::None ? m_suspectEnd : sentEnd;
    if (risk != LinkRisk::None && m_waiting && !m_timer.IsSet() && !HasGivenUp())
    {
        Restart(now);
    }
}

void
RetransmitTimer::Stop()
{
    m_waiting = false;
    m_timer.Cancel();
}

bool
RetransmitTimer::HasGivenUp() const
{
    return m_retries > m_settings.retryLimit;
}

void
RetransmitTimer::Expire(Ticks now)
{
    if (!MayHaveLost())
    {
        return;
    }
    // Everything is sent again, which makes up for the losses so far.
    m_suspectEnd = 0;
    m_retries += m_risk == LinkRisk::HeavyLoss ? 1 : 0;
    if (!HasGivenUp())
    {
        m_backoff = std::min<uint8_t>(m_backoff + 1, MOST_DOUBLINGS);
        m_waiting = false;
        m_onTimeout(now);
    }
}

} // namespace ns3::dml::detail
