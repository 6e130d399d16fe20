// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_FAST_FORWARD_H
#define DML_FAST_FORWARD_H

#include "dml-job-group.h"
#include "dml-other-traffic.h"

namespace ns3::dml::detail
{

/// Keeps a cluster's running jobs in groups, and tells each group of what changes for it.
class FastForward
{
  public:
    /// It must outlive the transport's events.
    FastForward(const Ptr<Transport>& transport, ProgressBook& book, double tolerance);
    FastForward(const FastForward&) = delete;
    FastForward& operator=(const FastForward&) = delete;

    /// The job begins to work.
    void Add(JobState& job, const Ptr<Training>& training);
    /// It is credited up to now. Nothing happens for a job that has not been added.
    void Remove(JobId job);
    void NoteClassChange(JobId job);
    /// Its rate limit, its timing or its routes have changed.
    void NotePlanChange(JobId job);
    /// Its workers compute at another speed.
    void NotePaceChange(JobId job);
    /// After the cluster has counted it.
    void NoteIteration(JobId job, const IterationRecord& record);
    void NoteOtherConnection(const Ptr<Connection>& connection);
    void Expect(Time from, Time until);
    /// A job that takes at least so many ticks may start or move then.
    void ExpectJob(Time time, double leastLength);

    /// Brings every job's progress up to now.
    void CatchUp();
    /// At the end of a run.
    void Close();

  private:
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
    ProgressBook& m_book;
    double m_tolerance;
    std::map<JobId, GroupMember> m_members;
    std::map<SharedResource, std::set<JobId>> m_users;
    OtherTraffic m_otherTraffic;
    SituationMemory m_memory;
    /// Cables that are not as they were built, by their even link.
    std::set<LinkId> m_faulty;
    bool m_hasLookedForApplications = false;
};

} // namespace ns3::dml::detail

#endif // DML_FAST_FORWARD_H
