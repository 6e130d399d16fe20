// SPDX-License-Identifier: GPL-2.0-only

#include "dml-scenario.h"

#include "dml-scenario-inputs.h"
#include "dml-sections.h"

#include "ns3/dml-plugin.h"

namespace ns3::dml
{

namespace
{

std::optional<FastForwardConfig>
ReadFastForward(detail::Section& scenario)
{
    FastForwardConfig config;
    if (scenario.GetKind("fast_forward") != detail::Document::Kind::Map)
    {
        return scenario.Get("fast_forward", detail::FLAG, false) ? std::optional(config)
                                                                 : std::nullopt;
    }
    detail::Section section = scenario.GetSection("fast_forward");
    section.AllowOnly({"tolerance", "packets", "iterations"});
    config.tolerance = section.Get("tolerance", detail::REAL, config.tolerance);
    config.skipsPackets = section.Get("packets", detail::FLAG, config.skipsPackets);
    config.skipsIterations = section.Get("iterations", detail::FLAG, config.skipsIterations);
    section.Blame([&] { config.Check(); });
    return config;
}

Scenario
BuildScenario(detail::Document source,
              const std::string& path,
              const std::vector<std::string>& overrides)
{
    using namespace detail;
    ExpandSchedulerName(source);
    for (const std::string& assignment : overrides)
    {
        const Document* forward = source.Find("fast_forward");
        if (assignment.rfind("fast_forward.", 0) == 0 && forward != nullptr &&
            forward->kind != Document::Kind::Map)
        {
            // The key may hold `true` or `false`, which has no keys to set.
            ApplyOverride(source, "fast_forward={}");
        }
        ApplyOverride(source, assignment);
        ExpandSchedulerName(source);
    }
    const std::shared_ptr<ScenarioInputs> inputs = ScenarioInputs::Begin(path);
    Document resolved;
    Section top(source, resolved, path);
    top.AllowOnly({"seed",
                   "stop",
                   "simulator",
                   "fast_forward",
                   "plugins",
                   "topology",
                   "hosts",
                   "network",
                   "faults",
                   "scheduler",
                   "jobs",
                   "arrivals",
                   "trace",
                   "flows",
                   "background",
                   "record",
                   "attributes",
                   "checksums"});

    const auto seed = top.Get<uint64_t>("seed", LARGE_COUNT, 1);
    const std::optional<Time> stop = top.Find("stop", TIME);
    const bool isFast = top.Choose("simulator", {"fast", "default"}) == "fast";
    const std::optional<FastForwardConfig> fastForward = ReadFastForward(top);
    // Before any name is resolved.
    for (const std::string& plugin : top.GetPaths("plugins"))
    {
        top.Blame([&] { LoadPlugin(plugin); }, "plugins");
    }

    Scenario scenario{
        Simulation(ReadTopology(top), isFast ? SimulatorKind::Fast : SimulatorKind::Default),
        {}};
    Simulation& simulation = scenario.simulation;
    simulation.SetSeed(seed);
    if (fastForward)
    {
        simulation.EnableFastForward(*fastForward);
    }
    if (stop)
    {
        top.Blame([&] { simulation.SetStop(*stop); });
    }
    ReadInterference(top, simulation);
    ReadNetwork(top, simulation);
    ReadFaults(top, simulation);
    ReadScheduler(top, simulation);
    size_t work = ReadJobs(top, simulation);
    work += ReadArrivals(top, simulation);
    work += ReadTrace(top, simulation);
    work += ReadTraffic(top, simulation, work > 0 || stop);
    if (work == 0)
    {
        top.Fail("", "there is no work: give jobs, arrivals, a trace, flows or background");
    }
    ReadRecord(top, simulation);
    ReadAttributes(top, simulation);
    scenario.notes = top.GetLog().notes;
    scenario.yaml = FormatDocument(resolved);
    scenario.files = inputs->Take(top.GetLog(), std::move(resolved));
    inputs->Verify(top);
    simulation.SetScenarioYaml(scenario.yaml, inputs);
    return scenario;
}

} // namespace

Scenario
LoadScenario(const std::string& path, const std::vector<std::string>& overrides)
{
    return BuildScenario(detail::ReadDocument(path), path, overrides);
}

Scenario
ParseScenario(std::string text, const std::string& path, const std::vector<std::string>& overrides)
{
    return BuildScenario(detail::ParseDocument(std::move(text), path), path, overrides);
}

} // namespace ns3::dml
