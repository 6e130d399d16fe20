// SPDX-License-Identifier: GPL-2.0-only

#include "dml-figure.h"
#include "dml-test-network.h"

#include <iostream>
#include <random>

namespace ns3::dml::test
{
namespace
{

/// How much later the last flow ends than the first, and than the link allows.
struct Lateness
{
    double afterFirst = 0;
    double afterBound = 0;
};

Lateness
RunEqualFlows(double rate,
              const NetworkConfig& config,
              uint32_t flows,
              uint64_t bytes,
              uint64_t seed)
{
    Simulation simulation(Star().Hosts(flows + 1).Rate(rate));
    simulation.SetNetwork(config);
    simulation.SetSeed(seed);
    for (const FlowSpec& flow : MakeIncast(flows, bytes))
    {
        simulation.AddFlow(flow);
    }
    const Results results = simulation.Run();
    EXPECT_EQ(results.outcome, Outcome::Finished);
    double first = INFINITY;
    for (const FlowResult& flow : results.flows)
    {
        first = std::min(first, SecondsOf(flow.finish));
    }
    const double last = SecondsOf(results.GetMakespan());
    return {last / first - 1, last / (flows * CountWireBits(bytes) / rate) - 1};
}

/// With 200 KB for each 40 Gb/s.
NetworkConfig
WithoutPfc(const std::string& algorithm, double rate)
{
    NetworkConfig config = Using(algorithm);
    config.pfc = false;
    config.buffer = std::llround(200e3 * rate / 40e9);
    return config;
}

/// As doc/evidence/accuracy.md explains them, and the two models below.
double
GetSpreadLimit(double rate, const NetworkConfig& config, uint32_t flows)
{
    const std::string& name = config.congestionControl;
    const bool isOverfull = rate == 10e9 && !config.pfc && flows == 16;
    const bool isKnownMiss =
        name == "mltcp" || (isOverfull && (name == "dctcp" || name == "swift"));
    return isKnownMiss ? 0.4 : 0.25;
}

/// Checks 2, 4 and 16 flows that fill a link for 100 ms, and prints the worst of them.
void
CheckEqualShares(double rate, const NetworkConfig& config, uint64_t seeds)
{
    const std::string name = detail::Concat(config.congestionControl,
                                            " at ",
                                            rate / 1e9,
                                            " Gb/s, ",
                                            config.pfc ? "PFC" : "lossy");
    Lateness worst;
    for (const uint32_t flows : {2, 4, 16})
    {
        const uint64_t bytes = 4096 * std::llround(0.1 * rate / CountWireBits(4096) / flows);
        for (uint64_t seed = 1; seed <= seeds; ++seed)
        {
            SCOPED_TRACE(detail::Concat(name, ", ", flows, " flows, seed ", seed));
            const Lateness late = RunEqualFlows(rate, config, flows, bytes, seed);
            EXPECT_LT(late.afterFirst, GetSpreadLimit(rate, config, flows));
            EXPECT_LT(late.afterBound, 0.15);
            worst = {std::max(worst.afterFirst, late.afterFirst),
                     std::max(worst.afterBound, late.afterBound)};
        }
    }
    std::cout << "figure: " << name << ": the last ends " << std::lround(100 * worst.afterFirst)
              << "% after the first, and " << std::lround(100 * worst.afterBound)
              << "% after the bound\n";
}

class EqualFlows : public testing::TestWithParam<const char*>
{
};

// The slowest link has the fewest packets, which makes it both the quickest case and the hardest.
TEST_P(EqualFlows, ShareASlowLink)
{
    CheckEqualShares(10e9, Using(GetParam()), 1);
    CheckEqualShares(10e9, WithoutPfc(GetParam(), 10e9), 1);
}

TEST_P(EqualFlows, ShareLinksOfEveryRate)
{
    if (std::getenv("DML_LONG") == nullptr)
    {
        GTEST_SKIP() << "DML_LONG is not set";
    }
    for (const auto& [rate, seeds] : {std::pair(10e9, 10), {100e9, 3}, {400e9, 2}, {800e9, 2}})
    {
        CheckEqualShares(rate, Using(GetParam()), seeds);
        CheckEqualShares(rate, WithoutPfc(GetParam(), rate), seeds);
    }
}

TEST_P(EqualFlows, EndTogetherBehindASmallBuffer)
{
    const Lateness late = RunEqualFlows(40e9, WithoutPfc(GetParam(), 40e9), 2, 50'000'000, 1);
    EXPECT_LT(late.afterFirst, 0.15);
    EXPECT_LT(late.afterBound, 0.1);
}

INSTANTIATE_TEST_SUITE_P(,
                         EqualFlows,
                         testing::Values("dcqcn",
                                         "mltcp",
                                         "weighted-dcqcn",
                                         "hpcc",
                                         "timely",
                                         "swift",
                                         "dctcp",
                                         "powertcp",
                                         "nscc",
                                         "rccc",
                                         "ndp"),
                         [](const auto& info) {
                             std::string name = info.param;
                             std::replace(name.begin(), name.end(), '-', '_');
                             return name;
                         });

// No packets: 16 windows that cannot fall below one packet meet a path that holds 13. In each round
// trip the packets beyond those are lost, and their senders wait out a timeout that doubles.
TEST(FairnessModel, WindowsOfOnePacketThatOverfillAPathEndFarApart)
{
    constexpr size_t ROOM = 13;
    constexpr int TIMEOUT_ROUNDS = 23; // 1 ms, at 3.3 us a packet.
    std::mt19937 random(1);            // NOLINT(cert-msc51-cpp,cert-msc32-c)
    double worst = 0;
    for (int trial = 0; trial < 10; ++trial)
    {
        struct Flow
        {
            int left = 1870;
            int wakes = 0;
            int backoff = 1;
        };

        std::vector<Flow> flows(16);
        std::vector<int> ends;
        for (int round = 1; ends.size() < flows.size(); ++round)
        {
            std::shuffle(flows.begin(), flows.end(), random);
            size_t sent = 0;
            for (Flow& flow : flows)
            {
                if (flow.left == 0 || flow.wakes > round)
                {
                    continue;
                }
                const bool isLost = ++sent > ROOM;
                flow.wakes = isLost ? round + TIMEOUT_ROUNDS * flow.backoff : 0;
                flow.backoff = isLost ? std::min(2 * flow.backoff, 64) : 1;
                if (!isLost && --flow.left == 0)
                {
                    ends.push_back(round);
                }
            }
        }
        worst = std::max(worst, 1.0 * ends.back() / ends.front() - 1);
    }
    EXPECT_GT(ReportFigure("modelled spread", worst, 0.25), 0.25);
}

// No packets: 16 flows share a link in proportion to their additive steps, as AIMD does.
TEST(FairnessModel, MltcpTurnsASmallLeadIntoALargeOne)
{
    const auto measureSpread = [](double slope) {
        std::vector<double> sent(16);
        sent[0] = 0.05;
        double firstEnd = 0;
        double time = 0;
        for (; sent.back() < 1; time += 1e-3)
        {
            const auto step = [slope](double share) {
                return share < 1 ? slope * share + 0.25 : 0;
            };
            double total = 0;
            for (const double share : sent)
            {
                total += step(share);
            }
            for (double& share : sent)
            {
                share += 1e-3 * step(share) / total;
            }
            firstEnd = sent[0] < 1 ? time : firstEnd;
        }
        return time / firstEnd - 1;
    };
    EXPECT_NEAR(measureSpread(0), 0.05, 0.005);
    EXPECT_GT(ReportFigure("modelled spread", measureSpread(1.75), 0.25), 0.25);
}

TEST(Hpcc, FourEqualFlowsEndTogether)
{
    const Lateness late = RunEqualFlows(100e9, Using("hpcc"), 4, 50'000'000, 1);
    EXPECT_LT(late.afterFirst, 0.1);
    // It leaves 5% of the link free.
    EXPECT_NEAR(late.afterBound, 0.05, 0.02);
}

} // namespace
} // namespace ns3::dml::test
