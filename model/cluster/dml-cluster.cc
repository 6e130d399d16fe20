// SPDX-License-Identifier: GPL-2.0-only

#include "dml-cluster.h"

#include "dml-first-fit.h"
#include "dml-job-check.h"
#include "dml-job-size.h"

#include "ns3/dml-error.h"
#include "ns3/dml-job-programs.h"
#include "ns3/dml-text.h"
#include "ns3/dml-training-engine.h"
#include "ns3/simulator.h"

#include <algorithm>
#include <utility>

namespace ns3::dml
{

using detail::Concat;
using detail::JobEntry;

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
            .AddTraceSource(
                "Span",
                "One of the first tasks of a job or a stage ends a compute step or a transfer.",
                MakeTraceSourceAccessor(&Cluster::m_spanTrace),
                "ns3::dml::Cluster::SpanCallback")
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
      m_builtReach(transport->GetTopology()),
      m_runner(*this, m_jobs),
      m_watcher(std::make_unique<detail::JobWatcher>())
{
    if (!m_policies.queue || !m_policies.placement || !m_policies.priority)
    {
        throw Error("a cluster needs a queue, a placement and a priority policy");
    }
    m_planner.emplace(m_policies.priority, *this, m_jobs);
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
    m_watcher = std::make_unique<detail::JobWatcher>();
    m_planner.reset();
    m_hosts.clear();
    m_policies = {};
    m_contention.model = nullptr;
    Object::DoDispose();
}

JobId
Cluster::Submit(const Job& job, Time arrival)
{
    m_transport->RequireLive();
    detail::CheckJob(job.GetSpec(), m_transport->GetTopology(), m_builtReach, GetClassCount());
    detail::CheckArrival(job.GetSpec(), arrival);
    if (detail::IsAdaptive(job.GetSpec().options->compression))
    {
        m_planner->RequireUnsteered(job.GetSpec(), "compression");
    }
    if (m_contention.model)
    {
        m_contention.model->CheckJob(job.GetSpec());
    }
    const Time delay = detail::GetDelayUntil(arrival, "arrival");
    std::string name = m_names.Claim(job.GetSpec().name);

    JobEntry& entry = m_jobs.entries.emplace_back();
    JobState& state = entry.state;
    state.id = m_jobs.entries.size() - 1;
    state.spec = job.GetSpec();
    state.spec.name = std::move(name);
    DeriveTotals(state.spec, state.spec.placement.workers);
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
        Simulator::Schedule(time - Simulator::Now(),
                            &detail::PolicyRunner::NoteChange,
                            &m_runner,
                            state.id,
                            index);
    }
    m_watcher->OnSubmit(state);
    return state.id;
}

void
Cluster::DeriveTotals(JobSpec& job, const std::vector<NodeId>& hosts)
{
    if (!job.HasRanks())
    {
        return;
    }
    const HostSpec& host = GetTopology().GetHost(detail::FindSlowestHost(GetTopology(), hosts));
    detail::DeriveModelTotals(job, host);
    if (const std::string lack = detail::DescribeMemoryLack(job, host);
        !lack.empty() && m_memoryWarnings.insert(lack).second)
    {
        detail::Warn(lack);
    }
}

void
Cluster::Attach(JobId id, std::shared_ptr<GradientSource> source)
{
    m_transport->RequireLive();
    if (id >= m_jobs.entries.size() || GetJob(id).start)
    {
        throw Error(Concat("job ", id, " does not exist, or has started"));
    }
    const JobSpec& job = GetJob(id).spec;
    if (!job.UsesServers() || job.options->aggregateInHost)
    {
        throw Error("real training needs parameter servers that each worker speaks to itself");
    }
    m_planner->RequireUnsteered(job, "");
    m_jobs.entries[id].GetLife().source = std::move(source);
}

void
Cluster::Plan(Time time)
{
    m_lastPlanned = std::max(m_lastPlanned, time);
}

void
Cluster::Arrive(JobId id)
{
    JobState& job = m_jobs.entries[id].state;
    job.status = JobStatus::Waiting;
    m_arrivalTrace(job);
    if (const std::string obstacle =
            detail::FindObstacle(job.spec, m_transport->GetTopology(), m_ledger, m_builtReach);
        !obstacle.empty())
    {
        Reject(job, obstacle);
        return;
    }
    m_jobs.Enqueue(job);
    m_runner.Request();
}

