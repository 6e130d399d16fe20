// SPDX-License-Identifier: GPL-2.0-only

#include "dml-exchange-test-support.h"

#include "ns3/dml-iteration-estimate.h"

namespace ns3::dml::test
{
namespace
{

/// Each layer takes 1 ms forward and 2 ms backward. On MakeOneHost a ring of two takes a
/// millisecond for each megabyte.
Job
MakeLayered(const std::vector<uint64_t>& megabytes)
{
    std::vector<Layer> layers;
    layers.reserve(megabytes.size());
    for (const uint64_t size : megabytes)
    {
        layers.push_back({"", size * 1'000'000, MilliSeconds(1), MilliSeconds(2)});
    }
    return Job(ModelProfile::FromLayers("layered", layers)).Workers(2).Iterations(6);
}

/// Of an iteration that is neither among the first nor the last.
double
MeasureMilliseconds(const Job& job)
{
    return 1e3 * RunJobs(MakeOneHost(2), {}, {job}).iterations[4].duration.GetSeconds();
}

TEST(Overlap, HidesAllButTheLastLayerWhenTheLinkIsFast)
{
    EXPECT_NEAR(MeasureMilliseconds(MakeLayered({1, 1, 1, 1})), 12 + 4, 1e-6);
    EXPECT_NEAR(MeasureMilliseconds(MakeLayered({1, 1, 1, 1}).Overlapping()), 12 + 1, 1e-6);
    EXPECT_NEAR(MeasureMilliseconds(MakeLayered({0, 1, 1, 1}).Overlapping()), 12, 1e-6);
}

TEST(Overlap, HidesAllButTheFirstGradientsComputeWhenTheLinkIsSlow)
{
    EXPECT_NEAR(MeasureMilliseconds(MakeLayered({5, 5, 5, 5}).Overlapping()), 4 + 2 + 20, 1e-6);
}

TEST(Overlap, ABucketWaitsUntilItIsFull)
{
    const auto withBuckets = [](uint64_t bytes) {
        return MeasureMilliseconds(
            MakeLayered({1, 1, 1, 1}).Overlapping({Overlap::Order::AsReady, bytes}));
    };
    EXPECT_NEAR(withBuckets(2'000'000), 12 + 2, 1e-6);
    // The first 3 MB leave at 10 ms, and the last one follows them.
    EXPECT_NEAR(withBuckets(2'000'001), 10 + 3 + 1, 1e-6);
    EXPECT_NEAR(withBuckets(1'000'000'000), 12 + 4, 1e-6);
}

TEST(Overlap, OrderByLayerAlsoHidesBehindTheNextForwardPass)
{
    // The link is busy for 15 ms from the end of the last layer's backward pass. The other layers
    // overtake its 12 MB, so only its own two passes are left exposed.
    const Job job = MakeLayered({1, 1, 1, 12});
    EXPECT_NEAR(MeasureMilliseconds(Job(job).Overlapping()), 4 + 2 + 15, 1e-6);
    EXPECT_NEAR(
        MeasureMilliseconds(Job(job).Overlapping({Overlap::Order::ByLayer, 0, 1'000'000, 1})),
        1 + 2 + 15,
        1e-6);
}

TEST(Overlap, AServersAnswerOverlapsTheNextPush)
{
    // Pushes take 20 ms from the first gradient on, and the last layer's pull 5 more.
    const Job job = MakeLayered({5, 5, 5, 5}).Workers(1).ParameterServers(1);
    EXPECT_NEAR(MeasureMilliseconds(job), 12 + 20 + 20, 1e-6);
    EXPECT_NEAR(MeasureMilliseconds(Job(job).Overlapping()), 4 + 2 + 20 + 5, 1e-6);
}

TEST(Overlap, OnTheNetworkToo)
{
    const Topology topology = Star().Hosts(4).Rate("10Gbps");
    const double layer = 1.5 * CountWireBits(1'000'000) / 10e9;
    const Job job = MakeLayered({1, 1, 1, 1}).Workers(4).Iterations(2);
    EXPECT_THAT(SecondsOf(RunAlone(topology, job).meanIteration),
                IsWithin(0.005, 12e-3 + 4 * layer));
    EXPECT_THAT(SecondsOf(RunAlone(topology, Job(job).Overlapping()).meanIteration),
                IsWithin(0.005, 12e-3 + layer));
}

TEST(Overlap, ChangesNoJobsBytesWithAnySync)
{
    const Topology topology = Star().Hosts(3).Gpus(2);
    const Job plain = Job(120'000, MicroSeconds(50)).Workers(6).Jitter(0.3).Iterations(4);
    for (const Job& job : {Job(plain).Sync("hierarchical"),
                           Job(plain).Sync("broadcast"),
                           Job(plain).ParameterServers(3).Staleness(2),
                           Job(plain).AsyncParameterServers(3),
                           Job(plain).AsyncParameterServers(3).AggregateInHost()})
    {
        const uint64_t bytes = RunAlone(topology, job).bytesSent;
        for (const Overlap& overlap : {Overlap{}, Overlap{Overlap::Order::ByLayer, 0, 1'500, 2}})
        {
            const JobResult result = RunAlone(topology, Job(job).Overlapping(overlap));
            EXPECT_EQ(result.iterations, 4U);
            EXPECT_EQ(result.bytesSent, bytes) << job.GetSpec().sync;
        }
    }
}

TEST(IterationEstimate, IsNearTheSimulatedTime)
{
    const Topology topology = Star().Hosts(4).Gpus(2).Rate("10Gbps");
    const Job plain = Job("4MB", MilliSeconds(3)).Workers(6).Iterations(2);
    for (const Job& job : {plain,
                           Job(plain).Overlapping(),
                           Job(plain).Sync("hierarchical"),
                           Job(plain).ParameterServers(3),
                           Job(plain).Compress({"quantize"})})
    {
        EXPECT_THAT(detail::EstimateIterationAlone(job.GetSpec(), topology, {}).GetSeconds(),
                    IsWithin(0.02, SecondsOf(RunAlone(topology, job).meanIteration)))
            << job.GetSpec().sync;
    }
}

TEST(IterationEstimate, FollowsNicsDemandsAndGivenHosts)
{
    const Topology topology =
        Star().Hosts(4).Gpus(4).Cpus(8).Nics(2).Rate("8Gbps").InternalRate("12Gbps");
    NetworkConfig network;
    network.overhead = 0;
    const auto estimate = [&](const Job& job) {
        return detail::EstimateIterationAlone(job.GetSpec(), topology, network);
    };
    // Each of four workers sends 6 MB around the ring.
    const Job ring = Job("4MB", Time(0)).Workers(4);
    EXPECT_EQ(estimate(ring), MilliSeconds(4));
    EXPECT_EQ(estimate(Job(ring).Hosts({3, 2, 1, 0})), MilliSeconds(3));
    EXPECT_EQ(estimate(Job(ring).WorkerDemand({8, 0, 0})), MilliSeconds(3));
    EXPECT_EQ(estimate(Job(ring).WorkerDemand({0, 0, 10'000'000'000})), MilliSeconds(3));
    // With two on a host, the way within it is the slower.
    EXPECT_EQ(estimate(Job(ring).WorkerDemand({4, 0, 0})), MilliSeconds(4));

    // A push and a pull.
    const Job served = Job("6MB", Time(0)).Hosts({2});
    EXPECT_EQ(estimate(Job(served).ServerHosts({2})), MilliSeconds(8));
    EXPECT_EQ(estimate(Job(served).ServerHosts({0})), MilliSeconds(6));
    network.stripe = false;
    EXPECT_EQ(estimate(Job(served).ServerHosts({0})), MilliSeconds(12));
}

} // namespace
} // namespace ns3::dml::test
