// SPDX-License-Identifier: GPL-2.0-only

#include "dml-flow-steering.h"

#include "ns3/dml-error.h"
#include "ns3/dml-text.h"
#include "ns3/simulator.h"

#include <utility>

namespace ns3::dml::detail
{

FlowSteering::FlowSteering(const Ptr<FlowPolicy>& policy, const ClusterView& view)
    : m_policy(policy),
      m_view(view)
{
}

void
FlowSteering::Add(JobId job, const Ptr<Training>& training)
{
    if (m_policy && training->GetFlows().GetCount() > 0)
    {
        m_jobs.try_emplace(job, job, training, [this] { Request(); });
    }
}

void
FlowSteering::Remove(JobId job)
{
    m_jobs.erase(job);
}

void
FlowSteering::FollowRoutes()
{
    for (auto& [id, job] : m_jobs)
    {
        job.FollowRoutes();
    }
    Request();
}

void
FlowSteering::Request()
{
    if (!m_jobs.empty() && !std::exchange(m_isRequested, true))
    {
        Simulator::ScheduleWithContext(Simulator::NO_CONTEXT, Time(0), &FlowSteering::Steer, this);
    }
}

void
FlowSteering::Steer()
{
    m_isRequested = false;
    std::vector<const Coflow*> coflows;
    for (auto& [id, job] : m_jobs)
    {
        if (const Coflow* coflow = job.Observe())
        {
            coflows.push_back(coflow);
        }
    }
    const std::vector<CoflowDecision> decisions =
        coflows.empty() ? std::vector<CoflowDecision>() : m_policy->Steer(coflows, m_view);
    if (decisions.size() != coflows.size())
    {
        throw Error(m_policy->GetInstanceTypeId().GetName() + " did not decide on each coflow");
    }

    std::optional<Time> wakeAt;
    for (size_t index = 0; index < coflows.size(); ++index)
    {
        const JobState& job = m_view.GetJob(coflows[index]->job);
        try
        {
            m_jobs.at(job.id).Obey(decisions[index].flows, job.trafficClass);
        }
        catch (const Error& error)
        {
            throw Error(Concat(m_policy->GetInstanceTypeId().GetName(),
                               " cannot steer the flows of job ",
                               Quote(job.spec.name),
                               ": ",
                               error.what()));
        }
        if (const std::optional<Time>& time = decisions[index].wakeAt)
        {
            CheckWakeTime(time, *m_policy);
            wakeAt = std::min(*time, wakeAt.value_or(*time));
        }
    }
    if (std::exchange(m_wakeAt, wakeAt) != wakeAt)
    {
        Simulator::Remove(m_timer);
        // Flows with no event left are stuck, and a timer would hide that for ever.
        if (wakeAt && !Simulator::IsFinished())
        {
            m_timer = Simulator::Schedule(*wakeAt - Simulator::Now(), &FlowSteering::Request, this);
        }
    }
}

} // namespace ns3::dml::detail
