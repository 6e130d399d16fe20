// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_ITERATION_SKIPPING_H
#define DML_ITERATION_SKIPPING_H

#include "dml-fast-forward.h"
#include "dml-job-group.h"
#include "dml-other-traffic.h"
#include "dml-packet-skipping.h"

namespace ns3::dml::detail
{

/// Keeps a cluster's running jobs in groups, and tells each group of what changes for it. It also
/// charges the jobs for the packets that are skipped.
class IterationSkipping final : public JobWatcher
{
  public:
    IterationSkipping(Cluster& cluster, const FastForwardConfig& config, Ticks stop);
    IterationSkipping(const IterationSkipping&) = delete;
    IterationSkipping& operator=(const IterationSkipping&) = delete;

    void OnSubmit(const JobState& job) override;
    void OnConnect() override;
    void OnStart(JobState& job) override;
    void OnLaunch(JobEntry& job) override;
    void OnIteration(JobId job, const IterationRecord& record) override;
    void OnChange(JobId job, Change change) override;
    void OnHalt(const JobState& job) override;
    void BeforePolicies() override;
    void AfterPolicies() override;
    void ExpectTraffic(Time from, Time until, const std::vector<NodeId>& hosts) override;
    void OnEnd() override;
    uint64_t GetCreditedBytes(LinkId link) const override;
    uint64_t GetCreditedPackets() const override;

  private:
    /// The job begins to work.
    void Add(JobState& job, const Ptr<Training>& training);
    /// It is credited up to now. Nothing happens for a job that has not been added.
    void Remove(JobId job);
    void NoteConnection(const Ptr<Connection>& connection);
    /// Charges the job for the packets that were skipped since the last call.
    /// @return The bias among that error.
    static Time ChargePacketError(GroupMember& member);
    void FindLinks(GroupMember& member);
    void ReleaseResources(GroupMember& member);
    void Use(GroupMember& member, SharedResource resource);
    bool IsCrossed(const JobGroup& group);
    /// Adds the buffers of switches that have paused or dropped on the group's links.
    /// @return Whether that joined it to another group.
    bool JoinUnderPressure(const JobGroup& group);
    /// The seed, and the jobs that it is connected to. They are added to @p placed.
    std::vector<GroupMember*> FindConnected(GroupMember& seed, std::set<JobId>& placed);
    /// Makes new groups of these jobs and of all that they are connected to.
    void Regroup(const std::vector<GroupMember*>& seeds);
    void NoteFault(const LinkFault& fault);
    void NoteNetworkChange();
    void LookForApplications();

    Ptr<Transport> m_transport;
    SkipLedger m_ledger;
    double m_tolerance;
    Ticks m_stop;
    bool m_skipsIterations;
    /// Null if all packets are simulated.
    std::shared_ptr<PacketSkipping> m_packets;
    std::map<JobId, GroupMember> m_members;
    std::map<SharedResource, std::set<JobId>> m_users;
    OtherTraffic m_otherTraffic;
    SituationMemory m_memory;
    /// Cables that are not as they were built, by their even link.
    std::set<LinkId> m_faulty;
    /// Of the jobs that have left since the policies last ran.
    Time m_departureError;
    bool m_isConnectingJob = false;
    bool m_hasLookedForApplications = false;
};

} // namespace ns3::dml::detail

#endif // DML_ITERATION_SKIPPING_H
