// SPDX-License-Identifier: GPL-2.0-only

#include "dml-bindings.h"

#include "ns3/dml-scenario-inputs.h"
#include "ns3/dml-scenario.h"
#include "ns3/dml-text.h"

#include <unistd.h>

namespace ns3::dml::python
{
namespace
{

/// Paths need not be UTF-8, so text that may hold one is passed as bytes.
std::vector<py::bytes>
AsBytes(const std::vector<std::string>& texts)
{
    return {texts.begin(), texts.end()};
}

/**
 * One scenario's run. There is one at a time, with one caller at a time. That is checked here,
 * under the GIL, because a KeyboardInterrupt can strike between any two lines of Python.
 */
class Run
{
  public:
    Run()
    {
        if (s_isAnyOpen)
        {
            throw Error("ns-3 runs one simulation at a time in a process: close() the open one");
        }
        s_isAnyOpen = true;
        m_previousHandler = SetWarningHandler(
            [this](const std::string& message) { m_warnings.push_back(message); });
    }

    ~Run()
    {
        Release();
    }

    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;

    py::tuple Load(const std::string& path,
                   const std::optional<std::string>& text,
                   const std::vector<std::string>& overrides,
                   const std::string& directory)
    {
        const Turn turn(*this);
        m_scenario = std::make_unique<Scenario>(text ? ParseScenario(*text, path, overrides)
                                                     : LoadScenario(path, overrides));
        if (!directory.empty())
        {
            m_scenario->simulation.PrepareResults(directory);
        }
        m_scenario->simulation.SetProgressCallback([this](const Progress&) { return Poll(); });
        return py::make_tuple(AsBytes(m_scenario->notes),
                              AsBytes(m_scenario->files),
                              py::bytes(m_scenario->yaml));
    }

    /// Without @p seconds, until a job arrives, leaves or is decided on.
    bool Step(std::optional<double> seconds)
    {
        const Time time = seconds ? FromSeconds(*seconds, "time") : Time::Max();
        const Turn turn(*this);
        m_loan.reset();
        m_goal = seconds ? Goal::Time : Goal::Change;
        if (!seconds && !std::exchange(m_watchesChanges, true))
        {
            WatchChanges(*GetSimulation().GetCluster());
        }
        const py::gil_scoped_release released;
        return GetSimulation().RunUntil(time);
    }

    /// Ends the run, after running what is left if @p runsOn, and writes its results.
    void Finish(bool runsOn, const std::string& directory)
    {
        const Turn turn(*this);
        m_loan.reset();
        m_goal = Goal::End;
        const py::gil_scoped_release released;
        (runsOn ? GetSimulation().Run() : GetSimulation().Finish()).Write(directory);
    }

    void Abandon(const std::string& cause)
    {
        if (m_isOpen && !m_isBusy && !IsSpent() && getpid() == m_process)
        {
            m_loan.reset();
            GetSimulation().Abandon(cause);
        }
    }

    py::object GetView()
    {
        const Turn turn(*this);
        if (!m_loan)
        {
            m_loan.emplace(*GetSimulation().GetCluster());
        }
        return WrapView(*m_loan);
    }

    /// @return The job as it was submitted.
    JobState Attach(const std::string& name, const py::object& adapter)
    {
        const Turn turn(*this);
        Cluster& cluster = *GetSimulation().GetCluster();
        for (JobId id = 0; id < cluster.GetJobCount(); ++id)
        {
            if (cluster.GetJob(id).spec.name == name)
            {
                cluster.Attach(id, WrapGradientSource(adapter));
                return cluster.GetJob(id);
            }
        }
        throw Error("there is no job " + detail::Quote(name));
    }

    /// Whether it can no longer run: it has finished, or an exception has ended it.
    bool IsSpent() const
    {
        return !m_isBusy && (!m_scenario || m_scenario->simulation.HasEnded());
    }

    /// What a signal's handler raised while the run went on, such as KeyboardInterrupt.
    py::object TakeInterruption()
    {
        return std::exchange(m_interruption, py::none());
    }

