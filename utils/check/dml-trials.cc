// SPDX-License-Identifier: GPL-2.0-only

#include "dml-trials.h"

namespace ns3::dml::check
{
namespace
{

constexpr NodeId HOSTS_PER_SIDE = 16;
constexpr NodeId SPINES = 4;
constexpr size_t MOST_SAMPLES = 150;

/// Times are in units of what the link needs for 1 MB, so that the trials scale with its rate.
using Workload = void (*)(Simulation& simulation, Time unit);

void
AddLoneFlow(Simulation& simulation, Time /*unit*/)
{
    simulation.AddFlow({0, HOSTS_PER_SIDE, 50'000'000});
}

void
AddIncast(Simulation& simulation, Time /*unit*/)
{
    for (NodeId sender = 0; sender < HOSTS_PER_SIDE; ++sender)
    {
        simulation.AddFlow({sender, HOSTS_PER_SIDE, 10'000'000});
    }
}

void
AddStaggeredFlows(Simulation& simulation, Time unit)
{
    // With fair shares they would come, and then go in reverse, 120 units apart.
    const std::array<uint64_t, 4> megabytes{470, 230, 110, 30};
    for (NodeId sender = 0; sender < megabytes.size(); ++sender)
    {
        simulation.AddFlow(
            {sender, HOSTS_PER_SIDE + sender, megabytes[sender] * 1'000'000, 120 * sender * unit});
    }
}

void
AddPeriodicJobs(Simulation& simulation, Time unit)
{
    for (const NodeId host : {0, 1})
    {
        simulation.Submit(
            Job("40MB", 55 * unit).Hosts({host, HOSTS_PER_SIDE + host}).Iterations(10));
    }
}

void
AddCrossingFlows(Simulation& simulation, Time /*unit*/)
{
    for (NodeId sender = 0; sender < SPINES; ++sender)
    {
        simulation.AddFlow({sender, HOSTS_PER_SIDE + sender, 25'000'000});
    }
}

void
AddSlowLink(Simulation& simulation, Time unit)
{
    const LinkId link = simulation.GetTopology().FindLinks("leaf0", "spine0").front();
    simulation.AddFault({Time(0), link, true, simulation.GetTopology().GetLinks()[link].rate / 4});
    AddCrossingFlows(simulation, unit);
}

/// @param hasSpines Otherwise one link joins the two sides.
Trial
RunTrial(const TrialSettings& settings,
         const std::string& name,
         Workload addWork,
         bool hasSpines = false)
{
    Simulation simulation(
        hasSpines ? LeafSpine()
                        .Leaves(2)
                        .Spines(SPINES)
                        .HostsPerLeaf(HOSTS_PER_SIDE)
                        .Rate(settings.rate)
                        .Build()
                  : Dumbbell().HostsPerSide(HOSTS_PER_SIDE).Rate(settings.rate).Build());
    simulation.SetNetwork(settings.network);
    for (const auto& [attribute, value] : settings.attributes)
    {
        simulation.SetAttribute(attribute, value);
    }
    const Time unit = detail::RoundToTime(8e6 / settings.rate);
    addWork(simulation, unit);
    // An algorithm that crawls is cut short.
    simulation.SetStop(20'000 * unit);
    const Topology& topology = simulation.GetTopology();
    std::vector<Ptr<FabricDevice>> uplinks;
    for (const LinkId link :
         topology.GetLinksFrom(topology.GetLinks()[topology.GetLinksFrom(0).front()].to))
    {
        if (!topology.IsHost(topology.GetLinks()[link].to))
        {
            uplinks.push_back(simulation.GetTransport()->GetFabric()->GetDevice(link));
        }
    }
    Probe probe(uplinks, unit);
    Results results = simulation.Run();
    std::vector<Sample> samples = probe.Summarise(MOST_SAMPLES, !results.jobs.empty());
    return {name, std::move(results), std::move(samples)};
}

} // namespace

std::vector<Trial>
RunTrials(const TrialSettings& settings)
{
    return {RunTrial(settings, "lone flow", AddLoneFlow),
            RunTrial(settings, "incast of 16", AddIncast),
            RunTrial(settings, "staggered flows", AddStaggeredFlows),
            RunTrial(settings, "two periodic jobs", AddPeriodicJobs),
            RunTrial(settings, "four paths", AddCrossingFlows, true),
            RunTrial(settings, "one slow path", AddSlowLink, true)};
}

} // namespace ns3::dml::check
