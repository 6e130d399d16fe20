// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_OASIS_PLANNER_H
#define DML_OASIS_PLANNER_H

#include "dml-oasis-calendar.h"
#include "dml-oasis-offer.h"
#include "dml-oasis-programme.h"

namespace ns3::dml
{

/// A job's hosts in each slot in which it is to run. Slots count from time zero.
using Bookings = std::map<uint64_t, Placement>;

namespace detail
{

/// As the attributes of Oasis.
struct OasisSettings
{
    Time slot;
    uint32_t horizon = 0;
    Time end;
    double floor = 0;
    double lowFactor = 1;
    double highFactor = 1;
    /// Zero for the bound alone.
    double demandShare = 0;
};

/// Prices jobs, and books slots for them from the next boundary on.
class OasisPlanner
{
  public:
    OasisPlanner(const OasisSettings& settings, const ClusterView& view);

    /// For a new job. Empty if it is not worth its cost, or does not fit.
    Bookings Book(const JobState& job);
    /// For a job that has outlasted its bookings: at any cost, and as much of its work as fits.
    Bookings BookOvertime(const JobState& job, uint32_t mostWorkers);
    /// Frees those that have not begun.
    void Cancel(const JobSpec& job, const Bookings& bookings);

    /// Empties the calendar, and gives the hosts the bandwidth that they have now.
    void StartAfresh();
    /// After that: books again those that have not begun, and drops them from the first that lacks
    /// bandwidth or a route.
    void Renew(const JobSpec& job, Bookings& bookings);
    /// Whether hosts that are joined now could hold one worker and its servers.
    bool HasHostsFor(const JobState& job) const;

  private:
    uint64_t GetFirstSlot() const;
    /// The worker-slots that the job still needs, or none if a batch does not fit in a slot.
    std::optional<uint64_t> CountWorkLeft(const JobState& job) const;
    /// Of finishing at the end of this slot, which counts from the first.
    double GetUtility(const JobState& job, uint64_t slot) const;
    void Observe(const JobState& job, const SlotProblem& problem, double bestUtility);
    /// Of one set of joined hosts: the one that offers most workers, and of those the cheapest.
    SlotOffer GetOffer(const JobState& job, uint32_t slot) const;
    SlotProblem Pose(const JobState& job, uint32_t mostWorkers) const;
    Bookings Commit(const JobState& job, const SlotSchedule& schedule);

    OasisSettings m_settings;
    const ClusterView& m_view;
    Calendar m_calendar;
    TaskPrices m_prices;
    Inflow m_utility;
    /// In slots of the whole cluster, by the resource that each job needs most.
    Inflow m_work;
};

} // namespace detail
} // namespace ns3::dml

#endif // DML_OASIS_PLANNER_H
