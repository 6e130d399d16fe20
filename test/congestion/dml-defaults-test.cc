// SPDX-License-Identifier: GPL-2.0-only

#include "dml-figure.h"
#include "dml-test-network.h"

namespace ns3::dml::test
{
namespace
{

/// An algorithm with no attribute set, and a link rate in Gb/s.
class Unconfigured : public testing::TestWithParam<std::tuple<std::string, int>>
{
  protected:
    /// What the link sends in about @p seconds, or on a slow link in as many packets as at 10 Gb/s.
    uint64_t GetBytesFor(double seconds) const
    {
        return std::llround(seconds * std::max(m_rate, 10e9) / 8);
    }

    std::string Describe(const std::string& what) const
    {
        return detail::Concat(m_algorithm, " at ", m_rate / 1e9, " Gb/s, ", what);
    }

    /// The queue that the algorithm's rules allow @p senders on a star.
    double GetQueueLimit(uint32_t senders) const
    {
        const double packet = 4096 + 82;
        const double speed = std::max(1.0, m_rate / 100e9);
        const double roundTrip = 4e-6 * m_rate / 8 + 4 * packet;
        if (m_algorithm == "hpcc")
        {
            // It aims at none, but overshoots for a round trip, and windows round up to packets.
            return roundTrip + 2 * senders * packet;
        }
        if (m_algorithm == "dctcp")
        {
            // K, and two rounds of growth before the cut acts.
            return 30e3 * std::max(1.0, m_rate / 10e9) + 2 * senders * speed * packet;
        }
        if (m_algorithm == "swift")
        {
            // The target with all of its flow scaling.
            return roundTrip + 6 * std::max(8e-6 * m_rate / 8, 4 * packet);
        }
        if (m_algorithm == "timely")
        {
            return 25 * std::max(20e-6 * m_rate / 8, roundTrip) / speed;
        }
        // Where DCQCN marks every packet, and one more from each sender before it hears of that.
        return 400e3 * std::max(m_rate, 10e9) / 25e9 + senders * packet;
    }

    const std::string m_algorithm = std::get<0>(GetParam());
    const double m_rate = std::get<1>(GetParam()) * 1e9;
};

TEST_P(Unconfigured, AFlowEachWayRunsNearLineRate)
{
    const uint64_t bytes = GetBytesFor(4e-3);
    for (const size_t ways : {1, 2})
    {
        std::vector<FlowSpec> flows{{0, 15, bytes}, {15, 0, bytes}};
        flows.resize(ways);
        const Results results = RunFlows(FatTree().K(4).Rate(m_rate), Using(m_algorithm), flows);
        // ACKs take up to 2% of a link. HPCC leaves 5% free, and its telemetry takes 1% each way.
        const double oneWay = m_algorithm == "hpcc" ? 1.06 : 1.001;
        const double bothWays = m_algorithm == "hpcc" ? 1.095 : 1.023;
        EXPECT_LT(ReportFigure(Describe(detail::Concat(ways, "-way slowdown")),
                               results.flows[0].GetSlowdown().value(),
                               1),
                  ways == 1 ? oneWay : bothWays);
    }
}

TEST_P(Unconfigured, RepeatedIncastsEndNearTheBoundWithABoundedQueue)
{
    constexpr uint32_t SENDERS = 8;
    const uint64_t bytes = GetBytesFor(20e-3) / SENDERS;
    const double bound = SENDERS * CountWireBits(bytes) / m_rate;
    const Testbed bed(Star().Hosts(SENDERS + 1).Rate(m_rate), Using(m_algorithm));
    std::vector<Ptr<Connection>> connections;
    for (NodeId source = 1; source <= SENDERS; ++source)
    {
        connections.push_back(bed.Connect(source, 0));
    }
    Time settled;
    uint64_t peak = 0;
    bed.Listen<uint32_t, uint64_t>(bed.GetDownlink(0), "Queue", [&](uint32_t, uint64_t queued) {
        peak = Simulator::Now() > settled ? std::max(peak, queued) : 0;
    });
    for (const int round : {1, 2})
    {
        const double start = Simulator::Now().GetSeconds();
        double end = INFINITY;
        uint32_t delivered = 0;
        // Every sender starts at line rate, so the queue counts from half-way on.
        settled = Seconds(start + bound / 2);
        for (uint32_t sender = 0; sender < SENDERS; ++sender)
        {
            connections[sender]->BeginIteration(round, bytes);
            connections[sender]->Send(bytes, [&] {
                end = ++delivered == SENDERS ? Simulator::Now().GetSeconds() : end;
            });
        }
        Simulator::Stop(Seconds(3 * bound));
        Simulator::Run();
        const std::string name = Describe(detail::Concat("incast ", round));
        EXPECT_LT(ReportFigure(name + ", ms", 1e3 * (end - start), 1e3 * bound),
                  1e3 * 1.12 * bound);
        // On slow links some need longer than half an incast. DCQCN meets the second with a decayed
        // alpha. TIMELY cuts once a round trip, and the first incast's queue makes those long.
        const bool drainsLate =
            m_rate < 25e9 && (round == 1 ? m_algorithm == "timely"
                                         : m_algorithm == "dcqcn" || m_algorithm == "mltcp");
        if (!drainsLate)
        {
            EXPECT_LE(ReportFigure(name + ", queue", peak, GetQueueLimit(SENDERS)),
                      GetQueueLimit(SENDERS));
        }
    }
}

INSTANTIATE_TEST_SUITE_P(
    ,
    Unconfigured,
    testing::Combine(testing::Values("dcqcn", "mltcp", "hpcc", "timely", "swift", "dctcp"),
                     testing::Values(1, 10, 100, 800)),
    [](const auto& info) {
        return detail::Concat(std::get<0>(info.param), "_", std::get<1>(info.param), "G");
    });

} // namespace
} // namespace ns3::dml::test
