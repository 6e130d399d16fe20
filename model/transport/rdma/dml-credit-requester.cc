// SPDX-License-Identifier: GPL-2.0-only

#include "dml-credit-requester.h"

#include "dml-queue-pair.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace ns3::dml::detail
{

CreditRequester::CreditRequester(QueuePair& pair,
                                 EventLane& lane,
                                 uint32_t context,
                                 std::function<void(Ticks)> onTimeout)
    : m_pair(pair),
      m_timer(lane, context, [this, then = std::move(onTimeout)](Ticks now) {
          ++m_timeouts;
          m_isOverdue = true;
          then(now);
      })
{
}

void
CreditRequester::Await(int64_t backlog, bool mayHaveLost, Ticks now)
{
    constexpr Ticks RTTS = 4;
    constexpr uint32_t MOST_DOUBLINGS = 8;
    if (std::exchange(m_isOverdue, false) || HasNews(backlog))
    {
        m_pair.SendControl(FrameKind::Request,
                           Announce(backlog),
                           m_pair.GetRoute(),
                           m_timeouts > 0);
    }
    if (mayHaveLost && !m_timer.IsSet())
    {
        const Ticks rtt = m_pair.GetControl().GetPath().networkRtt.GetTimeStep() + 1;
        m_timer.Set(now + (RTTS * rtt << std::min(m_timeouts, MOST_DOUBLINGS)));
    }
}

void
CreditRequester::StopWaiting()
{
    m_timer.Cancel();
    m_timeouts = 0;
    m_isOverdue = false;
}

} // namespace ns3::dml::detail
