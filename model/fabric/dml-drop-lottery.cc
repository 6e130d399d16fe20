// SPDX-License-Identifier: GPL-2.0-only

#include "dml-drop-lottery.h"

namespace ns3::dml::detail
{

DropLottery::DropLottery(uint32_t candidates)
    : m_entries(candidates)
{
}

Frame*
DropLottery::Draw(IntrusiveFifo<Frame>& queue, Frame* arrival, RandomStream& draws)
{
    // Frames get their tickets only now, so that a queue that has room does no work.
    const Frame* last = GetFrameBefore(m_entries.size());
    for (Frame* frame = last != nullptr ? IntrusiveFifo<Frame>::After(last) : queue.Front();
         frame != nullptr;
         frame = IntrusiveFifo<Frame>::After(frame))
    {
        Enter(frame, draws.Uniform());
    }
    const double ticket = draws.Uniform();
    double lowest = ticket;
    auto loser = m_entries.end();
    for (auto entry = m_entries.begin(); entry != m_entries.end(); ++entry)
    {
        if (entry->ticket < lowest && entry->frame->wireBytes >= arrival->wireBytes)
        {
            lowest = entry->ticket;
            loser = entry;
        }
    }
    if (loser == m_entries.end())
    {
        return arrival;
    }
    Frame* lost = loser->frame;
    // A connection loses as much either way, and alone it then sees a plain tail drop.
    if (lost->owner == arrival->owner)
    {
        loser->ticket = ticket;
        return arrival;
    }
    queue.RemoveAfter(GetFrameBefore(loser - m_entries.begin()));
    m_entries.erase(loser);
    Enter(arrival, ticket);
    return lost;
}

void
DropLottery::Enter(Frame* frame, double ticket)
{
    if (m_entries.full())
    {
        m_beforeEntries = m_entries.front().frame;
    }
    m_entries.push_back({frame, ticket});
}

Frame*
DropLottery::GetFrameBefore(size_t entry) const
{
    return entry == 0 ? m_beforeEntries : m_entries[entry - 1].frame;
}

} // namespace ns3::dml::detail
