// SPDX-License-Identifier: GPL-2.0-only

#include "dml-large-test-support.h"

#include <tuple>

namespace ns3::dml::test
{

namespace
{

using testing::Each;

/// A packet's bytes on the wire, over its payload.
constexpr double SERVER_WIRE_SHARE = 4178.0 / 4096;

/// Two servers of 4 GPUs, whose NCCL loses nothing but its latencies.
Results
RunOnServers(const std::string& jobs,
             const std::string& network = "transport: fluid",
             const std::string& nccl = "")
{
    return RunLargeScenario("topology: {kind: rail, hosts: 2, nics: 4, spines: 1}\nhosts: {gpus: "
                            "4, internal_rate: 2400Gbps, nccl: {protocol: simple, " +
                            nccl + "}}\nnetwork: {" + network + "}\njobs: [" + jobs + "]");
}

TEST(GpuServer, ARingRunsOverAllNicsUnderEveryTransport)
{
    const double bytes = 2 * 64e6 * 7 / 8 / 4;
    for (const char* transport : {"rdma", "fluid", "tcp"})
    {
        const Results results =
            RunOnServers("{model: {gradient: 64MB, compute: 0}, workers: 8, iterations: 1}",
                         std::string("transport: ") + transport);
        EXPECT_THAT(GetFirstIteration(results),
                    IsWithin(0.05, 8 * bytes * SERVER_WIRE_SHARE / 100e9))
            << transport;
        for (const uint64_t sent : ListBytesFrom(results, "host0"))
        {
            EXPECT_THAT(static_cast<double>(sent), IsWithin(0.03, bytes * SERVER_WIRE_SHARE))
                << transport;
        }
        EXPECT_THAT(ListBytesFrom(results, "spine0"), Each(0U)) << transport;
    }
}

TEST(GpuServer, JobsUseOnlyTheirOwnGpusNicsAndKeepToOneRail)
{
    // The first takes a GPU of host 0 alone, so the others must pass over that GPU on host 1.
    const std::string model = "model: {gradient: 100MB, compute: 0}, iterations: 1, ";
    const Results results =
        RunOnServers("{model: {gradient: 1, compute: 1s}, iterations: 1, hosts: [0]}, {" + model +
                     "hosts: [0, 1]}, {" + model + "hosts: [0, 1], sync: halving-doubling}, {" +
                     model + "hosts: [0], server_hosts: [1], sync: ps}");
    const double seconds = 8 * 100e6 * SERVER_WIRE_SHARE / 100e9;
    EXPECT_THAT(SecondsOf(results.jobs[1].meanIteration), IsWithin(0.01, seconds));
    EXPECT_THAT(SecondsOf(results.jobs[2].meanIteration), IsWithin(0.01, seconds));
    EXPECT_THAT(SecondsOf(results.jobs[3].meanIteration), IsWithin(0.01, 2 * seconds));
    EXPECT_THAT(ListBytesFrom(results, "spine0"), Each(0U));
}

TEST(GpuServer, AWorkerKeepsAllItsNicsAcrossRails)
{
    // The first two leave GPUs 2 and 3 of host 0, and GPUs 0 and 1 of host 1.
    const std::string job =
        "{model: {gradient: 100MB, compute: 0}, iterations: 1, gpus_per_worker: 2, hosts: ";
    const Results results =
        RunLargeScenario("topology: {kind: rail, hosts: 3, nics: 4, spines: 1}\nhosts: {gpus: 4, "
                         "nccl: true}\nnetwork: {transport: fluid}\njobs: [" +
                         job + "[0, 2]}, " + job + "[1, 2]}, " + job + "[0, 1]}]");
    EXPECT_THAT(SecondsOf(results.jobs[2].meanIteration),
                IsWithin(0.02, 8 * 100e6 * SERVER_WIRE_SHARE / 200e9));
}

TEST(GpuServer, TheSlowestHostCountsWhereverItIsListed)
{
    for (const std::string hosts : {"0, 0, 1, 1", "1, 1, 0, 0"})
    {
        const Results results = RunLargeScenario(
            "topology: {kind: rail, hosts: 2, nics: 2}\nhosts: {gpus: 2, nccl: {protocol: simple}, "
            "groups: [{first: 1, internal_rate: 8Gbps}]}\nnetwork: {transport: fluid}\njobs: "
            "[{model: {gradient: 1GB, compute: 0}, iterations: 1, hosts: [" +
            hosts + "]}]");
        // Half of each GPU's 1.5 GB goes to its neighbour.
        EXPECT_THAT(GetFirstIteration(results), IsWithin(0.001, 0.75)) << hosts;
    }
}

TEST(GpuServer, CollectivesThatAreNotNcclsRingsPayItsCostsToo)
{
    const auto run = [](const std::string& size, const std::string& keys) {
        return GetFirstIteration(
            RunLargeScenario("topology: {kind: star, hosts: 1}\nhosts: {preset: dgx-h100}\njobs: "
                             "[{model: {gradient: " +
                             size + ", compute: 0}, workers: 8, iterations: 1, " + keys + "}]"));
    };
    EXPECT_THAT(run("1GB", "sync: halving-doubling"), IsWithin(0.01, run("1GB", "")));
    // The launch, and 6 steps of the LL protocol.
    EXPECT_THAT(run("8", "sync: halving-doubling"), IsWithin(0.01, 8.6e-6 + 6 * 0.6e-6));
}

TEST(GpuServer, PxnKeepsAnAllToAllOnItsRails)
{
    const std::string job =
        "{model: {gradient: 80MB, compute: 0}, workers: 8, iterations: 1, sync: all-to-all}";
    const Results withPxn = RunOnServers(job);
    EXPECT_THAT(ListBytesFrom(withPxn, "spine0"), Each(0U));
    EXPECT_THAT(GetFirstIteration(withPxn), IsWithin(0.01, 8 * 40e6 * SERVER_WIRE_SHARE / 100e9));
    // Without it, 3 of the 4 pieces for each of a rail's 2 GPUs come through the spine.
    for (const uint64_t bytes :
         ListBytesFrom(RunOnServers(job, "transport: fluid", "pxn: false"), "spine0"))
    {
        EXPECT_THAT(static_cast<double>(bytes), IsWithin(0.01, 6 * 10e6 * SERVER_WIRE_SHARE));
    }
}

TEST(GpuServer, ItsLatencyIsPaidByEachMessageBetweenHosts)
{
    const auto run = [](const std::string& latency) {
        return GetFirstIteration(RunLargeScenario(
            "topology: {kind: star, hosts: 4}\nhosts: {latency: " + latency +
            "}\njobs: [{model: {gradient: 4KB, compute: 0}, workers: 4, iterations: 1}]"));
    };
    EXPECT_THAT(run("50us") - run("0s"), IsWithin(1e-3, 6 * 50e-6));
}

TEST(GpuServer, CollectivesAreCloseToNcclTests)
{
    // From the documentation of MSCCL++ (docs/performance-ndmv4.md): NCCL 2.17.1 on Azure NDm v4.
    for (const auto& [sync, hosts, microseconds, busRate] : {std::tuple("ring", 1, 16.96, 231.45),
                                                             {"all-gather", 1, 12.53, 253.59},
                                                             {"all-to-all", 1, 9.34, 254.69},
                                                             {"ring", 2, 35.85, 183.82},
                                                             {"all-gather", 2, 33.74, 177.05},
                                                             {"all-to-all", 2, 49.75, 37.8}})
    {
        const Job job = Job(1, Time(0)).Sync(sync).Workers(8 * hosts).Iterations(1);
        const auto run = [&job](uint64_t bytes) {
            Simulation simulation(
                Rail().Hosts(2).Nics(8).Rate("200Gbps").Equipment(GetHostPreset("dgx-a100")));
            simulation.EnableFastForward();
            JobSpec spec = job.GetSpec();
            spec.model.gradientBytes = bytes;
            simulation.Submit(spec);
            return GetFirstIteration(simulation.Run());
        };
        const double sent =
            (std::string(sync) == "ring" ? 2 : 1) * (1 - 1.0 / (8 * hosts)) * 0x1p30;
        EXPECT_THAT(run(1024), IsWithin(0.3, microseconds * 1e-6)) << sync << hosts;
        EXPECT_THAT(run(1 << 30), IsWithin(0.07, sent / (busRate * 1e9))) << sync << hosts;
    }
}

TEST(GpuServer, ASimAiTopologyBecomesServersUnlessTheScenarioNamesGpus)
{
    const TemporaryFolder folder;
    std::string text = "15 4 2 5 20 A100\n8 9 10 11 12 13 14\n";
    for (int gpu = 0; gpu < 8; ++gpu)
    {
        text += detail::Concat(gpu,
                               ' ',
                               8 + gpu / 4,
                               " 2400Gbps 25ns 0\n",
                               gpu,
                               ' ',
                               10 + gpu % 4,
                               " 100Gbps 500ns 0\n",
                               gpu < 4 ? detail::Concat(10 + gpu, " 14 400Gbps 500ns 0\n") : "");
    }
    folder.Write("t.txt", text);
    const std::string topology = "topology: {kind: file, file: t.txt}\n";
    const Results results =
        RunLargeScenario(folder,
                         topology + "jobs: [{model: {gradient: 64MB, compute: 0}, workers: 8, "
                                    "iterations: 1, sync: hierarchical}]");
    // 16 MB on each NIC, and 48 MB over NVLink before and after.
    EXPECT_THAT(GetFirstIteration(results),
                IsWithin(0.01, 8 * (16e6 * SERVER_WIRE_SHARE / 100e9 + 2 * 48e6 / 2400e9)));
    EXPECT_EQ(RunLargeScenario(folder, topology + "flows: [{src: 2, dst: 7, size: 1KB}]")
                  .flows[0]
                  .destination,
              7U);
    const Results byHand = RunLargeScenario(
        folder,
        topology + "jobs: [{model: {gradient: 240MB, compute: 0}, hosts: [0, 1], iterations: 1}]");
    EXPECT_THAT(GetFirstIteration(byHand), IsWithin(0.05, 8 * 240e6 / 2400e9));
}

} // namespace

} // namespace ns3::dml::test
