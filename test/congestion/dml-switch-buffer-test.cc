// SPDX-License-Identifier: GPL-2.0-only

#include "dml-test-network.h"

#include "ns3/dml-attribute-defaults.h"
#include "ns3/dml-buffer-plan.h"
#include "ns3/dml-scenario.h"
#include "ns3/dml-switch.h"

#include <fstream>
#include <sstream>

namespace ns3::dml::test
{
namespace
{

constexpr double PACKET_BYTES = 4096 + 82;

NetworkConfig
WithLossyBuffer(const std::string& algorithm, uint64_t buffer)
{
    NetworkConfig config = Using(algorithm);
    config.pfc = false;
    config.buffer = buffer;
    return config;
}

/// Host 0 is the receiver.
Topology
MakeFunnel(uint32_t senders, double senderRate, double receiverRate)
{
    Topology topology;
    for (NodeId host = 0; host <= senders; ++host)
    {
        topology.AddHost();
    }
    const NodeId hub = topology.AddSwitch();
    for (NodeId host = 0; host <= senders; ++host)
    {
        topology.AddLink(host, hub, host == 0 ? receiverRate : senderRate, MicroSeconds(1));
    }
    return topology;
}

TEST(FullQueue, LetsEqualSendersThroughAlikeWhateverTheirPhase)
{
    // The senders keep perfect time, with one or several places free in each of their rounds.
    for (const auto& [senders, rate, buffer, stagger] : {std::tuple(2U, 100e9, 200'000, 0),
                                                         {2, 100e9, 30'000, 100},
                                                         {3, 50e9, 200'000, 0},
                                                         {8, 25e9, 100'000, 0},
                                                         {8, 25e9, 2'000'000, 7},
                                                         {8, 100e9, 50'000, 20}})
    {
        const Testbed bed(MakeFunnel(senders, rate, 100e9), WithLossyBuffer("none", buffer));
        std::vector<double> passed(senders);
        double total = 0;
        bed.Listen<const FrameInfo&>(bed.GetDownlink(0), "Tx", [&](const FrameInfo& frame) {
            ++passed.at(frame.source - 1);
            ++total;
        });
        for (NodeId source = 1; source <= senders; ++source)
        {
            Simulator::Schedule(NanoSeconds(stagger * source), [&bed, source] {
                bed.Connect(source, 0)->Send(1'000'000'000, nullptr);
            });
        }
        Simulator::Stop(MilliSeconds(4));
        Simulator::Run();
        EXPECT_THAT(total, IsWithin(0.01, 4e-3 * 100e9 / 8 / PACKET_BYTES));
        // Four standard deviations of the smallest share.
        EXPECT_THAT(passed, testing::Each(IsWithin(0.1, total / senders)))
            << senders << " senders, " << buffer << " bytes";
    }
}

TEST(FullQueue, DrawsItsDropsFromTheSeed)
{
    const auto run = [](uint64_t seed) {
        Simulation simulation(Star().Hosts(4));
        simulation.SetNetwork(WithLossyBuffer("none", 100'000));
        simulation.SetSeed(seed);
        for (const FlowSpec& flow : MakeIncast(3, 1'000'000))
        {
            simulation.AddFlow(flow);
        }
        return FormatTables(simulation.Run());
    };
    EXPECT_EQ(run(1), run(1));
    EXPECT_NE(run(1), run(2));
}

TEST(FullQueue, LosesALoneSendersLatestPacket)
{
    const auto run = [](const char* candidates) {
        const detail::ScopedDefaults drops(
            {detail::AttributeDefault("ns3::dml::Switch::DropCandidates", candidates)});
        return FormatTables(RunFlows(MakeFunnel(1, 100e9, 25e9),
                                     WithLossyBuffer("none", 100'000),
                                     MakeIncast(1, 1'024'000)));
    };
    EXPECT_EQ(run("16"), run("0"));
}

TEST(Marking, ComesBeforeDropsAndPausesInEveryBuffer)
{
    const Topology star = Star().Hosts(3).Rate(40e9);
    for (const char* algorithm : {"dcqcn", "dctcp"})
    {
        for (const uint64_t pool : {100'000, 200'000, 1'000'000})
        {
            for (const bool pfc : {false, true})
            {
                NetworkConfig config = Using(algorithm);
                config.pfc = pfc;
                config.buffer = detail::PlanBuffer(star, 3, config).headroom + pool;
                const Testbed bed(star, config);
                std::optional<LinkStats> before;
                bed.Listen<const FrameInfo&>(bed.GetDownlink(0), "Mark", [&](const FrameInfo&) {
                    before = bed.transport->GetLinkStats(bed.GetDownlink(0));
                    before->pauses = bed.transport->GetLinkStats(star.GetLinksFrom(1)[0]).pauses;
                    Simulator::Stop();
                });
                // DCTCP's first windows alone would not fill the larger buffers.
                for (int flow = 0; flow < 16; ++flow)
                {
                    bed.Connect(1 + flow % 2, 0)->Send(1'000'000, nullptr);
                }
                Simulator::Run();
                ASSERT_TRUE(before) << algorithm << ", " << pool << ", " << pfc;
                EXPECT_EQ(before->drops + before->pauses, 0U) << algorithm << ", " << pool;
            }
        }
    }
}

TEST(Marking, HoldsDcqcnWithoutPausesAtEveryRate)
{
    for (const double rate : {100e9, 400e9, 800e9})
    {
        const LinkStats totals =
            RunFlows(Star().Hosts(5).Rate(rate), {}, MakeIncast(4, std::llround(rate / 8 * 2e-4)))
                .GetLinkTotals();
        EXPECT_GT(totals.marks, 0U) << rate;
        EXPECT_EQ(totals.pauses, 0U) << rate;
    }
}

TEST(Pfc, APortsThresholdGrowsWithItsRateOverTheSlowestNics)
{
    for (const auto& [rate, fraction] : {std::pair(200e9, 0.25), {400e9, 0.5}, {1600e9, 1.0}})
    {
        const Topology funnel = MakeFunnel(1, rate, 100e9);
        NetworkConfig config = Using("none");
        const detail::BufferPlan plan = detail::PlanBuffer(funnel, 2, config);
        const auto pool = static_cast<double>(plan.buffer - plan.headroom);
        const Results results = RunFlows(funnel, config, MakeIncast(1, 40'000'000));
        // It pauses where it holds the fraction of what is left. A round trip's worth follows.
        EXPECT_THAT(static_cast<double>(results.GetLinkTotals().peakQueueBytes),
                    IsWithin(0.03, pool * fraction / (1 + fraction)));
    }
}

TEST(Pfc, TheDefaultBufferIsTheForksAtEachRate)
{
    // The fork's scripts give 16 MiB for each 50 Gb/s.
    for (const auto& [rate, mebibytes] : {std::pair(100e9, 32U), {400e9, 128}, {800e9, 256}})
    {
        const Testbed bed(Star().Hosts(4).Rate(rate));
        EXPECT_EQ(bed.fabric->GetNodes().Get(4)->GetObject<Switch>()->GetBufferBytes(),
                  mebibytes << 20);
    }
}

TEST(SavedScenario, OfTheFirstReleaseKeepsItsSwitchesAndAlgorithms)
{
    std::ostringstream saved;
    saved << std::ifstream(DML_SOURCE_DIR "/test/released/0.1.0/run/scenario.yaml").rdbuf();
    const std::string attributes = saved.str().substr(saved.str().find("\nattributes:"));
    // The last completion in nanoseconds, as that release gives it.
    for (const auto& [rate, network, nanoseconds] :
         {std::tuple("40Gbps", "pfc: false, buffer: 200KB", 10'135'442),
          {"10Gbps", "cc: dcqcn", 34'039'192},
          {"800Gbps", "cc: dcqcn", 648'383},
          {"10Gbps", "cc: hpcc", 34'435'976},
          {"100Gbps", "cc: timely", 3'937'020},
          {"10Gbps", "cc: swift, pfc: false, buffer: 50KB", 32'645'993}})
    {
        const std::string text =
            detail::Concat("topology: {kind: star, hosts: 3, rate: ",
                           rate,
                           "}\nnetwork: {",
                           network,
                           "}\nflows: [{src: 0, dst: 2, size: 20MB}, {src: 1, dst: 2, size: 20MB}]",
                           attributes);
        Scenario scenario = ParseScenario(text, "saved.yaml");
        EXPECT_EQ(scenario.simulation.Run().GetMakespan(), NanoSeconds(nanoseconds)) << network;
        EXPECT_EQ(ParseScenario(scenario.yaml, "again.yaml").yaml, scenario.yaml);
    }
}

} // namespace
} // namespace ns3::dml::test
