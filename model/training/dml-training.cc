// SPDX-License-Identifier: GPL-2.0-only

#include "dml-training.h"

#include "dml-iteration-builder.h"
#include "dml-training-engine.h"

#include "ns3/dml-error.h"
#include "ns3/dml-job-programs.h"

namespace ns3::dml
{

using detail::TaskId;

NS_OBJECT_ENSURE_REGISTERED(Training);

TypeId
Training::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::Training")
            .SetParent<Object>()
            .SetGroupName("Dml")
            .AddTraceSource("Iteration",
                            "Every task is through an iteration.",
                            MakeTraceSourceAccessor(&Training::m_iterationTrace),
                            "ns3::dml::Training::IterationCallback")
            .AddTraceSource("Finish",
                            "Every task is through the last iteration.",
                            MakeTraceSourceAccessor(&Training::m_finishTrace),
                            "ns3::dml::Training::FinishCallback");
    return tid;
}

Training::Training(const Ptr<Transport>& transport,
                   const JobSpec& job,
                   const Placement& placement,
                   uint64_t firstIteration)
    : m_transport(transport),
      m_job(job)
{
    detail::CheckTraining(job);
    detail::CheckExchange(job);
    const Topology& topology = transport->GetTopology();
    if (!detail::RunsAsPrograms(
            job,
            topology.GetHost(detail::FindSlowestHost(topology, placement.workers))))
    {
        detail::CheckIterationSize(job);
    }
    if (firstIteration >= job.iterations)
    {
        throw Error("the job has no iteration left");
    }
    if (placement.workers.size() != job.workers || placement.servers.size() != job.servers)
    {
        throw Error(detail::Concat("the job has ",
                                   job.workers,
                                   " workers and ",
                                   job.servers,
                                   " servers, but hosts were given for ",
                                   placement.workers.size(),
                                   " and ",
                                   placement.servers.size()));
    }
    m_engine = std::make_unique<detail::TrainingEngine>(*this, placement, firstIteration);
    m_flows = std::make_unique<detail::JobFlows>(*m_engine, job.workers);
}

Training::~Training() = default;

void
Training::DoDispose()
{
    Halt();
    Object::DoDispose();
}

uint32_t
Training::GetTaskCount() const
{
    return m_engine->hosts.size();
}

NodeId
Training::GetHost(uint32_t task) const
{
    return m_engine->hosts.at(task);
}

void
Training::StartTask(uint32_t task)
{
    if (task >= GetTaskCount() || m_engine->started[task])
    {
        throw Error(detail::Concat("task ", task, " does not exist, or has been started already"));
    }
    m_engine->started[task] = true;
    m_engine->runner.StartTask(task);
}

void
Training::StopTask(uint32_t task)
{
    if (task >= GetTaskCount())
    {
        throw Error(detail::Concat("task ", task, " does not exist"));
    }
    m_engine->runner.StopTask(task);
}

detail::JobFlows&
Training::GetFlows() const
{
    return *m_flows;
}

detail::TrainingEngine&
Training::GetEngine() const
{
    return *m_engine;
}

void
Training::Halt()
{
    m_engine->Halt();
}

void
Training::SetClass(uint32_t trafficClass)
{
    for (const Ptr<Connection>& connection : m_engine->connections)
    {
        connection->SetClass(trafficClass);
    }
}

uint64_t
Training::GetIterationsDone() const
{
    return m_engine->iterationsDone;
}

bool
Training::IsFinished() const
{
    return m_engine->iterationsDone == m_job.iterations;
}

uint64_t
Training::GetBytesSent() const
{
    uint64_t bytes = 0;
    for (const Ptr<Connection>& connection : m_engine->connections)
    {
        bytes += connection->GetBytesSent();
    }
    return bytes;
}

std::map<LinkId, uint64_t>
Training::GetLinkBytes() const
{
    return m_engine->GetLinkBytes(0, GetTaskCount());
}

Time
Training::GetIdealIteration() const
{
    if (m_engine->ranks)
    {
        return std::max(m_engine->ranks->GetIdealIteration(),
                        m_engine->GetBusiestLinkTime(0, m_job.workers));
    }
    // Results that switches have summed come back while the push goes on.
    const double late = m_engine->aggregation ? 1 - m_engine->aggregation->use.share : 1;
    const Time exchange =
        m_engine->GetBusiestLinkTime(0, m_job.workers) +
        Time(late * m_engine->GetBusiestLinkTime(m_job.workers, GetTaskCount()).GetDouble());
    return m_job.options->overlap ? std::max(m_job.model.compute, exchange)
                                  : m_job.model.compute + exchange;
}

} // namespace ns3::dml
