// SPDX-License-Identifier: GPL-2.0-only

#include "dml-figure.h"
#include "dml-test-network.h"

#include <array>

namespace ns3::dml::test
{
namespace
{

constexpr std::array<uint64_t, 5> SIZE_LIMITS{1'000, 10'000, 100'000, 1'000'000, 10'000'000};

/// Prints a row of the table of slowdowns. @return The 99th percentile for each range of sizes.
std::vector<double>
MeasureTails(const Topology& topology, const std::string& sizes, const std::string& algorithm)
{
    Simulation simulation(topology);
    simulation.SetCongestionControl(algorithm);
    BackgroundSpec traffic{PoissonFlows{ReadFlowSizes(sizes), 0.5}};
    traffic.until = MilliSeconds(10);
    simulation.AddBackground(traffic);
    const Results results = simulation.Run();

    std::array<std::vector<double>, SIZE_LIMITS.size()> slowdowns;
    for (const FlowRecord& flow : results.flows)
    {
        const auto limit = std::lower_bound(SIZE_LIMITS.begin(), SIZE_LIMITS.end(), flow.bytes);
        slowdowns.at(limit - SIZE_LIMITS.begin()).push_back(flow.GetSlowdown().value());
    }
    std::vector<double> tails;
    std::cout << "figure: " << results.flows.size() << " flows | `" << algorithm << "` |";
    for (std::vector<double>& values : slowdowns)
    {
        std::sort(values.begin(), values.end());
        tails.push_back(values.at(values.size() * 99 / 100));
        std::cout << ' ' << detail::FormatFixed(values[values.size() / 2], 2) << " / "
                  << detail::FormatFixed(tails.back(), 1) << " |";
    }
    std::cout << '\n';
    return tails;
}

void
ExpectShorterTailsOfShortFlows(const std::vector<double>& tails, const std::vector<double>& others)
{
    for (size_t range = 0; SIZE_LIMITS[range] <= 100'000; ++range)
    {
        EXPECT_LT(tails[range], others[range]) << SIZE_LIMITS[range];
    }
}

void
CompareTails(const Topology& topology, const std::string& sizes)
{
    const std::vector<double> dcqcn = MeasureTails(topology, sizes, "dcqcn");
    const std::vector<double> hpcc = MeasureTails(topology, sizes, "hpcc");
    ExpectShorterTailsOfShortFlows(hpcc, dcqcn);
}

TEST(HadoopFlows, HaveAShorterTailUnderHpccThanUnderDcqcn)
{
    DML_REQUIRE_DATA(path, "network/conweave/cdf/FbHdp2015.txt");
    CompareTails(FatTree().K(4), path);
}

TEST(HadoopFlows, UnderEveryAlgorithmOn128Hosts)
{
    DML_REQUIRE_DATA(path, "network/conweave/cdf/FbHdp2015.txt");
    if (std::getenv("DML_LONG") == nullptr)
    {
        GTEST_SKIP() << "DML_LONG is not set";
    }
    const Topology topology = FatTree().K(8);
    CompareTails(topology, path);
    const std::vector<double> uncontrolled = MeasureTails(topology, path, "none");
    for (const std::string algorithm : {"timely", "swift", "dctcp", "mltcp"})
    {
        SCOPED_TRACE(algorithm);
        ExpectShorterTailsOfShortFlows(MeasureTails(topology, path, algorithm), uncontrolled);
    }
}

} // namespace
} // namespace ns3::dml::test
