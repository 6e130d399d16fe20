// SPDX-License-Identifier: GPL-2.0-only

#include "dml-simulation-instance.h"

#include "dml-cluster-helper.h"
#include "dml-fabric-helper.h"
#include "dml-signals.h"

#include "ns3/default-simulator-impl.h"
#include "ns3/dml-compat.h"
#include "ns3/dml-fast-simulator.h"
#include "ns3/dml-fct-file.h"
#include "ns3/dml-long-event.h"
#include "ns3/dml-port.h"
#include "ns3/dml-text.h"
#include "ns3/dml-training-engine.h"
#include "ns3/rng-seed-manager.h"

#include <ctime>
#include <utility>

namespace ns3::dml::detail
{
namespace
{

bool g_simulatorIsTaken = false;

} // namespace

SimulatorLease::SimulatorLease(SimulatorKind kind)
{
    if (std::exchange(g_simulatorIsTaken, true))
    {
        throw Error(
            "ns-3 runs one simulation at a time, and another Simulation has built its nodes");
    }
    Select(kind);
}

SimulatorLease::~SimulatorLease()
{
    Simulator::Destroy();
    g_simulatorIsTaken = false;
}

void
SimulatorLease::Select(SimulatorKind kind)
{
    SelectSimulator(kind == SimulatorKind::Fast ? FastSimulatorImpl::GetTypeId()
                                                : DefaultSimulatorImpl::GetTypeId());
}

bool
SimulatorLease::IsTaken()
{
    return g_simulatorIsTaken;
}

template <typename... Finished>
void
SimulationInstance::StopIfDone(Finished... /*finished*/)
{
    // Later in this instant, in case a listener submits more.
    if (work.IsDone())
    {
        ScheduleAction(Time(0), [this] {
            if (work.IsDone())
            {
                Simulator::Stop();
            }
        });
    }
}

SimulationInstance::SimulationInstance(SimulationPlan& plan)
    : m_plan(plan),
      m_lease(plan.simulator),
      m_run(plan.seed.value_or(RngSeedManager::GetRun())),
      m_defaults(plan.attributes)
{
    plan.network.congestionControl = ChooseCongestionControl(plan.scheduler, plan.network);
    FabricHelper fabric(plan.network);
    if (plan.simulator != SimulatorKind::Fast)
    {
        fabric.AllowAnySimulator();
    }
    transport = fabric.Install(plan.topology);
    if (plan.record)
    {
        m_recording.reset(plan.resultDirectory
                              ? new Recording(transport, *plan.record, *plan.resultDirectory)
                              : new Recording(transport, *plan.record));
    }
    work.cluster = ClusterHelper(plan.scheduler.policies).Install(transport);
    if (m_recording)
    {
        m_recording->Follow(*work.cluster);
    }
    if (plan.makeInterference)
    {
        work.cluster->SetInterference(plan.makeInterference());
    }
    if (plan.fastForward)
    {
        EnableFastForward();
    }
    work.flows = CreateObject<FlowSet>(transport);
    m_recorder.emplace(work.cluster);
    work.cluster->TraceConnectWithoutContext(
        "Departure",
        MakeCallback(&SimulationInstance::StopIfDone<const JobState&>, this));
    work.flows->TraceConnectWithoutContext(
        "Finish",
        MakeCallback(&SimulationInstance::StopIfDone<uint64_t>, this));
    for (const LinkFault& fault : plan.faults)
    {
        transport->GetFabric()->Schedule(fault);
    }
    // One by one, so that a long trace is never in memory twice.
    for (; !plan.jobs.empty(); plan.jobs.pop_front())
    {
        work.cluster->Submit(plan.jobs.front().job, plan.jobs.front().time);
    }
    work.flows->AddAll(plan.flows);
    for (const BackgroundSpec& spec : plan.background)
    {
        AddBackground(spec);
    }
}

void
SimulationInstance::EnableFastForward() const
{
    dml::EnableFastForward(work.cluster,
                           m_plan.fastForward.value_or(FastForwardConfig()),
                           m_plan.stop);
    for (const LinkFault& fault : m_plan.faults)
    {
        work.cluster->ExpectTraffic(fault.time, fault.time);
    }
    for (const FlowSpec& flow : m_plan.flows)
    {
        work.cluster->ExpectTraffic(flow.start, flow.GetLatestStart());
    }
    for (const BackgroundSpec& traffic : m_plan.background)
    {
        work.cluster->ExpectTraffic(traffic.start,
                                    traffic.until.value_or(Time::Max()),
                                    traffic.hosts);
    }
}

void
SimulationInstance::Start()
{
    if (work.IsOnlyEndless() && !m_plan.stop)
    {
        throw Error("background", ENDLESS_RUN);
    }
    if (work.HasEndless())
    {
        m_stallWatch.emplace(work, transport, m_plan.faults);
    }
    if (!work.background.empty())
    {
        // It may have drawn no flow at all.
        StopIfDone();
    }
    if (m_plan.stop)
    {
        // A tick later, so that what ends exactly on time has ended.
        Simulator::Schedule(GetDelayUntil(*m_plan.stop, "stop") + TimeStep(1),
                            &SimulationInstance::StopAndJudge,
                            this);
    }
    if (m_plan.onProgress || m_plan.resultDirectory)
    {
        GrowReserve();
        m_ticker.emplace([this] { Tick(); });
    }
    m_hasStarted = true;
}

bool
SimulationInstance::Advance(const std::optional<Time>& time)
{
    if (!m_hasStarted)
    {
        Start();
    }
    if (m_hasEnded)
    {
        return false;
    }
    m_runningSince = std::clock();
    if (time)
    {
        // Not an event, which would keep a stuck run from being seen as one.
        m_steppedQueue =
            &DynamicCast<FastSimulatorImpl>(Simulator::GetImplementation())->GetQueue();
        m_steppedQueue->SetLimit(time->GetTimeStep());
    }
    RunEvents();
    if (time)
    {
        std::exchange(m_steppedQueue, nullptr)->SetLimit(NEVER);
    }
    m_hasEnded = m_hasEnded || Simulator::IsFinished();
    while (m_hasEnded && !work.IsDone() && !m_outcome)
    {
        // The user's code stopped the run, or its events ran out. Only an event can tell which.
        Simulator::ScheduleNow(&SimulationInstance::StopAndJudge, this);
        Simulator::Run();
    }
    CountCpuTime();
    return !m_hasEnded;
}

void
SimulationInstance::RunEvents()
{
    struct Interruption : std::exception
    {
    };

    const LongEventCheck check([this] {
        Tick();
        if (m_outcome == Outcome::Interrupted)
        {
            throw Interruption();
        }
    });
    try
    {
        Simulator::Run();
    }
    catch (const Interruption&)
    {
        Interrupt();
    }
}

void
SimulationInstance::CountCpuTime()
{
    const std::clock_t now = std::clock();
    const std::clock_t begin = std::exchange(m_runningSince, std::nullopt).value_or(now);
    m_cpuSeconds += static_cast<double>(now - begin) / CLOCKS_PER_SEC;
}

void
SimulationInstance::Pause()
{
    if (m_steppedQueue != nullptr)
    {
        m_steppedQueue->SetLimit(m_steppedQueue->Now());
    }
}

void
SimulationInstance::Interrupt()
{
    m_outcome = Outcome::Interrupted;
    m_hasEnded = true;
}

bool
SimulationInstance::HasStarted() const
{
    return m_hasStarted;
}

Results
SimulationInstance::Gather()
{
    // The recorder hands its tables over, so a second attempt would find them empty.
    if (std::exchange(m_hasGathered, true))
    {
        throw Error("its tables are gone");
    }
    Results results = m_recorder->Collect(*transport, work);
    results.cpuSeconds = m_cpuSeconds;
    results.simulatedTime = GetTimeReached();
    if (const Ptr<Fabric> fabric = transport->GetFabric())
    {
        results.congestion =
            fabric->GetCommons().congestion.List(results.simulatedTime.GetTimeStep());
    }
    results.seed = RngSeedManager::GetRun();
    results.scenarioYaml = m_plan.scenarioYaml;
    results.inputs = m_plan.inputs;
    return results;
}

void
SimulationInstance::ExplainOutcome(Results& results) const
{
    if (m_outcome && !work.IsDone())
    {
        results.outcome = *m_outcome;
        if (!work.IsOnlyEndless())
        {
            results.unfinished = Explain(results.outcome) + "; unfinished: " + ListUnfinished(work);
        }
        else if (results.outcome == Outcome::Interrupted)
        {
            results.unfinished = Explain(results.outcome);
        }
        else if (const std::string stall = transport->DescribeStall(); !stall.empty())
        {
            Warn("background traffic has stalled: " + stall);
        }
    }
}

void
SimulationInstance::Collect()
{
    if (m_results)
    {
        return;
    }
    m_ticker.reset();
    ReleaseReserve();
    if (!m_hasEnded)
    {
        m_outcome = m_hasStarted ? Judge() : Outcome::Stopped;
    }
    work.cluster->GetWatcher().OnEnd();
    Results& results = m_results.emplace(Gather());
    ExplainOutcome(results);
    if (m_hasStarted && results.outcome != Outcome::Interrupted)
    {
        m_unusedSettings.Report(*transport);
    }
    if (m_recording)
    {
        results.recordings = m_recording->Finish();
    }
    if (m_plan.record && m_plan.record->fct)
    {
        // Last, since it simulates on until the ACKs that are under way have arrived.
        results.recordings.push_back(
            StageFctFile(work, m_plan.topology, m_plan.network, m_plan.resultDirectory));
    }
}

Results
SimulationInstance::TakeResults()
{
    std::optional<Results> results = std::exchange(m_results, std::nullopt);
    return results ? std::move(*results) : Gather();
}

Results
SimulationInstance::Salvage(const std::string& cause)
{
    ReleaseReserve();
    CountCpuTime();
    if (!m_results)
    {
        work.cluster->GetWatcher().OnEnd();
    }
    Results results = TakeResults();
    results.outcome = Outcome::Failed;
    const std::string left = ListUnfinished(work);
    results.unfinished = Concat("failed at ",
                                FormatSeconds(results.simulatedTime),
                                " s: ",
                                cause,
                                left.empty() ? "" : "; unfinished: " + left);
    try
    {
        results.recordings = m_recording ? m_recording->Finish() : StagedFiles();
        // For finished work it would simulate on.
        if (m_plan.record && m_plan.record->fct && !work.IsDone())
        {
            results.recordings.push_back(
                StageFctFile(work, m_plan.topology, m_plan.network, m_plan.resultDirectory));
        }
    }
    catch (const Error&)
    {
        // On a full disk, this makes room for the tables.
        results.recordings.clear();
    }
    m_recording.reset();
    return results;
}

void
SimulationInstance::ReleaseReserve()
{
    m_reserve = std::vector<char>();
}

void
SimulationInstance::GrowReserve()
{
    size_t flows = work.flows->GetRecords().size();
    for (const Ptr<BackgroundTraffic>& traffic : work.background)
    {
        flows += traffic->GetFlows()->GetRecords().size();
    }
    // A vector that grows needs up to three times its content.
    const size_t bytes =
        (size_t{8} << 20) +
        3 * (flows * sizeof(FlowResult) + work.cluster->GetJobCount() * sizeof(JobResult) +
             m_plan.topology.GetLinks().size() * sizeof(LinkResult));
    if (m_plan.resultDirectory && bytes > m_reserve.capacity())
    {
        ReleaseReserve();
        m_reserve.reserve(bytes);
    }
}

Time
SimulationInstance::GetTimeReached() const
{
    return std::min(Simulator::Now(), m_plan.stop.value_or(Time::Max()));
}

void
SimulationInstance::AddBackground(const BackgroundSpec& spec)
{
    const auto traffic =
        CreateObject<BackgroundTraffic>(transport,
                                        spec,
                                        static_cast<uint32_t>(work.background.size()));
    work.background.push_back(traffic);
    traffic->GetFlows()->TraceConnectWithoutContext(
        "Finish",
        MakeCallback(&SimulationInstance::StopIfDone<uint64_t>, this));
    traffic->Start();
}

Outcome
SimulationInstance::Judge() const
{
    const bool isStuck = Simulator::IsFinished() || !transport->DescribeStall().empty() ||
                         (m_stallWatch && m_stallWatch->AreJobsOnlyWaiting());
    return isStuck && !work.IsOnlyEndless() ? Outcome::Stuck : Outcome::Stopped;
}

void
SimulationInstance::StopAndJudge()
{
    m_outcome = Judge();
    Simulator::Stop();
}

void
SimulationInstance::Tick()
{
    GrowReserve();
    // Measuring visits every job, which for a long trace would slow the run down.
    const bool isDue =
        m_ticks++ % std::min<uint64_t>(1 + work.cluster->GetJobCount() / 10'000, 10) == 0;
    if (HeldSignals::IsAnyPending() ||
        (m_plan.onProgress && isDue &&
         !m_plan.onProgress(
             MeasureProgress(work, *transport, m_plan.stop, m_plan.fastForward.has_value()))))
    {
        m_outcome = Outcome::Interrupted;
        Simulator::Stop();
    }
}

std::string
SimulationInstance::Explain(Outcome outcome) const
{
    if (outcome != Outcome::Stuck)
    {
        return Concat(outcome == Outcome::Stopped ? "stopped" : "interrupted",
                      " at ",
                      FormatSeconds(GetTimeReached()),
                      " s");
    }
    if (const std::string stall = transport->DescribeStall(); !stall.empty())
    {
        return "stuck: " + stall;
    }
    const Cluster& cluster = *work.cluster;
    for (const JobId job : cluster.GetRunning())
    {
        const auto& ranks = cluster.GetTraining(job).GetEngine().ranks;
        if (const std::string fault = ranks ? ranks->DescribeFault() : ""; !fault.empty())
        {
            return "stuck: in job " + Quote(cluster.GetJob(job).spec.name) + ", " + fault;
        }
    }
    if (!cluster.GetRunning().empty() || cluster.GetWaiting().empty())
    {
        return "stuck: no event is left";
    }
    const JobId first = cluster.GetWaiting().front();
    return cluster.IsCutOff(first) ? "stuck: link faults leave no hosts for job " +
                                         Quote(cluster.GetJob(first).spec.name)
                                   : "stuck: the scheduler starts none of the waiting jobs";
}

} // namespace ns3::dml::detail
