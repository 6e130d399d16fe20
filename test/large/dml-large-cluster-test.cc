// SPDX-License-Identifier: GPL-2.0-only

#include "dml-large-test-support.h"

#include <array>
#include <utility>

namespace ns3::dml::test
{

namespace
{

constexpr const char* SMALL_TRANSFORMER =
    "model: {transformer: {layers: 4, hidden: 512, heads: 8, vocabulary: 512}}";

/// 4 servers of 4 GPUs, in two groups that one spine joins.
Results
RunOnSmallCluster(const std::string& keys, const TemporaryFolder& folder = TemporaryFolder())
{
    return RunLargeScenario(folder,
                            "topology: {kind: rail, hosts: 4, nics: 4, hosts_per_leaf: 2, spines: "
                            "1}\nhosts: {preset: dgx-a100, gpus: 4}\n" +
                                keys);
}

std::string
MakeSmallJob(const std::string& keys)
{
    return detail::Concat("- {", SMALL_TRANSFORMER, ", batch: {tokens: 256}, ", keys, "}\n");
}

TEST(LargeJobs, EveryPlacementKeepsATensorGroupInOneServer)
{
    for (const std::string placement : {"consolidate",
                                        "least-slowdown",
                                        "lif-linear",
                                        "load-balance",
                                        "min-bottleneck",
                                        "optimus",
                                        "pack",
                                        "pack-racks",
                                        "random",
                                        "round-robin",
                                        "spread",
                                        "tetris"})
    {
        const Results results =
            RunOnSmallCluster("network: {transport: fluid}\nscheduler: {placement: " + placement +
                              "}\njobs:\n- {model: resnet18, workers: 3, iterations: 1}\n" +
                              MakeSmallJob("workers: 8, parallel: {tensor: 4}, iterations: 1"));
        EXPECT_EQ(results.CountJobs(JobStatus::Finished), 2U) << placement;
        for (const DecisionResult& decision : results.decisions)
        {
            const std::vector<NodeId>& hosts = decision.placement.workers;
            for (size_t rank = 0; decision.job == 1 && rank < hosts.size(); ++rank)
            {
                EXPECT_EQ(hosts[rank], hosts[rank - rank % 4]) << placement;
            }
        }
    }
}

TEST(LargeJobs, KeepTheirSizeAndTheirBytesUnderEveryQueueAndPriority)
{
    const std::string jobs =
        "jobs:\n" + MakeSmallJob("workers: 12, parallel: {tensor: 2, pipeline: 2}, iterations: 6") +
        "- {model: {gradient: 1MB, compute: 1ms}, workers: 2, sync: ps, iterations: 5}\n" +
        MakeSmallJob("workers: 8, parallel: {zero: 3}, iterations: 3, arrival: 1ms");
    const Results plain = RunOnSmallCluster("network: {transport: fluid}\n" + jobs);
    std::vector<std::string> schedulers;
    for (const auto& [role, names] :
         {std::pair("queue", "drf fifo mrtf oasis optimus rrh srtf tetris tiresias"),
          {"priority",
           "aalo cassini crux job-aware least-remaining mrtf pfabric pias reserved varys"}})
    {
        for (const std::string& name : detail::SplitWords(names, " "))
        {
            schedulers.push_back(detail::Concat("scheduler: {", role, ": ", name, "}\n"));
        }
    }
    const WarningLog ignored;
    for (const std::string& scheduler : schedulers)
    {
        const auto run = [&] {
            return RunOnSmallCluster(
                detail::Concat("network: {transport: fluid}\n", scheduler, jobs));
        };
        if (scheduler.find("oasis") != std::string::npos)
        {
            EXPECT_THAT(run, FailsWith("oasis"));
            continue;
        }
        const Results results = run();
        for (const size_t job : {0, 2})
        {
            EXPECT_EQ(GetKind(results.jobs[job], TrafficKind::Data).bytes,
                      GetKind(plain.jobs[job], TrafficKind::Data).bytes)
                << scheduler;
        }
    }
}

TEST(LargeJobs, TheHigherPriorityRunsAsIfAlone)
{
    const auto makeJob = [](const std::string& hosts, int priority) {
        return MakeSmallJob(
            detail::Concat("hosts: [", hosts, "], iterations: 1, priority: ", priority));
    };
    const std::string first = "network: {transport: fluid}\njobs:\n" + makeJob("0, 2", 0);
    const double alone = GetFirstIteration(RunOnSmallCluster(first));
    EXPECT_THAT(GetFirstIteration(RunOnSmallCluster(first + makeJob("1, 3", 1))),
                IsWithin(0.001, alone));
    EXPECT_GT(GetFirstIteration(RunOnSmallCluster(first + makeJob("1, 3", 0))), 1.3 * alone);
}

TEST(LargeJobs, SkippedIterationsCountAsSimulatedOnes)
{
    const std::string jobs =
        "jobs:\n" +
        MakeSmallJob(
            "workers: 8, parallel: {tensor: 2, pipeline: 2}, iterations: 60, costs: {preempt: "
            "1ms}, changes: [{at: 50ms, action: preempt}, {at: 60ms, action: resume}]");
    const Results full = RunOnSmallCluster(jobs);
    const Results fast = RunOnSmallCluster("fast_forward: true\n" + jobs);
    EXPECT_GT(fast.CountIterationsSkipped(), 30U);
    EXPECT_THAT(SecondsOf(fast.jobs[0].finish), IsWithin(0.01, SecondsOf(full.jobs[0].finish)));
    for (const Communication& kind : full.jobs[0].communication)
    {
        EXPECT_THAT(GetKind(fast.jobs[0], kind.kind).bytes, IsWithin(1e-9, kind.bytes));
        EXPECT_THAT(GetKind(fast.jobs[0], kind.kind).exposed, IsWithin(0.01, kind.exposed));
    }
    EXPECT_EQ(fast.traffic, full.traffic);
}

TEST(LargeJobs, RivalsThatHaveLeftDoNotCountForSkippedIterations)
{
    const std::string model = "- {model: {gradient: 100MB, compute: 1ms}, ";
    const Results results =
        RunLargeScenario("topology: {kind: dumbbell, hosts_per_side: 2}\nnetwork: {transport: "
                         "fluid}\nfast_forward: true\njobs:\n" +
                         model + "hosts: [0, 2], iterations: 3000}\n" + model +
                         "hosts: [1, 3], iterations: 3, arrival: 1s}");
    const Communication data = GetKind(results.jobs[0], TrafficKind::Data);
    EXPECT_THAT(data.exposed, IsWithin(0.001, SecondsOf(results.jobs[0].finish) - 3));
    EXPECT_THAT(data.time, IsWithin(0.001, data.exposed));
}

TEST(LargeJobs, AQueueMakesRoomForWholeTensorGroups)
{
    // Four workers are spread over four servers, which leaves twelve GPUs but no group of four.
    const Results results = RunOnSmallCluster(
        "network: {transport: fluid}\nfast_forward: true\nscheduler: {queue: srtf, placement: "
        "spread}\njobs:\n- {model: {gradient: 1MB, compute: 1s}, workers: 4, iterations: 1000}\n" +
        MakeSmallJob("workers: 8, parallel: {tensor: 4}, iterations: 1, arrival: 10s"));
    EXPECT_EQ(SecondsOf(results.jobs[1].start), 10);
}

TEST(LargeJobs, ATracesDurationHoldsWhereRanksShareANicAndLeavesTheComputeAlone)
{
    const TemporaryFolder folder;
    folder.Write("t.csv",
                 "job_id,num_gpu,submit_time,iterations,model_name,duration\n0,16,0,1000000,,10\n");
    const JobResult job =
        RunLargeScenario(
            folder,
            detail::Concat("topology: {kind: star, hosts: 2, rate: 10Gbps}\nhosts: {preset: "
                           "dgx-a100}\nnetwork: {transport: fluid}\nfast_forward: true\ntrace: "
                           "{file: t.csv, parallel: {tensor: 8}, mix: [{",
                           SMALL_TRANSFORMER,
                           ", batch: {tokens: 256}}]}"))
            .jobs[0];
    EXPECT_THAT(SecondsOf(job.GetCompletionTime()), IsWithin(0.05, 10));
    EXPECT_GT(GetKind(job, TrafficKind::Tensor).bytes, 0);
    EXPECT_LT(job.mfu.value_or(1), 0.79);
}

TEST(LargeJobs, PoliciesSeeWhenInItsIterationAJobSends)
{
    // Two servers compute for 10 ms, and then each sends the other 100 MB.
    Simulation simulation(Star().Hosts(2).Equipment(GetHostPreset("dgx-a100")));
    simulation.Submit(Job("100MB", MilliSeconds(10)).Hosts({0, 1}).Iterations(1));
    const Ptr<Cluster> cluster = simulation.GetCluster();
    simulation.RunUntil(MilliSeconds(1));
    const std::vector<TrafficPhase> phases = cluster->GetTrafficPhases(0);
    ASSERT_EQ(phases.size(), 1U);
    EXPECT_THAT(phases[0].start, IsWithin(1e-6, 0.01));
    EXPECT_THAT(phases[0].length, IsWithin(0.01, 8e-3 * 1.02 / 0.95));
    EXPECT_THAT(phases[0].linkBytes, testing::Each(testing::Pair(testing::_, 100e6)));
    EXPECT_EQ(phases[0].linkBytes.size(), 4U);
}

TEST(LargeJobs, ATracesMixDrawsOnlySplitsThatSuitAJob)
{
    const TemporaryFolder folder;
    folder.Write("t.csv", "arrival,workers,duration\n0,1,2\n0,8,2\n0,3,2\n");
    const Results results = RunOnSmallCluster(
        detail::Concat("network: {transport: fluid}\nfast_forward: true\ntrace:\n  file: t.csv\n  "
                       "mix:\n  - {model: resnet18}\n  - {",
                       SMALL_TRANSFORMER,
                       ", parallel: {tensor: 4, pipeline: 2}, weight: 1e9}"),
        folder);
    EXPECT_EQ(results.jobs[0].model + results.jobs[1].model + results.jobs[2].model,
              "resnet18transformerresnet18");
    EXPECT_THAT(SecondsOf(results.jobs[1].GetCompletionTime()), IsWithin(0.05, 2));
}

TEST(QueueModel, GivesCollidingMessagesTheTimesAndMarksOfPackets)
{
    // Two edges of a ring share a link. A run is chaotic, so sum a few.
    std::array<double, 2> seconds{};
    std::array<double, 2> marks{};
    for (int seed = 1; seed <= 8; ++seed)
    {
        for (const bool skips : {false, true})
        {
            const Results results = RunLargeScenario(
                detail::Concat("seed: ",
                               seed,
                               "\nfast_forward: ",
                               skips ? "{iterations: false}" : "false",
                               "\ntopology: {kind: dumbbell, hosts_per_side: 2, rate: "
                               "200Gbps}\nhosts: {nccl: true}\njobs: [{model: {gradient: 50MB, "
                               "compute: 0}, hosts: [0, 2, 1, 3], iterations: 3}]"));
            seconds[skips] += GetFirstIteration(results);
            marks[skips] += static_cast<double>(results.GetLinkTotals().marks);
            EXPECT_EQ(results.transport.dataPackets == 0, skips);
        }
    }
    EXPECT_THAT(seconds[1], IsWithin(0.05, seconds[0]));
    EXPECT_THAT(marks[1], IsWithin(0.25, marks[0]));
}

TEST(QueueModel, HandsOverToPacketsWhereSwitchesPauseOrOthersCome)
{
    for (const char* keys : {"network: {buffer: 3MB}\nattributes: {ns3::dml::Switch::EcnMin: "
                             "10000000, ns3::dml::Switch::EcnMax: 20000000}",
                             "flows: [{src: 0, dst: 5, size: 2MB, start: 300us}]",
                             "faults: [{link: [switch0, switch1], at: 300us, rate: 10Gbps}]"})
    {
        const auto run = [&](const char* skips) {
            return RunLargeScenario(detail::Concat(
                "fast_forward: ",
                skips,
                "\ntopology: {kind: dumbbell, hosts_per_side: 3}\nhosts: {nccl: true}\n",
                keys,
                "\njobs: [{model: {gradient: 24MB, compute: 0}, sync: all-to-all, workers: 6, "
                "iterations: 1}]"));
        };
        const Results fast = run("true");
        const Results full = run("false");
        EXPECT_EQ(fast.jobs[0].bytesSent, full.jobs[0].bytesSent) << keys;
        EXPECT_GT(fast.transport.dataPackets, 0U) << keys;
        EXPECT_EQ(fast.GetLinkTotals().drops, 0U) << keys;
        EXPECT_THAT(GetFirstIteration(fast), IsWithin(0.15, GetFirstIteration(full))) << keys;
    }
}

} // namespace

} // namespace ns3::dml::test
