// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_SCOREBOARD_H
#define DML_SCOREBOARD_H

#include "ns3/dml-compact-queue.h"
#include "ns3/dml-range-set.h"
#include "ns3/dml-units.h"

namespace ns3::dml::detail
{

/// For selective retransmission: which of a sender's packets have arrived, and which are lost.
class Scoreboard
{
  public:
    void NoteSent(Range packet, Ticks now);
    /// @return How many of the bytes were not known to have arrived.
    uint64_t NoteArrived(Range range);

    /// Takes what was sent before @p time and has not arrived as lost. @return Whether there is
    /// any.
    bool DeclareLostBefore(Ticks time);

    /// The same for the packet that begins at @p offset, if it was last sent by @p time.
    void DeclareLost(uint64_t offset, Ticks time);

    uint64_t GetLostBytes() const
    {
        return m_lostBytes;
    }

    bool HasLost() const
    {
        return !m_lost.empty();
    }

    Range TakeLost();

    /// Of @p sentEnd bytes, those that have neither arrived nor been declared lost.
    uint64_t GetInFlight(uint64_t sentEnd) const;

  private:
    struct Sent
    {
        Range packet;
        Ticks time;
    };

    void DropArrivedFronts();

    RangeSet m_arrived;
    uint64_t m_arrivedBytes = 0;
    /// In the order of sending. Packets that have arrived or were emptied are dropped when they
    /// reach the front.
    CompactQueue<Sent> m_sent;
    CompactQueue<Range> m_lost;
    uint64_t m_lostBytes = 0;
};

} // namespace ns3::dml::detail

#endif // DML_SCOREBOARD_H
