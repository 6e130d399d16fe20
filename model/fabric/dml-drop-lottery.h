// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_DROP_LOTTERY_H
#define DML_DROP_LOTTERY_H

#include "dml-frame.h"

#include "ns3/dml-intrusive-fifo.h"
#include "ns3/dml-random.h"

#include <boost/circular_buffer.hpp>

namespace ns3::dml::detail
{

/**
 * Chooses which of the latest frames a full queue loses.
 *
 * Simulated senders keep perfect time, so the same one would always come just after a place falls
 * free (Floyd and Jacobson, "On traffic phase effects in packet-switched gateways", 1992). Here
 * each frame draws one ticket, and the lowest is lost. A new draw at each overflow would still
 * favour the frames that come last, since they face fewer draws.
 */
class DropLottery
{
  public:
    /// @param candidates How many frames at the end of the queue take part.
    explicit DropLottery(uint32_t candidates);

    /**
     * Draws among @p arrival, for which there is no room, and the end of @p queue.
     * @return The loser: @p arrival, or a frame at least as large, which has left @p queue. The
     * caller must then push @p arrival.
     */
    Frame* Draw(IntrusiveFifo<Frame>& queue, Frame* arrival, RandomStream& draws);

    /// @p frame has left the front of the queue.
    void NoteServed(const Frame* frame)
    {
        if (frame == m_beforeEntries)
        {
            m_beforeEntries = nullptr;
        }
        else if (!m_entries.empty() && frame == m_entries.front().frame)
        {
            m_entries.pop_front();
        }
    }

  private:
    struct Entry
    {
        Frame* frame;
        double ticket;
    };

    void Enter(Frame* frame, double ticket);
    Frame* GetFrameBefore(size_t entry) const;

    /// Neighbours in the queue, in its order.
    boost::circular_buffer<Entry> m_entries;
    /// Null if the first entry is the queue's front.
    Frame* m_beforeEntries = nullptr;
};

} // namespace ns3::dml::detail

#endif // DML_DROP_LOTTERY_H
