// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_OASIS_H
#define DML_OASIS_H

#include "dml-oasis-planner.h"

#include "ns3/dml-policies.h"

namespace ns3::dml
{

/**
 * `oasis` (Bao et al., INFOCOM 2018). As a queue it books each new job's workers and servers for
 * its whole life, or rejects it, and resizes jobs as the slots go by. As a placement it gives them
 * the hosts that were booked.
 */
class Oasis : public QueuePolicy, public PlacementPolicy
{
  public:
    static TypeId GetTypeId();

    QueueDecision Admit(const ClusterView& view) override;
    std::vector<NodeId> PlaceWorkers(const JobState& job, const ClusterView& view) override;
    std::vector<NodeId> PlaceServers(const JobState& job,
                                     const std::vector<NodeId>& workers,
                                     const ClusterView& view) override;

    /// Empty for a job that has not been admitted, or has left.
    Bookings GetBookings(JobId job) const;

  private:
    struct Contract
    {
        Bookings bookings;
        /// The booking that it was last put on.
        Placement current{};
        /// When it was last booked.
        uint64_t batchesDone = 0;
        uint32_t mostWorkers = 0;
    };

    void CloseContracts(const ClusterView& view);
    void FollowLinks(const ClusterView& view);
    void BookOvertime(uint64_t slot, const ClusterView& view);
    void BookArrivals(const ClusterView& view, QueueDecision& decision);
    void FollowBookings(uint64_t slot, const ClusterView& view, QueueDecision& decision);
    const Placement& GetCurrentBooking(JobId job) const;

    Time m_slot;
    uint32_t m_horizon = 0;
    Time m_end;
    std::string m_lowestPrice;
    double m_demandShare = 0;
    double m_floor = 0;
    double m_lowFactor = 0;
    double m_highFactor = 0;

    std::optional<detail::OasisPlanner> m_planner;
    std::map<JobId, Contract> m_contracts;
    uint64_t m_linkChanges = 0;
};

} // namespace ns3::dml

#endif // DML_OASIS_H
