// SPDX-License-Identifier: GPL-2.0-only

#include "dml-tcp-test-support.h"

#include "ns3/dml-flow-context-reader.h"
#include "ns3/dml-port.h"
#include "ns3/dml-registry.h"
#include "ns3/object-vector.h"
#include "ns3/tcp-congestion-ops.h"
#include "ns3/tcp-l4-protocol.h"

namespace ns3::dml::test
{
namespace
{

using testing::HasSubstr;

std::vector<FlowContext> g_contextsSeen;

class ContextSpy : public TcpNewReno, public FlowContextReader
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid = TypeId("ns3::dml::test::ContextSpy")
                                      .SetParent<TcpNewReno>()
                                      .AddConstructor<ContextSpy>();
        return tid;
    }

    void PktsAcked(Ptr<TcpSocketState>, uint32_t, const Time&) override
    {
        g_contextsSeen.push_back(*GetFlowContext());
    }
};

DML_REGISTER(TcpCongestionOps, ContextSpy, "test-context-spy");

TEST(Tcp, ALoneFlowTakesItsWireTimeAndAHandshake)
{
    // Ten segments fill this path, so slow start costs nothing.
    const Results results =
        RunFlows(Star().Hosts(2).Rate("10Gbps"), OverTcp(), {{0, 1, 4'096'000}});
    const double lastHop = 8 * (4096 + 82) / 10e9;
    const double expected = CountWireBits(4'096'000) / 10e9 + lastHop + 6e-6;
    EXPECT_THAT(SecondsOf(results.flows[0].finish), IsWithin(0.002, expected));
    EXPECT_EQ(results.transport.dataPackets, 1000);
    EXPECT_EQ(results.transport.payloadBytes, 4'096'000);
    EXPECT_EQ(results.transport.retransmissions, 0);
}

TEST(Tcp, EveryAlgorithmFillsASharedLink)
{
    for (const char* name :
         {"dctcp", "reno", "newreno", "cubic", "bbr", "vegas", "mltcp", "ns3::TcpHighSpeed"})
    {
        const Results results =
            RunFlows(Star().Hosts(3).Rate("10Gbps"), OverTcp(name), MakeIncast(2, 2'000'000));
        const double least = 2 * CountWireBits(2'000'000) / 10e9;
        EXPECT_GE(SecondsOf(results.GetMakespan()), least) << name;
        EXPECT_LE(SecondsOf(results.GetMakespan()), 1.01 * least) << name;
    }
}

TEST(Tcp, DefaultsWorkAtAnyRate)
{
    for (const double rate : {1e9, 100e9, 800e9})
    {
        const uint64_t bytes = rate > 1e9 ? 10'000'000 : 1'000'000;
        const Results results =
            RunFlows(Star().Hosts(3).Rate(rate), OverTcp(), MakeIncast(2, bytes));
        // The handshake and slow start take under ten round trips of 5 us.
        EXPECT_LE(SecondsOf(results.GetMakespan()), 1.05 * 2 * CountWireBits(bytes) / rate + 50e-6);
        EXPECT_EQ(results.transport.retransmissions, 0);
    }
}

