// SPDX-License-Identifier: GPL-2.0-only

#include "dml-traffic-planner.h"

#include "ns3/dml-error.h"
#include "ns3/dml-text.h"
#include "ns3/dml-training-engine.h"

#include <utility>

namespace ns3::dml::detail
{

TrafficPlanner::TrafficPlanner(const Ptr<PriorityPolicy>& policy,
                               const ClusterView& view,
                               JobRoster& jobs)
    : steering(DynamicCast<FlowPolicy>(policy), view),
      m_policy(policy),
      m_view(view),
      m_jobs(jobs)
{
}

void
TrafficPlanner::RequireUnsteered(const JobSpec& job, const std::string& key) const
{
    if (DynamicCast<FlowPolicy>(m_policy) && !job.priority)
    {
        throw Error(key,
                    Concat(m_policy->GetInstanceTypeId().GetName(),
                           " needs the same bytes in each iteration, which job ",
                           Quote(job.name),
                           " does not send; give that job a priority of its own"));
    }
}

std::optional<Time>
TrafficPlanner::Plan(JobWatcher& watcher)
{
    const TrafficDecision decision = m_policy->PlanTraffic(m_view);
    for (const TrafficPlan& plan : decision.plans)
    {
        JobEntry& entry = m_jobs.GetDecided(plan.job, JobStatus::Running, *m_policy);
        try
        {
            ApplyPlan(entry, plan, watcher);
        }
        catch (const Error& error)
        {
            throw Error(Concat(m_policy->GetInstanceTypeId().GetName(),
                               " cannot plan the traffic of job ",
                               Quote(entry.state.spec.name),
                               ": ",
                               error.what()));
        }
    }
    FollowAggregators(watcher);
    CheckWakeTime(decision.wakeAt, *m_policy);
    return m_jobs.running.empty() ? std::nullopt : decision.wakeAt;
}

void
TrafficPlanner::FollowAggregators(JobWatcher& watcher)
{
    for (const JobId id : m_jobs.running)
    {
        JobEntry& entry = m_jobs.GetDecided(id, JobStatus::Running, *m_policy);
        if (!entry.state.spec.IsSummedInNetwork())
        {
            continue;
        }
        const Training& training = *entry.life->training;
        if (std::exchange(training.GetEngine().aggregation->hasChanged, false))
        {
            entry.state.linkBytes = training.GetLinkBytes();
            entry.state.idealIteration = training.GetIdealIteration();
            watcher.OnChange(id, JobWatcher::Change::Plan);
        }
    }
}

void
TrafficPlanner::ApplyPlan(JobEntry& entry, const TrafficPlan& plan, JobWatcher& watcher)
{
    JobState& job = entry.state;
    const Training& training = *entry.life->training;
    JobFlows& flows = training.GetFlows();
    const bool isRerouted = !plan.routes.empty() && flows.SetRoutes(plan.routes);
    if (isRerouted)
    {
        job.linkBytes = training.GetLinkBytes();
        job.idealIteration = training.GetIdealIteration();
        steering.FollowRoutes();
    }
    const bool isLimitedAnew = plan.workerRate && *plan.workerRate != flows.GetWorkerRate();
    if (isLimitedAnew)
    {
        flows.SetWorkerRate(*plan.workerRate);
    }
    if (plan.delay)
    {
        if (plan.delay->IsStrictlyNegative())
        {
            throw Error("its delay is negative");
        }
        if (plan.delay->GetTimeStep() > LONGEST_TIME)
        {
            throw Error("its delay is beyond the longest simulated time");
        }
        training.GetEngine().Delay(*plan.delay);
    }
    if (plan.aggregatorMemory)
    {
        training.GetEngine().LimitAggregators(*plan.aggregatorMemory);
    }
    const bool isRankedAnew = plan.rank && std::exchange(job.rank, *plan.rank) != *plan.rank;

    if (isRerouted || isLimitedAnew || plan.delay)
    {
        watcher.OnChange(job.id, JobWatcher::Change::Plan);
    }
    else if (isRankedAnew)
    {
        watcher.OnChange(job.id, JobWatcher::Change::Class);
    }
}

std::set<JobId>
TrafficPlanner::Prioritize(JobWatcher& watcher)
{
    std::set<JobId> classed(m_jobs.placed.begin(), m_jobs.placed.end());
    for (const PriorityDecision& decision : m_policy->Prioritize(m_view))
    {
        JobEntry& entry = m_jobs.GetDecided(decision.job, JobStatus::Running, *m_policy);
        CheckClass(decision.trafficClass, m_view.GetClassCount());
        if (!entry.state.spec.priority && entry.state.trafficClass != decision.trafficClass)
        {
            entry.state.trafficClass = decision.trafficClass;
            entry.life->training->SetClass(decision.trafficClass);
            classed.insert(decision.job);
            watcher.OnChange(decision.job, JobWatcher::Change::Class);
        }
    }
    return classed;
}

} // namespace ns3::dml::detail
