// SPDX-License-Identifier: GPL-2.0-only

#include "dml-test-network.h"

#include "ns3/dml-plugin.h"
#include "ns3/dml-scenario.h"

#include <fstream>

namespace ns3::dml::test
{
namespace
{

std::string
FindPlugin(const std::string& name)
{
    return FindBuilt("lib/lib" + name + ".so");
}

TEST(Plugins, TheExamplesShareALinkFairlyAndKeepItBusyWithoutPauses)
{
    for (const char* name : {"aimd", "fair-rate"})
    {
        LoadPlugin(FindPlugin(name));
        for (const double rate : {10e9, 100e9})
        {
            const Results results =
                RunFlows(Star().Hosts(5).Rate(rate), Using(name), MakeIncast(4, 20'000'000));
            for (const FlowRecord& flow : results.flows)
            {
                EXPECT_THAT(SecondsOf(flow.finish),
                            IsWithin(0.1, 4 * CountWireBits(20'000'000) / rate))
                    << name;
            }
            EXPECT_LT(results.GetLinkTotals().peakQueueBytes, 400'000U);
        }
    }
}

TEST(Plugins, TheExampleScenarioUsesOneForEachJob)
{
    const std::string plugins =
        "plugins=['" + FindPlugin("aimd") + "', '" + FindPlugin("fair-rate") + "']";
    const Results results = LoadScenario(DML_SOURCE_DIR "/examples/plugins/own-algorithms.yaml",
                                         {plugins, "jobs.0.iterations=1", "jobs.1.iterations=1"})
                                .simulation.Run();
    EXPECT_EQ(results.CountJobs(JobStatus::Finished), 2U);
    // Only aimd asks for marks. The servers are hosts 4 and 9.
    EXPECT_GT(results.links[2 * 4 + 1].marks, 0U);
    EXPECT_EQ(results.links[2 * 9 + 1].marks, 0U);
}

TEST(Plugins, AUserBuildsOneAndChecksIt)
{
    const TemporaryFolder folder;
    std::filesystem::copy_file(DML_SOURCE_DIR "/examples/plugins/aimd.cc",
                               folder.Path("my own.cc"));
    const std::string command = "cd '" + folder.Path() + "' && '" + FindBuilt("bin/dml") +
                                "-plugin' 'my own.cc' -O0 && '" + FindBuilt("bin/dml") +
                                "' check aimd --plugin 'libmy own.so' -o out > table";
    ASSERT_EQ(std::system(command.c_str()), 0);
    EXPECT_THAT(folder.Read("table"),
                testing::ContainsRegex("incast of 16 +13\\.[0-9]+ ms")); // 160 MB need 13.06 ms.
    EXPECT_THAT(folder.Read("out/check.csv"), testing::HasSubstr("\ntwo periodic jobs,"));
}

TEST(Plugins, ABuildKeepsAnotherLibraryOfItsName)
{
    const TemporaryFolder folder;
    folder.Write("libsolver.so", "mine");
    const std::string command = "'" + FindBuilt("bin/dml") + "-plugin' '" +
                                folder.Write("solver.cc", "") + "' 2> '" + folder.Path("error") +
                                "'";
    EXPECT_NE(std::system(command.c_str()), 0);
    EXPECT_THAT(folder.Read("error"), testing::HasSubstr("is not a plugin"));
    EXPECT_EQ(folder.Read("libsolver.so"), "mine");
}

TEST(Plugins, ACheckWithABadOptionLeavesNoFolder)
{
    for (const char* option : {"--rate 100", "--set ns3::dml::Dcqcn::Gain=2"})
    {
        const TemporaryFolder folder;
        const std::string command = "cd '" + folder.Path() + "' && '" + FindBuilt("bin/dml") +
                                    "' check dcqcn " + option + " 2> error";
        EXPECT_NE(std::system(command.c_str()), 0);
        EXPECT_THAT(folder.Read("error"), testing::ContainsRegex("--rate: 100bps|not allowed"));
        EXPECT_FALSE(std::filesystem::exists(folder.Path("results"))) << option;
    }
}

TEST(Plugins, WhatIsNoLibraryIsRefused)
{
    const TemporaryFolder folder;
    EXPECT_THAT([&] { LoadPlugin(folder.Write("libempty.so", "")); }, FailsWith("cannot load"));
    EXPECT_THAT([&] { LoadPlugin(folder.Write("mine.cc", "")); }, FailsWith("is source code"));
}

} // namespace
} // namespace ns3::dml::test
