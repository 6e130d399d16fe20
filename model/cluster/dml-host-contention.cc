// SPDX-License-Identifier: GPL-2.0-only

#include "dml-host-contention.h"

#include "ns3/dml-error.h"
#include "ns3/dml-training-engine.h"

#include <algorithm>
#include <utility>

namespace ns3::dml::detail
{

void
HostContention::NoteChange(const Placement& placement)
{
    if (model)
    {
        m_changedHosts.insert(placement.workers.begin(), placement.workers.end());
        m_changedHosts.insert(placement.servers.begin(), placement.servers.end());
    }
}

void
HostContention::Apply(const ClusterView& view, const JobRoster& jobs, JobWatcher& watcher)
{
    if (m_changedHosts.empty())
    {
        return;
    }
    const std::set<NodeId> changedHosts = std::exchange(m_changedHosts, {});
    std::set<JobId> changedJobs;
    for (const auto& [host, tasks] : ListHostedTasks(view))
    {
        if (changedHosts.count(host) == 0)
        {
            continue;
        }
        const std::vector<double> slowdowns = model->GetSlowdowns(view.GetCapacity(host), tasks);
        const auto isValid = [](double slowdown) { return slowdown >= 1 && slowdown <= 1e6; };
        if (slowdowns.size() != tasks.size() ||
            !std::all_of(slowdowns.begin(), slowdowns.end(), isValid))
        {
            throw Error(Concat(model->GetInstanceTypeId().GetName(),
                               " did not give each of the ",
                               tasks.size(),
                               " tasks on host ",
                               host,
                               " a slowdown between 1 and 1e6"));
        }
        for (size_t place = 0; place < tasks.size(); ++place)
        {
            const HostedTask& task = tasks[place];
            if (!task.isServer && jobs.GetTraining(task.job->id)
                                      .GetEngine()
                                      .SetSlowdown(task.index, slowdowns[place]))
            {
                changedJobs.insert(task.job->id);
            }
        }
    }
    for (const JobId id : changedJobs)
    {
        watcher.OnChange(id, JobWatcher::Change::Pace);
    }
}

} // namespace ns3::dml::detail
