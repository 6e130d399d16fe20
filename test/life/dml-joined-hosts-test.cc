// SPDX-License-Identifier: GPL-2.0-only

#include "dml-baseline-case.h"

#include "ns3/dml-reach.h"
#include "ns3/dml-router.h"

#include <random>
#include <set>

namespace ns3::dml::test
{
namespace
{

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSubsetOf;
using Cables = std::vector<std::pair<NodeId, NodeId>>;

/// A user's policy that always names the same hosts, whatever it is shown.
class StubbornPlacement : public PlacementPolicy
{
  public:
    static inline Placement answer;

    static TypeId GetTypeId()
    {
        static const TypeId tid = TypeId("StubbornPlacement")
                                      .SetParent<PlacementPolicy>()
                                      .AddConstructor<StubbornPlacement>();
        return tid;
    }

    std::vector<NodeId> PlaceWorkers(const JobState& /*job*/, const ClusterView& /*view*/) override
    {
        return answer.workers;
    }

    std::vector<NodeId> PlaceServers(const JobState& /*job*/,
                                     const std::vector<NodeId>& /*workers*/,
                                     const ClusterView& /*view*/) override
    {
        return answer.servers;
    }
};

DML_REGISTER(PlacementPolicy, StubbornPlacement, "stubborn");

/// Hosts come first, and then switches.
Topology
Wire(uint32_t hosts, uint32_t switches, const Cables& cables, uint32_t gpus = 1)
{
    Topology topology;
    for (uint32_t node = 0; node < hosts + switches; ++node)
    {
        node < hosts ? topology.AddHost({{gpus, 64, uint64_t{1} << 30}}) : topology.AddSwitch();
    }
    for (const auto& [a, b] : cables)
    {
        topology.AddLink(a, b, 100e9, MicroSeconds(1));
    }
    return topology;
}

Topology
WireTwoIslands()
{
    return Wire(4, 2, {{0, 4}, {1, 4}, {2, 5}, {3, 5}});
}

/// Two squares with their diagonals, and a cable from each corner to its twin.
Topology
WireDgx1()
{
    Cables cables;
    for (NodeId a = 0; a < 8; ++a)
    {
        for (NodeId b = a + 1; b < 8; ++b)
        {
            if (a / 4 == b / 4 || b == a + 4)
            {
                cables.emplace_back(a, b);
            }
        }
    }
    return Wire(8, 0, cables);
}

Topology
WireTorus(uint32_t side, uint32_t gpus = 1)
{
    Cables cables;
    for (NodeId host = 0; host < side * side; ++host)
    {
        cables.emplace_back(host, host / side * side + (host + 1) % side);
        cables.emplace_back(host, (host + side) % (side * side));
    }
    return Wire(side * side, 0, cables, gpus);
}

Simulation
PrepareOn(const Topology& topology,
          const SchedulerConfig& scheduler = {},
          const std::string& transport = "fluid")
{
    Simulation simulation(topology);
    NetworkConfig network;
    network.transport = transport;
    simulation.SetNetwork(network);
    simulation.SetScheduler(scheduler);
    if (scheduler.queue == "oasis")
    {
        simulation.SetAttribute("ns3::dml::Oasis::Slot", "2s");
    }
    return simulation;
}

Job
Talker(uint32_t workers)
{
    return Job(64'000, MilliSeconds(100)).Workers(workers).Iterations(2).Costs({{}, {}, {}});
}

void
SetHostLink(Simulation& simulation, NodeId host, double seconds, bool isUp)
{
    simulation.AddFault(
        {Seconds(seconds), simulation.GetTopology().GetLinksFrom(host)[0], isUp, {}});
}

/// Every queue with `pack`, and every placement with `fifo`.
std::vector<SchedulerConfig>
ListQueuesAndPlacements()
{
    std::vector<SchedulerConfig> all{{"oasis", "oasis"}};
    for (const char* queue :
         {"srtf", "tiresias", "tetris", "rrh", "mrtf", "drf", "optimus", "oasis"})
    {
        all.push_back({queue, "pack"});
    }
    for (const char* placement : {"pack",
                                  "consolidate",
                                  "spread",
                                  "random",
                                  "round-robin",
                                  "tetris",
                                  "load-balance",
                                  "optimus",
                                  "lif-linear",
                                  "min-bottleneck",
                                  "harmony"})
    {
        all.push_back({"fifo", placement});
    }
    return all;
}

std::vector<NodeId>
ListHostsUsed(const Results& results, JobId job)
{
    std::set<NodeId> hosts;
    for (const Placement& placement : ListPlacements(results, job))
    {
        hosts.insert(placement.workers.begin(), placement.workers.end());
        hosts.insert(placement.servers.begin(), placement.servers.end());
    }
    return {hosts.begin(), hosts.end()};
}

TEST(JoinedHosts, AreThoseBetweenWhichTheRouterFindsAPath)
{
    std::mt19937 random(1);
    for (int round = 0; round < 200; ++round)
    {
        Cables cables;
        for (NodeId a = 0; a < 10; ++a)
        {
            cables.emplace_back(a, (a + 1 + random() % 9) % 10);
        }
        Topology topology = Wire(6, 4, cables);
        topology.SetLinkState(random() % 20, 100e9, false);
        const detail::Reach reach(topology);
        detail::Router router(topology);
        for (NodeId a = 0; a < 6; ++a)
        {
            for (NodeId b = 0; b < a; ++b)
            {
                EXPECT_EQ(reach.AreJoined(a, b), !router.GetNextLinks(a, b).empty()) << round;
            }
        }
    }
}

TEST(JoinedHosts, AHostThatIsCutOffIsPassedOverUnderEveryTransport)
{
    for (const char* transport : {"rdma", "fluid", "tcp"})
    {
        Simulation simulation = PrepareOn(Star().Hosts(4), {}, transport);
        SetHostLink(simulation, 0, 0, false);
        simulation.Submit(Talker(2), Seconds(1));
        const Results results = simulation.Run();
        EXPECT_THAT(ListHostsUsed(results, 0), ElementsAre(1, 2)) << transport;
        EXPECT_THAT(SecondsOf(results.jobs[0].finish), IsWithin(0.001, 1.2)) << transport;
    }
}

TEST(JoinedHosts, EveryQueueAndPlacementPassesOverIt)
{
    for (const SchedulerConfig& scheduler : ListQueuesAndPlacements())
    {
        for (const uint32_t servers : {0, 2})
        {
            SCOPED_TRACE(scheduler.queue + " " + scheduler.placement);
            Simulation simulation = PrepareOn(Star().Hosts(5), scheduler);
            SetHostLink(simulation, 0, 0, false);
            SetHostLink(simulation, 4, 0, false);
            Job job = Talker(2).MaxWorkers(5).Iterations(60);
            simulation.Submit(servers > 0 ? job.ParameterServers(servers) : job, Seconds(1));
            const Results results = simulation.Run();
            EXPECT_EQ(results.jobs[0].status, JobStatus::Finished) << results.unfinished;
            // A lone worker needs no link.
            for (const Placement& placement : ListPlacements(results, 0))
            {
                const std::set<NodeId> hosts(placement.workers.begin(), placement.workers.end());
                EXPECT_TRUE(hosts.size() == 1 || (*hosts.begin() > 0 && *hosts.rbegin() < 4));
            }
        }
    }
}

TEST(JoinedHosts, AJobWaitsForALinkToRecoverAndIsStuckIfNoneDoes)
{
    for (const SchedulerConfig& scheduler : ListQueuesAndPlacements())
    {
        for (const bool recovers : {true, false})
        {
            SCOPED_TRACE(scheduler.queue + " " + scheduler.placement);
            Simulation simulation = PrepareOn(Star().Hosts(2), scheduler);
            SetHostLink(simulation, 0, 0, false);
            if (recovers)
            {
                SetHostLink(simulation, 0, 6, true);
            }
            // It needs both hosts at any size.
            simulation.Submit(Talker(1).ParameterServers(1).ServersOn(ServerSite::Apart),
                              Seconds(1));
            const Results results = simulation.Run();
            EXPECT_EQ(results.outcome, recovers ? Outcome::Finished : Outcome::Stuck);
            EXPECT_THAT(results.unfinished,
                        HasSubstr(recovers ? "" : "faults leave no hosts for job"));
            EXPECT_EQ(results.jobs[0].start, recovers ? std::optional(Seconds(6)) : std::nullopt);
        }
    }
}

TEST(JoinedHosts, HostsGivenByHandOrByAStubbornPolicyWaitForTheirLink)
{
    StubbornPlacement::answer = {{0, 1}, {}};
    for (const char* placement : {"pack", "stubborn"})
    {
        Simulation simulation = PrepareOn(Star().Hosts(4), {"fifo", placement});
        SetHostLink(simulation, 0, 0, false);
        SetHostLink(simulation, 0, 5, true);
        simulation.Submit(placement == std::string("pack") ? Talker(2).Hosts({0, 1}) : Talker(2),
                          Seconds(1));
        const Results results = simulation.Run();
        EXPECT_EQ(results.jobs[0].start, Seconds(5));
        EXPECT_EQ(results.outcome, Outcome::Finished);
    }
}

TEST(JoinedHosts, AJobGoesToTheIslandWithRoomAndOneThatNoIslandHoldsIsRejected)
{
    for (const SchedulerConfig& scheduler : ListQueuesAndPlacements())
    {
        SCOPED_TRACE(scheduler.queue + " " + scheduler.placement);
        const WarningLog warnings;
        Simulation simulation = PrepareOn(WireTwoIslands(), scheduler);
        simulation.Submit(Talker(1).Iterations(50).Name("a"));
        simulation.Submit(Talker(2).Name("b"), Seconds(2));
        simulation.Submit(Talker(3).Name("c"), Seconds(2));
        const Results results = simulation.Run();
        EXPECT_EQ(results.outcome, Outcome::Finished);
        EXPECT_EQ(results.jobs[1].start, Seconds(2));
        EXPECT_THAT(ListHostsUsed(results, 1),
                    testing::AnyOf(IsSubsetOf({0, 1}), IsSubsetOf({2, 3})));
        EXPECT_EQ(results.jobs[2].status, JobStatus::Rejected);
        EXPECT_THAT(warnings.messages, ElementsAre(HasSubstr("job 'c' is rejected")));
    }
}

TEST(JoinedHosts, WhatIsGivenByHandWithoutARouteIsRefusedBeforeTheRun)
{
    Simulation simulation = PrepareOn(WireTwoIslands());
    const auto submits = [&](const Job& job) {
        return [&simulation, job] { simulation.Submit(job); };
    };
    EXPECT_THAT(submits(Talker(2).Hosts({1, 2})),
                FailsWith("hosts: no route leads from host 1 to host 2"));
    EXPECT_THAT(submits(Talker(1).Hosts({1}).ServerHosts({3})),
                FailsWith("server_hosts: no route leads from host 3 to host 1"));
    EXPECT_THAT(submits(Talker(2).Hosts({1, 2}).ParameterServers(1)), FailsWith("no route"));
    EXPECT_THAT(
        submits(Talker(2).Change({Seconds(1), JobChange::Action::Migrate, 0, 0, {{0, 3}, {}}})),
        FailsWith("no route leads from host 0 to host 3"));
    EXPECT_THAT(submits(Talker(2).Change({Seconds(1), JobChange::Action::Resize, 3})),
                FailsWith("no hosts were found for its 3 workers"));
    EXPECT_THAT(
        [&] {
            simulation.AddBackground({Incasts{1, 1000, Seconds(1)}});
        },
        FailsWith("hosts: no route leads from host 2 to host 0"));
    EXPECT_THAT(
        [&] {
            simulation.AddFlow({0, 3, 1000});
        },
        FailsWith("dst: no route leads from host 0 to host 3"));
    simulation.AddBackground({Incasts{1, 1000, Seconds(1)}, {2, 3}});
}

/// Runs @p job alone, and gives its hosts. A missing route would end the run with an error.
std::vector<NodeId>
PlaceInMesh(const Topology& topology, const Job& job, const SchedulerConfig& scheduler = {})
{
    Simulation simulation = PrepareOn(topology, scheduler);
    simulation.Submit(job);
    const Results results = simulation.Run();
    EXPECT_EQ(results.outcome, Outcome::Finished);
    const std::vector<Placement> placements = ListPlacements(results, 0);
    return placements.empty() ? std::vector<NodeId>() : placements.back().workers;
}

TEST(JoinedHosts, ARingInAMeshGetsAnOrderThatWorks)
{
    for (const char* placement : {"pack", "random", "spread"})
    {
        for (uint32_t workers = 2; workers <= 8; ++workers)
        {
            EXPECT_EQ(PlaceInMesh(WireDgx1(), Talker(workers), {"fifo", placement}).size(),
                      workers);
        }
    }
    EXPECT_EQ(PlaceInMesh(WireDgx1(), Talker(1).MaxWorkers(8), {"drf"}).size(), 8U);
    for (const uint32_t workers : {6, 22, 62, 64})
    {
        EXPECT_EQ(PlaceInMesh(WireTorus(8), Talker(workers)).size(), workers);
    }
    // Three hosts would hold them, but a torus of even sides has no cycle of odd length.
    EXPECT_EQ(PlaceInMesh(WireTorus(4, 2), Talker(5)).size(), 5U);
}

TEST(JoinedHosts, OtherSyncsInAMeshNeedOnlyTheRoutesThatTheyUse)
{
    const WarningLog warnings;
    // Ranks exchange with those whose number differs in one bit.
    EXPECT_THAT(PlaceInMesh(WireDgx1(), Talker(8).Sync("halving-doubling")),
                ElementsAre(0, 1, 2, 3, 4, 5, 6, 7));
    // A server's host has four neighbours.
    EXPECT_EQ(PlaceInMesh(WireTorus(4), Talker(5).ParameterServers(1)).size(), 5U);
    EXPECT_TRUE(warnings.messages.empty());
    EXPECT_TRUE(PlaceInMesh(WireTorus(4), Talker(6).ParameterServers(1)).empty());
    EXPECT_TRUE(PlaceInMesh(WireDgx1(), Talker(5).Sync("all-to-all")).empty());
    EXPECT_TRUE(PlaceInMesh(WireTorus(4), Talker(7)).empty());
    EXPECT_EQ(warnings.messages.size(), 3U);
}

TEST(JoinedHosts, AJobThatItsPolicyPutsOnHostsWithoutARouteIsRejected)
{
    const WarningLog warnings;
    StubbornPlacement::answer = {{0, 5}, {}};
    EXPECT_TRUE(PlaceInMesh(WireDgx1(), Talker(2).Name("a"), {"fifo", "stubborn"}).empty());
    EXPECT_THAT(
        warnings.messages,
        ElementsAre(testing::AllOf(HasSubstr("'a' is rejected"), HasSubstr("hosts 0 and 5"))));
}

TEST(RefusedPlacement, NamesTheHostAndWhatItLacks)
{
    const auto runs = [](const Job& job, const Placement& answer) {
        return [=] {
            StubbornPlacement::answer = answer;
            Simulation simulation =
                PrepareOn(Wire(3, 1, {{0, 3}, {1, 3}, {2, 3}}, 2), {"fifo", "stubborn"});
            simulation.Submit(job);
            simulation.Run();
        };
    };
    EXPECT_THAT(runs(Talker(3), {{1, 1, 1}, {}}),
                FailsWith("needs 3 GPUs on host 1, which has 2 GPUs free"));
    EXPECT_THAT(runs(Talker(2).WorkerDemand({40}), {{2, 2}, {}}),
                FailsWith("needs 80 CPUs on host 2, which has 64 CPUs free"));
    EXPECT_THAT(runs(Talker(2), {{0, 3}, {}}), FailsWith("there is no host 3"));
    EXPECT_THAT(runs(Talker(2), {{0}, {}}), FailsWith("it gave 1 for 2 workers"));
    EXPECT_THAT(runs(Talker(1).ParameterServers(1).ServersOn(ServerSite::Apart), {{0}, {0}}),
                FailsWith("allows no server on host 0"));
}

} // namespace
} // namespace ns3::dml::test