    std::vector<py::bytes> TakeWarnings()
    {
        return AsBytes(std::exchange(m_warnings, {}));
    }

    /// From another thread. @return Whether it is still running.
    bool Interrupt()
    {
        m_mustEnd = true;
        return m_isBusy && getpid() == m_process;
    }

    void Close()
    {
        if (m_isOpen && getpid() == m_process)
        {
            const Turn turn(*this);
            Release();
        }
    }

  private:
    enum class Goal : uint8_t
    {
        Time,
        Change,
        End,
    };

    /// A caller's use of the run.
    class Turn
    {
      public:
        explicit Turn(Run& run)
            : m_isBusy(run.m_isBusy)
        {
            if (!run.m_isOpen || getpid() != run.m_process)
            {
                throw Error(run.m_isOpen ? "a forked process cannot use its parent's simulation"
                                         : "this simulation is closed");
            }
            if (std::exchange(m_isBusy, true))
            {
                throw Error(
                    "this simulation is running; a callback or another thread cannot use it");
            }
        }

        ~Turn()
        {
            m_isBusy = false;
        }

        Turn(const Turn&) = delete;
        Turn& operator=(const Turn&) = delete;

      private:
        bool& m_isBusy;
    };

    void Release()
    {
        if (!std::exchange(m_isOpen, false))
        {
            return;
        }
        m_loan.reset();
        if (getpid() != m_process)
        {
            // Its files are the parent's, and its thread is not here to be joined.
            [[maybe_unused]] const Scenario* abandoned = m_scenario.release();
            return;
        }
        m_scenario.reset();
        SetWarningHandler(m_previousHandler);
        s_isAnyOpen = false;
    }

    Simulation& GetSimulation() const
    {
        if (!m_scenario)
        {
            throw Error("no scenario is loaded");
        }
        return m_scenario->simulation;
    }

    /// @return Whether the run is to go on. A signal ends only a step, so that the next can follow.
    bool Poll()
    {
        const py::gil_scoped_acquire held;
        if (PyErr_CheckSignals() == 0)
        {
            return !m_mustEnd;
        }
        m_interruption = py::error_already_set().value();
        GetSimulation().Pause();
        return m_goal != Goal::End;
    }

    template <typename... Details>
    void NoteChange(const JobState& /*job*/, Details... /*details*/)
    {
        if (m_goal == Goal::Change)
        {
            GetSimulation().Pause();
        }
    }

    void WatchChanges(Cluster& cluster)
    {
        cluster.TraceConnectWithoutContext("Arrival", MakeCallback(&Run::NoteChange<>, this));
        cluster.TraceConnectWithoutContext("Departure", MakeCallback(&Run::NoteChange<>, this));
        cluster.TraceConnectWithoutContext("Decision",
                                           MakeCallback(&Run::NoteChange<DecisionKind>, this));
    }

    static inline bool s_isAnyOpen = false;

    pid_t m_process = getpid();
    bool m_isOpen = true;
    bool m_isBusy = false;
    bool m_mustEnd = false;
    bool m_watchesChanges = false;
    Goal m_goal = Goal::End;
    std::vector<std::string> m_warnings;
    WarningHandler m_previousHandler;
    std::unique_ptr<Scenario> m_scenario;
    std::optional<ViewLoan> m_loan;
    py::object m_interruption = py::none();
};

} // namespace

void
BindRun(py::module_& module)
{
    py::class_<Run>(module, "Run")
        .def(py::init())
        .def("load", &Run::Load)
        .def("view", &Run::GetView)
        .def("attach", &Run::Attach)
        .def("step", &Run::Step)
        .def("finish", &Run::Finish)
        .def("abandon", &Run::Abandon)
        .def("is_spent", &Run::IsSpent)
        .def("take_interruption", &Run::TakeInterruption)
        .def("take_warnings", &Run::TakeWarnings)
        .def("interrupt", &Run::Interrupt)
        .def("close", &Run::Close);
    module.def("note_plugin_file", &detail::ScenarioInputs::NotePluginFile);
    module.def("parse_time", [](const std::string& text) { return ToSeconds(ParseTime(text)); });
}

} // namespace ns3::dml::python
