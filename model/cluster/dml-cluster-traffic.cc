// SPDX-License-Identifier: GPL-2.0-only

// The part of Cluster that follows the links and serves the priority policy.

#include "dml-cluster.h"
#include "dml-first-fit.h"
#include "dml-flow-steering.h"

#include "ns3/dml-error.h"
#include "ns3/dml-fast-forward.h"
#include "ns3/dml-text.h"
#include "ns3/dml-training-engine.h"

#include <algorithm>
#include <set>
#include <utility>

namespace ns3::dml
{

void
Cluster::NoteFault(const LinkFault& /*fault*/)
{
    m_ledger.FollowLinks(GetTopology());
    FollowLinks();
}

void
Cluster::FollowLinks()
{
    ++m_linkChanges;
    for (const JobId id : m_running)
    {
        JobState& job = m_jobs[id].state;
        const Training& training = GetTraining(id);
        job.linkBytes = training.GetLinkBytes();
        if (const Time ideal = training.GetIdealIteration(); ideal != job.idealIteration)
        {
            job.idealIteration = ideal;
            job.shortestIteration = Time(0);
        }
        NoteChangedHosts(job.placement);
    }
    if (!m_running.empty() || !m_waiting.empty())
    {
        RequestScheduling();
    }
    if (m_steering)
    {
        m_steering->FollowRoutes();
    }
}

bool
Cluster::MayFaultsHinder(const JobSpec& job) const
{
    const std::vector<NodeId>& hosts = GetTopology().GetHosts();
    const auto lacksBandwidth = [this](NodeId host) {
        return GetCapacity(host).bandwidth <
               detail::GetCapacity(m_transport->GetTopology(), host).bandwidth;
    };
    return GetReach().GetGroups() != m_builtReach.GetGroups() ||
           ((job.workerDemand.bandwidth > 0 || job.serverDemand.bandwidth > 0) &&
            std::any_of(hosts.begin(), hosts.end(), lacksBandwidth));
}

bool
Cluster::IsCutOff(JobId job) const
{
    const JobSpec& spec = GetJob(job).spec;
    return MayFaultsHinder(spec) && !detail::FirstFit(GetTopology(), GetReach()).Fit(spec);
}

const Training&
Cluster::GetTraining(JobId job) const
{
    if (job >= m_jobs.size() || m_jobs[job].state.status != JobStatus::Running)
    {
        throw Error(detail::Concat("job ", job, " has no flows, since it is not running"));
    }
    return *m_jobs[job].life->training;
}

std::vector<JobFlow>
Cluster::GetFlows(JobId job) const
{
    const detail::JobFlows& flows = GetTraining(job).GetFlows();
    std::vector<JobFlow> described;
    for (size_t flow = 0; flow < flows.GetCount(); ++flow)
    {
        described.push_back(flows.Describe(flow));
    }
    return described;
}

LinkShares
Cluster::GetRouteLinks(JobId job, size_t flow, uint32_t route) const
{
    return GetTraining(job).GetFlows().GetConnection(flow).GetRouteLinks(route);
}

std::optional<Time>
Cluster::PlanTraffic()
{
    const TrafficDecision decision = m_policies.priority->PlanTraffic(*this);
    for (const TrafficPlan& plan : decision.plans)
    {
        Entry& entry = GetDecidedJob(plan.job, JobStatus::Running, *m_policies.priority);
        try
        {
            ApplyPlan(entry, plan);
        }
        catch (const Error& error)
        {
            throw Error(detail::Concat(m_policies.priority->GetInstanceTypeId().GetName(),
                                       " cannot plan the traffic of job ",
                                       detail::Quote(entry.state.spec.name),
                                       ": ",
                                       error.what()));
        }
    }
    detail::CheckWakeTime(decision.wakeAt, *m_policies.priority);
    return m_running.empty() ? std::nullopt : decision.wakeAt;
}

void
Cluster::ApplyPlan(Entry& entry, const TrafficPlan& plan)
{
    JobState& job = entry.state;
    const Training& training = *entry.life->training;
    detail::JobFlows& flows = training.GetFlows();
    const bool isRerouted = !plan.routes.empty() && flows.SetRoutes(plan.routes);
    if (isRerouted)
    {
        job.linkBytes = training.GetLinkBytes();
        job.idealIteration = training.GetIdealIteration();
    }
    if (isRerouted && m_steering)
    {
        m_steering->FollowRoutes();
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
        if (plan.delay->GetTimeStep() > detail::LONGEST_TIME)
        {
            throw Error("its delay is beyond the longest simulated time");
        }
        training.GetEngine().Delay(*plan.delay);
    }
    const bool isRankedAnew = plan.rank && std::exchange(job.rank, *plan.rank) != *plan.rank;

    if (m_fastForward && (isRerouted || isLimitedAnew || plan.delay))
    {
        m_fastForward->NotePlanChange(job.id);
    }
    else if (m_fastForward && isRankedAnew)
    {
        m_fastForward->NoteClassChange(job.id);
    }
}

void
Cluster::RequireUnsteered(const JobSpec& job, const std::string& key) const
{
    if (m_steering && !job.priority)
    {
        throw Error(key,
                    detail::Concat(m_policies.priority->GetInstanceTypeId().GetName(),
                                   " needs the same bytes in each iteration, which job ",
                                   detail::Quote(job.name),
                                   " does not send; give that job a priority of its own"));
    }
}

void
Cluster::ApplyPriorities()
{
    std::set<JobId> toReport(m_placed.begin(), m_placed.end());
    for (const PriorityDecision& decision : m_policies.priority->Prioritize(*this))
    {
        Entry& entry = GetDecidedJob(decision.job, JobStatus::Running, *m_policies.priority);
        detail::CheckClass(decision.trafficClass, GetClassCount());
        if (!entry.state.spec.priority && entry.state.trafficClass != decision.trafficClass)
        {
            entry.state.trafficClass = decision.trafficClass;
            entry.life->training->SetClass(decision.trafficClass);
            toReport.insert(decision.job);
            if (m_fastForward)
            {
                m_fastForward->NoteClassChange(decision.job);
            }
        }
    }
    for (const JobId id : toReport)
    {
        m_decisionTrace(m_jobs[id].state, DecisionKind::SetClass);
    }
}

} // namespace ns3::dml
