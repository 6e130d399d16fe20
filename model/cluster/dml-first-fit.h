// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_FIRST_FIT_H
#define DML_FIRST_FIT_H

#include "dml-job-size.h"
#include "dml-joined-tasks.h"

namespace ns3::dml::detail
{

/// A scratch copy of what hosts have free, on which tasks go to the first joined hosts with room.
class FirstFit
{
  public:
    /// With nothing running.
    FirstFit(const Topology& topology, const Reach& reach);
    explicit FirstFit(const ClusterView& view);

    const Resources& GetFree(NodeId host) const;

    /// Takes room for all of the tasks, or for none.
    bool Take(const JobSpec& job, const Placement& placement);
    void Return(const JobSpec& job, const Placement& placement);

    /**
     * Takes room for the tasks of @p kept and for others up to @p size, or for none. Kept tasks
     * that were not placed by hand move if routes join them to too few hosts.
     */
    std::optional<Placement> Fit(const JobSpec& job, const Placement& kept, TaskCounts size);
    /// The same for a job that has no hosts yet.
    std::optional<Placement> Fit(const JobSpec& job);
    /// Whether the last Fit had room for the workers. If not, no Fit can while room only shrinks.
    bool HadWorkerRoom() const;

  private:
    std::optional<Placement> FitInGroups(const JobSpec& job,
                                         const Placement& kept,
                                         TaskCounts size);
    std::optional<Placement> FitInMesh(const JobSpec& job, TaskCounts size);
    /// New workers go on @p hosts.
    std::optional<Placement> Fill(const JobSpec& job,
                                  Placement placement,
                                  TaskCounts size,
                                  const std::vector<NodeId>& hosts);
    void AddServers(const JobSpec& job, Placement& placement, uint32_t count);
    /// Adds @p host to @p tasks until they are @p count, or it is full.
    void AddTasks(NodeId host, const Resources& need, uint32_t count, std::vector<NodeId>& tasks);
    bool TakeTask(NodeId host, const Resources& need);

    const Topology* m_topology;
    const Reach* m_reach;
    std::vector<Resources> m_free;
    bool m_hadWorkerRoom = false;
};

} // namespace ns3::dml::detail

#endif // DML_FIRST_FIT_H
