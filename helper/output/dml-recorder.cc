// SPDX-License-Identifier: GPL-2.0-only

#include "dml-recorder.h"

#include "ns3/dml-error.h"
#include "ns3/dml-text.h"
#include "ns3/dml-transformer-split.h"
#include "ns3/simulator-impl.h"
#include "ns3/simulator.h"

#include <utility>

namespace ns3::dml::detail
{
namespace
{

Time
FindFirstWork(const Results& results)
{
    Time first = Time::Max();
    for (const JobResult& job : results.jobs)
    {
        first = std::min(first, job.arrival);
    }
    for (const FlowResult& flow : results.flows)
    {
        first = std::min(first, flow.start);
    }
    return first;
}

} // namespace

namespace
{

std::optional<double>
GetLatestLoss(const JobState& job)
{
    return job.losses.empty() ? std::nullopt : std::optional(job.losses.back());
}

void
JudgeThroughput(const JobState& job, const Topology& topology, JobResult& result)
{
    if (!job.spec.model.transformer || job.trainingTime.IsZero())
    {
        return;
    }
    const TransformerSplit split(job.spec);
    const double tokens = split.CountTokens() * static_cast<double>(job.iterationsDone) /
                          job.trainingTime.GetSeconds();
    double peak = 0;
    for (const NodeId host : job.placement.workers)
    {
        peak += topology.GetHost(host).gpu.flops;
    }
    result.tokensPerSecond = tokens;
    result.mfu = tokens * split.shape.CountFlopsPerToken(split.batch.tokens) / peak;
    if (result.mfu > 1)
    {
        Warn("job " + Quote(job.spec.name) +
             " has an MFU above 100%: its GPUs could not reach the compute time that it was given");
    }
}

void
JudgeTiming(const JobState& job, JobResult& result)
{
    const bool isRejected = job.status == JobStatus::Rejected;
    const Time taken = job.finish.value_or(Simulator::Now()) - job.arrival;
    if (const std::optional<Time>& deadline = job.spec.deadline;
        deadline && (job.finish || isRejected || taken > *deadline))
    {
        result.metDeadline = job.finish && taken <= *deadline;
    }
    if (const std::optional<Utility>& utility = job.spec.options->utility;
        utility && (job.finish || isRejected))
    {
        result.utility = isRejected ? 0 : utility->GetValue(taken);
    }
    result.hasUtility = job.spec.options->utility.has_value();
    result.plannedFinish = job.plannedFinish;
    if (job.plannedFinish && job.spec.options->utility)
    {
        result.plannedUtility =
            job.spec.options->utility->GetValue(*job.plannedFinish - job.arrival);
    }
}

} // namespace

Recorder::Recorder(const Ptr<Cluster>& cluster)
    : m_cluster(cluster)
{
    cluster->TraceConnectWithoutContext("Decision", MakeCallback(&Recorder::RecordDecision, this));
    cluster->TraceConnectWithoutContext("Departure",
                                        MakeCallback(&Recorder::RecordDeparture, this));
    cluster->TraceConnectWithoutContext("Epoch", MakeCallback(&Recorder::RecordEpoch, this));
    cluster->TraceConnectWithoutContext("Iteration",
                                        MakeCallback(&Recorder::RecordIteration, this));
}

void
Recorder::RecordDecision(const JobState& job, DecisionKind kind)
{
    if (kind == DecisionKind::Place)
    {
        m_traffic.NotePlacement(job, m_cluster->GetTraining(job.id));
    }
    else if (kind == DecisionKind::Preempt)
    {
        m_traffic.NoteHalt(job.id);
    }
    m_results.decisions.push_back(
        {Simulator::Now(),
         job.id,
         kind,
         kind == DecisionKind::Place ? job.placement : Placement(),
         job.trafficClass,
         job.spec.workers,
         job.spec.servers,
         kind == DecisionKind::Place ? job.shares : std::vector<double>()});
}

void
Recorder::RecordIteration(const JobState& job, const IterationRecord& record)
{
    m_results.iterations.Append({record, job.id});
    m_traffic.NoteIterations(job, record);
}

void
Recorder::RecordDeparture(const JobState& job)
{
    m_traffic.NoteHalt(job.id);
}

void
Recorder::RecordEpoch(const JobState& job)
{
    m_results.epochs.Append(
        {job.id, job.epochsDone, Simulator::Now(), job.iterationsDone, GetLatestLoss(job)});
}

JobResult
Recorder::DescribeJob(const JobState& job) const
{
    JobResult result;
    result.name = job.spec.name;
    result.model = job.spec.model.name;
    result.sync = job.spec.sync;
    result.workers = job.submittedWorkers;
    result.servers = job.submittedServers;
    result.epochs = job.epochsDone;
    result.loss = GetLatestLoss(job);
    result.restarts = job.restarts;
    result.iterationsSkipped = job.iterationsSkipped;
    result.error = job.GetTimeError();
    result.didNotSettle = job.didNotSettle;
    JudgeTiming(job, result);
    JudgeThroughput(job, m_cluster->GetTopology(), result);
    result.status = job.status;
    result.arrival = job.arrival;
    result.start = job.start;
    result.finish = job.finish;
    result.iterations = job.iterationsDone;
    result.bytesSent = m_cluster->GetBytesSent(job.id);
    if (job.iterationsDone > 0)
    {
        const uint64_t ticks = job.trainingTime.GetTimeStep();
        result.meanIteration = TimeStep((ticks + job.iterationsDone / 2) / job.iterationsDone);
    }
    return result;
}

Results
Recorder::Collect(const Transport& transport, const Work& work)
{
    Results results = std::exchange(m_results, {});
    results.jobs.reserve(m_cluster->GetJobCount());
    for (JobId id = 0; id < m_cluster->GetJobCount(); ++id)
    {
        results.jobs.push_back(DescribeJob(m_cluster->GetJob(id)));
        results.jobs.back().communication = m_traffic.TakeCommunication(id);
    }
    results.traffic = m_traffic.TakeMatrix();
    for (const FlowRecord& flow : work.flows->GetRecords())
    {
        const uint64_t id = results.flows.size();
        results.flows.push_back({flow,
                                 flow.isEndless ? FlowKind::Endless : FlowKind::Listed,
                                 std::nullopt,
                                 flow.isEndless});
        results.flows.back().bytes += work.flows->GetEndlessBytes(id);
    }
    for (uint32_t index = 0; index < work.background.size(); ++index)
    {
        const BackgroundSpec& spec = work.background[index]->GetSpec();
        const FlowKind kind =
            std::holds_alternative<Incasts>(spec.pattern) ? FlowKind::Incast : FlowKind::Poisson;
        for (const FlowRecord& flow : work.background[index]->GetFlows()->GetRecords())
        {
            results.flows.push_back({flow, kind, index, !spec.until});
        }
    }
    const Topology& topology = transport.GetTopology();
    const Time begin = FindFirstWork(results);
    for (LinkId id = 0; id < topology.GetLinks().size(); ++id)
    {
        const LinkSpec& link = topology.GetLinks()[id];
        results.links.push_back({transport.GetLinkStats(id),
                                 topology.GetName(link.from),
                                 topology.GetName(link.to),
                                 link.rate});
        results.links.back().bytes += m_cluster->GetWatcher().GetCreditedBytes(id);
        if (const Ptr<Fabric> fabric = transport.GetFabric())
        {
            results.links.back().meanRate = fabric->GetMeanRate(id, Time(0), Simulator::Now());
            results.links.back().meanWorkingRate = fabric->GetMeanRate(id, begin, Simulator::Now());
        }
    }
    results.transport = transport.GetStats();
    results.transport.skippedPackets += m_cluster->GetWatcher().GetCreditedPackets();

    results.simulator = Simulator::GetImplementation()->GetInstanceTypeId().GetName();
    results.events = Simulator::GetEventCount();
    return results;
}

std::string
ListUnfinished(const Work& work)
{
    constexpr size_t MOST_NAMED = 8;
    std::vector<std::string> names;
    for (JobId id = 0; id < work.cluster->GetJobCount(); ++id)
    {
        const JobState& job = work.cluster->GetJob(id);
        if (job.status != JobStatus::Finished && job.status != JobStatus::Rejected)
        {
            names.push_back("job " + Quote(job.spec.name));
        }
    }
    for (size_t id = 0; id < work.flows->GetRecords().size(); ++id)
    {
        if (const FlowRecord& flow = work.flows->GetRecords()[id]; !flow.finish && !flow.isEndless)
        {
            names.push_back("flow " + std::to_string(id));
        }
    }
    for (size_t index = 0; index < work.background.size(); ++index)
    {
        if (work.background[index]->GetSpec().until && !work.background[index]->IsDone())
        {
            names.push_back("background " + std::to_string(index));
        }
    }
    if (const size_t count = names.size(); count > MOST_NAMED)
    {
        names.resize(MOST_NAMED);
        names.back() += Concat(" and ", count - MOST_NAMED, " more");
    }
    return Join(names, ", ");
}

} // namespace ns3::dml::detail
