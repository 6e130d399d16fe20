// SPDX-License-Identifier: GPL-2.0-only

#include "dml-baseline-case.h"

namespace ns3::dml::test
{
namespace
{

using testing::ElementsAre;

TEST(PresentLinks, EstimatesAreForTheRunsOwnNetwork)
{
    // Over one NIC `long` takes 10 x (8 + 1) ms and `short` 10 x 4 ms. Over eight, `long` would
    // take 20 ms.
    for (const std::string queue : {"srtf", "tetris", "mrtf"})
    {
        for (const std::string stripe : {"false", "true"})
        {
            const Results results =
                ParseScenario(R"(
topology: {kind: star, hosts: 2, nics: 8}
network: {transport: fluid}
jobs:
  - {name: long, model: {gradient: 100MB, compute: 1ms}, workers: 2, iterations: 10}
  - {name: short, model: {gradient: 1KB, compute: 4ms}, workers: 2, iterations: 10}
)",
                              "test.yaml",
                              {"scheduler.queue=" + queue, "network.stripe=" + stripe})
                    .simulation.Run();
            EXPECT_EQ(results.jobs[stripe == "true" ? 0 : 1].start, Time(0)) << queue << stripe;
        }
    }
}

TEST(PresentLinks, WaitingJobsAreRankedAgainWhenLinksSlowDown)
{
    // `talker` needs 1 s at 100 Gb/s and 10 s at 10 Gb/s; `thinker` 3 s.
    for (const std::string queue : {"srtf", "tetris", "mrtf"})
    {
        const Results results = RunBaseline(
            2,
            R"(
faults: [{link: [host0, switch0], at: 500ms, rate: 10Gbps}, {link: [host1, switch0], at: 500ms, rate: 10Gbps}]
jobs:
  - {<<: *unit, workers: 2, iterations: 1}
  - {<<: *unit, name: talker, workers: 2, iterations: 1, model: {gradient: 12.5GB, compute: 0}, arrival: 100ms}
  - {<<: *unit, name: thinker, workers: 2, iterations: 3, arrival: 100ms}
)",
            {"scheduler.queue=" + queue, "attributes.ns3::dml::SrtfQueue::Preemptive=false"});
        EXPECT_NEAR(SecondsOf(results.jobs[2].start), 1, 1e-6) << queue;
        EXPECT_NEAR(SecondsOf(results.jobs[1].start), 4, 1e-6) << queue;
    }
}

TEST(PresentLinks, AHostsBandwidthIsThatOfItsLinksNow)
{
    // The first keeps its 60 Gb/s. The second's 30 Gb/s are free only once the link is whole again.
    const Results results = RunBaseline(2, R"(
hosts: {gpus: 4}
faults: [{link: [host0, switch0], at: 1s, rate: 20Gbps}, {link: [host0, switch0], at: 7s, rate: 100Gbps}]
jobs:
  - {<<: *unit, hosts: [0], iterations: 4, bandwidth_per_worker: 60Gbps}
  - {<<: *unit, hosts: [0], iterations: 1, bandwidth_per_worker: 30Gbps, arrival: 2s}
  - {<<: *unit, hosts: [0], iterations: 1, bandwidth_per_worker: 70Gbps, arrival: 3s}
)");
    EXPECT_EQ(results.jobs[0].finish, Seconds(4));
    EXPECT_EQ(results.jobs[1].start, Seconds(7));
    EXPECT_EQ(results.jobs[2].start, Seconds(7));
}

TEST(PresentLinks, OasisMovesBookingsOffAHostThatLosesItsLink)
{
    // It is booked at 1 s for the slot from 10 s, on the first two hosts.
    const Results results = RunBaseline(3, R"(
scheduler: {queue: oasis, placement: oasis}
attributes: {ns3::dml::Oasis::Slot: 10s}
faults: [{link: [host0, switch0], at: 5s, state: down}]
jobs:
  - {<<: *unit, workers: 2, iterations: 8, arrival: 1s, costs: {preempt: 0, resize: 0, migrate: 0},
     utility: {kind: step, value: 100, target: 20s}}
)");
    ASSERT_EQ(ListPlacements(results, 0).size(), 1U);
    EXPECT_THAT(ListPlacements(results, 0)[0].workers, ElementsAre(1, 2));
    EXPECT_NEAR(SecondsOf(results.jobs[0].finish), 18, 1e-6);
}

