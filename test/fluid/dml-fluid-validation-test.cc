// SPDX-License-Identifier: GPL-2.0-only

#include "dml-figure.h"
#include "dml-fluid-test-support.h"

namespace ns3::dml::test
{
namespace
{

std::map<std::string, Topology>
ListUnsharedTopologies()
{
    return {{"star", Star().Hosts(8)},
            {"leaf-spine", LeafSpine().Leaves(2).Spines(2).HostsPerLeaf(4).FabricRate("400Gbps")},
            {"fat tree", FatTree().K(4).Rate("25Gbps").Delay(MicroSeconds(5))},
            {"rail", Rail().Hosts(8).Nics(4).Rate("400Gbps")}};
}

TEST(FluidValidation, ALoneMessageTakesExactlyItsIdealTime)
{
    std::map<std::string, Topology> topologies = ListUnsharedTopologies();
    topologies["dumbbell"] = Dumbbell().HostsPerSide(4).FabricRate("7Gbps");
    for (const auto& [name, topology] : topologies)
    {
        for (const uint64_t bytes : {1LL, 4096LL, 4097LL, 1'234'567LL, 1'000'000'000'007LL})
        {
            const FlowResult flow =
                RunFlows(topology, UsingFluid(), {{0, 7, bytes, Days(100)}}).flows[0];
            EXPECT_EQ(flow.GetCompletionTime(), flow.idealDuration) << name << ", " << bytes;
        }
    }
}

TEST(FluidValidation, LoneFlowsAndRingsAreWithinHalfAPercentOfRdma)
{
    for (const auto& [name, topology] : ListUnsharedTopologies())
    {
        for (const uint64_t bytes : {1000, 100'000, 10'000'000})
        {
            const auto time = [&, &topology = topology](const NetworkConfig& config) {
                const Job ring = Job(bytes, MicroSeconds(1)).Hosts({0, 1, 4, 7}).Iterations(2);
                return std::pair(
                    1e6 * SecondsOf(RunFlows(topology, config, {{0, 7, bytes}}).flows[0].finish),
                    1e6 * SecondsOf(RunJobs(topology, config, {ring}).jobs[0].finish));
            };
            const auto [flow, ring] = time(UsingFluid());
            const auto [packetFlow, packetRing] = time({});
            const std::string what = detail::Concat(name, ", ", bytes, " B, us");
            EXPECT_THAT(ReportFigure("fluid flow, " + what, flow, packetFlow),
                        IsWithin(0.005, packetFlow));
            EXPECT_THAT(ReportFigure("fluid ring, " + what, ring, packetRing),
                        IsWithin(0.005, packetRing));
        }
    }
}

TEST(FluidValidation, FrequentAcksSlowARingAsTheyDoUnderRdma)
{
    // They take 5% of each link.
    NetworkConfig config = Using("none");
    config.payload = 1000;
    config.overhead = 48;
    config.ackEvery = 1;
    const Job ring = Job("10MB", MicroSeconds(1)).Workers(4).Iterations(1);
    const double packets = 1e6 * SecondsOf(RunJobs(Star().Hosts(4), config, {ring}).jobs[0].finish);
    const double fluid =
        1e6 * SecondsOf(RunJobs(Star().Hosts(4), UsingFluid(config), {ring}).jobs[0].finish);
    EXPECT_THAT(ReportFigure("fluid ring, an ACK for each packet, us", fluid, packets),
                IsWithin(0.005, packets));
}

TEST(FluidValidation, EveryLinkCarriesTheBytesThatItDoesUnderRdma)
{
    for (const uint32_t nics : {1, 2})
    {
        const auto run = [nics](const NetworkConfig& config) {
            Simulation simulation(FatTree().K(4).Nics(nics));
            simulation.SetNetwork(config);
            for (NodeId host = 0; host < 16; ++host)
            {
                simulation.AddFlow({host, (host + 5) % 16, 100'000 + 7777 * host});
            }
            // Late, so that the others' last ACKs have arrived. Its own has crossed one link.
            simulation.AddFlow({0, 1, 1, Seconds(1)});
            return simulation.Run();
        };
        const Results fluid = run(UsingFluid());
        const Results packets = run(Using("none"));
        ASSERT_EQ(packets.GetLinkTotals().pauses, 0U);
        EXPECT_EQ(fluid.transport.dataPackets, packets.transport.dataPackets);
        EXPECT_EQ(fluid.transport.payloadBytes, packets.transport.payloadBytes);
        for (size_t link = 0; link < fluid.links.size(); ++link)
        {
            EXPECT_NEAR(fluid.links[link].bytes,
                        packets.links[link].bytes,
                        link < 4 * nics ? 86 : 0)
                << link;
        }
    }
}

/// Holds the mean completion time to within 10% of each congestion control's.
/// @return Fluid's over that of rdma with none.
double
ReportSharedGap(const std::string& what,
                const Topology& topology,
                const std::vector<FlowSpec>& flows,
                const std::vector<Job>& jobs = {})
{
    const auto measure = [&](const NetworkConfig& config) {
        if (flows.empty())
        {
            return 1e3 * SecondsOf(RunJobs(topology, config, jobs).GetMeanCompletionTime());
        }
        double sum = 0;
        for (const FlowResult& flow : RunFlows(topology, config, flows).flows)
        {
            sum += 1e3 * SecondsOf(flow.GetCompletionTime());
        }
        return sum / static_cast<double>(flows.size());
    };
    const double fluid = measure(UsingFluid());
    for (const std::string algorithm : {"dcqcn", "hpcc"})
    {
        const double packets = measure(Using(algorithm));
        EXPECT_THAT(ReportFigure(detail::Concat("fluid against ", algorithm, ", ", what, ", ms"),
                                 fluid,
                                 packets),
                    IsWithin(0.1, packets));
    }
    const double plain = measure(Using("none"));
    return ReportFigure("fluid against none, " + what + ", ms", fluid, plain) / plain;
}

// Without congestion control, and with one bottleneck, packets too keep the link full.
TEST(FluidValidation, TheGapInAnIncast)
{
    for (const uint64_t bytes : {100'000, 10'000'000})
    {
        EXPECT_THAT(ReportSharedGap(detail::Concat("incast of 8 x ", bytes, " B"),
                                    Star().Hosts(9),
                                    MakeIncast(8, bytes)),
                    IsWithin(0.01, 1));
    }
}

TEST(FluidValidation, TheGapWithParameterServers)
{
    const Job job = Job("10MB", MilliSeconds(1))
                        .Hosts({0, 1, 2, 3, 4, 5, 6, 7})
                        .ServerHosts({8, 9})
                        .Iterations(3);
    EXPECT_THAT(ReportSharedGap("8 workers and 2 servers", Star().Hosts(10), {}, {job}),
                IsWithin(0.01, 1));
}

TEST(FluidValidation, TheGapInAnIncastWithPriorities)
{
    std::vector<FlowSpec> flows = MakeIncast(8, 10'000'000);
    std::for_each(flows.begin(), flows.begin() + 4, [](FlowSpec& flow) { flow.priority = 0; });
    EXPECT_THAT(ReportSharedGap("incast, half with priority", Star().Hosts(9), flows),
                IsWithin(0.01, 1));
}

TEST(FluidValidation, TheGapWithASharedServer)
{
    const Job job = Job("10MB", MilliSeconds(1)).ServerHosts({8}).Iterations(3);
    Job first = Job(job).Hosts({0, 1, 2, 3});
    const Job second = Job(job).Hosts({4, 5, 6, 7});
    EXPECT_THAT(ReportSharedGap("two jobs on one server", Star().Hosts(9), {}, {first, second}),
                IsWithin(0.01, 1));
    EXPECT_THAT(ReportSharedGap("two jobs on one server, one with priority",
                                Star().Hosts(9),
                                {},
                                {first.Priority(0), second}),
                IsWithin(0.01, 1));
}

TEST(FluidValidation, WhereItIsFarTooHopeful)
{
    const auto compare = [](const std::string& what,
                            const auto& measure,
                            const NetworkConfig& config) {
        const double packets = 1e6 * SecondsOf(measure(config).flows.back().GetCompletionTime());
        const double fluid =
            1e6 * SecondsOf(measure(UsingFluid(config)).flows.back().GetCompletionTime());
        EXPECT_LT(ReportFigure("fluid, " + what + ", us", fluid, packets), 0.8 * packets);
    };
    std::vector<FlowSpec> flows = MakeIncast(8, 2'000'000);
    flows.push_back({9, 0, 1000, MicroSeconds(100)});
    compare("a short flow in an incast",
            [&](const NetworkConfig& config) { return RunFlows(Star().Hosts(10), config, flows); },
            {});

    const Topology topology = LeafSpine().Leaves(2).Spines(4).HostsPerLeaf(1).FabricRate("25Gbps");
    NetworkConfig flowlet;
    flowlet.routing = "flowlet";
    compare(
        "one flowlet on thin spines",
        [&](const NetworkConfig& config) {
            return RunFlows(topology, config, {{0, 1, 2'000'000}});
        },
        flowlet);
}

TEST(FluidValidation, AnOutageCostsWhatItDoesUnderRdma)
{
    const auto measure = [](const NetworkConfig& config) {
        Simulation simulation(Star().Hosts(2));
        simulation.SetNetwork(config);
        simulation.AddFlow({0, 1, 2'000'000});
        simulation.AddFault({MicroSeconds(50), 0, false, {}});
        simulation.AddFault({MicroSeconds(250), 0, true, {}});
        return 1e6 * SecondsOf(simulation.Run().flows[0].finish);
    };
    const double packets = measure({});
    EXPECT_THAT(ReportFigure("fluid, an outage, us", measure(UsingFluid()), packets),
                IsWithin(0.02, packets));
}

TEST(FluidValidation, TheGapWithTwoRings)
{
    const Topology topology = Dumbbell().HostsPerSide(2);
    Job first = Job("25MB", MilliSeconds(1)).Hosts({0, 2}).Iterations(5);
    const Job second = Job("25MB", MilliSeconds(1)).Hosts({1, 3}).Iterations(5);
    EXPECT_THAT(ReportSharedGap("two rings", topology, {}, {first, second}), IsWithin(0.01, 1));
    EXPECT_THAT(
        ReportSharedGap("two rings, one with priority", topology, {}, {first.Priority(0), second}),
        IsWithin(0.01, 1));
}

} // namespace
} // namespace ns3::dml::test
