// SPDX-License-Identifier: GPL-2.0-only

#include "dml-figure.h"
#include "dml-tcp-test-support.h"

#include "ns3/bulk-send-helper.h"
#include "ns3/dml-attribute-defaults.h"
#include "ns3/dml-random.h"
#include "ns3/inet-socket-address.h"
#include "ns3/packet-sink-helper.h"

namespace ns3::dml::test
{
namespace
{

struct Incast
{
    uint32_t senders;
    int delayMicroseconds;
    /// In bytes.
    int threshold;
    /// From all senders together.
    uint64_t bytes = 8'000'000;

    Topology Build() const
    {
        return Star().Hosts(senders + 1).Rate("10Gbps").Delay(MicroSeconds(delayMicroseconds));
    }
};

/// With neither the fabric nor the transport: BulkSend, plain sockets, point-to-point links and
/// RED.
double
TimeOverStockLinks(const Incast& incast)
{
    const std::string step = std::to_string(incast.threshold);
    const detail::ScopedDefaults defaults({{"ns3::TcpL4Protocol::SocketType", "ns3::TcpDctcp"},
                                           {"ns3::TcpSocket::SegmentSize", "1460"},
                                           {"ns3::TcpSocket::DelAckCount", "1"},
                                           {"ns3::TcpSocket::SndBufSize", "4MiB"},
                                           {"ns3::TcpSocket::RcvBufSize", "4MiB"},
                                           {"ns3::TcpSocketBase::Timestamp", "false"},
                                           {"ns3::RedQueueDisc::UseEcn", "true"},
                                           {"ns3::RedQueueDisc::UseHardDrop", "false"},
                                           {"ns3::RedQueueDisc::Gentle", "false"},
                                           {"ns3::RedQueueDisc::QW", "1"},
                                           {"ns3::RedQueueDisc::MinTh", step},
                                           {"ns3::RedQueueDisc::MaxTh", step}});
    TrafficControlHelper red;
    red.SetRootQueueDisc("ns3::RedQueueDisc", "MaxSize", QueueSizeValue(QueueSize("8MB")));
    const Topology topology = incast.Build();
    StockNetwork network(topology, &red);
    StockNetwork::Route();
    const InetSocketAddress address(network.senders.GetAddress(topology.GetLinksFrom(0)[0]), 5000);
    double finish = 0;
    uint64_t received = 0;
    PacketSinkHelper("ns3::TcpSocketFactory", address)
        .Install(network.hosts.Get(0))
        .Get(0)
        ->TraceConnectWithoutContext("Rx",
                                     Callback<void, Ptr<const Packet>, const Address&>(
                                         [&](Ptr<const Packet> packet, const Address&) {
                                             received += packet->GetSize();
                                             finish = Simulator::Now().GetSeconds();
                                         }));
    BulkSendHelper sender("ns3::TcpSocketFactory", address);
    sender.SetAttribute("MaxBytes", UintegerValue(incast.bytes / incast.senders));
    sender.SetAttribute("SendSize", UintegerValue(64 * 1460));
    for (NodeId host = 1; host <= incast.senders; ++host)
    {
        sender.Install(network.hosts.Get(host));
    }
    Simulator::Run();
    EXPECT_EQ(received, incast.bytes);
    return finish;
}

double
TimeOverFabric(const Incast& incast)
{
    NetworkConfig config = OverTcp("dctcp");
    config.payload = 1460;
    config.overhead = 42;
    Simulation simulation(incast.Build());
    simulation.SetNetwork(config);
    simulation.SetAttribute("ns3::dml::PacketNetwork::MarkThreshold",
                            std::to_string(incast.threshold));
    for (const FlowSpec& flow : MakeIncast(incast.senders, incast.bytes / incast.senders))
    {
        simulation.AddFlow(flow);
    }
    return SecondsOf(simulation.Run().GetMakespan());
}

void
CompareThroughput(const Incast& incast, double tolerance)
{
    const double gigabits = 8e-9 * static_cast<double>(incast.bytes);
    const double stock = gigabits / TimeOverStockLinks(incast);
    const std::string what = detail::Concat("DCTCP Gb/s, ",
                                            incast.bytes / 1'000'000,
                                            " MB, ",
                                            incast.senders,
                                            " to 1, links of ",
                                            incast.delayMicroseconds,
                                            " us, marking at ",
                                            incast.threshold,
                                            " B");
    EXPECT_THAT(ReportFigure(what, gigabits / TimeOverFabric(incast), stock),
                IsWithin(tolerance, stock));
}

TEST(TcpValidation, DctcpOverTheFabricAgreesWithStockLinksAndRed)
{
    for (const uint32_t senders : {1, 2, 8})
    {
        CompareThroughput({senders, 1, 30'000}, 0.05);
    }
    // The threshold is too low for this RTT: the marks, not the link, set the rate.
    CompareThroughput({2, 25, 6'000}, 0.05);
    // This one misses 5%, as doc/evidence/accuracy.md says.
    CompareThroughput({2, 25, 30'000}, 0.07);
}

TEST(TcpValidation, DctcpAgreesInLongTransfers)
{
    if (std::getenv("DML_LONG") == nullptr)
    {
        GTEST_SKIP() << "DML_LONG is not set";
    }
    CompareThroughput({2, 25, 6'000, 80'000'000}, 0.05);
    CompareThroughput({2, 25, 30'000, 80'000'000}, 0.05);
}

/// The jobs of examples/mltcp-reno.yaml. For each iteration, the longer of their times.
std::vector<double>
TimePeriodicJobs(const std::string& algorithm, const std::vector<Time>& arrivals, size_t iterations)
{
    Simulation simulation(Dumbbell().HostsPerSide(2).Rate("10Gbps"));
    simulation.SetNetwork(OverTcp(algorithm));
    for (NodeId job = 0; job < arrivals.size(); ++job)
    {
        simulation.Submit(
            Job("5MB", MicroSeconds(5700)).Hosts({job, job + 2}).Iterations(iterations),
            arrivals[job]);
    }
    std::vector<double> seconds(iterations);
    for (const IterationResult& record : simulation.Run().iterations)
    {
        seconds[record.iteration] =
            std::max(seconds[record.iteration], record.duration.GetSeconds());
    }
    return seconds;
}

/// Reports how many iterations pass until both jobs stay within 10% of their time alone.
size_t
CountIterationsToInterleave(const std::string& algorithm, uint64_t seed, size_t iterations)
{
    // Nothing in this network is random, so the seed delays the second job by up to 1% of a period.
    const detail::ScopedRun run(seed);
    const Time lag = NanoSeconds(
        seed == 0 ? 0 : detail::RandomStream(detail::RandomUse::Arrivals).Below(100'000));
    const double alone = TimePeriodicJobs(algorithm, {Time(0)}, 2).back();
    EXPECT_THAT(1 - 5.7e-3 / alone, testing::DoubleNear(0.425, 0.025));

    const std::vector<double> seconds = TimePeriodicJobs(algorithm, {Time(0), lag}, iterations);
    size_t settled = iterations;
    while (settled > 0 && seconds[settled - 1] <= 1.1 * alone)
    {
        --settled;
    }
    ReportFigure(detail::Concat(algorithm,
                                ", lag ",
                                lag.GetMicroSeconds(),
                                " us, ",
                                settled < iterations ? "interleaved" : "not interleaved",
                                " after ",
                                settled,
                                " iterations; ms for the last"),
                 1e3 * seconds.back(),
                 1e3 * alone);
    return settled;
}

TEST(TcpValidation, MltcpInterleavesTwoPeriodicJobs)
{
    EXPECT_LT(CountIterationsToInterleave("mltcp", 1, 12), 12);
}

TEST(TcpValidation, MltcpBesideRenoOverFiveSeeds)
{
    if (std::getenv("DML_LONG") == nullptr)
    {
        GTEST_SKIP() << "DML_LONG is not set";
    }
    // Seed 0 stands for no lag at all.
    for (uint64_t seed = 0; seed <= 5; ++seed)
    {
        EXPECT_LT(CountIterationsToInterleave("mltcp", seed, 40), 30);
        CountIterationsToInterleave("reno", seed, 40);
    }
}

} // namespace
} // namespace ns3::dml::test
