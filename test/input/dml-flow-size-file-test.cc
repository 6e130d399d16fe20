// SPDX-License-Identifier: GPL-2.0-only

#include "dml-test-support.h"

#include "ns3/dml-scenario.h"

#include <cmath>

namespace ns3::dml::test
{

TEST(FlowSizes, AreLinearBetweenPointsWithStepsAndGaps)
{
    // A fifth at 100, two fifths over 100-200, none over 200-1000, two fifths at 1000.
    const FlowSizes sizes({{100, 20}, {200, 60}, {1000, 60}, {1000, 100}});
    EXPECT_DOUBLE_EQ(sizes.GetMean(), 0.2 * 100 + 0.4 * 150 + 0.4 * 1000);
    EXPECT_EQ(sizes.GetQuantile(0.1), 100U);
    EXPECT_EQ(sizes.GetQuantile(0.3), 125U);
    EXPECT_EQ(sizes.GetQuantile(0.61), 1000U);
    EXPECT_EQ(FlowSizes({{0, 0}, {10, 1}}).GetQuantile(0), 1U);
    EXPECT_EQ(FlowSizes({{0, 0}, {6'000'000'000, 1}}).GetQuantile(0.5), 3'000'000'000U);
}

TEST(FlowSizeFile, IsReadAsPeopleWriteIt)
{
    const TemporaryFolder folder;
    for (const char* text : {"0 0\n100 12.5\n1000 100",
                             "0\t0\r\n100\t0.125\r\n1e3\t1.0\r\n\r\n",
                             "0 0\n100 12.5\n1000 100\n\nMeasured in 2019\nthe end",
                             "# mine\nbytes,cdf\n0,0\n100, 12.5 # half\n1000,100\n",
                             "\xef\xbb\xbfSizes of 2024\n\"0\";0\n100;12,5%\n1000;100%\n"})
    {
        EXPECT_DOUBLE_EQ(ReadFlowSizes(folder.Write("f.txt", text)).GetMean(),
                         0.125 * 50 + 0.875 * 550)
            << text;
    }
}

TEST(FlowSizeFile, NeverTakesPacketsForBytesInSilence)
{
    const TemporaryFolder folder;
    const WarningLog warnings;
    const double mean = 0.2 * 5 + 0.3 * 22.5 + 0.3 * 520 + 0.2 * 5500;
    const auto load = [&](const std::string& table, const std::string& keys) {
        folder.Write("f.txt", table);
        const std::string scenario = "topology: {kind: star, hosts: 4}\nbackground: [{kind: "
                                     "poisson, sizes: f.txt, load: 0.3, until: 1us" +
                                     keys + "}]";
        return LoadScenario(folder.Write("s.yaml", scenario)).notes;
    };
    const auto saysMean = [](const std::string& unit, double bytes) {
        return testing::Contains(testing::EndsWith(
            detail::Concat("in ", unit, "; their mean is ", std::lround(bytes), " B")));
    };
    const std::string table = "5 0\n5 0.2\n40 0.5\n1000 0.8\n10000 1\n";
    const std::string ns2 = "5 1 0\n5 1 0.2\n40 1 0.5\n1000 1 0.8\n10000 1 1\n";
    EXPECT_THAT(load(table, ", size_unit: 1460B"), saysMean("units of 1460 B", 1460 * mean));
    EXPECT_THAT(load("1263.75\n" + table, ", size_unit: 1B"), saysMean("bytes", mean));
    EXPECT_THAT(load(ns2, ""), saysMean("units of 1460 B", 1460 * mean));
    EXPECT_THAT(load(ns2, ", size_unit: 1KB"), saysMean("units of 1000 B", 1000 * mean));
    EXPECT_THAT(load("100 0\n300 1", ""), saysMean("bytes", 200));
    EXPECT_THAT(warnings.messages, testing::IsEmpty());

    EXPECT_THAT(load(table, ""), saysMean("bytes", mean));
    EXPECT_THAT(load("0 1 0\n30000000 1 1", ""), saysMean("bytes", 15e6));
    EXPECT_THAT(
        warnings.messages,
        testing::ElementsAre(testing::HasSubstr("`size_unit: 1460B` for a mean of 1845075 B"),
                             testing::HasSubstr("may be packets")));
    EXPECT_THAT([&] { load(table, ", size_unit: 0"); },
                FailsWith("size_unit: must be at least 1B"));
    EXPECT_THAT([&] { load("0 0\n1e15 1", ", size_unit: 1GB"); }, FailsWith("too large"));
}

TEST(FlowSizeFile, ErrorsNameTheLine)
{
    const TemporaryFolder folder;
    for (const auto& [text, message] : std::map<std::string, std::string>{
             {"", "f.txt:1: there is no row"},
             {"0 0\n10 97.5\n", "f.txt:2: the last cumulative share must be 1 or 100, not 97.5"},
             {"0 0\n10 50\n5 100", "f.txt:3: the size falls from 10 to 5"},
             {"0 0\n10 50\n20 40\n30 100", "f.txt:3: the cumulative share falls"},
             {"6 1 0\n13 1", "f.txt:2: expected a size, a count and the cumulative share"},
             {"6 0.5 0.5\n13 0.5 1", "f.txt:1: count: '0.5'"},
             {"0 0\n1,000 100", "f.txt:2: '1,000'"},
             {"0 0\n4.096 100", "f.txt:2: '4.096'"},
             {"O 0\n10 100", "f.txt:1: 'O'"},
             {"0 0\nten 50\n20 100", "f.txt:2: 'ten'"},
             {"0 100", "f.txt:1: the mean size is below one byte"}})
    {
        const std::string path = folder.Write("f.txt", text);
        EXPECT_THAT([&] { ReadFlowSizes(path); }, FailsWith(message)) << text;
    }
}

TEST(FlowSizeFile, ReadsThePublishedDistributions)
{
    DML_REQUIRE_DATA(path, "network/conweave/cdf");
    for (const auto& [name, largest] :
         std::map<std::string, uint64_t>{{"AliStorage2019.txt", 2'000'000},
                                         {"FbHdp2015.txt", 10'000'000},
                                         {"GoogleRPC2008.txt", 15'158'197},
                                         {"Solar2022.txt", 262'144}})
    {
        EXPECT_EQ(ReadFlowSizes(std::filesystem::path(path) / name).GetQuantile(1), largest);
    }
}

} // namespace ns3::dml::test
