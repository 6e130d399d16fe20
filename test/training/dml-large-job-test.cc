// SPDX-License-Identifier: GPL-2.0-only

#include "dml-test-network.h"

#include <sys/resource.h>

namespace ns3::dml::test
{
namespace
{

Job
MakeAllToAll(uint32_t workers)
{
    return Job("1MB", MilliSeconds(1))
        .Name("big")
        .Workers(workers)
        .Sync("all-to-all")
        .Iterations(1);
}

TEST(LargeJob, IsRefusedAtLoadIfItCannotFitTheMemory)
{
    rlimit before{};
    getrlimit(RLIMIT_AS, &before);
    Simulation simulation(Star().Hosts(3000));
    // 9 million connections take more than a kilobyte each.
    const rlimit tight{4'000'000'000, before.rlim_max};
    setrlimit(RLIMIT_AS, &tight);
    EXPECT_THAT([&] { simulation.Submit(MakeAllToAll(3000)); },
                FailsWith("of memory for 8,997,000 connections"));
    setrlimit(RLIMIT_AS, &before);
}

TEST(LargeJob, AnInterruptionActsWhileItIsSetUp)
{
    Simulation simulation(Star().Hosts(600));
    simulation.SetNetwork(Using("none"));
    simulation.Submit(Job("1kB", MilliSeconds(1)).Name("small").Workers(2).Iterations(1));
    simulation.Submit(MakeAllToAll(600), Seconds(1));
    uint64_t connections = 0;
    simulation.GetTransport()->TraceConnectWithoutContext(
        "Connect",
        Callback<void, const Ptr<Connection>&>([&](const Ptr<Connection>&) { ++connections; }));
    simulation.SetProgressCallback(
        [](const Progress& progress) { return progress.now < Seconds(1); });
    const Results results = simulation.Run();
    EXPECT_EQ(results.outcome, Outcome::Interrupted);
    EXPECT_THAT(results.unfinished, testing::HasSubstr("big"));
    EXPECT_TRUE(results.jobs[0].finish);
    EXPECT_LT(connections, 600 * 599 / 10);
}

} // namespace
} // namespace ns3::dml::test