/// The job's classes, in the order in which it got them.
std::vector<uint32_t>
ListClassesGiven(const Results& results, JobId job)
{
    std::vector<uint32_t> classes;
    for (const DecisionResult& row : results.decisions)
    {
        if (row.job == job && row.kind == DecisionKind::SetClass && row.time < Seconds(2))
        {
            classes.push_back(row.trafficClass);
        }
    }
    return classes;
}

TEST(PresentLinks, PrioritiesAreAskedAgainAndSeeTheSlowLink)
{
    // Both cross host 0's link. At first `a` sends for 0.1 s of an iteration and `b` for 0.2 s, so
    // `a` is the shorter and the more intense. Then a link of its own makes that 1 s.
    for (const std::string priority : {"least-remaining", "mrtf", "crux"})
    {
        const Results results = RunBaseline(3,
                                            R"(
hosts: {gpus: 2}
faults: [{link: [host1, switch0], at: 500ms, rate: 10Gbps}]
jobs:
  - {<<: *unit, name: a, workers: 2, hosts: [0, 1], iterations: 3, model: {gradient: 1.25GB, compute: 1s}}
  - {<<: *unit, name: b, workers: 2, hosts: [0, 2], iterations: 3, model: {gradient: 2.5GB, compute: 1s}}
)",
                                            {"scheduler.priority=" + priority});
        EXPECT_THAT(ListClassesGiven(results, 0), ElementsAre(0, 1)) << priority;
        EXPECT_THAT(ListClassesGiven(results, 1), ElementsAre(1, 0)) << priority;
    }
}

TEST(PresentLinks, VarysServesTheShortestBottleneckAtThePresentRates)
{
    // `a` would need 0.1 s and go first, but needs 1 s. So `b` gets all of host 0's link for 0.2 s.
    const Results results = RunBaseline(3, R"(
hosts: {gpus: 2}
scheduler: {priority: varys}
faults: [{link: [host1, switch0], at: 500ms, rate: 10Gbps}]
jobs:
  - {<<: *unit, name: a, workers: 2, hosts: [0, 1], iterations: 1, model: {gradient: 1.25GB, compute: 1s}}
  - {<<: *unit, name: b, workers: 2, hosts: [0, 2], iterations: 1, model: {gradient: 2.5GB, compute: 1s}}
)");
    EXPECT_NEAR(SecondsOf(results.jobs[1].finish), 1.2, 1e-3);
    EXPECT_NEAR(SecondsOf(results.jobs[0].finish), 2.2, 1e-3);
}

TEST(PresentLinks, MinBottleneckKeepsAServerOffASlowLink)
{
    const Results results = RunBaseline(4, R"(
scheduler: {placement: min-bottleneck}
faults: [{link: [host2, switch0], at: 0s, rate: 10Gbps}]
jobs: [{<<: *unit, workers: 2, sync: ps, servers: 1, servers_on: apart, iterations: 1, arrival: 1s}]
)");
    EXPECT_THAT(ListPlacements(results, 0).at(0).servers, ElementsAre(3));
}

TEST(PresentLinks, EveryPriorityOutlastsALinkThatFailsInAnExchange)
{
    for (const std::string priority :
         {"least-remaining", "mrtf", "crux", "cassini", "varys", "aalo", "job-aware"})
    {
        const Results results = RunBaseline(2,
                                            R"(
faults: [{link: [host0, switch0], at: 1500ms, state: down}, {link: [host0, switch0], at: 4500ms, state: up}]
jobs: [{<<: *unit, workers: 2, iterations: 5, model: {gradient: 12.5GB, compute: 1s}}]
)",
                                            {"scheduler.priority=" + priority});
        EXPECT_THAT(SecondsOf(results.jobs[0].finish), IsWithin(0.01, 5 * 2 + 3)) << priority;
    }
}

} // namespace
} // namespace ns3::dml::test
