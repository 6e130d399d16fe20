// SPDX-License-Identifier: GPL-2.0-only

#include "dml-test-network.h"

#include "ns3/dml-scenario.h"

namespace ns3::dml::test
{
namespace
{

using SetUp = std::function<void(Simulation&)>;

struct Comparison
{
    Results full;
    Results fast;
};

Results
RunOnDumbbell(const SetUp& setUp, bool isFast)
{
    Simulation simulation(Dumbbell().HostsPerSide(4).Rate("10Gbps"));
    if (isFast)
    {
        simulation.EnableFastForward();
    }
    setUp(simulation);
    return simulation.Run();
}

/// Runs it both ways, and checks what must hold for any scenario.
Comparison
Compare(const SetUp& setUp, double share)
{
    Comparison runs{RunOnDumbbell(setUp, false), RunOnDumbbell(setUp, true)};
    for (size_t id = 0; id < runs.full.jobs.size(); ++id)
    {
        const JobResult& full = runs.full.jobs[id];
        const JobResult& fast = runs.fast.jobs[id];
        EXPECT_EQ(fast.iterations, full.iterations);
        EXPECT_THAT(SecondsOf(fast.GetCompletionTime()),
                    IsWithin(share, SecondsOf(full.GetCompletionTime())))
            << "job " << id;
        const double slack = fast.sync == "ps-async" ? 0.02 : 0;
        EXPECT_TRUE(fast.restarts > 0 || std::abs(static_cast<double>(fast.bytesSent) -
                                                  static_cast<double>(full.bytesSent)) <=
                                             slack * static_cast<double>(full.bytesSent))
            << "job " << id;
    }
    std::vector<uint64_t> counted(runs.fast.jobs.size());
    std::vector<Time> ends(runs.fast.jobs.size());
    for (const IterationResult& row : runs.fast.iterations)
    {
        EXPECT_EQ(row.iteration, counted[row.job]);
        EXPECT_TRUE(row.iteration == 0 || runs.fast.jobs[row.job].restarts > 0 ||
                    row.start == ends[row.job]);
        counted[row.job] += row.count;
        ends[row.job] = row.start + row.duration;
    }
    return runs;
}

/// Across the middle link, which it needs for 82 us.
Job
MakeCrossing(NodeId host, int64_t microseconds, uint64_t iterations)
{
    return Job("100KB", MicroSeconds(microseconds)).Hosts({host, host + 4}).Iterations(iterations);
}

TEST(FastForward, ALoneJobEndsWhenItWouldHaveOverAnyTransport)
{
    for (const char* transport : {"rdma", "tcp", "fluid"})
    {
        const Comparison runs = Compare(
            [&](Simulation& simulation) {
                NetworkConfig config;
                config.transport = transport;
                simulation.SetNetwork(config);
                simulation.Submit(Job("20KB", MicroSeconds(500)).Hosts({0, 4}).Iterations(150));
            },
            1e-4);
        EXPECT_GT(runs.fast.jobs[0].iterationsSkipped, 120U) << transport;
        EXPECT_THAT(static_cast<double>(runs.fast.GetLinkTotals().bytes),
                    IsWithin(0.03, static_cast<double>(runs.full.GetLinkTotals().bytes)))
            << transport;
    }
}

TEST(FastForward, ItsCostDoesNotGrowWithTheIterations)
{
    const Results results = RunOnDumbbell(
        [](Simulation& simulation) {
            simulation.Submit(Job(0, MilliSeconds(1)).Workers(2).Iterations(1'000'000'000));
        },
        true);
    EXPECT_EQ(results.jobs[0].finish, Seconds(1e6));
    EXPECT_LT(results.CountIterationsSimulated(), 10U);
}

TEST(FastForward, TasksKeepTheirLeadOnEachOther)
{
    const Job served =
        Job("40KB", MicroSeconds(200)).Hosts({0, 1}).ServerHosts({4}).Iterations(600);
    for (const Job& job : {Job(served).Overlapping({Overlap::Order::ByLayer, 0, 4000, 1}),
                           Job(served).Staleness(3).Straggling({2, {}, MilliSeconds(2)}),
                           Job(served).AsyncParameterServers(1).Straggling({1.7, 1U}),
                           Job(served).Jitter(0.02)})
    {
        EXPECT_GT(Compare([&](Simulation& simulation) { simulation.Submit(job); }, 0.01)
                      .fast.jobs[0]
                      .iterationsSkipped,
                  200U);
    }
}

TEST(FastForward, EpochsLossesAndChangesComeOnTime)
{
    const Comparison runs = Compare(
        [](Simulation& simulation) {
            simulation.Submit(Job(0, Seconds(1))
                                  .Workers(2)
                                  .Epochs(100, 70)
                                  .Loss(LossCurve::Inverse(1, 1, 0).Noise(0.1))
                                  .Converge({0.03})
                                  .Change({Seconds(500.5), JobChange::Action::Resize, 3})
                                  .Change({Seconds(900.25), JobChange::Action::Preempt})
                                  .Change({Seconds(1000), JobChange::Action::Resume}));
        },
        0);
    ASSERT_EQ(runs.fast.epochs.size(), runs.full.epochs.size());
    for (uint64_t row = 0; row < runs.full.epochs.size(); ++row)
    {
        EXPECT_EQ(runs.fast.epochs[row].Pack(), runs.full.epochs[row].Pack());
    }
    EXPECT_LT(runs.fast.CountIterationsSimulated(), 20U);
}

TEST(FastForward, AStopInMidSkipKeepsWhatWasDoneByThen)
{
    const Results results = RunOnDumbbell(
        [](Simulation& simulation) {
            simulation.Submit(Job(0, Seconds(1)).Workers(1).Iterations(1000));
            simulation.SetStop(Seconds(500.5));
        },
        true);
    EXPECT_EQ(results.outcome, Outcome::Stopped);
    EXPECT_EQ(results.jobs[0].iterations, 500U);
    EXPECT_EQ(results.jobs[0].meanIteration, Seconds(1));
}

TEST(FastForward, ARivalsArrivalEndsASkipButAStrangersDoesNot)
{
    const Comparison runs = Compare(
        [](Simulation& simulation) {
            simulation.Submit(MakeCrossing(0, 10, 3000));
            simulation.Submit(MakeCrossing(1, 20, 1000).Priority(0), MilliSeconds(50));
            simulation.Submit(Job("100KB", MicroSeconds(100)).Hosts({2, 3}).Iterations(2000));
        },
        0.02);
    // The first job is slower by far than it would be alone.
    EXPECT_GT(SecondsOf(runs.full.jobs[0].finish),
              1.2 * 3000 * runs.full.iterations[0].duration.GetSeconds());
    EXPECT_GT(runs.fast.jobs[0].iterationsSkipped, 1500U);
    EXPECT_GT(runs.fast.jobs[2].iterationsSkipped, 1990U);
}

void
UseFluid(Simulation& simulation)
{
    NetworkConfig config;
    config.transport = "fluid";
    simulation.SetNetwork(config);
}

TEST(FastForward, AJobShorterThanItsRivalsIterationStillMeetsIt)
{
    const Job rival = Job("5GB", MilliSeconds(200)).Hosts({0, 4}).Iterations(100).Priority(0);
    const Job brief = Job("10MB", MilliSeconds(10)).Hosts({1, 5}).Iterations(150);
    const Comparison announced = Compare(
        [&](Simulation& simulation) {
            UseFluid(simulation);
            simulation.Submit(rival);
            simulation.Submit(brief, Seconds(86));
        },
        1e-6);
    EXPECT_GT(announced.fast.jobs[0].iterationsSkipped, 70U);

    // A start from the queue is not known beforehand, so the estimate must own up to it.
    const auto queue = [&](Simulation& simulation) {
        UseFluid(simulation);
        simulation.Submit(rival);
        simulation.Submit(Job(0, Seconds(86)).Hosts({1}).Iterations(1));
        simulation.Submit(brief);
    };
    const JobResult fast = RunOnDumbbell(queue, true).jobs[2];
    EXPECT_NEAR(SecondsOf(fast.finish),
                SecondsOf(RunOnDumbbell(queue, false).jobs[2].finish),
                fast.error.GetSeconds());
}

TEST(FastForward, ALongJobNeedsEachOfItsManySituationsOnlyRoughly)
{
    const Comparison runs = Compare(
        [](Simulation& simulation) {
            UseFluid(simulation);
            simulation.Submit(MakeCrossing(0, 200, 60'000).Jitter(0.05));
            simulation.Submit(MakeCrossing(1, 130, 75'000).Jitter(0.05));
            // Short enough to be simulated whole, and a change all the same.
            for (int i = 1; i <= 100; ++i)
            {
                simulation.Submit(MakeCrossing(2, 100, 1), MilliSeconds(200 * i));
            }
        },
        1);
    for (const size_t id : {0, 1})
    {
        const double truth = SecondsOf(runs.full.jobs[id].finish);
        EXPECT_THAT(SecondsOf(runs.fast.jobs[id].finish), IsWithin(0.01, truth));
        EXPECT_NEAR(SecondsOf(runs.fast.jobs[id].finish),
                    truth,
                    runs.fast.jobs[id].error.GetSeconds());
        // One situation has some 600 iterations, about as many as a rate to 1% would take.
        EXPECT_GT(runs.fast.jobs[id].iterationsSkipped,
                  0.9 * static_cast<double>(runs.fast.jobs[id].iterations));
    }
}

TEST(FastForward, RoughSkipsKeepTheTurnsThatEqualJobsTake)
{
    // Each of the two needs the link for 82 us in 285, and they start half an iteration apart.
    const Comparison runs = Compare(
        [](Simulation& simulation) {
            UseFluid(simulation);
            simulation.Submit(MakeCrossing(0, 200, 40'000).Jitter(0.001).Priority(0));
            simulation.Submit(MakeCrossing(1, 200, 40'000).Jitter(0.001).Priority(0),
                              MicroSeconds(142));
            for (int i = 1; i <= 100; ++i)
            {
                simulation.Submit(MakeCrossing(2, 100, 1).Priority(1), MilliSeconds(100 * i));
            }
        },
        10);
    for (const size_t id : {0, 1})
    {
        EXPECT_THAT(SecondsOf(runs.fast.jobs[id].finish),
                    IsWithin(0.01, SecondsOf(runs.full.jobs[id].finish)));
        EXPECT_GT(runs.fast.jobs[id].iterationsSkipped, 30'000U);
    }
}

TEST(FastForward, APauseDoesNotPutANewcomerInStepWithItsEquals)
{
    // Each needs the link for 82 us in 2,082, so at these times of arrival they never meet.
    for (const uint64_t iterations : {5000, 30})
    {
        Compare(
            [&](Simulation& simulation) {
                UseFluid(simulation);
                simulation.Submit(MakeCrossing(0, 2000, 5000));
                simulation.Submit(MakeCrossing(1, 2000, 5000), MicroSeconds(211'000));
                simulation.Submit(MakeCrossing(2, 2000, iterations), MicroSeconds(531'700));
                simulation.Submit(MakeCrossing(3, 2000, iterations), MicroSeconds(912'300));
            },
            0.002);
    }
}

TEST(FastForward, AShortJobThatOvertakesTheQueueStillMeetsItsRival)
{
    Compare(
        [](Simulation& simulation) {
            UseFluid(simulation);
            simulation.SetAttribute("ns3::dml::FifoQueue::Backfill", "true");
            simulation.Submit(MakeCrossing(0, 1000, 10));
            simulation.Submit(Job("1GB", MilliSeconds(200)).Hosts({0, 4}).Iterations(100));
            simulation.Submit(MakeCrossing(0, 1000, 10));
            simulation.Submit(MakeCrossing(0, 1000, 10));
            simulation.Submit(Job("1MB", MilliSeconds(2)).Hosts({1, 5}).Iterations(100),
                              MilliSeconds(20'500));
        },
        0.01);
}

TEST(FastForward, TheEstimateCoversThePatternsThatARivalMayLeaveStaleWorkersIn)
{
    const auto run = [](bool isFast, int64_t offset) {
        return RunOnDumbbell(
                   [&](Simulation& simulation) {
                       UseFluid(simulation);
                       simulation.Submit(Job("100KB", MicroSeconds(900))
                                             .Hosts({0, 1, 2})
                                             .ServerHosts({4})
                                             .Staleness(3)
                                             .Iterations(8000));
                       simulation.Submit(Job("150KB", MicroSeconds(500))
                                             .Hosts({0, 3})
                                             .Jitter(0.02)
                                             .Iterations(2000),
                                         MicroSeconds(offset));
                   },
                   isFast)
            .jobs[0];
    };
    const JobResult fast = run(true, 0);
    EXPECT_GT(fast.iterationsSkipped, 5000U);
    for (int64_t offset = 0; offset < 200; offset += 37)
    {
        EXPECT_NEAR(SecondsOf(run(false, offset).finish),
                    SecondsOf(fast.finish),
                    fast.error.GetSeconds());
    }
}

TEST(FastForward, WorkersThatBeginInStepAreNotTakenToStaySo)
{
    for (uint64_t seed = 1; seed <= 10; ++seed)
    {
        Compare(
            [&](Simulation& simulation) {
                UseFluid(simulation);
                simulation.SetSeed(seed);
                simulation.Submit(Job("200KB", MicroSeconds(500))
                                      .Hosts({0, 1})
                                      .ServerHosts({2})
                                      .AsyncParameterServers(1)
                                      .Jitter(0.01)
                                      .Iterations(20'000));
            },
            0.1);
    }
}

TEST(FastForward, StaleWorkersMayKeepThePatternThatAFaultLeft)
{
    const Comparison runs = Compare(
        [](Simulation& simulation) {
            UseFluid(simulation);
            const LinkId link = simulation.GetTopology().FindLinks("host0", "switch0").front();
            simulation.Submit(Job("2MB", Seconds(0))
                                  .Hosts({0, 1, 2, 3})
                                  .ServerHosts({0, 1})
                                  .Staleness(1)
                                  .Iterations(5000));
            simulation.AddFault({MilliSeconds(203), link, true, 3e9});
            simulation.AddFault({MilliSeconds(475), link, true, {}});
        },
        0.01);
    EXPECT_GT(runs.fast.jobs[0].iterationsSkipped, 4000U);
}

TEST(FastForward, BytesFollowEachWorkersPaceAndEachMessagesHeaders)
{
    // The worker beside its server does most of the batches, and sends nothing.
    for (const Job& job :
         {Job("100MB", MilliSeconds(10)).Hosts({0, 1}).ServerHosts({0}).AsyncParameterServers(1),
          Job(100, MilliSeconds(1)).Hosts({0, 1})})
    {
        const Comparison runs = Compare(
            [&](Simulation& simulation) {
                UseFluid(simulation);
                simulation.Submit(Job(job).Iterations(5000));
            },
            0.01);
        EXPECT_GT(runs.fast.jobs[0].iterationsSkipped, 2500U);
        // The ring's two messages each bring back an ACK, which is not counted in a skip.
        const uint64_t acks =
            runs.fast.jobs[0].sync == "ring" ? 2 * 86 * runs.fast.jobs[0].iterationsSkipped : 0;
        EXPECT_THAT(static_cast<double>(runs.fast.links[0].bytes + acks),
                    IsWithin(0.02, static_cast<double>(runs.full.links[0].bytes)));
    }
}

TEST(FastForward, RareTimeoutsAreWaitedFor)
{
    const auto run = [](bool isFast) {
        Simulation simulation(Star().Hosts(2).Rate("10Gbps").Loss(0.001));
        if (isFast)
        {
            simulation.EnableFastForward();
        }
        simulation.Submit(Job("100KB", MicroSeconds(200)).Workers(2).Iterations(5000));
        return simulation.Run().jobs[0];
    };
    const JobResult fast = run(true);
    EXPECT_NEAR(SecondsOf(fast.finish), SecondsOf(run(false).finish), fast.error.GetSeconds());
}

TEST(FastForward, TheLimitsOfCountsAndOfTimeAreMetGently)
{
    const auto run = [](const Job& job) {
        return RunOnDumbbell(
            [&](Simulation& simulation) {
                UseFluid(simulation);
                simulation.Submit(job);
            },
            true);
    };
    EXPECT_EQ(run(Job(0, NanoSeconds(16)).Workers(1).Iterations(100'000'000'000'000'000)).outcome,
              Outcome::Finished);
    // Eight hosts send for 60 years.
    EXPECT_GE(run(Job("1GB", Seconds(0)).Workers(8).Iterations(1'320'000'000)).jobs[0].bytesSent,
              1.8e19);
    EXPECT_EQ(run(Job("1GB", Seconds(0)).Workers(2).Iterations(10'000'000'000)).outcome,
              Outcome::Stopped);
}

TEST(FastForward, AFlowMeetsTheJobThatItWouldHaveMet)
{
    const Comparison runs = Compare(
        [](Simulation& simulation) {
            simulation.Submit(MakeCrossing(0, 10, 2000).Priority(0));
            simulation.AddFlow({1, 5, 200'000, MilliSeconds(100)});
        },
        1e-3);
    EXPECT_GT(runs.full.flows[0].GetSlowdown(), 2);
    EXPECT_THAT(runs.fast.flows[0].GetSlowdown().value_or(0),
                IsWithin(0.05, runs.full.flows[0].GetSlowdown().value_or(0)));
    EXPECT_GT(runs.fast.jobs[0].iterationsSkipped, 1900U);
}

TEST(FastForward, UnderBackgroundTrafficItSkipsNoIterationAndSaysSo)
{
    const Comparison runs = Compare(
        [](Simulation& simulation) {
            simulation.Submit(MakeCrossing(0, 100, 200).Name("crossed"));
            simulation.AddBackground({Incasts{2, 10'000, MilliSeconds(5)}});
        },
        1e-3);
    EXPECT_EQ(runs.fast.CountIterationsSkipped(), 0U);
    EXPECT_THAT(detail::Concat(runs.fast), testing::HasSubstr("'crossed' did not settle"));
}

TEST(FastForward, AFaultChangesTheRate)
{
    const Comparison runs = Compare(
        [](Simulation& simulation) {
            const LinkId middle = simulation.GetTopology().FindLinks("switch0", "switch1").front();
            simulation.SetCongestionControl("none");
            simulation.Submit(MakeCrossing(0, 100, 1500));
            simulation.AddFault({MilliSeconds(50), middle, true, 2e9});
            simulation.AddFault({MilliSeconds(200), middle, true, {}});
        },
        1e-3);
    EXPECT_GT(runs.fast.jobs[0].iterationsSkipped, 1400U);
}

TEST(FastForward, ASituationIsReusedOnOtherHostsButNotOverOtherLinks)
{
    const Job job = Job("100KB", MicroSeconds(100)).Jitter(0.01).Iterations(300);
    const Comparison runs = Compare(
        [&](Simulation& simulation) {
            simulation.Submit(Job(job).Hosts({0, 1}));
            simulation.Submit(Job(job).Hosts({6, 7}), Seconds(1));
            simulation.Submit(Job(job).Hosts({0, 7}), Seconds(2));
        },
        0.01);
    EXPECT_LT(runs.fast.jobs[0].iterationsSkipped, 280U);
    EXPECT_GT(runs.fast.jobs[1].iterationsSkipped, 295U);
    EXPECT_LT(runs.fast.jobs[2].iterationsSkipped, 280U);
}

TEST(FastForward, AJobThatWaitedInheritsTheErrorOfTheOneBefore)
{
    const Job job = Job(0, Seconds(1)).Workers(8);
    const Comparison runs = Compare(
        [&](Simulation& simulation) {
            simulation.Submit(Job(job).Jitter(0.02).Iterations(2000));
            simulation.Submit(Job(job).Iterations(1));
        },
        0.01);
    EXPECT_TRUE(runs.fast.jobs[0].error.IsStrictlyPositive());
    EXPECT_EQ(runs.fast.jobs[1].error, runs.fast.jobs[0].error);
}

TEST(FastForward, IsOffUnlessAskedForAndItsToleranceTradesTimeForAccuracy)
{
    const TemporaryFolder folder;
    const std::string path = folder.Write("s.yaml",
                                          "topology: {kind: star, hosts: 1}\njobs: [{model: "
                                          "resnet50, workers: 1, jitter: 0.1, iterations: 20000}]");
    const auto countSimulated = [&](const std::vector<std::string>& overrides) {
        return LoadScenario(path, overrides).simulation.Run().CountIterationsSimulated();
    };
    EXPECT_EQ(countSimulated({}), 20'000U);
    EXPECT_LT(countSimulated({"fast_forward=true"}), 5'000U);
    EXPECT_LT(4 * countSimulated({"fast_forward=true", "fast_forward.tolerance=0.05"}),
              countSimulated({"fast_forward=true"}));
    EXPECT_THAT([&] { countSimulated({"fast_forward.tolerance=2"}); },
                FailsWith("fast_forward.tolerance: is a share"));
}

} // namespace
} // namespace ns3::dml::test
