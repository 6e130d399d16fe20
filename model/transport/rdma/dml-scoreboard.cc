// SPDX-License-Identifier: GPL-2.0-only

#include "dml-scoreboard.h"

#include <algorithm>
#include <utility>

namespace ns3::dml::detail
{

void
Scoreboard::NoteSent(Range packet, Ticks now)
{
    m_sent.Push({packet, now});
}

uint64_t
Scoreboard::NoteArrived(Range range)
{
    const uint64_t newBytes = m_arrived.Add(range);
    m_arrivedBytes += newBytes;
    DropArrivedFronts();
    return newBytes;
}

bool
Scoreboard::DeclareLostBefore(Ticks time)
{
    const uint64_t lostBefore = m_lostBytes;
    while (!m_sent.empty() && m_sent.front().time < time)
    {
        const Range packet = m_sent.front().packet;
        m_lost.Push(packet);
        m_lostBytes += packet.end - packet.begin;
        m_sent.pop_front();
        DropArrivedFronts();
    }
    return m_lostBytes > lostBefore;
}

void
Scoreboard::DeclareLost(uint64_t offset, Ticks time)
{
    for (auto sent = m_sent.begin(); sent != m_sent.end() && sent->time <= time; ++sent)
    {
        if (Range& packet = sent->packet;
            packet.begin == offset && packet.end > offset && !m_arrived.Contains(offset))
        {
            m_lost.Push(packet);
            m_lostBytes += std::exchange(packet.end, offset) - offset;
            break;
        }
    }
    DropArrivedFronts();
}

Range
Scoreboard::TakeLost()
{
    const Range packet = m_lost.front();
    m_lost.pop_front();
    m_lostBytes -= packet.end - packet.begin;
    DropArrivedFronts();
    return packet;
}

void
Scoreboard::DropArrivedFronts()
{
    while (!m_sent.empty() && (m_sent.front().packet.begin == m_sent.front().packet.end ||
                               m_arrived.Contains(m_sent.front().packet.begin)))
    {
        m_sent.pop_front();
    }
    for (; HasLost() && m_arrived.Contains(m_lost.front().begin); m_lost.pop_front())
    {
        m_lostBytes -= m_lost.front().end - m_lost.front().begin;
    }
}

uint64_t
Scoreboard::GetInFlight(uint64_t sentEnd) const
{
    // A packet that was declared lost and then arrived counts twice for a while.
    return sentEnd - std::min(sentEnd, m_arrivedBytes + m_lostBytes);
}

} // namespace ns3::dml::detail