void
Cluster::Start(JobEntry& entry, Placement placement)
{
    JobState& job = entry.state;
    JobEntry::Life& life = entry.GetLife();
    DeriveTotals(job.spec, placement.workers);
    const JobSpec spec = ShareParameters(job, placement);
    m_watcher->OnConnect();
    life.training = CreateObject<Training>(m_transport, spec, placement, job.iterationsDone);
    m_watcher->OnStart(job);
    if (life.source)
    {
        life.training->GetEngine().VarySizes(life.source);
    }
    if (!m_spanTrace.IsEmpty())
    {
        life.training->GetEngine().onSpan = [this, &job](const TaskSpan& span) {
            m_spanTrace(job, span);
        };
    }
    m_contention.NoteChange(placement);
    if (!job.spec.priority)
    {
        m_planner->steering.Add(job.id, life.training);
    }
    life.training->TraceConnectWithoutContext(
        "Iteration",
        MakeCallback(&Cluster::EndIteration, this).Bind(job.id));
    life.training->SetClass(job.trafficClass);
    life.wish = {};

    m_jobs.running.push_back(job.id);
    m_jobs.placed.push_back(job.id);
    m_jobs.SetStatus(job, JobStatus::Running);
    job.restarts += job.start ? 1 : 0;
    job.start = job.start.value_or(Simulator::Now());
    job.readyAt = Simulator::Now() + life.restartCost;
    job.placement = std::move(placement);
    job.idealIteration = life.training->GetIdealIteration();
    job.linkBytes = life.training->GetLinkBytes();
    job.shortestIteration = Time(0);
    Plan(job.readyAt);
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
Cluster::Launch(JobEntry& entry)
{
    const Ptr<Training>& training = entry.life->training;
    m_watcher->OnLaunch(entry);
    for (uint32_t task = 0; task < training->GetTaskCount(); ++task)
    {
        m_hosts[training->GetHost(task)]->Launch(training,
                                                 task,
                                                 entry.state.readyAt - Simulator::Now());
    }
}

void
Cluster::Halt(JobEntry& entry)
{
    m_watcher->OnHalt(entry.state);
    m_planner->steering.Remove(entry.state.id);
    const Ptr<Training> training = std::exchange(entry.life->training, nullptr);
    training->Halt();
    entry.life->bytesSent += training->GetBytesSent();
    entry.state.linkBytes.clear();
    m_contention.NoteChange(entry.state.placement);
    for (std::vector<JobId>* list : {&m_jobs.running, &m_jobs.placed})
    {
        list->erase(std::remove(list->begin(), list->end(), entry.state.id), list->end());
    }
}

void
Cluster::EndIteration(JobId id, const IterationRecord& record)
{
    JobState& job = m_jobs.entries[id].state;
    detail::CreditIterations(job, 1, record.duration);
    job.lastIterationEnd = Simulator::Now();
    if (job.shortestIteration.IsZero() || record.duration < job.shortestIteration)
    {
        job.shortestIteration = record.duration;
    }
    m_iterationTrace(job, record);
    EndEpochs(id);
    if (job.status == JobStatus::Running)
    {
        m_watcher->OnIteration(id, record);
    }
}

void
Cluster::EndEpochs(JobId id)
{
    JobEntry& entry = m_jobs.entries[id];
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
        m_runner.Request();
    }
    if (hasConverged || job.batchesDone == job.batches)
    {
        Halt(entry);
        m_ledger.Return(job.spec, job.placement);
        job.finish = Simulator::Now();
        m_runner.Request();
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
    m_jobs.SetStatus(job, status);
    --m_jobsLeft;
    m_departureTrace(job);
}

uint32_t
Cluster::GetJobCount() const
{
    return m_jobs.entries.size();
}

uint64_t
Cluster::GetBytesSent(JobId job) const
{
    const std::unique_ptr<JobEntry::Life>& life = m_jobs.entries.at(job).life;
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
    return m_transport->GetLinkStats(link).bytes + m_watcher->GetCreditedBytes(link);
}

const std::deque<JobId>&
Cluster::GetWaiting() const
{
    return m_jobs.waiting;
}

const std::vector<JobId>&
Cluster::GetRunning() const
{
    return m_jobs.running;
}

const JobState&
Cluster::GetJob(JobId job) const
{
    return m_jobs.entries.at(job).state;
}

std::vector<JobId>
Cluster::ListChangedJobs(uint64_t& mark) const
{
    const uint64_t seen = std::min<uint64_t>(mark, m_jobs.changed.size());
    mark = m_jobs.changed.size();
    return {m_jobs.changed.begin() + static_cast<ptrdiff_t>(seen), m_jobs.changed.end()};
}

Time
Cluster::GetIterationEstimate(JobId job) const
{
    const JobEntry& entry = m_jobs.entries.at(job);
    if (!entry.estimate || entry.estimate->second != m_linkChanges)
    {
        entry.estimate = {EstimateIteration(entry.state.spec), m_linkChanges};
    }
    return entry.estimate->first;
}

InterferenceModel*
Cluster::GetInterference() const
{
    return PeekPointer(m_contention.model);
}

void
Cluster::SetInterference(const Ptr<InterferenceModel>& model)
{
    if (!m_jobs.running.empty())
    {
        throw Error("the interference model is set before any job starts");
    }
    m_contention.model = model;
}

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
    for (const JobId id : m_jobs.running)
    {
        JobState& job = m_jobs.entries[id].state;
        const Training& training = m_jobs.GetTraining(id);
        job.linkBytes = training.GetLinkBytes();
        if (const Time ideal = training.GetIdealIteration(); ideal != job.idealIteration)
        {
            job.idealIteration = ideal;
            job.shortestIteration = Time(0);
        }
        m_contention.NoteChange(job.placement);
    }
    if (!m_jobs.running.empty() || !m_jobs.waiting.empty())
    {
        m_runner.Request();
    }
    m_planner->steering.FollowRoutes();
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

std::vector<JobFlow>
Cluster::GetFlows(JobId job) const
{
    const detail::JobFlows& flows = m_jobs.GetTraining(job).GetFlows();
    std::vector<JobFlow> described;
    for (size_t flow = 0; flow < flows.GetCount(); ++flow)
    {
        described.push_back(flows.Describe(flow));
    }
    return described;
}

const Training&
Cluster::GetTraining(JobId job) const
{
    return m_jobs.GetTraining(job);
}

std::vector<TrafficPhase>
Cluster::GetTrafficPhases(JobId job) const
{
    const detail::TrainingEngine& engine = GetTraining(job).GetEngine();
    return engine.ranks ? engine.ranks->ListPhases(engine.connections)
                        : std::vector<TrafficPhase>();
}

AggregatorUse
Cluster::GetAggregatorUse(JobId job) const
{
    const auto& aggregation = GetTraining(job).GetEngine().aggregation;
    return aggregation ? aggregation->use : AggregatorUse();
}

uint64_t
Cluster::GetAggregatorMemory(NodeId node) const
{
    const detail::AggregatorPool* pool = m_transport->GetAggregators();
    return pool != nullptr ? pool->GetMemory(node) : 0;
}

LinkShares
Cluster::GetRouteLinks(JobId job, size_t flow, uint32_t route) const
{
    return m_jobs.GetTraining(job).GetFlows().GetConnection(flow).GetRouteLinks(route);
}

void
Cluster::SetWatcher(std::unique_ptr<detail::JobWatcher> watcher)
{
    m_watcher = std::move(watcher);
    for (const JobEntry& entry : m_jobs.entries)
    {
        m_watcher->OnSubmit(entry.state);
    }
}

detail::JobWatcher&
Cluster::GetWatcher() const
{
    return *m_watcher;
}

detail::JobEntry&
Cluster::GetEntry(JobId id)
{
    return m_jobs.entries[id];
}

void
Cluster::ReportIterations(JobId id, const IterationRecord& record)
{
    m_iterationTrace(GetJob(id), record);
}

void
Cluster::ExpectTraffic(Time from, Time until, const std::vector<NodeId>& hosts)
{
    m_watcher->ExpectTraffic(from, until, hosts);
}

} // namespace ns3::dml
