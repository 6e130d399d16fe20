// SPDX-License-Identifier: GPL-2.0-only

#include "dml-test-network.h"

#include "ns3/dml-load-balancer.h"

namespace ns3::dml::test
{
namespace
{

/// Two racks whose hosts are four times as fast as any one of the four paths between them.
Topology
MakeThinSpines()
{
    return LeafSpine().Leaves(2).Spines(4).HostsPerLeaf(1).Rate("100Gbps").FabricRate("25Gbps");
}

NetworkConfig
RoutedBy(const std::string& routing)
{
    NetworkConfig config = Using("none");
    config.routing = routing;
    return config;
}

std::vector<uint64_t>
ListUplinkBytes(const Results& results)
{
    std::vector<uint64_t> bytes;
    for (const LinkResult& link : results.links)
    {
        if (link.from == "leaf0" && link.to != "host0")
        {
            bytes.push_back(link.bytes);
        }
    }
    return bytes;
}

TEST(Routing, PerPacketRoutingUsesEveryPathAndResendsNothing)
{
    for (const auto& [routing, paths, tolerance] : {std::tuple("ecmp", 1, 0.01),
                                                    {"flowlet", 1, 0.01},
                                                    {"spray", 4, 0.04},
                                                    {"adaptive", 4, 0.01}})
    {
        const Results results = RunFlows(MakeThinSpines(), RoutedBy(routing), {{0, 1, 50'000'000}});
        EXPECT_THAT(SecondsOf(results.flows[0].finish),
                    IsWithin(tolerance, CountWireBits(50'000'000) / (paths * 25e9)))
            << routing;
        EXPECT_EQ(results.transport.retransmissions, 0U);
    }
}

TEST(Routing, AdaptiveRoutingAvoidsASlowLinkAndSprayingDoesNot)
{
    for (const auto& [routing, rate] : {std::pair("adaptive", 3 * 25e9 + 5e9), {"spray", 4 * 5e9}})
    {
        Simulation simulation(MakeThinSpines());
        simulation.SetNetwork(RoutedBy(routing));
        simulation.AddFault(
            {Time(0), simulation.GetTopology().FindLinks("leaf0", "spine2")[0], true, 5e9});
        simulation.AddFlow({0, 1, 50'000'000});
        EXPECT_THAT(SecondsOf(simulation.Run().flows[0].finish),
                    IsWithin(0.05, CountWireBits(50'000'000) / rate))
            << routing;
    }
}

TEST(Routing, AFlowletMovesOnlyAfterAPause)
{
    for (const auto& [computeMicroseconds, pathsUsed] : {std::pair(10, 1), {100, 4}})
    {
        const Results results =
            RunJobs(MakeThinSpines(),
                    RoutedBy("flowlet"),
                    {Job(8000, MicroSeconds(computeMicroseconds)).Workers(2).Iterations(60)});
        const std::vector<uint64_t> bytes = ListUplinkBytes(results);
        // The opposite direction's ACKs alone stay below this.
        EXPECT_EQ(std::count_if(bytes.begin(),
                                bytes.end(),
                                [](uint64_t carried) { return carried > 120 * 86; }),
                  pathsUsed);
    }
}

class LastPort : public LoadBalancer
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid =
            TypeId("LastPort").SetParent<LoadBalancer>().AddConstructor<LastPort>();
        return tid;
    }

    size_t Choose(const RouteRequest& /*packet*/, const std::vector<PortView>& ports) override
    {
        return ports.size() - 1;
    }
};

DML_REGISTER(LoadBalancer, LastPort, "last-port");

TEST(Routing, SlowdownIsAgainstOnePathUnderAnyRouting)
{
    for (const auto& [routing, slowdown] : {std::pair("ecmp", 1.0), std::pair("adaptive", 0.25)})
    {
        const Results results = RunFlows(MakeThinSpines(), RoutedBy(routing), {{0, 1, 10'000'000}});
        EXPECT_THAT(results.flows[0].GetSlowdown().value_or(0), IsWithin(0.02, slowdown));
    }
}

