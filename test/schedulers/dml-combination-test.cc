// SPDX-License-Identifier: GPL-2.0-only

#include "dml-test-support.h"

#include "ns3/dml-fifo-queue.h"
#include "ns3/dml-scenario.h"
#include "ns3/dml-text.h"

namespace ns3::dml::test
{
namespace
{

template <typename Role>
std::vector<std::string>
ListBuiltInPolicies()
{
    std::vector<std::string> names;
    for (const std::string& name : GetNames<Role>())
    {
        const std::vector<TypeId> types = detail::GetRegisteredTypes(Role::GetTypeId(), name);
        if (std::all_of(types.begin(), types.end(), detail::IsBuiltIn))
        {
            names.push_back(name);
        }
    }
    return names;
}

/// More work than fits at once, of every kind, on hosts that share links.
Simulation
PrepareMixedJobs(const SchedulerConfig& scheduler, const std::string& transport, uint32_t nics = 1)
{
    Topology topology = LeafSpine().Leaves(2).Spines(2).HostsPerLeaf(2).Rate("10Gbps").Nics(nics);
    topology.SetHosts({{2, 16, 1 << 30}});
    Simulation simulation(topology);
    NetworkConfig network;
    network.transport = transport;
    simulation.SetNetwork(network);
    simulation.SetScheduler(scheduler);
    simulation.SetAttribute("ns3::dml::Oasis::Slot", "2ms");
    const Time cost = MicroSeconds(100);
    const Job base = Job(60'000, MicroSeconds(200))
                         .Epochs(2, 1)
                         .Costs({cost, cost, cost})
                         .Worth({Utility::Shape::Constant, 5});
    simulation.Submit(Job(base).Workers(4).Ring().Epochs(4, 1));
    simulation.Submit(Job(base).Workers(3).ParameterServers(2).MaxWorkers(4), MicroSeconds(50));
    simulation.Submit(
        Job(base).Workers(3).AsyncParameterServers(1).WorkerDemand({1, 1, 1'000'000'000}),
        MicroSeconds(60));
    if (scheduler.queue != "oasis")
    {
        simulation.Submit(Job(base).Hosts({0, 3}).Priority(1), MicroSeconds(70));
    }
    return simulation;
}

void
ExpectAllDone(Simulation simulation)
{
    const Results results = simulation.Run();
    EXPECT_EQ(results.outcome, Outcome::Finished) << results.unfinished;
    for (const JobResult& job : results.jobs)
    {
        EXPECT_TRUE(job.finish.has_value()) << job.name;
    }
}

TEST(SchedulerCombinations, EveryQueueRunsWithEveryPlacementAndPriority)
{
    for (const std::string& queue : ListBuiltInPolicies<QueuePolicy>())
    {
        if (queue == "dorm")
        {
            // test_dorm.py runs its combinations.
            EXPECT_THAT([&] { PrepareMixedJobs({queue}, "fluid").Run(); }, FailsWith("is Python"));
            continue;
        }
        for (const std::string& placement : ListBuiltInPolicies<PlacementPolicy>())
        {
            for (const std::string& priority : ListBuiltInPolicies<PriorityPolicy>())
            {
                SCOPED_TRACE(detail::Join({queue, placement, priority}, ", "));
                const SchedulerConfig scheduler{queue, placement, priority};
                if (queue == "oasis" || placement != "oasis")
                {
                    ExpectAllDone(PrepareMixedJobs(scheduler, "fluid"));
                    continue;
                }
                EXPECT_THAT([&] { PrepareMixedJobs(scheduler, "fluid").Run(); },
                            FailsWith("the placement oasis needs the queue oasis"));
            }
        }
    }
}

TEST(SchedulerCombinations, EveryPriorityRunsOnEveryTransportOrSaysWhyNot)
{
    for (const std::string& priority : ListBuiltInPolicies<PriorityPolicy>())
    {
        SCOPED_TRACE(priority);
        const SchedulerConfig scheduler{"fifo", "spread", priority};
        ExpectAllDone(PrepareMixedJobs(scheduler, "rdma"));
        ExpectAllDone(PrepareMixedJobs(scheduler, "rdma", 2));
        ExpectAllDone(PrepareMixedJobs(scheduler, "fluid", 2));
        if (priority == "crux")
        {
            EXPECT_THAT([&] { PrepareMixedJobs(scheduler, "tcp").Run(); }, FailsWith("path"));
        }
        else
        {
            ExpectAllDone(PrepareMixedJobs(scheduler, "tcp"));
        }
    }
}

TEST(SchedulerCombinations, ACutNetworkIsFoundStuckUnderEveryPriority)
{
    for (const std::string& priority : ListBuiltInPolicies<PriorityPolicy>())
    {
        Simulation simulation = PrepareMixedJobs({"fifo", "spread", priority}, "fluid");
        simulation.AddFault(
            {MicroSeconds(220), simulation.GetTopology().GetLinksFrom(0).front(), false, {}});
        EXPECT_EQ(simulation.Run().outcome, Outcome::Stuck) << priority;
    }
}

TEST(SchedulerCombinations, FastForwardAgreesWithTheFullRunUnderFlowPolicies)
{
    for (const char* priority : {"mrtf", "varys", "aalo", "job-aware"})
    {
        std::vector<Results> runs;
        for (const bool skips : {false, true})
        {
            Simulation simulation(Star().Hosts(4));
            NetworkConfig network;
            network.transport = "fluid";
            network.classes = 2;
            simulation.SetNetwork(network);
            simulation.SetPriority(priority);
            if (skips)
            {
                simulation.EnableFastForward();
            }
            for (const NodeId host : {0, 1, 2})
            {
                simulation.Submit(Job(10'000'000 + 3'700'000 * host, MicroSeconds(900 + 710 * host))
                                      .Hosts({host})
                                      .ServerHosts({3})
                                      .Iterations(3000),
                                  Seconds(host));
            }
            runs.push_back(simulation.Run());
        }
        for (size_t job = 0; job < 3; ++job)
        {
            EXPECT_THAT(SecondsOf(runs[1].jobs[job].finish),
                        IsWithin(0.02, SecondsOf(runs[0].jobs[job].finish)))
                << priority;
            EXPECT_GT(runs[1].jobs[job].iterationsSkipped, 0U) << priority;
        }
    }
}

std::string
ResolveScheduler(const std::string& keys)
{
    const std::string rest =
        "topology: {kind: star, hosts: 2}\nflows: [{src: 0, dst: 1, size: 1}]\n";
    return ParseScenario(rest + keys, "test.yaml").yaml;
}

TEST(NamedSchedulers, StandForTheirPartsWhichCanBeSwapped)
{
    using testing::AllOf;
    using testing::HasSubstr;
    EXPECT_THAT(ResolveScheduler("scheduler: {base: jointps, queue: fifo}"),
                AllOf(HasSubstr("queue: fifo"),
                      HasSubstr("placement: min-bottleneck"),
                      HasSubstr("priority: mrtf")));
    EXPECT_THAT(ResolveScheduler("scheduler: jafc"),
                AllOf(HasSubstr("cc: weighted-dcqcn"), HasSubstr("priority: job-aware")));
    EXPECT_THAT([] { ResolveScheduler("scheduler: jointsp"); }, FailsWith("jointps"));

    const WarningLog warnings;
    EXPECT_THAT(ResolveScheduler("scheduler: jafc\nnetwork: {cc: hpcc}"), HasSubstr("cc: hpcc"));
    EXPECT_THAT(warnings.messages, testing::ElementsAre(HasSubstr("the network names another")));
}

TEST(NamedSchedulers, AUsersPolicyHidesABuiltInNameInEveryRole)
{
    static const TypeId own =
        TypeId("UsersOwnVarys").SetParent<FifoQueue>().AddConstructor<FifoQueue>();
    const WarningLog warnings;
    for (const char* name : {"varys", "mrtf", "jointps"})
    {
        detail::RegisterName(QueuePolicy::GetTypeId(), name, own);
        const SchedulerConfig config = FindScheduler(name).policies;
        EXPECT_EQ(detail::Resolve<QueuePolicy>(config.queue), own);
        EXPECT_EQ(config.priority, "none");
        detail::UnregisterName(QueuePolicy::GetTypeId(), name, own);
    }
    EXPECT_THAT(warnings.messages, testing::Each(testing::HasSubstr("hides")));
    EXPECT_EQ(warnings.messages.size(), 2U);
}

TEST(HostGroups, GiveServersHostsWithoutGpus)
{
    const std::string text = R"(
topology: {kind: star, hosts: 4}
hosts: {gpus: 2, groups: [{first: 0, last: 1, gpus: 0, cpus: 1}]}
network: {transport: fluid}
jobs:
  - {model: resnet18, workers: 4, sync: ps, servers: 2, servers_on: no-gpus, cpus_per_server: 1, iterations: 1}
  - {model: resnet18, workers: 1, sync: ps, servers: 3, servers_on: no-gpus, cpus_per_server: 1, iterations: 1}
)";
    const WarningLog warnings;
    const Results results = ParseScenario(text, "test.yaml").simulation.Run();
    const auto place = std::find_if(results.decisions.begin(),
                                    results.decisions.end(),
                                    [](auto& row) { return row.kind == DecisionKind::Place; });
    ASSERT_NE(place, results.decisions.end());
    EXPECT_THAT(place->placement.workers, testing::ElementsAre(2, 2, 3, 3));
    EXPECT_THAT(place->placement.servers, testing::ElementsAre(0, 1));
    EXPECT_THAT(warnings.messages,
                testing::ElementsAre(testing::HasSubstr("3 servers on hosts without GPUs")));
    EXPECT_THAT([&] { ParseScenario(text, "test.yaml", {"hosts.groups.0.last=9"}); },
                FailsWith("hosts.groups"));
}

} // namespace
} // namespace ns3::dml::test
