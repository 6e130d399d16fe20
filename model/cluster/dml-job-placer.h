// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_JOB_PLACER_H
#define DML_JOB_PLACER_H

#include "dml-joined-tasks.h"
#include "dml-policies.h"
#include "dml-resource-ledger.h"

namespace ns3::dml::detail
{

/**
 * Finds hosts for a job's tasks with a placement policy, and checks what that answers. Where routes
 * do not join all hosts, the policy is shown one set of joined hosts at a time.
 */
class JobPlacer
{
  public:
    /// @param view It must show @p ledger.
    JobPlacer(const JobState& job,
              PlacementPolicy& policy,
              const ClusterView& view,
              ResourceLedger& ledger);

    /**
     * Takes the job's resources from the ledger, if it can be placed now.
     * @param wish The hosts of tasks that were not placed by hand. Either list may be empty. It is
     * ignored if routes do not join them.
     */
    std::optional<Placement> Place(const Placement& wish);

    /// Why the hosts that the policy gave the workers were of no use. Empty if it gave none.
    const std::string& GetFlaw() const;

  private:
    /// The hosts that the policy is to see room on. Empty for all.
    using Offer = std::optional<WorkerRooms>;

    std::optional<Placement> PlaceOnJoinedHosts(const JobSpec& job);
    /// With the most room first.
    std::vector<WorkerRooms> ListGroupOffers() const;
    std::optional<Placement> Try(const Placement& given, const Offer& offer);
    /// Puts the workers in an order that lacks no route, if they have one.
    bool Arrange(Placement& placement, bool mayReorder);

    std::vector<NodeId> AskForWorkers(const Offer& offer);
    /// The policy places each tensor group as one worker of several GPUs.
    std::vector<NodeId> AskForRanks();
    std::optional<Placement> AddServers(const std::vector<NodeId>& workers);
    std::optional<Placement> PlaceAroundSpareHosts(const Offer& offer);

    WorkerRooms MakeOffer(const std::vector<NodeId>& hosts) const;
    uint64_t CountWorkerRoom(const WorkerRooms& offer) const;
    /// Throws Error, which blames the policy, unless @p fault is empty.
    void RequireNo(const std::string& fault) const;

    const JobState& m_job;
    PlacementPolicy& m_policy;
    const ClusterView& m_view;
    ResourceLedger& m_ledger;
    const Reach& m_reach;
    std::string m_flaw;
};

} // namespace ns3::dml::detail

#endif // DML_JOB_PLACER_H
