// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_ROOM_PLAN_H
#define DML_ROOM_PLAN_H

#include "dml-resource-shares.h"

#include "ns3/dml-first-fit.h"

namespace ns3::dml::detail
{

/**
 * A queue policy's scratch copy of the cluster, on which it tries out host by host what would fit.
 * It begins with the running jobs where they are. A change that does not fit changes nothing.
 */
class RoomPlan
{
  public:
    explicit RoomPlan(const ClusterView& view);

    const Resources& GetFree(NodeId host) const;
    const Placement& GetPlacement(JobId job) const;
    TaskCounts GetSize(JobId job) const;

    /// Drops the last tasks, or adds some by first fit or on the hosts that were given by hand.
    bool Resize(const JobState& job, TaskCounts size);
    /// With the size that it has.
    bool Add(const JobState& job);
    void Remove(const JobState& job);
    /// Puts a running job back where it really is.
    bool Restore(const JobState& job);
    /// After an Add or a Resize that failed: whether it must fail again while room only shrinks.
    bool LackedWorkerRoom() const;

  private:
    using SharedPlacement = std::shared_ptr<const Placement>;

    /// Gives it the hosts that @p take has taken room on, or else leaves it where it is.
    template <typename Take>
    bool Replace(const JobState& job, Take take);

    /// Where the job is, or belongs, in m_placements.
    size_t Find(JobId job) const;

    FirstFit m_hosts;
    /// By job. Plans are copied often, so copies share the placements.
    std::vector<std::pair<JobId, SharedPlacement>> m_placements;
};

} // namespace ns3::dml::detail

#endif // DML_ROOM_PLAN_H
