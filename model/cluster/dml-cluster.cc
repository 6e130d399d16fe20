// SPDX-License-Identifier: GPL-2.0-only

#include "dml-cluster.h"

#include "dml-flow-steering.h"
#include "dml-job-check.h"
#include "dml-job-size.h"

#include "ns3/dml-error.h"
#include "ns3/dml-fast-forward.h"
#include "ns3/dml-text.h"
#include "ns3/dml-training-engine.h"
#include "ns3/simulator.h"

#include <algorithm>
#include <utility>

namespace ns3::dml
{

using detail::Concat;

NS_OBJECT_ENSURE_REGISTERED(Cluster);

TypeId
Cluster::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::Cluster")
            .SetParent<Object>()
            .SetGroupName("Dml")
            .AddTraceSource("Arrival",
                            "A job arrives.",
                            MakeTraceSourceAccessor(&Cluster::m_arrivalTrace),
                            "ns3::dml::Cluster::JobCallback")
            .AddTraceSource("Decision",
                            "A decision about a job has been carried out.",
                            MakeTraceSourceAccessor(&Cluster::m_decisionTrace),
                            "ns3::dml::Cluster::DecisionCallback")
            .AddTraceSource("Iteration",
                            "A job ends an iteration.",
                            MakeTraceSourceAccessor(&Cluster::m_iterationTrace),
                            "ns3::dml::Cluster::IterationCallback")
            .AddTraceSource("Epoch",
                            "A job ends an epoch.",
                            MakeTraceSourceAccessor(&Cluster::m_epochTrace),
                            "ns3::dml::Cluster::JobCallback")
            .AddTraceSource("Departure",
                            "A job has finished, or was rejected.",
                            MakeTraceSourceAccessor(&Cluster::m_departureTrace),
                            "ns3::dml::Cluster::JobCallback");
    return tid;
}

Cluster::Cluster(const Ptr<Transport>& transport, Policies policies)
    : m_transport(transport),
      m_policies(std::move(policies)),
      m_ledger(transport->GetTopology()),
      m_builtReach(transport->GetTopology())
{
    if (!m_policies.queue || !m_policies.placement || !m_policies.priority)
    {
        throw Error("a cluster needs a queue, a placement and a priority policy");
    }
    if (const auto flowPolicy = DynamicCast<FlowPolicy>(m_policies.priority))
    {
        m_steering = std::make_unique<detail::FlowSteering>(flowPolicy, *this);
    }
    m_ledger.FollowLinks(transport->GetTopologyNow());
    if (const Ptr<Fabric> fabric = transport->GetFabric())
    {
        // The transport listened first, so its connections have moved by then.
        fabric->TraceConnectWithoutContext("Fault", MakeCallback(&Cluster::NoteFault, this));
        fabric->TraceConnectWithoutContext("Reroute", MakeCallback(&Cluster::FollowLinks, this));
    }
    for (const NodeId host : transport->GetTopology().GetHosts())
    {
        m_hosts[host] = CreateObject<detail::HostApplication>();
        transport->GetNode(host)->AddApplication(m_hosts[host]);
    }
    // Pending events point to the cluster, whether or not the user still holds it.
    Simulator::ScheduleDestroy(&Cluster::Dispose, Ptr<Cluster>(this));
}

Cluster::~Cluster() = default;

void
Cluster::DoDispose()
{
    m_fastForward.reset();
    m_steering.reset();
    m_hosts.clear();
    m_policies = {};
    m_interference = nullptr;
    Object::DoDispose();
}

Cluster::Life&
Cluster::Entry::GetLife()
{
    if (!life)
    {
        life = std::make_unique<Life>();
    }
    return *life;
}

JobId
Cluster::Submit(const Job& job, Time arrival)
{
    m_transport->RequireLive();
    detail::CheckJob(job.GetSpec(), m_transport->GetTopology(), m_builtReach, GetClassCount());
    detail::CheckArrival(job.GetSpec(), arrival);
    if (detail::IsAdaptive(job.GetSpec().options->compression))
    {
        RequireUnsteered(job.GetSpec(), "compression");
    }
    const Time delay = detail::GetDelayUntil(arrival, "arrival");
    std::string name = m_names.Claim(job.GetSpec().name);

    Entry& entry = m_jobs.emplace_back();
    JobState& state = entry.state;
    state.id = m_jobs.size() - 1;
    state.spec = job.GetSpec();
    state.spec.name = std::move(name);
    state.arrival = arrival;
    state.trafficClass = state.spec.priority.value_or(detail::GetDefaultClass(GetClassCount()));
    detail::CountWork(state);
    detail::LimitWorkers(state, m_ledger.GetGpus());
    if (state.spec.loss)
    {
        entry.GetLife().loss.emplace(std::exchange(state.spec.loss, nullptr), state.spec.name);
    }

    ++m_jobsLeft;
    Plan(arrival);
    Simulator::Schedule(delay, &Cluster::Arrive, this, state.id);
    for (size_t index = 0; index < state.spec.options->changes.size(); ++index)
    {
        const Time time = state.spec.options->changes[index].time;
        Plan(time);
        Simulator::Schedule(time - Simulator::Now(), &Cluster::NoteChange, this, state.id, index);
    }
    Announce(state);
    return state.id;
}

