// SPDX-License-Identifier: GPL-2.0-only

#include "dml-fake-sender.h"
#include "dml-figure.h"
#include "dml-test-network.h"

#include "ns3/dml-network-needs.h"

#include <array>
#include <tuple>

namespace ns3::dml::test
{

namespace
{

/// The last ACK's time in microseconds, with uet-htsim's packets on a k=8 fat tree.
double
FinishAsHtsim(const std::string& control,
              const std::string& memory,
              const std::vector<FlowSpec>& flows)
{
    const detail::ScopedDefaults paths(
        {{"ns3::dml::Reps::Paths", "64"}, {"ns3::dml::Reps::Memory", memory}});
    NetworkConfig config = Using(control);
    config.payload = 4086;
    config.overhead = 64;
    const Results results = RunFlows(FatTree().K(8), config, flows);
    EXPECT_EQ(results.GetLinkTotals().drops, 0U);
    EXPECT_EQ(results.transport.retransmissions, results.GetLinkTotals().trims);
    return 1e6 * results.simulatedTime.GetSeconds() + 6;
}

TEST(UltraEthernet, FinishesAsInUetHtsim)
{
    std::array<std::vector<FlowSpec>, 3> cases;
    cases[0].push_back({0, 64, 2'000'000, {}, {}});
    for (NodeId host = 0; host < 128; ++host)
    {
        if (host / 16 == 1)
        {
            cases[1].push_back({host, 0, 2'000'000, {}, {}});
        }
        cases[2].push_back({host, (host + 64) % 128, 2'000'000, {}, {}});
    }
    // A lone flow, an incast of 16 and a permutation, measured at uet-htsim's commit 40ccb05.
    // REPS without a memory is its oblivious spraying.
    const std::vector<std::tuple<std::string, std::string, std::array<double, 3>>> peers{
        {"nscc", "8", {176, 2631, 208}},
        {"nscc", "0", {176, 2624, 218}},
        {"rccc", "8", {177, 2631, 207}}};
    for (const auto& [control, memory, times] : peers)
    {
        for (size_t index = 0; index < cases.size(); ++index)
        {
            const double time = FinishAsHtsim(control, memory, cases[index]);
            EXPECT_THAT(
                ReportFigure(detail::Concat(control, ", memory ", memory), time, times[index]),
                IsWithin(0.05, times[index]));
        }
    }
}

TEST(UltraEthernet, RecoversOnTimeoutsWithoutTrimming)
{
    for (const char* control : {"nscc", "rccc", "ndp"})
    {
        NetworkConfig config = Using(control);
        config.kept = {"trimming"};
        const Results results = RunFlows(FatTree().K(8), config, MakeIncast(64, 2'000'000));
        EXPECT_EQ(results.GetLinkTotals().trims, 0U);
        EXPECT_GT(results.GetLinkTotals().drops, 0U);
        EXPECT_THAT(results.simulatedTime.GetSeconds(),
                    IsWithin(0.15, 64 * CountWireBits(2'000'000) / 100e9))
            << control;
    }
}

TEST(UltraEthernet, RcccKeepsAnOversubscribedFabricBusyWithFewTrims)
{
    std::vector<FlowSpec> flows;
    for (NodeId host = 0; host < 16; ++host)
    {
        flows.push_back({host, host + 16, 4'000'000, {}, {}});
    }
    const Results results =
        RunFlows(LeafSpine().Leaves(2).Spines(4).HostsPerLeaf(16), Using("rccc"), flows);
    EXPECT_THAT(results.simulatedTime.GetSeconds(),
                IsWithin(0.1, 4 * CountWireBits(4'000'000) / 100e9));
    // At full credit, three of four packets would be trimmed.
    EXPECT_LT(results.GetLinkTotals().trims, results.transport.dataPackets / 5);
}

TEST(UltraEthernet, CreditFollowsAFlowToAnotherNic)
{
    Simulation simulation(Star().Hosts(4).Nics(2));
    simulation.SetNetwork(Using("rccc"));
    simulation.AddFault(
        {MicroSeconds(100), simulation.GetTopology().GetLinksFrom(0).front(), false, {}});
    for (const FlowSpec& flow : MakeIncast(3, 20'000'000))
    {
        simulation.AddFlow(flow);
    }
    const Results results = simulation.Run();
    // Two pacers for one link would have half of the packets trimmed.
    EXPECT_LT(results.GetLinkTotals().trims, results.transport.dataPackets / 20);
}

TEST(UltraEthernet, BringsItsNetworkUnlessTheUserChoseAnother)
{
    const Topology topology = FatTree().K(4);
    NetworkConfig config = Using("nscc");
    const NetworkConfig own = detail::MeetNetworkNeeds(config, topology);
    EXPECT_TRUE(!own.pfc && own.trimming && own.IsSelective());
    EXPECT_EQ(own.routing, "reps");
    // Six links of 1 us each way, which also take 0.34 us for a packet and its ACK.
    EXPECT_NEAR(own.queueLimit, 6 * 2.34e-6 * 12.5e9, 4178);

    config.kept = {"pfc", "routing"};
    const NetworkConfig lossless = detail::MeetNetworkNeeds(config, topology);
    EXPECT_TRUE(lossless.pfc && !lossless.trimming);
    EXPECT_EQ(lossless.routing, "ecmp");
}

TEST(UltraEthernet, TheOversubscriptionIsThatOfTheThinnestTier)
{
    const auto measure = [](const Topology& topology) {
        return NetworkScale(topology, {}).oversubscription;
    };
    EXPECT_DOUBLE_EQ(measure(Star().Hosts(4)), 1);
    EXPECT_DOUBLE_EQ(measure(FatTree().K(4)), 1);
    EXPECT_DOUBLE_EQ(measure(Dumbbell().HostsPerSide(5)), 5);
    EXPECT_DOUBLE_EQ(measure(LeafSpine().Leaves(3).Spines(2).HostsPerLeaf(8)), 4);
}

TEST(Nscc, CutsByTheDelayBeyondItsTargetOnlyForAMark)
{
    // The window starts at 1.5 BDPs of 125,000 B, and the target is 7.5 us.
    FakeSender sender("nscc", {{"ns3::dml::Nscc::DelayGain", "1"}});
    const auto window = [&] {
        return (static_cast<double>(sender.control->GetWindow()) + 999) * 1.048;
    };
    EXPECT_NEAR(window(), 187'500, 2);
    sender.rtt = MicroSeconds(15);
    sender.AckAt(20, 1000);
    EXPECT_NEAR(window(), 187'500, 2);
    sender.rtt = MicroSeconds(20);
    sender.AckAt(21);
    EXPECT_NEAR(window(), 187'500, 2);
    sender.AckAt(22, 1000);
    EXPECT_NEAR(window(), 187'500 * (1 - 0.8 * 2.5 / 10), 2);
    // Once in a base RTT.
    sender.AckAt(23, 1000);
    EXPECT_NEAR(window(), 150'000, 2);
}

TEST(Reps, KeepsMostOfItsRateBesideASlowLinkWhereSprayingDoesNot)
{
    const auto finish = [](const std::string& routing) {
        Simulation simulation(LeafSpine().Leaves(2).Spines(4).HostsPerLeaf(2));
        NetworkConfig config = Using("nscc");
        config.routing = routing;
        config.ackEvery = 1;
        simulation.SetNetwork(config);
        simulation.AddFault(
            {Time(0), simulation.GetTopology().FindLinks("leaf0", "spine0").front(), true, 10e9});
        simulation.AddFlow({0, 2, 20'000'000, {}, {}});
        return SecondsOf(simulation.Run().flows[0].finish) / (CountWireBits(20'000'000) / 100e9);
    };
    EXPECT_LT(finish("reps"), 1.1);
    EXPECT_GT(finish("spray"), 1.5);
}

TEST(Ndp, AnIncastKeepsTheLinkFullAndItsQueueAtEightPackets)
{
    const Results results = RunFlows(FatTree().K(8), Using("ndp"), MakeIncast(100, 450'000));
    // The paper's result: within a few percent of the optimum, with the first flow close to the
    // last.
    const double best = 100 * CountWireBits(450'000) / 100e9;
    EXPECT_THAT(results.simulatedTime.GetSeconds(), IsWithin(0.03, best));
    for (const FlowRecord& flow : results.flows)
    {
        EXPECT_GT(SecondsOf(flow.finish), 0.7 * best);
    }
    EXPECT_EQ(results.GetLinkTotals().peakQueueBytes / 4178, 8U);
}

TEST(Ndp, TheReceiverPullsAHigherClassFirst)
{
    std::vector<FlowSpec> flows = MakeIncast(4, 10'000'000);
    flows[2].priority = 0;
    for (const char* control : {"ndp", "rccc"})
    {
        EXPECT_THAT(SecondsOf(RunFlows(Star().Hosts(5), Using(control), flows).flows[2].finish),
                    IsWithin(0.04, CountWireBits(10'000'000) / 100e9));
    }
}

} // namespace

} // namespace ns3::dml::test
