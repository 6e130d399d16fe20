// SPDX-License-Identifier: GPL-2.0-only

#include "dml-job-roster.h"

#include "ns3/dml-error.h"

#include <algorithm>

namespace ns3::dml::detail
{

JobEntry::Life&
JobEntry::GetLife()
{
    if (!life)
    {
        life = std::make_unique<Life>();
    }
    return *life;
}

void
JobRoster::SetStatus(JobState& job, JobStatus status)
{
    job.status = status;
    changed.push_back(job.id);
}

std::deque<JobId>::iterator
JobRoster::FindInQueue(JobId id)
{
    return std::lower_bound(waiting.begin(), waiting.end(), id, [this](JobId a, JobId b) {
        return std::pair(entries[a].state.arrival, a) < std::pair(entries[b].state.arrival, b);
    });
}

void
JobRoster::Enqueue(JobState& job)
{
    SetStatus(job, JobStatus::Waiting);
    waiting.insert(FindInQueue(job.id), job.id);
}

void
JobRoster::Dequeue(JobId id)
{
    if (const auto place = FindInQueue(id); place != waiting.end() && *place == id)
    {
        waiting.erase(place);
    }
}

JobEntry&
JobRoster::GetDecided(JobId id, JobStatus status, const Object& policy)
{
    if (id >= entries.size() || entries[id].state.status != status)
    {
        throw Error(Concat(policy.GetInstanceTypeId().GetName(),
                           " decided on job ",
                           id,
                           ", which is not ",
                           status == JobStatus::Waiting ? "waiting" : "running"));
    }
    return entries[id];
}

const Training&
JobRoster::GetTraining(JobId id) const
{
    if (id >= entries.size() || entries[id].state.status != JobStatus::Running)
    {
        throw Error(Concat("job ", id, " has no flows, since it is not running"));
    }
    return *entries[id].life->training;
}

} // namespace ns3::dml::detail
