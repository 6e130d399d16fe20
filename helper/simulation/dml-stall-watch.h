// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_STALL_WATCH_H
#define DML_STALL_WATCH_H

#include "dml-work.h"

namespace ns3::dml::detail
{

/**
 * A run is stuck when its events run out, which endless traffic would prevent. So this holds that
 * traffic back while the work looks stuck. Either the run then comes to rest, or the work moves
 * after all and the traffic resumes.
 */
class StallWatch
{
  public:
    /// The arguments must outlive it, and it must outlive the run's events.
    StallWatch(const Work& work,
               const Ptr<Transport>& transport,
               const std::vector<LinkFault>& faults);
    StallWatch(const StallWatch&) = delete;
    StallWatch& operator=(const StallWatch&) = delete;

    /// Whether all that is left is jobs that the scheduler does not start.
    bool AreJobsOnlyWaiting() const;

  private:
    void ScheduleLook();
    void Look();
    template <typename... Ignored>
    void Resume(Ignored... arguments);
    /// A number that grows whenever the work moves.
    uint64_t CountSteps() const;
    /// The last time at which an arrival, a start or a fault is due.
    Time FindLastPlannedTime() const;
    Time FindLongestCompute() const;

    const Work& m_work;
    Ptr<Transport> m_transport;
    const std::vector<LinkFault>& m_faults;
    uint64_t m_steps = 0;
    Time m_lastStep;
    std::optional<Time> m_heldSince;
};

} // namespace ns3::dml::detail

#endif // DML_STALL_WATCH_H