void
Cluster::Attach(JobId id, std::shared_ptr<GradientSource> source)
{
    if (id >= m_jobs.size() || GetJob(id).start)
    {
        throw Error(Concat("job ", id, " does not exist, or has started"));
    }
    const JobSpec& job = GetJob(id).spec;
    if (!job.UsesServers() || job.options->aggregateInHost)
    {
        throw Error("real training needs parameter servers that each worker speaks to itself");
    }
    RequireUnsteered(job, "");
    m_jobs[id].GetLife().source = std::move(source);
}

void
Cluster::Plan(Time time)
{
    m_lastPlanned = std::max(m_lastPlanned, time);
}

void
Cluster::Arrive(JobId id)
{
    JobState& job = m_jobs[id].state;
    job.status = JobStatus::Waiting;
    m_arrivalTrace(job);
    if (const std::string obstacle =
            detail::FindObstacle(job.spec, m_transport->GetTopology(), m_ledger, m_builtReach);
        !obstacle.empty())
    {
        Reject(job, obstacle);
        return;
    }
    Enqueue(job);
    RequestScheduling();
}

void
Cluster::SetStatus(JobState& job, JobStatus status)
{
    job.status = status;
    m_changedJobs.push_back(job.id);
}

std::deque<JobId>::iterator
Cluster::FindInQueue(JobId id)
{
    return std::lower_bound(m_waiting.begin(), m_waiting.end(), id, [this](JobId a, JobId b) {
        return std::pair(GetJob(a).arrival, a) < std::pair(GetJob(b).arrival, b);
    });
}

void
Cluster::Enqueue(JobState& job)
{
    SetStatus(job, JobStatus::Waiting);
    m_waiting.insert(FindInQueue(job.id), job.id);
}

void
Cluster::Dequeue(JobId id)
{
    if (const auto place = FindInQueue(id); place != m_waiting.end() && *place == id)
    {
        m_waiting.erase(place);
    }
}

void
Cluster::Start(Entry& entry, Placement placement)
{
    JobState& job = entry.state;
    Life& life = entry.GetLife();
    const JobSpec spec = ShareParameters(job, placement);
    m_isConnectingJob = true;
    life.training = CreateObject<Training>(m_transport, spec, placement, job.iterationsDone);
    m_isConnectingJob = false;
    if (life.source)
    {
        life.training->GetEngine().VarySizes(life.source);
    }
    NoteChangedHosts(placement);
    if (m_steering && !job.spec.priority)
    {
        m_steering->Add(job.id, life.training);
    }
    life.training->TraceConnectWithoutContext(
        "Iteration",
        MakeCallback(&Cluster::EndIteration, this).Bind(job.id));
    life.training->SetClass(job.trafficClass);
    life.wish = {};

    m_running.push_back(job.id);
    m_placed.push_back(job.id);
    SetStatus(job, JobStatus::Running);
    job.restarts += job.start ? 1 : 0;
    job.start = job.start.value_or(Simulator::Now());
    job.readyAt = Simulator::Now() + life.restartCost;
    job.placement = std::move(placement);
    job.idealIteration = life.training->GetIdealIteration();
    job.linkBytes = life.training->GetLinkBytes();
    job.shortestIteration = Time(0);
    Plan(job.readyAt);
    if (job.arrival < Simulator::Now())
    {
        job.inheritedError = std::max(job.inheritedError, m_departureError);
    }
}

JobSpec
Cluster::ShareParameters(JobState& job, const Placement& placement)
{
    JobSpec spec = job.spec;
    const Sharding& own = spec.options->sharding;
    if (spec.UsesServers() && !own.byTensor && own.shares.empty())
    {
        job.shares = m_policies.placement->ShareParameters(job, placement, *this);
    }
    if (!job.shares.empty())
    {
        spec.options.Edit().sharding.shares = job.shares;
    }
    return spec;
}

void
Cluster::Launch(const Entry& entry)
{
    const Ptr<Training>& training = entry.life->training;
    if (m_fastForward)
    {
        Simulator::Schedule(entry.state.readyAt - Simulator::Now(),
                            &Cluster::Watch,
                            this,
                            entry.state.id,
                            training);
    }
    for (uint32_t task = 0; task < training->GetTaskCount(); ++task)
    {
        m_hosts[training->GetHost(task)]->Launch(training,
                                                 task,
                                                 entry.state.readyAt - Simulator::Now());
    }
}

