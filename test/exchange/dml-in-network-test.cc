// SPDX-License-Identifier: GPL-2.0-only

#include "dml-test-network.h"

#include "ns3/dml-scenario.h"

#include <utility>

namespace ns3::dml::test
{

namespace
{

constexpr uint64_t SUMMED_BYTES = 10'000'000;

/// @param jobs Each with its hosts, and any further keys.
Results
RunSummed(const std::string& topology,
          const std::vector<std::string>& jobs,
          const std::vector<std::string>& overrides = {})
{
    std::string yaml = "topology: " + topology + "\nhosts: {gpus: 4}\njobs:\n";
    for (const std::string& job : jobs)
    {
        yaml += "- {model: {gradient: 10MB, compute: 0}, iterations: 2, sync: in-network, " + job +
                "}\n";
    }
    const TemporaryFolder folder;
    return LoadScenario(folder.Write("s.yaml", yaml), overrides).simulation.Run();
}

std::string
PlaceAround(uint32_t workers)
{
    std::string hosts;
    for (uint32_t host = 1; host <= workers; ++host)
    {
        hosts += std::to_string(host) + ",";
    }
    return "server_hosts: [0], hosts: [" + hosts + "]";
}

/// In times that a link needs for one gradient.
double
CountGradientTimes(const Results& results, size_t job = 0)
{
    return SecondsOf(results.jobs.at(job).meanIteration) / (CountWireBits(SUMMED_BYTES) / 100e9);
}

TEST(InNetwork, TakesOneGradientsTimeForAnyNumberOfWorkers)
{
    for (const char* topology : {"{kind: star, hosts: 65}",
                                 "{kind: leaf-spine, leaves: 9, spines: 1, hosts_per_leaf: 8}",
                                 "{kind: fat-tree, k: 8}"})
    {
        for (const uint32_t workers : {2, 7, 64})
        {
            EXPECT_THAT(CountGradientTimes(RunSummed(topology, {PlaceAround(workers)})),
                        IsWithin(0.05, 1))
                << topology << workers;
        }
    }
}

TEST(InNetwork, EqualsParameterServersWithoutMemoryAndGainsWithIt)
{
    const auto run = [](const std::string& setting) {
        return CountGradientTimes(RunSummed("{kind: star, hosts: 9}", {PlaceAround(8)}, {setting}));
    };
    double before = run("network.aggregator_memory=0");
    EXPECT_EQ(before, run("jobs.0.sync=ps"));
    for (const char* memory : {"20KB", "40KB", "60KB", "1MB"})
    {
        const double time = run(std::string("network.aggregator_memory=") + memory);
        EXPECT_LT(time, std::exchange(before, time));
    }
}

TEST(InNetwork, JobsShareASwitchsMemoryAndTheLastGetsAllOfIt)
{
    const Results results = RunSummed(
        "{kind: star, hosts: 10}",
        {"server_hosts: [0], hosts: [1, 2, 3, 4]", "server_hosts: [5], hosts: [6, 7, 8, 9]"},
        {"jobs.1.iterations=4"});
    // Half of each gradient goes to the server and back, four times each way.
    EXPECT_THAT(CountGradientTimes(results), IsWithin(0.2, 4.5));
    EXPECT_LT(CountGradientTimes(results, 1), 0.9 * CountGradientTimes(results));
}

TEST(InNetwork, WorkersMayShareAHostWithEachOtherOrWithServers)
{
    // Two workers send by one NIC. Each server has half of the gradient.
    const std::string star = "{kind: star, hosts: 4}";
    EXPECT_THAT(CountGradientTimes(RunSummed(star, {"server_hosts: [0], hosts: [1, 1, 2, 2]"})),
                IsWithin(0.05, 2));
    EXPECT_THAT(CountGradientTimes(RunSummed(star, {"server_hosts: [0, 1], hosts: [0, 1, 2, 3]"})),
                IsWithin(0.1, 1));
}

TEST(InNetwork, UsesEveryNic)
{
    for (const char* topology :
         {"{kind: star, hosts: 5, nics: 4}", "{kind: rail, hosts: 5, nics: 4}"})
    {
        EXPECT_THAT(CountGradientTimes(RunSummed(topology, {PlaceAround(4)})),
                    IsWithin(0.05, 0.25));
    }
}

TEST(InNetwork, FillsABottleneckThatTrims)
{
    for (const std::string control : {"dcqcn", "nscc", "ndp"})
    {
        const std::string setting = "network.cc=" + control;
        const Results slow =
            RunSummed("{kind: star, hosts: 9}",
                      {PlaceAround(8)},
                      {setting, "faults=[{link: [switch0, host0], at: 0, rate: 25Gbps}]"});
        EXPECT_THAT(CountGradientTimes(slow), IsWithin(0.1, 4)) << control;
        const Results shared = RunSummed("{kind: star, hosts: 9}",
                                         {PlaceAround(4), "server_hosts: [0], hosts: [5, 6, 7, 8]"},
                                         {setting, "network.aggregator_memory=10MB"});
        EXPECT_THAT(shared.simulatedTime.GetSeconds(),
                    IsWithin(0.1, 4 * CountWireBits(SUMMED_BYTES) / 100e9))
            << control;
    }
}

TEST(InNetwork, OutlastsAHigherClassThatFillsItsLink)
{
    for (const std::string trims : {"true", "false"})
    {
        const Results results = RunSummed("{kind: star, hosts: 7}",
                                          {PlaceAround(4)},
                                          {"network={cc: nscc, trimming: " + trims + "}",
                                           "flows=[{src: 5, dst: 0, size: 200MB, priority: 0}, "
                                           "{src: 6, dst: 0, size: 200MB, priority: 0}]"});
        EXPECT_EQ(results.outcome, Outcome::Finished);
    }
}

TEST(InNetwork, PoliciesOfSingleFlowsLetASmallJobGoFirst)
{
    for (const std::string policy : {"varys", "pias", "pfabric"})
    {
        const Results results =
            RunSummed("{kind: star, hosts: 9}",
                      {PlaceAround(4), "server_hosts: [0], hosts: [5, 6, 7, 8], arrival: 4ms"},
                      {"scheduler.priority=" + policy,
                       "network.aggregator_memory=10MB",
                       "jobs.0.model.gradient=100MB",
                       "jobs.1.iterations=1"});
        EXPECT_THAT(CountGradientTimes(results, 1), IsWithin(0.1, 1)) << policy;
    }
}

TEST(InNetwork, KeepsToARateLimit)
{
    const Results results = RunSummed("{kind: star, hosts: 3}",
                                      {PlaceAround(2) + ", bandwidth_per_worker: 10Gbps"},
                                      {"scheduler.priority=reserved"});
    EXPECT_THAT(CountGradientTimes(results), IsWithin(0.02, 10));
}

TEST(InNetwork, ItsMessagesAreTracedWhole)
{
    Simulation simulation(Star().Hosts(3));
    NetworkConfig config;
    config.aggregatorMemory = 40'000;
    simulation.SetNetwork(config);
    simulation.Submit(
        Job("1MB", Time(0)).Hosts({1, 2}).InNetworkAggregation(1).ServerHosts({0}).Iterations(1));
    std::vector<uint64_t> sizes;
    simulation.GetTransport()->TraceConnectWithoutContext(
        "Message",
        Callback<void, const MessageRecord&>(
            [&](const MessageRecord& message) { sizes.push_back(message.bytes); }));
    simulation.Run();
    EXPECT_EQ(sizes, std::vector<uint64_t>(4, 1'000'000));
}

TEST(InNetwork, AStuckRunSaysWhy)
{
    const std::string star = "{kind: star, hosts: 3}";
    EXPECT_THAT(RunSummed(star,
                          {PlaceAround(2)},
                          {"faults=[{link: [switch0, host1], at: 10us, state: down}]"})
                    .unfinished,
                testing::HasSubstr("cut a worker off from the server on host 0"));
}

TEST(InNetwork, PacketsAreSkippedAgainWhenTheJobHasLeft)
{
    const Results results =
        RunSummed("{kind: star, hosts: 3}",
                  {PlaceAround(2)},
                  {"fast_forward=true", "flows=[{src: 1, dst: 0, size: 1GB, start: 5ms}]"});
    EXPECT_LT(results.transport.dataPackets, 20'000U);
}

TEST(InNetwork, FinishesUnderLossAndAFailedLink)
{
    const Results results = RunSummed(
        "{kind: leaf-spine, leaves: 3, spines: 2, hosts_per_leaf: 2, loss: 0.001}",
        {PlaceAround(5)},
        {"faults=[{link: [leaf0, spine0], at: 100us, state: down}, {link: [leaf0, spine0], at: "
         "700us, state: up}, {link: [leaf0, spine1], at: 900us, state: down}]"});
    EXPECT_EQ(results.outcome, Outcome::Finished);
    EXPECT_GT(results.transport.retransmissions, 0U);
}

TEST(InNetwork, FastForwardSkipsItsIterations)
{
    const Results results = RunSummed("{kind: star, hosts: 5}",
                                      {PlaceAround(4)},
                                      {"fast_forward=true", "jobs.0.iterations=10000"});
    EXPECT_THAT(CountGradientTimes(results), IsWithin(0.05, 1));
    EXPECT_LT(results.transport.dataPackets, 100 * 5 * SUMMED_BYTES / 4096);
}

TEST(InNetwork, RefusesWhatSwitchesCannotSum)
{
    const auto runWith = [](const std::string& setting) {
        return [setting] { RunSummed("{kind: star, hosts: 3}", {PlaceAround(2)}, {setting}); };
    };
    EXPECT_THAT(runWith("network.transport=fluid"), FailsWith("only under the transport rdma"));
    EXPECT_THAT(runWith("jobs.0.compression=topk"), FailsWith("only whole gradients"));
}

} // namespace

} // namespace ns3::dml::test
