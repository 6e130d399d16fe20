// SPDX-License-Identifier: GPL-2.0-only

#include "dml-training-helper.h"

#include "ns3/dml-error.h"

namespace ns3::dml
{

TrainingHelper::TrainingHelper(const Ptr<Transport>& transport, Job job)
    : m_transport(transport),
      m_job(std::move(job))
{
}

std::vector<NodeId>
TrainingHelper::FindHosts(const NodeContainer& nodes) const
{
    std::vector<NodeId> hosts;
    for (uint32_t i = 0; i < nodes.GetN(); ++i)
    {
        hosts.push_back(m_transport->FindHost(nodes.Get(i)));
    }
    return hosts;
}

ApplicationContainer
TrainingHelper::Install(const NodeContainer& workers, const NodeContainer& servers) const
{
    Job job = m_job;
    job.Hosts(FindHosts(workers));
    if (servers.GetN() > 0)
    {
        job.ServerHosts(FindHosts(servers));
    }
    job.GetSpec().Check();
    if (const JobOptions& options = *job.GetSpec().options;
        !options.changes.empty() || options.convergence.IsSet())
    {
        throw Error("a job that converges, or has changes, needs a cluster");
    }
    const auto training =
        CreateObject<Training>(m_transport, job.GetSpec(), job.GetSpec().placement);
    ApplicationContainer applications;
    for (uint32_t task = 0; task < training->GetTaskCount(); ++task)
    {
        if (task < workers.GetN())
        {
            applications.Add(CreateObject<WorkerApplication>(training, task));
        }
        else
        {
            applications.Add(CreateObject<ParameterServerApplication>(training, task));
        }
        m_transport->GetNode(training->GetHost(task))->AddApplication(applications.Get(task));
    }
    return applications;
}

Ptr<Training>
TrainingHelper::GetTraining(const ApplicationContainer& applications)
{
    const auto task =
        applications.GetN() == 0 ? nullptr : DynamicCast<TaskApplication>(applications.Get(0));
    if (!task)
    {
        throw Error("these applications were not installed by a TrainingHelper");
    }
    return task->GetTraining();
}

} // namespace ns3::dml
