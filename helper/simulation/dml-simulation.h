// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_SIMULATION_H
#define DML_SIMULATION_H

#include "dml-progress.h"

#include "ns3/dml-error.h"
#include "ns3/dml-fast-forward.h"
#include "ns3/dml-flow-size-file.h"
#include "ns3/dml-named-scheduler.h"
#include "ns3/dml-network-config.h"
#include "ns3/dml-oasis-arrivals.h"
#include "ns3/dml-poisson-arrivals.h"
#include "ns3/dml-recording.h"
#include "ns3/dml-results.h"
#include "ns3/dml-slowdown-file.h"
#include "ns3/dml-topology-builders.h"
#include "ns3/dml-workload-file.h"
#include "ns3/simulator.h"

#include <memory>

namespace ns3::dml
{

namespace detail
{
struct SimulationPlan;
class SimulationInstance;
} // namespace detail

enum class SimulatorKind : uint8_t
{
    Fast,
    /// ns-3's DefaultSimulatorImpl. The results are the same.
    Default,
};

/**
 * A whole run: set it up, submit work, Run() once. Every method throws Error for bad input.
 *
 * It takes charge of ns-3's one simulator. Your own events may be scheduled from construction on,
 * and Run() ends with Simulator::Destroy().
 */
class Simulation
{
  public:
    explicit Simulation(Topology topology, SimulatorKind simulator = SimulatorKind::Fast);
    ~Simulation();
    Simulation(Simulation&& other) noexcept;
    Simulation& operator=(Simulation&&) = delete;

    /// @name Settings, which must come before the first use of GetTransport or GetCluster.
    /// @{
    /// ns-3's run number, for this run only. By default it is left as it is.
    void SetSeed(uint64_t seed);
    void SetNetwork(const NetworkConfig& config);
    void SetCongestionControl(const std::string& name);
    void SetScheduler(const SchedulerConfig& config);

    /// As `scheduler: NAME`. A template, so that a list in braces still means a SchedulerConfig.
    template <typename Name, typename = std::enable_if_t<std::is_convertible_v<Name, std::string>>>
    void SetScheduler(const Name& name)
    {
        UseScheduler(FindScheduler(name));
    }

    void SetQueue(const std::string& name);
    void SetPlacement(const std::string& name);
    void SetPriority(const std::string& name);
    /// An InterferenceModel's name, or "none".
    void SetInterference(const std::string& name);
    /// By measured pairs, as ReadSlowdownTable gives them.
    void SetInterference(const SlowdownTable& table);
    /// Skips iterations of jobs whose progress has settled.
    void EnableFastForward(const FastForwardConfig& config = {});
    /// As Config::SetDefault, but checked and for this run only.
    void SetAttribute(const std::string& name, const std::string& value);
    /// Results::Write puts the recordings beside the other results.
    void Record(const RecordSpec& spec);
    /// Checks now that Results::Write could write to @p directory, keeps other processes' runs out
    /// of it, and lets recordings grow there. If an exception, a crash or a signal that ends the
    /// process cuts the run short, what was simulated is written there first.
    void PrepareResults(const std::string& directory);
    /// @}

    void SetStop(Time stop);
    /// Called a few times a second of wall-clock time. Returning false interrupts the run.
    void SetProgressCallback(std::function<bool(const Progress&)> callback);
    /// The text that Results::Write stores as scenario.yaml.
    void SetScenarioYaml(std::string yaml,
                         std::shared_ptr<const detail::ScenarioInputs> inputs = nullptr);

    /// @return The job's name, which is made up if it has none.
    std::string Submit(const Job& job, Time arrival = Time(0));
    /// These two draw the jobs under the seed, which must have been set by now.
    void Submit(const PoissonArrivals& arrivals);
    void Submit(const OasisArrivals& arrivals);
    void Submit(const std::vector<JobArrival>& arrivals);
    void AddFlow(const FlowSpec& flow);
    /// With `until` it is work that the run waits for. Without, it ends when the run does. It must
    /// come before the first use of GetTransport or GetCluster.
    void AddBackground(const BackgroundSpec& traffic);
    /// Topology::FindLinks gives a link's id.
    void AddFault(const LinkFault& fault);

    const Topology& GetTopology() const;
    const NetworkConfig& GetNetwork() const;

    /// @name These build the nodes, so that trace sources can be connected before Run().
    /// @{
    Ptr<Transport> GetTransport();
    Ptr<Cluster> GetCluster();
    /// @}

    /// Runs until the work is done, stopped, stuck or interrupted: see Results::outcome.
    Results Run();

    /// @name Stepping, which changes no result. It needs SimulatorKind::Fast.
    /// @{
    /// Runs all that happens up to and at @p time. @return Whether the run can go on.
    bool RunUntil(Time time);
    /// From an event or a trace: has RunUntil return when this instant is over.
    void Pause();
    /// Ends the run where it stands, as SetStop would have.
    Results Finish();
    /// Ends the run as an exception within it would, for one that is thrown between steps.
    void Abandon(const std::string& cause);
    /// Whether Run or Finish has returned, or an exception has ended the run.
    bool HasEnded() const;
    /// @}

  private:
    void UseScheduler(const NamedScheduler& scheduler);
    detail::SimulationPlan& GetUnbuiltPlan();
    detail::SimulationInstance& GetInstance();
    /// Ends the run if @p action throws, and saves it if that or the end of the process cuts it
    /// short.
    void Drive(const std::function<void()>& action);
    void SaveFailedRun(const std::string& cause);
    void End();

    std::unique_ptr<detail::SimulationPlan> m_plan;
    std::unique_ptr<detail::SimulationInstance> m_instance;
};

} // namespace ns3::dml

#endif // DML_SIMULATION_H