TEST(Routing, AUsersOwnIsChosenByNameAndAnUnknownOneRefused)
{
    EXPECT_THAT(ListUplinkBytes(RunFlows(MakeThinSpines(), RoutedBy("last-port"), {{0, 1, 1000}})),
                testing::ElementsAre(0, 0, 0, 1082));
    EXPECT_THAT([] { RunFlows(MakeThinSpines(), RoutedBy("sprey"), {}); },
                FailsWith("did you mean 'spray'"));
}

TEST(MultiHomed, EveryLinkOfADualHomedHostCarriesItsShare)
{
    for (const Topology& topology :
         {Topology(Star().Hosts(2).Nics(2)), Topology(Rail().Hosts(2).Nics(2))})
    {
        const Results results = RunFlows(topology, {}, {{0, 1, 20'000'000}});
        for (const LinkResult& link : results.links)
        {
            EXPECT_TRUE((link.from != "host0" && link.to != "host1") ||
                        8.0 * link.bytes == CountWireBits(10'000'000));
        }
        EXPECT_THAT(SecondsOf(results.flows[0].finish),
                    IsWithin(0.005, CountWireBits(10'000'000) / 100e9));
        EXPECT_NEAR(results.flows[0].GetSlowdown().value_or(0), 1, 1e-5);
    }
}

TEST(MultiHomed, EachSendsToItsCounterpartUnderAnyRouting)
{
    for (const char* transport : {"rdma", "tcp"})
    {
        for (const char* routing : {"ecmp", "spray", "flowlet", "adaptive"})
        {
            for (const bool stripe : {true, false})
            {
                SCOPED_TRACE(detail::Concat(transport, ' ', routing, ' ', stripe));
                NetworkConfig config;
                config.transport = transport;
                config.routing = routing;
                config.stripe = stripe;
                const Testbed bed(Star().Hosts(2).Nics(4), config);
                const Ptr<Connection> connection = bed.Connect(0, 1);
                connection->Send(200'000, nullptr);
                Simulator::Run();
                const Topology& topology = bed.transport->GetTopology();
                LinkShares shares = connection->GetLinks();
                for (size_t nic = 0; nic < 4; ++nic)
                {
                    const LinkId out = topology.GetLinksFrom(0)[nic];
                    const LinkId in = Topology::Reverse(topology.GetLinksFrom(1)[nic]);
                    EXPECT_EQ(bed.transport->GetLinkStats(in).bytes,
                              bed.transport->GetLinkStats(out).bytes);
                    EXPECT_EQ(shares[in], shares[out]);
                }
            }
        }
    }
}

TEST(MultiHomed, WithoutStripingEachConnectionKeepsToOneAndAllAreUsed)
{
    NetworkConfig config;
    config.stripe = false;
    const Results results =
        RunFlows(Rail().Hosts(2).Nics(2), config, std::vector<FlowSpec>(30, {0, 1, 3 * 4096}));
    for (const LinkResult& link : results.links)
    {
        EXPECT_TRUE(link.from != "host0" || (link.bytes > 0 && link.bytes % (3 * 4178) == 0));
    }
}

TEST(MultiHomed, ARingOnRailsUsesThemAllAndNoSpine)
{
    const Results results =
        RunJobs(Rail().Hosts(4).HostsPerLeaf(2).Spines(2).Nics(4).Gpus(2).InternalRate("100Tbps"),
                {},
                {Job("80MB", Time(0)).Workers(4).Iterations(1)});
    EXPECT_THAT(SecondsOf(results.jobs[0].finish),
                IsWithin(0.01, 6 * CountWireBits(20'000'000) / 400e9));
    for (const LinkResult& link : results.links)
    {
        EXPECT_TRUE(link.to.rfind("spine", 0) != 0 || link.bytes == 0);
    }
}

} // namespace
} // namespace ns3::dml::test
