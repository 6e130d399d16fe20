// SPDX-License-Identifier: GPL-2.0-only

#include "dml-simulation.h"

#include "dml-fabric-helper.h"
#include "dml-job-memory.h"
#include "dml-signals.h"
#include "dml-simulation-instance.h"

#include "ns3/dml-fast-simulator.h"
#include "ns3/dml-iteration-builder.h"
#include "ns3/dml-job-check.h"
#include "ns3/dml-pair-interference.h"
#include "ns3/dml-recording-update.h"
#include "ns3/dml-result-directory.h"
#include "ns3/dml-text.h"
#include "ns3/rng-seed-manager.h"

namespace ns3::dml
{
namespace
{

/// The first line only, since Python's exceptions bring their tracebacks.
std::string
DescribeCurrentException()
{
    try
    {
        throw;
    }
    catch (const std::bad_alloc&)
    {
        return "out of memory";
    }
    catch (const std::exception& error)
    {
        const std::string_view text = error.what();
        return std::string(text.substr(0, text.find('\n')));
    }
    catch (...)
    {
        return "an exception";
    }
}

} // namespace

Simulation::Simulation(Topology topology, SimulatorKind simulator)
    : m_plan(std::make_unique<detail::SimulationPlan>(std::move(topology)))
{
    m_plan->simulator = simulator;
    detail::SimulatorLease::Select(simulator);
}

Simulation::~Simulation()
{
    if (m_plan && !m_plan->hasRun && !detail::SimulatorLease::IsTaken())
    {
        Simulator::Destroy();
    }
}

Simulation::Simulation(Simulation&& other) noexcept = default;

detail::SimulationPlan&
Simulation::GetUnbuiltPlan()
{
    if (m_instance || m_plan->hasRun)
    {
        throw Error("settings must come before GetTransport, GetCluster and Run");
    }
    return *m_plan;
}

detail::SimulationInstance&
Simulation::GetInstance()
{
    if (m_plan->hasRun)
    {
        throw Error("a Simulation runs only once");
    }
    if (!m_instance)
    {
        m_instance = std::make_unique<detail::SimulationInstance>(*m_plan);

        m_plan->flows.clear();
        m_plan->names = {};
    }
    return *m_instance;
}

void
Simulation::SetSeed(uint64_t seed)
{
    if (m_plan->arrivalStreams > 0)
    {
        throw Error("seed", "must be set before random arrivals are submitted");
    }
    GetUnbuiltPlan().seed = seed;
}

void
Simulation::SetNetwork(const NetworkConfig& config)
{
    detail::CheckNetwork(m_plan->topology, config);
    GetUnbuiltPlan().network = config;
}

void
Simulation::SetCongestionControl(const std::string& name)
{
    NetworkConfig config = m_plan->network;
    config.congestionControl = name;
    SetNetwork(config);
}

void
Simulation::SetScheduler(const SchedulerConfig& config)
{
    UseScheduler({config});
}

void
Simulation::UseScheduler(const NamedScheduler& scheduler)
{
    scheduler.policies.Check();
    GetUnbuiltPlan().scheduler = scheduler;
}

void
Simulation::SetQueue(const std::string& name)
{
    NamedScheduler scheduler = m_plan->scheduler;
    scheduler.policies.queue = name;
    UseScheduler(scheduler);
}

void
Simulation::SetPlacement(const std::string& name)
{
    NamedScheduler scheduler = m_plan->scheduler;
    scheduler.policies.placement = name;
    UseScheduler(scheduler);
}

void
Simulation::SetPriority(const std::string& name)
{
    NamedScheduler scheduler = m_plan->scheduler;
    scheduler.policies.priority = name;
    UseScheduler(scheduler);
}

void
Simulation::EnableFastForward(const FastForwardConfig& config)
{
    config.Check();
    GetUnbuiltPlan().fastForward = config;
}

void
Simulation::SetInterference(const std::string& name)
{
    auto& make = GetUnbuiltPlan().makeInterference;
    if (name == "none")
    {
        make = nullptr;
        return;
    }
    make = [type = detail::Resolve<InterferenceModel>(name, "interference")] {
        return detail::Instantiate<InterferenceModel>(type);
    };
}

void
Simulation::SetInterference(const SlowdownTable& table)
{
    GetUnbuiltPlan().makeInterference = [table] { return CreateObject<PairInterference>(table); };
}

void
Simulation::SetAttribute(const std::string& name, const std::string& value)
{
    GetUnbuiltPlan().attributes.emplace_back(name, value);
}

void
Simulation::Record(const RecordSpec& spec)
{
    detail::CheckRecord(spec, m_plan->topology, m_plan->network);
    GetUnbuiltPlan().record = spec;
}

void
Simulation::PrepareResults(const std::string& directory)
{
    detail::SimulationPlan& plan = GetUnbuiltPlan();
    plan.resultLock = detail::ReserveResultDirectory(directory);
    if (plan.record)
    {
        detail::RecordingUpdate::Check(directory,
                                       detail::ListRecordings(*plan.record, plan.topology));
    }
    plan.resultDirectory = directory;
}

void
Simulation::SetStop(Time stop)
{
    if (!stop.IsStrictlyPositive())
    {
        throw Error("stop", "must be above zero");
    }
    m_plan->stop = stop;
}

void
Simulation::SetProgressCallback(std::function<bool(const Progress&)> callback)
{
    m_plan->onProgress = std::move(callback);
}

void
Simulation::SetScenarioYaml(std::string yaml, std::shared_ptr<const detail::ScenarioInputs> inputs)
{
    m_plan->inputs = std::move(inputs);
    m_plan->scenarioYaml = std::move(yaml);
}

std::string
Simulation::Submit(const Job& job, Time arrival)
{
    detail::CheckCongestionControl(job.GetSpec().congestionControl, m_plan->network);
    detail::RequireAggregators(job.GetSpec(), m_plan->network.transport == "rdma");
    if (m_instance || m_plan->hasRun)
    {
        return GetCluster()->GetJob(GetCluster()->Submit(job, arrival)).spec.name;
    }
    detail::CheckJob(job.GetSpec(), m_plan->topology, m_plan->reach, m_plan->network.classes);
    detail::CheckJobMemory(job.GetSpec(), m_plan->topology, m_plan->network);
    if (arrival.IsStrictlyNegative())
    {
        throw Error("arrival", "is negative");
    }
    detail::CheckArrival(job.GetSpec(), arrival);
    m_plan->jobs.push_back({Job(job).Name(m_plan->names.Claim(job.GetSpec().name)), arrival});
    return m_plan->jobs.back().job.GetSpec().name;
}

void
Simulation::Submit(const PoissonArrivals& arrivals)
{
    const detail::ScopedRun run(m_plan->seed.value_or(RngSeedManager::GetRun()));
    Submit(arrivals.Draw(m_plan->arrivalStreams++));
}

void
Simulation::Submit(const OasisArrivals& arrivals)
{
    const detail::ScopedRun run(m_plan->seed.value_or(RngSeedManager::GetRun()));
    Submit(arrivals.Draw(m_plan->arrivalStreams++));
}

void
Simulation::Submit(const std::vector<JobArrival>& arrivals)
{
    for (const JobArrival& arrival : arrivals)
    {
        Submit(arrival.job, arrival.time);
    }
}

void
Simulation::AddFault(const LinkFault& fault)
{
    if (m_instance || m_plan->hasRun)
    {
        GetTransport()->GetFabric()->Schedule(fault);
        GetCluster()->ExpectTraffic(fault.time, fault.time);
    }
    else
    {
        detail::CheckFault(fault, m_plan->topology);
    }
    m_plan->faults.push_back(fault);
}

void
Simulation::AddFlow(const FlowSpec& flow)
{
    detail::CheckCongestionControl(flow.congestionControl, m_plan->network);
    detail::CheckFlow(flow, m_plan->topology, m_plan->network.classes);
    m_plan->reach.RequireRoute(flow.source, flow.destination, "dst");
    if (m_instance || m_plan->hasRun)
    {
        GetInstance().work.flows->Add(flow);
        GetCluster()->ExpectTraffic(flow.start, flow.GetLatestStart());
        return;
    }
    m_plan->flows.push_back(flow);
}

void
Simulation::AddBackground(const BackgroundSpec& traffic)
{
    detail::CheckCongestionControl(traffic.congestionControl, m_plan->network);
    detail::CheckBackground(traffic, m_plan->topology, m_plan->network.classes);
    GetUnbuiltPlan().background.push_back(traffic);
}

const Topology&
Simulation::GetTopology() const
{
    return m_plan->topology;
}

const NetworkConfig&
Simulation::GetNetwork() const
{
    return m_plan->network;
}

Ptr<Transport>
Simulation::GetTransport()
{
    return GetInstance().transport;
}

Ptr<Cluster>
Simulation::GetCluster()
{
    return GetInstance().work.cluster;
}

void
Simulation::End()
{
    m_plan->hasRun = true;
    m_instance.reset();
}

void
Simulation::SaveFailedRun(const std::string& cause)
{
    if (!m_plan->resultDirectory || !m_instance || !m_instance->HasStarted())
    {
        return;
    }
    try
    {
        const Results results = m_instance->Salvage(cause);
        results.Write(*m_plan->resultDirectory);
        detail::Warn("the run failed at " + detail::FormatSeconds(results.simulatedTime) +
                     " s; its results until then are in " +
                     detail::Quote(*m_plan->resultDirectory));
    }
    catch (const std::exception& error)
    {
        detail::Warn(std::string("the failed run could not be saved: ") + error.what());
    }
}

void
Simulation::Abandon(const std::string& cause)
{
    SaveFailedRun(cause);
    End();
}

void
Simulation::Drive(const std::function<void()>& action)
{
    detail::SimulationInstance& instance = GetInstance();
    std::optional<detail::HeldSignals> signals;
    try
    {
        if (!m_plan->resultDirectory)
        {
            action();
            return;
        }
        signals.emplace();
        {
            const detail::CrashRescue rescue(
                [this](const std::string& cause) { SaveFailedRun(cause); });
            action();
        }
        if (signals->IsFatal())
        {
            instance.Interrupt();
            instance.Collect();
            instance.TakeResults().Write(*m_plan->resultDirectory);
        }
    }
    catch (...)
    {
        instance.ReleaseReserve();
        Abandon(DescribeCurrentException());
        throw;
    }
}

Results
Simulation::Run()
{
    Drive([this] { m_instance->Advance(std::nullopt); });
    return Finish();
}

bool
Simulation::RunUntil(Time time)
{
    GetInstance();
    if (Simulator::GetImplementation()->GetInstanceTypeId() !=
        detail::FastSimulatorImpl::GetTypeId())
    {
        throw Error("simulator", "only the fast simulator can be stepped");
    }
    if (time < Simulator::Now())
    {
        throw Error("cannot run until " + detail::FormatTime(time) + ", which is past");
    }
    bool goesOn = false;
    Drive([&] { goesOn = m_instance->Advance(time); });
    return goesOn;
}

bool
Simulation::HasEnded() const
{
    return m_plan->hasRun;
}

void
Simulation::Pause()
{
    GetInstance().Pause();
}

Results
Simulation::Finish()
{
    Drive([this] { m_instance->Collect(); });
    Results results = m_instance->TakeResults();
    if (!m_plan->resultDirectory)
    {
        End();
        return results;
    }
    // Destroying the nodes takes time, and runs plugins' destructors.
    const auto save = [&](const std::string& /*cause*/) {
        results.Write(*m_plan->resultDirectory);
    };
    const detail::HeldSignals signals;
    const detail::CrashRescue rescue(save);
    End();
    if (signals.IsFatal())
    {
        save("");
    }
    return results;
}

} // namespace ns3::dml
