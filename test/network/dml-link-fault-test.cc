// SPDX-License-Identifier: GPL-2.0-only

#include "dml-test-network.h"

namespace ns3::dml::test
{
namespace
{

constexpr uint64_t FAULT_FLOW_BYTES = 100'000'000;

struct FaultAt
{
    double milliseconds;
    const char* a;
    const char* b;
    bool isUp;
    std::optional<double> rate{};
};

Results
RunWithFaults(const Topology& topology,
              const NetworkConfig& config,
              const std::vector<FaultAt>& faults)
{
    Simulation simulation(topology);
    simulation.SetNetwork(config);
    for (const FaultAt& fault : faults)
    {
        simulation.AddFault({Seconds(fault.milliseconds / 1e3),
                             topology.FindLinks(fault.a, fault.b)[0],
                             fault.isUp,
                             fault.rate});
    }
    simulation.AddFlow({0, 1, FAULT_FLOW_BYTES});
    return simulation.Run();
}

const double UNDISTURBED = CountWireBits(FAULT_FLOW_BYTES) / 100e9;

TEST(LinkFaults, ASlowLinkHoldsItsRateUntilItRecovers)
{
    const Results results = RunWithFaults(
        Dumbbell().HostsPerSide(1),
        Using("none"),
        {{1, "switch0", "switch1", true, 20e9}, {6, "switch0", "switch1", true, 100e9}});
    EXPECT_THAT(SecondsOf(results.flows[0].finish), IsWithin(0.002, UNDISTURBED + 0.8 * 5e-3));
    EXPECT_EQ(results.GetLinkTotals().drops, 0U);
}

TEST(LinkFaults, TrafficIsReroutedAndLosesOnlyTheRerouteDelay)
{
    for (const char* routing : {"ecmp", "spray", "flowlet", "adaptive"})
    {
        for (const Recovery recovery : {Recovery::Auto, Recovery::Selective})
        {
            NetworkConfig config = Using("none");
            config.routing = routing;
            config.recovery = recovery;
            // Each spine fails in its turn, so the flow is hit whichever it took.
            const Results results = RunWithFaults(LeafSpine().Leaves(2).Spines(2).HostsPerLeaf(1),
                                                  config,
                                                  {{1, "leaf1", "spine0", false},
                                                   {3, "leaf1", "spine0", true},
                                                   {5, "leaf0", "spine1", false}});
            EXPECT_GT(results.GetLinkTotals().drops, 0U);
            // Two outages of 100 us, and some round trips.
            EXPECT_THAT(SecondsOf(results.flows[0].finish) - UNDISTURBED,
                        testing::AllOf(testing::Gt(50e-6), testing::Lt(300e-6)))
                << routing;
        }
    }
}

TEST(LinkFaults, AHostFallsBackOnItsOtherNic)
{
    const Results results =
        RunWithFaults(Rail().Hosts(2).Nics(2), Using("none"), {{1, "host0", "leaf1", false}});
    // Two links for 1 ms, and then one.
    EXPECT_THAT(SecondsOf(results.flows[0].finish), IsWithin(0.01, UNDISTURBED - 1e-3));
}

TEST(LinkFaults, ACutNetworkIsNamedUnlessItRecovers)
{
    const Results cut =
        RunWithFaults(Dumbbell().HostsPerSide(1), {}, {{1, "switch0", "switch1", false}});
    EXPECT_EQ(cut.outcome, Outcome::Stuck);
    EXPECT_THAT(cut.unfinished, testing::HasSubstr("cut host 0 off from host 1"));

    const Results mended =
        RunWithFaults(Dumbbell().HostsPerSide(1),
                      {},
                      {{1, "switch0", "switch1", false}, {60'001, "switch0", "switch1", true}});
    EXPECT_NEAR(SecondsOf(mended.flows[0].finish), 60 + UNDISTURBED, 200e-6);
}

TEST(LinkFaults, ALinkThatFailsWhilePausedDoesNotStayPaused)
{
    NetworkConfig config = Using("none");
    config.buffer = 2'000'000;
    const Results results =
        RunWithFaults(Dumbbell().HostsPerSide(1).FabricRate("50Gbps"),
                      config,
                      {{1, "host0", "switch0", false}, {2, "host0", "switch0", true}});
    EXPECT_GT(results.GetLinkTotals().pauses, 0U);
    EXPECT_NEAR(SecondsOf(results.flows[0].finish), 2 * UNDISTURBED + 1e-3, 200e-6);
}

TEST(LinkFaults, ALinkCannotBeMadeFasterThanItWasBuilt)
{
    EXPECT_THAT(
        [] {
            RunWithFaults(Star().Hosts(2), {}, {{1, "0", "switch0", true, 200e9}});
        },
        FailsWith("cannot be faster"));
}

TEST(GoBackN, AdvancesThoughEveryBurstLosesItsTail)
{
    NetworkConfig config = Using("none");
    config.pfc = false;
    config.recovery = Recovery::GoBackN;
    config.buffer = 20'000;
    Simulation simulation(Dumbbell().HostsPerSide(1).FabricRate("1Gbps").Delay(MicroSeconds(100)));
    simulation.SetNetwork(config);
    simulation.SetStop(Seconds(10));
    simulation.AddFlow({0, 1, 100'000});
    const Results results = simulation.Run();
    EXPECT_EQ(results.outcome, Outcome::Finished);
    EXPECT_GT(results.GetLinkTotals().drops, 0U);
    EXPECT_EQ(results.transport.payloadBytes, 100'000U);
}

TEST(SelectiveRetransmission, ResendsOnlyWhatWasLost)
{
    for (const char* routing : {"ecmp", "spray"})
    {
        NetworkConfig config = Using("none");
        config.pfc = false;
        config.routing = routing;
        const Testbed bed(LeafSpine().Leaves(2).Spines(2).HostsPerLeaf(1), config);
        uint64_t seen = 0;
        uint64_t lost = 0;
        bed.fabric->GetChannel(0)->SetLossFilter([&](const FrameInfo& frame) {
            const bool isLost = frame.kind == FrameKind::Data && ++seen % 50 == 0 && seen < 4500;
            lost += isLost ? 1 : 0;
            return isLost;
        });
        double delivered = 0;
        bed.Connect(0, 1)->Send(5000 * 4096, NoteTime(delivered));
        Simulator::Run();
        EXPECT_EQ(bed.transport->GetStats().retransmissions, lost);
        EXPECT_THAT(delivered, IsWithin(0.005, CountWireBits((5000 + lost) * 4096) / 100e9));
    }
}

TEST(SelectiveRetransmission, KeepsALossyIncastsLinkFullOfNewData)
{
    NetworkConfig config = Using("none");
    config.pfc = false;
    config.buffer = 500'000;
    const Results results = RunFlows(Star().Hosts(5), config, MakeIncast(4, 50'000'000));
    EXPECT_GT(results.GetLinkTotals().drops, 0U);
    EXPECT_THAT(8.0 * results.links[1].bytes, IsWithin(0.01, 4 * CountWireBits(50'000'000)));
}

} // namespace
} // namespace ns3::dml::test
