// SPDX-License-Identifier: GPL-2.0-only

#include "dml-exchange-test-support.h"
#include "dml-figure.h"

#include "ns3/dml-attribute-defaults.h"
#include "ns3/dml-exchange.h"

#include <bitset>

namespace ns3::dml::test
{
namespace
{

constexpr uint64_t BUFFER = 8 << 20;

uint64_t
FloorToPowerOfTwo(uint64_t number)
{
    return number < 2 ? 1 : 2 * FloorToPowerOfTwo(number / 2);
}

/// In buffers, over all ranks.
uint64_t
CountBuffersSent(const std::string& collective, uint64_t ranks)
{
    const bool isOnePass = collective == "reduce-scatter" || collective == "all-gather" ||
                           collective == "all-to-all" || collective == "broadcast";
    return (isOnePass ? 1 : 2) * (ranks - 1);
}

TEST(Collective, EachSendsItsBytesForAnyNumberOfRanks)
{
    NetworkConfig config = Using("none");
    config.payload = 1 << 16;
    for (const char* name : {"ring",
                             "halving-doubling",
                             "double-binary-tree",
                             "hierarchical",
                             "reduce-scatter",
                             "all-gather",
                             "all-to-all",
                             "broadcast"})
    {
        for (const uint32_t ranks : {1, 2, 3, 6, 7, 8, 13})
        {
            for (const uint64_t bytes : {0, 1, 5, 300'007})
            {
                const Results results =
                    RunJobs(Star().Hosts(ranks),
                            config,
                            {Job(bytes, MicroSeconds(1)).Workers(ranks).Sync(name).Iterations(2)});
                EXPECT_EQ(results.jobs[0].status, JobStatus::Finished);
                EXPECT_EQ(results.jobs[0].bytesSent, 2 * CountBuffersSent(name, ranks) * bytes)
                    << name << ' ' << ranks << ' ' << bytes;
            }
        }
    }
}

/// Follows whose data each message can hold, by what its sender has received before.
void
ExpectAllToReachAll(const CollectivePlan& plan, bool hasEqualHosts)
{
    std::vector<std::bitset<64>> carried;
    std::vector<std::bitset<64>> known(plan.GetRankCount());
    for (const CollectivePlan::Message& message : plan.GetMessages())
    {
        std::bitset<64> sources = uint64_t{1} << message.from;
        for (const CollectivePlan::MessageId earlier : message.after)
        {
            sources |= plan.GetMessages()[earlier].to == message.from ? carried[earlier] : 0;
        }
        ASSERT_TRUE(!hasEqualHosts || message.summed <= sources.count());
        carried.push_back(sources);
        known[message.to] |= sources;
    }
    for (uint32_t rank = 0; rank < known.size(); ++rank)
    {
        ASSERT_EQ(known[rank].set(rank).count(), known.size());
    }
}

TEST(Collective, AnAllReduceBringsEveryRanksDataToEveryRank)
{
    for (const char* name : {"ring", "halving-doubling", "double-binary-tree", "hierarchical"})
    {
        for (uint32_t ranks = 2; ranks <= 33; ++ranks)
        {
            for (const uint32_t perHost : {1, 2, 4})
            {
                SCOPED_TRACE(detail::Concat(name, ", ", ranks, " ranks, ", perHost, " a host"));
                std::vector<NodeId> hosts;
                for (uint32_t rank = 0; rank < ranks; ++rank)
                {
                    hosts.push_back(rank / perHost);
                }
                CollectivePlan plan(hosts, 1000);
                const Ptr<Collective> collective = detail::CreateCollective(name);
                collective->Build(plan);
                EXPECT_LE(plan.GetMessages().size(), collective->CountMessages(ranks));
                ExpectAllToReachAll(plan, ranks % perHost == 0);
            }
        }
    }
}

TEST(Collective, NoHostOfTheDoubleTreeSendsMoreThanTwoBuffers)
{
    for (uint32_t ranks = 2; ranks <= 40; ++ranks)
    {
        CollectivePlan plan(ListHostRange(0, ranks), 1000);
        detail::CreateCollective("double-binary-tree")->Build(plan);
        std::vector<uint64_t> sent(ranks);
        for (const CollectivePlan::Message& message : plan.GetMessages())
        {
            sent[message.from] += message.bytes;
        }
        EXPECT_LE(*std::max_element(sent.begin(), sent.end()), 2000U) << ranks;
    }
}

/// The bandwidth terms of Thakur, Rabenseifner and Gropp (2005), in buffers.
double
CountBuffersInTurn(const std::string& collective, double ranks)
{
    if (collective == "halving-doubling")
    {
        const auto core = static_cast<double>(FloorToPowerOfTwo(static_cast<uint64_t>(ranks)));
        return 2 * (core - 1) / core + (core < ranks ? 2 : 0);
    }
    if (collective == "broadcast")
    {
        return (64 + ranks - 2) / 64;
    }
    return (collective == "ring" ? 2 : 1) * (ranks - 1) / ranks;
}

TEST(Collective, EachTakesItsClosedFormsTime)
{
    for (const char* name :
         {"ring", "halving-doubling", "reduce-scatter", "all-gather", "all-to-all", "broadcast"})
    {
        for (const uint32_t ranks : {5, 8})
        {
            const JobResult job =
                RunAlone(Star().Hosts(ranks).Rate("10Gbps").Delay(Time(0)),
                         Job(BUFFER, Time(0)).Workers(ranks).Sync(name).Iterations(1));
            const double expected = CountBuffersInTurn(name, ranks) * CountWireBits(BUFFER) / 10e9;
            EXPECT_THAT(SecondsOf(job.finish), IsWithin(0.007, expected)) << name << ' ' << ranks;
            ReportFigure(detail::Concat(name, ", ", ranks, " ranks"),
                         SecondsOf(job.finish),
                         expected);
        }
    }
}

TEST(Collective, SmallMessagesTakeTheirRoundsOfLatency)
{
    // 16 hosts. A tree over them has depth 4.
    for (const auto& [name, rounds] : std::map<std::string, int>{{"ring", 30},
                                                                 {"halving-doubling", 8},
                                                                 {"double-binary-tree", 8},
                                                                 {"all-gather", 15},
                                                                 {"all-to-all", 1},
                                                                 {"broadcast", 15}})
    {
        const JobResult job = RunAlone(Star().Hosts(16).Delay(MicroSeconds(50)),
                                       Job(64, Time(0)).Workers(16).Sync(name).Iterations(1));
        EXPECT_THAT(SecondsOf(job.finish), IsWithin(0.002, rounds * 100e-6)) << name;
    }
}

TEST(Collective, TheDoubleTreeTakesTwoBuffersAndThePipelinesFill)
{
    // The busiest host sends two buffers. The manual promises that the fill adds at most 2%.
    const double least = 2 * CountWireBits(BUFFER) / 10e9;
    const JobResult job =
        RunAlone(Star().Hosts(8).Rate("10Gbps").Delay(Time(0)),
                 Job(BUFFER, Time(0)).Workers(8).Sync("double-binary-tree").Iterations(1));
    EXPECT_GE(SecondsOf(job.finish), least);
    EXPECT_LE(SecondsOf(job.finish), 1.02 * least);
    ReportFigure("double-binary-tree", SecondsOf(job.finish), least);
}

TEST(Collective, TheDoubleTreeStaysAtTwoBuffersWhereLeavesCouldFillTheSwitch)
{
    constexpr uint64_t GRADIENT = 100'000'000;
    const detail::AttributeDefault chunks("ns3::dml::PipelinedCollective::Chunks", "1024");
    const detail::ScopedDefaults defaults({chunks});
    const JobResult job =
        RunAlone(Star().Hosts(8),
                 Job(GRADIENT, Time(0)).Workers(8).Sync("double-binary-tree").Iterations(1));
    EXPECT_THAT(SecondsOf(job.finish), IsWithin(0.01, 2 * CountWireBits(GRADIENT) / 100e9));
}

TEST(Collective, TheHierarchyIsARingOfHostsBetweenTwoLocalSteps)
{
    const JobResult job =
        RunAlone(Star().Hosts(3).Gpus(4).InternalRate("40Gbps").Rate("10Gbps").Delay(Time(0)),
                 Job(BUFFER, Time(0)).Workers(12).Sync("hierarchical").Iterations(1));
    // In each local step a GPU sends a quarter to each of the three others.
    const double expected =
        2 * 3 * (8.0 * BUFFER / 4) / 40e9 + 2 * (2.0 / 3) * CountWireBits(BUFFER) / 10e9;
    EXPECT_THAT(SecondsOf(job.finish), IsWithin(0.007, expected));
    EXPECT_EQ(job.bytesSent, 2 * 2 * BUFFER);
    ReportFigure("hierarchical", SecondsOf(job.finish), expected);
}

TEST(Collective, ABroadcastWaitsForALateReceiver)
{
    const Job job =
        Job("4MB", MilliSeconds(10)).Workers(2).Sync("broadcast").Straggling({3, 1}).Iterations(5);
    EXPECT_EQ(RunAlone(MakeOneHost(2), job).meanIteration, MilliSeconds(3 * 10 + 4));
}

TEST(Collective, APlanRefusesImpossibleMessages)
{
    CollectivePlan plan({0, 1, 2, 3}, 10);
    const CollectivePlan::MessageId first = plan.Send(0, 1, 10);
    EXPECT_THAT([&] { plan.Send(0, 4, 10); }, FailsWith("to rank 4"));
    EXPECT_THAT([&] { plan.Send(2, 3, 10, {first}); }, FailsWith("neither sends or receives"));
}

TEST(Collective, AnIterationThatIsTooLargeIsRefusedBeforeTheRun)
{
    Simulation simulation(Star().Hosts(8).Gpus(1000));
    const Job job = Job("1GB", Seconds(1)).Workers(8000).Iterations(1);
    EXPECT_THAT([&] { simulation.Submit(job); }, FailsWith("the limit is 20000000"));
    EXPECT_THAT(
        [&] {
            simulation.Submit(Job(job).Workers(2).Overlapping({Overlap::Order::ByLayer, 0, 1}));
        },
        FailsWith("larger buckets or parts"));
    EXPECT_NO_THROW(simulation.Submit(Job(job).Sync("halving-doubling")));
}

} // namespace
} // namespace ns3::dml::test