TEST(Tcp, DctcpHoldsTheQueueNearItsThresholdInAnyClass)
{
    Testbed bed(Star().Hosts(3).Rate("10Gbps"), OverTcp());
    uint64_t peak = 0;
    bed.Listen<uint32_t, uint64_t>(bed.GetDownlink(0), "Queue", [&](uint32_t cls, uint64_t bytes) {
        EXPECT_EQ(cls, 5);
        peak = Simulator::Now() > MilliSeconds(2) ? std::max(peak, bytes) : 0;
    });
    bed.Connect(1, 0, 5)->Send(4'000'000, nullptr);
    bed.Connect(2, 0, 5)->Send(4'000'000, nullptr);
    Simulator::Run();
    // The DCTCP paper's bound is K + N packets; marking by what is left behind adds two.
    EXPECT_GT(peak, 30'000);
    EXPECT_LE(peak, 30'000 + 4 * 4178);
}

TEST(Tcp, DeliversThroughLossUnderAnyRouting)
{
    for (const char* routing : {"ecmp", "spray", "flowlet", "adaptive"})
    {
        NetworkConfig config = OverTcp();
        config.routing = routing;
        config.pfc = false;
        const Results results = RunFlows(LeafSpine().Leaves(2).Spines(2).HostsPerLeaf(2).Loss(0.02),
                                         config,
                                         MakeIncast(3, 500'001));
        EXPECT_EQ(results.outcome, Outcome::Finished) << routing;
        EXPECT_EQ(results.transport.payloadBytes, 3 * 500'001);
        EXPECT_GT(results.transport.retransmissions, 0);
    }
}

TEST(Tcp, LosingAnyOnePacketStillDeliversOnce)
{
    // The handshake's three, and three segments with their ACKs.
    for (int victim = 0; victim < 9; ++victim)
    {
        Testbed bed(Star().Hosts(2), OverTcp());
        int seen = 0;
        for (const NodeId host : {0, 1})
        {
            bed.fabric->GetDevice(Topology::Reverse(bed.GetDownlink(host)))
                ->GetPort()
                .SetLossFilter([&](const FrameInfo&) { return seen++ == victim; });
        }
        int delivered = 0;
        int acknowledged = 0;
        bed.Connect(0, 1)->Send(
            10'000,
            [&] { ++delivered; },
            [&] { ++acknowledged; });
        Simulator::Run();
        EXPECT_GT(seen, victim);
        EXPECT_EQ(delivered, 1) << victim;
        EXPECT_EQ(acknowledged, 1) << victim;
        EXPECT_LT(Simulator::Now(), MilliSeconds(50)) << victim;
    }
}

TEST(Tcp, CarriesMoreThanItsSequenceSpaceAndStillHeedsMarks)
{
    NetworkConfig config = OverTcp();
    config.payload = 60'000;
    Simulation simulation(Star().Hosts(2));
    simulation.SetNetwork(config);
    // The buffer is too small to reach the threshold at 100 Gb/s, so the first marks come when the
    // link slows down, after 2.5 GB.
    simulation.SetAttribute("ns3::dml::TcpTransport::BufferSize", "300000");
    // With a small queue, the sender's own NIC would not mark.
    simulation.SetAttribute("ns3::dml::TcpTransport::SmallQueue", "0");
    simulation.AddFault(
        {MilliSeconds(220), simulation.GetTopology().GetLinksFrom(0)[0], true, 20e9});
    simulation.AddFlow({0, 1, 4'400'000'000});
    uint64_t window = 0;
    simulation.GetTransport()->TraceConnectWithoutContext(
        "Window",
        Callback<void, const ConnectionSpec&, uint64_t>([&](const ConnectionSpec&, uint64_t bytes) {
            window = Simulator::Now() < MilliSeconds(300) ? bytes : window;
        }));
    const Results results = simulation.Run();
    EXPECT_EQ(results.outcome, Outcome::Finished);
    EXPECT_EQ(results.transport.payloadBytes, 4'400'000'000);
    EXPECT_LT(window, 300'000);
}

TEST(Tcp, AClassChangeFreesAStarvedMessageAtOnce)
{
    for (const NodeId rival : {1, 2}) // At the sender's NIC, and at the switch.
    {
        Testbed bed(Star().Hosts(3).Rate("10Gbps"), OverTcp());
        bed.Connect(rival, 0, 1)->Send(4'000'000, nullptr);
        const Ptr<Connection> starved = bed.Connect(1, 0, 2);
        double finish = 0;
        starved->Send(1'000'000, NoteTime(finish));
        Simulator::Schedule(MilliSeconds(1), [&] { starved->SetClass(0); });
        Simulator::Run();
        EXPECT_THAT(finish, IsWithin(0.03, 1e-3 + CountWireBits(1'000'000) / 10e9)) << rival;
        EXPECT_EQ(bed.transport->GetStats().retransmissions, 0);
    }
}

TEST(Tcp, ACutThatEndsOnAShortSegmentDoesNotStallTheNextMessage)
{
    // Marks start the cut. Reordering then causes a needless resend within it, as the fault needs.
    NetworkConfig config = OverTcp();
    config.routing = "spray";
    const Results results =
        RunJobs(LeafSpine().Leaves(2).Spines(2).HostsPerLeaf(1).FabricRate("10Gbps"),
                config,
                {Job("201KB", MicroSeconds(100)).Hosts({0, 1}).Iterations(20)});
    EXPECT_EQ(results.outcome, Outcome::Finished);
    EXPECT_GT(results.GetLinkTotals().marks, 0U);
    // One timeout of 5 ms would more than double it.
    EXPECT_LT(SecondsOf(results.jobs[0].finish), 8e-3);
}

TEST(Tcp, UsesEveryNicAndTheLinksThatItReports)
{
    Testbed bed(LeafSpine().Leaves(2).Spines(4).HostsPerLeaf(1).Nics(2).Rate("10Gbps"), OverTcp());
    const Ptr<Connection> connection = bed.Connect(0, 1);
    connection->Send(1'000'000, nullptr);
    Simulator::Run();
    const LinkShares links = connection->GetLinks();
    for (const LinkId nic : bed.transport->GetTopology().GetLinksFrom(0))
    {
        EXPECT_THAT(bed.transport->GetLinkStats(nic).bytes,
                    testing::AllOf(testing::Gt(500'000), testing::Lt(520'000)));
    }
    for (LinkId link = 0; link < bed.transport->GetTopology().GetLinks().size(); ++link)
    {
        EXPECT_EQ(bed.transport->GetLinkStats(link).bytes > 500'000, links.count(link) == 1);
    }
}

TEST(Tcp, GoesRoundAFailedLink)
{
    for (const char* spine : {"spine0", "spine1"})
    {
        Simulation simulation(LeafSpine().Leaves(2).Spines(2).HostsPerLeaf(1).Rate("10Gbps"));
        simulation.SetNetwork(OverTcp());
        simulation.AddFault(
            {MicroSeconds(200), simulation.GetTopology().FindLinks("leaf0", spine)[0], false, {}});
        simulation.AddFlow({0, 1, 1'000'000});
        const double seconds = SecondsOf(simulation.Run().flows[0].finish);
        const double sending = CountWireBits(1'000'000) / 10e9;
        EXPECT_GT(seconds, sending);
        // One timeout of 5 ms at most, and a slow start after it.
        EXPECT_LT(seconds, sending + 5e-3 + 0.5e-3);
    }
}

TEST(Tcp, ADeadNetworkEndsAsStuck)
{
    const Results lossy = RunFlows(Star().Hosts(2).Loss(1), OverTcp(), {{0, 1, 1000}});
    EXPECT_EQ(lossy.outcome, Outcome::Stuck);
    EXPECT_THAT(lossy.unfinished, HasSubstr("from host 0 to host 1 gave up"));

    Simulation simulation(Star().Hosts(2));
    simulation.SetNetwork(OverTcp());
    simulation.AddFault({MicroSeconds(30), 0, false, {}});
    simulation.AddFlow({0, 1, 10'000'000});
    const Results cut = simulation.Run();
    EXPECT_EQ(cut.outcome, Outcome::Stuck);
    EXPECT_THAT(cut.unfinished, HasSubstr("cut host 0 off from host 1"));
}

TEST(Tcp, ClosingFreesTheSocketsAndSilencesTheCallbacks)
{
    Testbed bed(Star().Hosts(2), OverTcp());
    for (const int microseconds : {0, 3, 5, 20})
    {
        const Ptr<Connection> connection = bed.Connect(0, 1);
        connection->Send(10'000'000, [] { ADD_FAILURE(); });
        Simulator::Schedule(MicroSeconds(microseconds), [connection] { connection->Close(); });
    }
    const Ptr<Connection> connection = bed.Connect(0, 1);
    connection->Send(10'000, nullptr, [&] { connection->Close(); });
    connection->Send(10'000'000, [] { ADD_FAILURE(); });
    Simulator::Run();
    for (const NodeId host : {0, 1})
    {
        ObjectVectorValue sockets;
        bed.transport->GetNode(host)->GetObject<TcpL4Protocol>()->GetAttribute("SocketList",
                                                                               sockets);
        EXPECT_EQ(sockets.GetN(), 0);
    }
}

TEST(Tcp, AUsersAlgorithmIsFoundByNameAndReadsTheContext)
{
    g_contextsSeen.clear();
    const Job job = Job("100KB", MicroSeconds(10)).Name("mine").Hosts({0, 1}).Iterations(2);
    RunJobs(Star().Hosts(2), OverTcp(), {Job(job).CongestionControl("test-context-spy")});
    ASSERT_FALSE(g_contextsSeen.empty());
    for (const FlowContext& context : g_contextsSeen)
    {
        EXPECT_EQ(context.job, "mine");
        // A ring of two sends half of the gradient twice.
        EXPECT_EQ(context.bytesSent + context.bytesLeft, 100'000);
    }
    EXPECT_EQ(g_contextsSeen.back().iteration, 1);
}

TEST(Tcp, RunsInOneProcessAreIndependent)
{
    const auto run = [] {
        return FormatTables(RunFlows(LeafSpine().Leaves(2).Spines(2).HostsPerLeaf(2).Loss(0.001),
                                     OverTcp("bbr"),
                                     MakeIncast(3, 1'000'000)));
    };
    EXPECT_EQ(run(), run());
}

TEST(Tcp, RefusesByNameWhatItCannotDo)
{
    EXPECT_THAT([] { RunFlows(Star().Hosts(2), OverTcp("dcqcn"), {}); },
                FailsWith("tcp congestion control"));
    Testbed bed(Star().Hosts(2), OverTcp());
    EXPECT_THAT([&] { bed.Connect(0, 1)->SetRoute(1); }, FailsWith("path"));
}

} // namespace
} // namespace ns3::dml::test