void
Cluster::Halt(Entry& entry)
{
    if (m_fastForward)
    {
        m_fastForward->Remove(entry.state.id);
        m_departureError = std::max(m_departureError, entry.state.GetTimeError());
    }
    if (m_steering)
    {
        m_steering->Remove(entry.state.id);
    }
    const Ptr<Training> training = std::exchange(entry.life->training, nullptr);
    training->Halt();
    entry.life->bytesSent += training->GetBytesSent();
    entry.state.linkBytes.clear();
    NoteChangedHosts(entry.state.placement);
    for (std::vector<JobId>* list : {&m_running, &m_placed})
    {
        list->erase(std::remove(list->begin(), list->end(), entry.state.id), list->end());
    }
}

void
Cluster::EndIteration(JobId id, const IterationRecord& record)
{
    JobState& job = m_jobs[id].state;
    detail::CreditIterations(job, 1, record.duration);
    job.lastIterationEnd = Simulator::Now();
    if (job.shortestIteration.IsZero() || record.duration < job.shortestIteration)
    {
        job.shortestIteration = record.duration;
    }
    m_iterationTrace(job, record);
    EndEpochs(id);
    if (m_fastForward && job.status == JobStatus::Running)
    {
        m_fastForward->NoteIteration(id, record);
    }
}

void
Cluster::EndEpochs(JobId id)
{
    Entry& entry = m_jobs[id];
    JobState& job = entry.state;

    bool hasConverged = false;
    while (!hasConverged && job.batchesPerEpoch > 0 &&
           job.epochsDone < job.batchesDone / job.batchesPerEpoch)
    {
        ++job.epochsDone;
        if (entry.life->loss)
        {
            job.losses.push_back(entry.life->loss->Report(job.epochsDone));
            hasConverged = job.spec.options->convergence.IsReached(job.losses);
        }
        m_epochTrace(job);
        RequestScheduling();
    }
    if (hasConverged || job.batchesDone == job.batches)
    {
        Halt(entry);
        m_ledger.Return(job.spec, job.placement);
        job.finish = Simulator::Now();
        RequestScheduling();
        Leave(job, JobStatus::Finished);
    }
}

void
Cluster::Reject(JobState& job, const std::string& warning)
{
    if (!warning.empty())
    {
        detail::Warn(Concat("job ", detail::Quote(job.spec.name), " is rejected: ", warning));
    }
    m_decisionTrace(job, DecisionKind::Reject);
    Leave(job, JobStatus::Rejected);
}

void
Cluster::Leave(JobState& job, JobStatus status)
{
    SetStatus(job, status);
    --m_jobsLeft;
    m_departureTrace(job);
}

uint32_t
Cluster::GetJobCount() const
{
    return m_jobs.size();
}

uint64_t
Cluster::GetBytesSent(JobId job) const
{
    const std::unique_ptr<Life>& life = m_jobs.at(job).life;
    if (!life)
    {
        return 0;
    }
    return life->bytesSent + (life->training ? life->training->GetBytesSent() : 0);
}

Time
Cluster::GetLastPlannedTime() const
{
    return m_lastPlanned;
}

bool
Cluster::IsDone() const
{
    return m_jobsLeft == 0;
}

const Topology&
Cluster::GetTopology() const
{
    return m_transport->GetTopologyNow();
}

uint64_t
Cluster::CountLinkChanges() const
{
    return m_linkChanges;
}

const NetworkConfig&
Cluster::GetNetwork() const
{
    const Ptr<Fabric> fabric = m_transport->GetFabric();
    return fabric ? fabric->GetConfig() : ClusterView::GetNetwork();
}

uint32_t
Cluster::GetClassCount() const
{
    return m_transport->GetClassCount();
}

const Resources&
Cluster::GetFree(NodeId host) const
{
    return m_ledger.GetFree(host);
}

uint64_t
Cluster::GetFreeGpus() const
{
    return m_ledger.GetFreeGpus();
}

uint64_t
Cluster::GetLinkBytes(LinkId link) const
{
    return m_transport->GetLinkStats(link).bytes + GetSkippedBytes(link);
}

const std::deque<JobId>&
Cluster::GetWaiting() const
{
    return m_waiting;
}

const std::vector<JobId>&
Cluster::GetRunning() const
{
    return m_running;
}

const JobState&
Cluster::GetJob(JobId job) const
{
    return m_jobs.at(job).state;
}

std::vector<JobId>
Cluster::ListChangedJobs(uint64_t& mark) const
{
    const uint64_t seen = std::min<uint64_t>(mark, m_changedJobs.size());
    mark = m_changedJobs.size();
    return {m_changedJobs.begin() + static_cast<ptrdiff_t>(seen), m_changedJobs.end()};
}

Time
Cluster::GetIterationEstimate(JobId job) const
{
    const Entry& entry = m_jobs.at(job);
    if (!entry.estimate || entry.estimate->second != m_linkChanges)
    {
        entry.estimate = {EstimateIteration(entry.state.spec), m_linkChanges};
    }
    return entry.estimate->first;
}

} // namespace ns3::dml
