// SPDX-License-Identifier: GPL-2.0-only

#include "dml-exchange-test-support.h"
#include "dml-figure.h"

namespace ns3::dml::test
{
namespace
{

/// The payload that each of the last @p servers hosts was sent.
std::vector<uint64_t>
MeasurePushes(const Job& job, uint32_t servers)
{
    Simulation simulation(Star().Hosts(1 + servers));

    simulation.Submit(Job(job).Hosts({0}).ServerHosts(ListHostRange(1, servers)).Iterations(1));
    std::vector<uint64_t> bytes(servers);
    simulation.GetTransport()->TraceConnectWithoutContext(
        "Message",
        Callback<void, const MessageRecord&>([&](const MessageRecord& message) {
            if (message.connection.source == 0)
            {
                bytes[message.connection.destination - 1] += message.bytes;
            }
        }));
    simulation.Run();
    return bytes;
}

TEST(Shards, AreEvenOrByShareOrByTensor)
{
    std::vector<Layer> layers;
    for (const uint64_t bytes : {300, 700, 100, 400, 500})
    {
        layers.push_back({"", bytes, MicroSeconds(1), MicroSeconds(1)});
    }
    const Job job(ModelProfile::FromLayers("five", layers));
    EXPECT_THAT(MeasurePushes(job, 3), testing::ElementsAre(667, 667, 666));
    EXPECT_THAT(MeasurePushes(Job(job).Shards({false, {3, 0, 1}}), 3),
                testing::ElementsAre(1500, 0, 500));
    // 700; 500 and then 100; 400 and then 300.
    EXPECT_THAT(MeasurePushes(Job(job).Shards({true}), 3), testing::ElementsAre(700, 600, 700));
    EXPECT_THAT(MeasurePushes(Job(job).Shards({true}).Overlapping(), 3),
                testing::ElementsAre(700, 600, 700));
}

TEST(Aggregation, AHostPushesOnceForAllItsWorkers)
{
    const Topology topology =
        Star().Hosts(3).Gpus(4).InternalRate("80Gbps").Rate("10Gbps").Delay(Time(0));
    const Job job = Job("4MB", Time(0)).Hosts({0, 0, 0, 0, 1, 1}).ServerHosts({2}).Iterations(1);
    EXPECT_EQ(RunAlone(topology, job).bytesSent, 2 * 6 * 4'000'000U);
    const JobResult aggregated = RunAlone(topology, Job(job).AggregateInHost());
    EXPECT_EQ(aggregated.bytesSent, 2 * 2 * 4'000'000U);
    // The first push follows one copy within host 1. At the end host 0 hands out three.
    EXPECT_THAT(SecondsOf(aggregated.finish),
                IsWithin(0.01, (1 + 3) * 32e6 / 80e9 + 4 * CountWireBits(4'000'000) / 10e9));
}

/// Four workers whose exchange takes no time.
Job
MakeStraggled(const Straggler& straggler, uint64_t iterations)
{
    return Job(0, MilliSeconds(10))
        .Workers(4)
        .ParameterServers(1)
        .Straggling(straggler)
        .Iterations(iterations);
}

TEST(Staleness, AFixedStragglerSetsThePaceUnlessTheJobIsAsynchronous)
{
    const Job job = MakeStraggled({3, 2U}, 100);
    EXPECT_EQ(RunAlone(MakeOneHost(4), job).finish, 100 * MilliSeconds(30));
    EXPECT_EQ(RunAlone(MakeOneHost(4), Job(job).Staleness(5)).finish, 100 * MilliSeconds(30));
    // Ten updates in every 30 ms.
    EXPECT_EQ(RunAlone(MakeOneHost(4), Job(job).AsyncParameterServers(1)).finish,
              40 * MilliSeconds(30));
}

TEST(Staleness, NoWorkerGetsFurtherAheadThanTheBound)
{
    for (const uint32_t bound : {0, 1, 4})
    {
        Simulation simulation(Star().Hosts(3));
        simulation.Submit(Job(100, MilliSeconds(1))
                              .Hosts({0, 1})
                              .ServerHosts({2})
                              .Staleness(bound)
                              .Straggling({5, 1U})
                              .Iterations(20));
        std::array<int, 2> pushes{};
        int lead = 0;
        simulation.GetTransport()->TraceConnectWithoutContext(
            "Message",
            Callback<void, const MessageRecord&>([&](const MessageRecord& message) {
                if (message.connection.destination == 2)
                {
                    ++pushes.at(message.connection.source);
                }
                else if (message.connection.destination == 0)
                {
                    lead = std::max(lead, pushes[0] - pushes[1]);
                }
            }));
        simulation.Run();
        EXPECT_EQ(lead, static_cast<int>(bound));
    }
}

TEST(Staleness, WithAMovingStragglerLooserIsFaster)
{
    const Job job = Job("100KB", MilliSeconds(10))
                        .Hosts({0, 1, 2, 3})
                        .ServerHosts({4})
                        .Straggling({4, {}, MilliSeconds(200)})
                        .Iterations(400);
    const auto measure = [](const Job& variant) {
        return 4 * 400 / SecondsOf(RunJobs(Star().Hosts(5), {}, {variant}).jobs[0].finish);
    };
    const double synchronous = measure(job);
    const double bounded = measure(Job(job).Staleness(3));
    const double asynchronous = measure(Job(job).AsyncParameterServers(1));
    // All four wait for the one that takes 40 ms.
    EXPECT_THAT(ReportFigure("updates/s, synchronous", synchronous, 100), IsWithin(0.01, 100));
    // A straggler begins its turn of 200 ms with a lead of 3 iterations, and makes 5 more in it.
    EXPECT_THAT(ReportFigure("updates/s, staleness 3", bounded, 160),
                IsWithin(0.01, 4 * (3 + 5) / 0.2));
    // Three workers at 100 a second, and one at 25.
    EXPECT_THAT(ReportFigure("updates/s, asynchronous", asynchronous, 325), IsWithin(0.01, 325));
}

TEST(Straggler, AMovingOneIsSlowOnlyInItsTurn)
{
    // Worker 0 does 5 ms of work in its turn, 10 in the next, 5 in its second turn and then 2.
    const Job job =
        Job(0, MilliSeconds(22)).Workers(2).Straggling({2, {}, MilliSeconds(10)}).Iterations(1);
    EXPECT_EQ(RunAlone(MakeOneHost(2), job).finish, MilliSeconds(32));
}

TEST(Straggler, ByChanceTheSlowestWorkerSetsEachIteration)
{
    const double anySlow = 1 - std::pow(0.9, 4);
    EXPECT_THAT(
        SecondsOf(RunAlone(MakeOneHost(4), MakeStraggled({3, {}, {}, 0.1}, 4000)).meanIteration),
        IsWithin(0.03, 10e-3 * (1 + 2 * anySlow)));
}

TEST(Jitter, KeepsTheMeanAndHasItsDeviation)
{
    const Results results =
        RunJobs(MakeOneHost(1), {}, {Job(0, Seconds(1)).Workers(1).Jitter(0.2).Iterations(10'000)});
    double sum = 0;
    double squares = 0;
    for (const IterationResult& row : results.iterations)
    {
        ASSERT_EQ(row.compute, row.duration);
        sum += row.duration.GetSeconds();
        squares += std::pow(row.duration.GetSeconds() - 1, 2);
    }
    EXPECT_NEAR(sum / 10'000, 1, 4 * 0.2 / 100);
    EXPECT_THAT(std::sqrt(squares / 10'000), IsWithin(0.04, 0.2));
}

} // namespace
} // namespace ns3::dml::test
