// SPDX-License-Identifier: GPL-2.0-only

#include "dml-fluid-test-support.h"

#include <random>

namespace ns3::dml::test
{
namespace
{

using testing::ElementsAre;

std::vector<double>
FinishBareFlows(const Topology& topology, const std::vector<FlowSpec>& flows)
{
    std::vector<double> finishes;
    for (const FlowResult& flow : RunFlows(topology, UsingBareFluid(), flows).flows)
    {
        finishes.push_back(SecondsOf(flow.finish));
    }
    return finishes;
}

TEST(FluidSharing, AParkingLotGivesWhatTheLongFlowCannotUseToItsNeighbour)
{
    // Three switches in a row, with hosts 0 and 1, 2 to 5, and 6 to 9.
    Topology topology;
    for (int host = 0; host < 10; ++host)
    {
        topology.AddHost();
    }
    const std::array switches{topology.AddSwitch(), topology.AddSwitch(), topology.AddSwitch()};
    for (NodeId host = 0; host < 10; ++host)
    {
        topology.AddLink(host, switches.at((host + 2) / 4), 8e9, Time(0));
    }
    topology.AddLink(switches[0], switches[1], 8e9, Time(0));
    topology.AddLink(switches[1], switches[2], 8e9, Time(0));
    // Four flows get 1/4 of the second link, so the other flow on the first gets 3/4. At 4 ms it
    // has sent 3 MB, and sends the rest alone, while the last two get 1/2 each.
    EXPECT_THAT(FinishBareFlows(topology,
                                {{0, 6, 1'000'000},
                                 {1, 2, 4'000'000},
                                 {3, 7, 1'000'000},
                                 {4, 8, 2'000'000},
                                 {5, 9, 3'000'000}}),
                ElementsAre(IsAtMs(4), IsAtMs(5), IsAtMs(4), IsAtMs(6), IsAtMs(7)));
}

TEST(FluidSharing, SharesFollowArrivalsAndDepartures)
{
    // The first has 3 MB left at 1 ms, 2.5 at 2 ms, 2 at 3.5 ms and 1 at 5.5 ms.
    EXPECT_THAT(FinishBareFlows(MakeBareStar(4),
                                {{1, 0, 4'000'000},
                                 {2, 0, 2'000'000, MilliSeconds(1)},
                                 {3, 0, 500'000, MilliSeconds(2)}}),
                ElementsAre(IsAtMs(6.5), IsAtMs(5.5), IsAtMs(3.5)));
}

TEST(FluidSharing, ALargeIncastIsProcessorSharing)
{
    // Each sends two messages of whole microseconds. Every other one is in the lower class.
    constexpr uint32_t SENDERS = 300;
    const Testbed bed(MakeBareStar(1 + SENDERS / 3), UsingBareFluid());
    std::mt19937 random(1);
    std::vector<double> starts;
    std::vector<std::array<double, 2>> work;
    std::vector<std::array<double, 2>> finishes(SENDERS);
    for (uint32_t i = 0; i < SENDERS; ++i)
    {
        const std::array<uint64_t, 2> micros{1 + random() % 100, 1 + random() % 100};
        starts.push_back(i * 20e-6);
        work.push_back({micros[0] * 1e-6, micros[1] * 1e-6});
        const Ptr<Connection> connection = bed.Connect(1 + i / 3, 0, i % 2);
        Simulator::Schedule(MicroSeconds(i * 20), [&finishes, i, micros, connection] {
            connection->Send(micros[0] * 1000, NoteTime(finishes[i][0]));
            connection->Send(micros[1] * 1000, NoteTime(finishes[i][1]));
        });
    }
    Simulator::Run();

    std::vector<uint32_t> done(SENDERS);
    uint32_t started = 0;
    for (double now = 0; std::count(done.begin(), done.end(), 2) < SENDERS;)
    {
        std::array<std::vector<uint32_t>, 2> classes;
        for (uint32_t i = 0; i < started; ++i)
        {
            classes.at(i % 2).insert(classes.at(i % 2).end(), done[i] < 2 ? 1 : 0, i);
        }
        const std::vector<uint32_t>& served = classes[classes[0].empty() ? 1 : 0];
        double step = started < SENDERS ? starts[started] - now : 1;
        for (const uint32_t i : served)
        {
            step = std::min(step, work[i].at(done[i]) * served.size());
        }
        now += step;
        for (const uint32_t i : served)
        {
            if ((work[i].at(done[i]) -= step / served.size()) < 1e-15)
            {
                // Each flow that ends may keep its share for half a tick more or less.
                EXPECT_NEAR(finishes[i].at(done[i]++), now, 20e-9) << i;
            }
        }
        started += started < SENDERS && starts[started] < now + 1e-15 ? 1 : 0;
    }
}

TEST(FluidSharing, ALargeIncastCountsAndWatchesEachFlowsBytes)
{
    // The long flow gets as much as any other, so it has sent 50 kB when the 50th of them ends.
    const Testbed bed(MakeBareStar(101), UsingBareFluid());
    const Ptr<Connection> watched = bed.Connect(100, 0);
    watched->Send(1'000'000, nullptr);
    for (NodeId host = 1; host < 100; ++host)
    {
        bed.Connect(host, 0)->Send(host * 1000, nullptr);
    }
    // By then the link has carried 1 + ... + 30 kB and 70 x 30 kB.
    double passed = 0;
    Simulator::Schedule(MicroSeconds(465 + 2100), [&] {
        EXPECT_NEAR(watched->GetBytesSent(), 30'000, 1);
        watched->WatchSent(50'000, NoteTime(passed));
    });
    Simulator::Run();
    // Up to a byte late, which takes 50 ns.
    EXPECT_NEAR(passed, (1275 + 2500) * 1e-6, 60e-9);
}

TEST(FluidSharing, ALowerClassGetsOnlyWhatTheHigherOnesLeave)
{
    // Two of class 0 halve host 1's link. That leaves class 1 half of host 0's, and class 2 none.
    EXPECT_THAT(FinishBareFlows(MakeBareStar(5),
                                {{1, 0, 2'000'000, {}, 0},
                                 {1, 2, 2'000'000, {}, 0},
                                 {3, 0, 3'000'000, {}, 1},
                                 {4, 0, 1'000'000, {}, 2}}),
                ElementsAre(IsAtMs(4), IsAtMs(4), IsAtMs(5), IsAtMs(6)));
}

TEST(FluidSharing, ALimitAndAClassApplyWithinAMessage)
{
    const Testbed bed(MakeBareStar(4), UsingBareFluid());
    std::array<double, 3> finishes{};
    const std::array senders{bed.Connect(1, 0, 1), bed.Connect(2, 0, 1), bed.Connect(3, 0, 1)};
    senders[0]->SetRateLimit(1.6e9);
    for (size_t i = 0; i < senders.size(); ++i)
    {
        senders.at(i)->Send(2'000'000, NoteTime(finishes.at(i)));
    }
    // By then they have sent 0.5, 1 and 1 MB. The second then goes alone for 1 ms.
    Simulator::Schedule(MicroSeconds(2500), [&] {
        EXPECT_NEAR(senders[0]->GetBytesSent(), 500'000, 1);
        EXPECT_NEAR(senders[1]->GetContext().bytesLeft, 1'000'000, 1);
        EXPECT_NEAR(bed.transport->GetStats().payloadBytes, 2'500'000, 3);
        EXPECT_NEAR(bed.transport->GetLinkStats(bed.GetDownlink(0)).bytes, 2'500'000, 3);
        senders[1]->SetClass(0);
    });
    // The third, at 0.8 from 3.5 ms, ends at 4.75 ms. At 5 ms the first has 1.2 MB left.
    Simulator::Schedule(MilliSeconds(5),
                        [&] { senders[0]->SetRateLimit(std::numeric_limits<double>::infinity()); });
    Simulator::Run();
    EXPECT_THAT(finishes, ElementsAre(IsAtMs(6.2), IsAtMs(3.5), IsAtMs(4.75)));
}

TEST(FluidSharing, ClosingFreesTheShareAndKeepsTheCount)
{
    const Testbed bed(MakeBareStar(3), UsingBareFluid());
    double finish = 0;
    const Ptr<Connection> closed = bed.Connect(1, 0);
    closed->Send(2'000'000, [] { ADD_FAILURE(); });
    bed.Connect(2, 0)->Send(2'000'000, NoteTime(finish));
    Simulator::Schedule(MilliSeconds(1), [&] { closed->Close(); });
    Simulator::Run();
    EXPECT_THAT(finish, IsAtMs(2.5));
    EXPECT_EQ(closed->GetBytesSent(), 500'000U);
    for (int i = 0; i < 10; ++i)
    {
        bed.Connect(1, 2)->Close();
    }
    Simulator::Destroy();
    EXPECT_EQ(bed.transport->GetStats().payloadBytes, 2'500'000U);
}

TEST(FluidSharing, TheRateTraceReportsTheShares)
{
    const Testbed bed(MakeBareStar(3), UsingBareFluid());
    std::vector<double> rates;
    bed.transport->TraceConnectWithoutContext(
        "Rate",
        Callback<void, const ConnectionSpec&, double>([&](const ConnectionSpec& spec, double rate) {
            if (spec.source == 1)
            {
                rates.push_back(rate);
            }
        }));
    bed.Connect(1, 0)->Send(2'000'000, nullptr);
    bed.Connect(2, 0)->Send(1'000'000, nullptr);
    Simulator::Run();
    EXPECT_THAT(rates, ElementsAre(4e9, 8e9, 0));
}

TEST(FluidSharing, BackToBackMessagesKeepTheFractionsOfATick)
{
    // Each takes 0.14 ns.
    const Testbed bed(Star().Hosts(2).Rate("400Gbps").Delay(Time(0)), UsingBareFluid());
    const Ptr<Connection> connection = bed.Connect(0, 1);
    double finish = 0;
    for (int i = 0; i < 10'000; ++i)
    {
        connection->Send(7, NoteTime(finish));
    }
    Simulator::Run();
    EXPECT_NEAR(finish, 1400e-9, 1.5e-9);
}

TEST(FluidSharing, SprayingSpreadsAFlowOverAllSpines)
{
    NetworkConfig config = UsingBareFluid();
    config.routing = "spray";
    const Topology topology =
        LeafSpine().Leaves(2).Spines(3).HostsPerLeaf(1).Rate("8Gbps").FabricRate("2Gbps").Delay(
            Time(0));
    const Results results = RunFlows(topology, config, {{0, 1, 3'000'000}});
    EXPECT_THAT(SecondsOf(results.flows[0].finish), IsAtMs(4));
    EXPECT_EQ(results.links[topology.FindLinks("leaf0", "spine2")[0]].bytes, 1'000'000U);
}

TEST(FluidSharing, AcksHaveLinksOnlyIfTheyTakeCapacity)
{
    NetworkConfig config = UsingFluid();
    EXPECT_THAT(Testbed(Star().Hosts(2), config).Connect(0, 1)->GetAckLinks(), testing::IsEmpty());
    config.ackEvery = 1;
    const Testbed bed(Star().Hosts(2), config);
    EXPECT_EQ(bed.Connect(0, 1)->GetAckLinks(), bed.Connect(1, 0)->GetLinks());
}

TEST(FluidFaults, ASlowedLinkAndAnOutageCostWhatTheyWithhold)
{
    Simulation simulation(MakeBareStar(2));
    simulation.SetNetwork(UsingBareFluid());
    simulation.AddFlow({0, 1, 4'000'000});
    // 1 MB, then 0.5 MB in 2 ms, then nothing until the routes follow at 5.1 ms.
    simulation.AddFault({MilliSeconds(1), 1, true, 2e9});
    simulation.AddFault({MilliSeconds(3), 1, false, {}});
    simulation.AddFault({MilliSeconds(4), 1, true, 8e9});
    simulation.AddFault({MilliSeconds(5), 1, true, {}});
    EXPECT_THAT(SecondsOf(simulation.Run().flows[0].finish), IsAtMs(7.6));
}

TEST(FluidFaults, AFlowMovesAfterTheRerouteDelayAndEachLinkKeepsItsBytes)
{
    const Testbed bed(LeafSpine().Leaves(2).Spines(2).HostsPerLeaf(1).Rate("8Gbps").Delay(Time(0)),
                      UsingBareFluid());
    const Ptr<Connection> connection = bed.Connect(0, 1);
    LinkId used = bed.fabric->GetTopology().FindLinks("leaf0", "spine0")[0];
    LinkId other = bed.fabric->GetTopology().FindLinks("leaf0", "spine1")[0];
    if (connection->GetLinks().count(used) == 0)
    {
        std::swap(used, other);
    }
    double finish = 0;
    connection->Send(4'000'000, NoteTime(finish));
    bed.fabric->Schedule({MilliSeconds(1), used, false, {}});
    Simulator::Run();
    EXPECT_THAT(finish, IsAtMs(4.1));
    EXPECT_EQ(connection->GetLinks().count(other), 1U);
    EXPECT_EQ(bed.transport->GetLinkStats(used).bytes, 1'000'000U);
    EXPECT_EQ(bed.transport->GetLinkStats(other).bytes, 3'000'000U);
}

TEST(FluidFaults, ACutNetworkIsStuckAtOnce)
{
    Simulation simulation(MakeBareStar(2));
    simulation.SetNetwork(UsingBareFluid());
    simulation.AddFlow({0, 1, 4'000'000'000});
    simulation.AddFault({MilliSeconds(1), 0, false, {}});
    const Results results = simulation.Run();
    EXPECT_EQ(results.outcome, Outcome::Stuck);
    EXPECT_THAT(results.unfinished, testing::HasSubstr("cut host 0 off from host 1"));
    EXPECT_EQ(results.simulatedTime, MicroSeconds(1100));
    EXPECT_EQ(results.transport.payloadBytes, 1'000'000U);
}

TEST(FluidSharing, AnEndlessFlowOutlastsItsMessages)
{
    Simulation simulation(Star().Hosts(2).Rate("8Tbps"));
    simulation.SetNetwork(UsingBareFluid());
    FlowSpec flow{0, 1};
    flow.isEndless = true;
    simulation.AddFlow(flow);
    simulation.SetStop(Seconds(2500));
    EXPECT_NEAR(simulation.Run().flows[0].bytes, 2.5e15, 1e4);
}

} // namespace
} // namespace ns3::dml::test
