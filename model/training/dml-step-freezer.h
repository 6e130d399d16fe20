// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_STEP_FREEZER_H
#define DML_STEP_FREEZER_H

#include "dml-iteration-graph.h"

#include <vector>

namespace ns3::dml::detail
{

/**
 * Moves a training along the time axis. Steps that are under way when it freezes run to their ends,
 * but each is reported later by the length of the freeze. So tasks keep their lead on each other.
 */
class StepFreezer
{
  public:
    /// A step that is under way.
    struct Ticket
    {
        /// A StepId, or a RankExecution::Token.
        uint64_t step;
        /// Whether it stands still by itself while the training is frozen.
        bool isHeld;
        /// The shift when it began.
        Ticks shift;
    };

    struct Postponed
    {
        Ticket ticket;
        Ticks time;
    };

    Ticket Issue(uint64_t step, bool isHeld = false) const
    {
        return {step, isHeld, m_shift};
    }

    /// Keeps the step if the training is frozen.
    bool Keep(const Ticket& ticket, Ticks now)
    {
        if (m_isFrozen)
        {
            m_kept.push_back({ticket.isHeld ? Issue(ticket.step) : ticket, now});
        }
        return m_isFrozen;
    }

    /// How much later than its real end the step is to be reported.
    Ticks GetDelay(const Ticket& ticket) const
    {
        return ticket.isHeld ? 0 : m_shift - ticket.shift;
    }

    /// All freezes so far.
    Ticks GetShift() const
    {
        return m_shift;
    }

    void Freeze()
    {
        m_isFrozen = true;
    }

    /// @return The steps that were kept, with their real ends.
    std::vector<Postponed> Thaw(Ticks length)
    {
        m_isFrozen = false;
        m_shift += length;
        std::vector<Postponed> kept;
        kept.swap(m_kept);
        return kept;
    }

  private:
    bool m_isFrozen = false;
    Ticks m_shift = 0;
    std::vector<Postponed> m_kept;
};

} // namespace ns3::dml::detail

#endif // DML_STEP_FREEZER_H
