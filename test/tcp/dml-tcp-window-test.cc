// SPDX-License-Identifier: GPL-2.0-only

#include "dml-tcp-test-support.h"

#include "ns3/dml-attribute-defaults.h"

namespace ns3::dml::test
{
namespace
{

constexpr double WIRE_SEGMENT_BITS = 8 * (4096 + 82);

/**
 * When a lone flow's last byte arrives, in textbook slow start. After the handshake, round k starts
 * at k round trips with 10 x 2^k segments, unless the link is still busy with the round before.
 */
double
GetSlowStartSeconds(double bytes, double rate, double roundTrip)
{
    double left = bytes / 4096;
    double end = 0;
    for (int round = 0; left > 0; ++round)
    {
        const double segments = std::min(left, std::ldexp(10, round));
        end = std::max(end, (1 + round) * roundTrip) + segments * WIRE_SEGMENT_BITS / rate;
        left -= segments;
    }
    return end + roundTrip / 2;
}

TEST(TcpWindow, ALoneFlowOverLongLinksTakesWhatSlowStartDoes)
{
    const Topology topology = Star().Hosts(2).Rate("100Gbps").Delay(MilliSeconds(1));
    const Results results = RunFlows(topology, OverTcp(), {{0, 1, 100'000'000}});
    EXPECT_THAT(SecondsOf(results.flows[0].finish),
                IsWithin(0.02, GetSlowStartSeconds(1e8, 100e9, 4e-3)));
    EXPECT_EQ(results.transport.retransmissions, 0);
}

TEST(TcpWindow, ASendersOwnNicDoesNotEndSlowStart)
{
    const Topology topology = Star().Hosts(3).Rate("10Gbps").Delay(MicroSeconds(250));
    for (const char* name : {"dctcp", "reno", "newreno", "mltcp"})
    {
        // The path holds 300 segments, so this flow fills it.
        const Results lone = RunFlows(topology, OverTcp(name), {{0, 1, 6'000'000}});
        EXPECT_THAT(SecondsOf(lone.flows[0].finish),
                    IsWithin(0.02, GetSlowStartSeconds(6e6, 10e9, 1e-3)))
            << name;
    }
    // Two flows from one NIC each have half of it.
    const Results two = RunFlows(topology, OverTcp(), {{0, 1, 3'000'000}, {0, 2, 3'000'000}});
    EXPECT_THAT(SecondsOf(two.GetMakespan()), IsWithin(0.02, GetSlowStartSeconds(3e6, 5e9, 1e-3)));
}

/// The congestion window, in segments, after 1 MB and then once a message ends @p idle.
std::pair<double, double>
MeasureWindowsAround(Time idle, const std::string& algorithm = "reno")
{
    const Testbed bed(Star().Hosts(2).Rate("10Gbps").Delay(MicroSeconds(50)), OverTcp(algorithm));
    double window = 0;
    bed.transport->TraceConnectWithoutContext(
        "Window",
        Callback<void, const ConnectionSpec&, uint64_t>([&](const ConnectionSpec&, uint64_t bytes) {
            window = static_cast<double>(bytes) / 4096;
        }));
    const Ptr<Connection> connection = bed.Connect(0, 1);
    connection->Send(1'000'000, nullptr, [] { Simulator::Stop(); });
    Simulator::Run();
    const double before = window;
    Simulator::Stop(idle);
    Simulator::Run();
    connection->Send(1, nullptr);
    return {before, window};
}

TEST(TcpWindow, GrowsOnlyToTwiceWhatTheNicLetsItUse)
{
    // The path holds 60 segments, and a few more wait at the NIC or are being sent.
    EXPECT_THAT(MeasureWindowsAround(Time(0)).first,
                testing::AllOf(testing::Ge(2 * 60), testing::Le(2 * 68)));
}

TEST(TcpWindow, HalvesForEachTimeoutOfIdlenessDownToTheInitialOne)
{
    // A timeout is 5 ms and a round trip.
    for (const auto& [milliseconds, divisor] : {std::pair(4, 1), {6, 2}, {11, 4}, {17, 8}})
    {
        const auto [before, after] = MeasureWindowsAround(MilliSeconds(milliseconds));
        EXPECT_NEAR(after, before / divisor, 0.01) << milliseconds;
    }
    EXPECT_EQ(MeasureWindowsAround(Seconds(1)).second, 10);
}

TEST(TcpWindow, IsKeptThroughIdlenessByBbrAndOnRequest)
{
    const auto [bbrBefore, bbrAfter] = MeasureWindowsAround(Seconds(1), "bbr");
    EXPECT_EQ(bbrAfter, bbrBefore);
    const detail::AttributeDefault off("ns3::dml::TcpTransport::SlowStartAfterIdle", "false");
    const detail::ScopedDefaults keep({off});
    const auto [before, after] = MeasureWindowsAround(Seconds(1));
    EXPECT_EQ(after, before);
}

} // namespace
} // namespace ns3::dml::test
