// SPDX-License-Identifier: GPL-2.0-only

#include "../record/dml-record-test-support.h"
#include "dml-test-network.h"

#include "ns3/dml-load-balancer.h"

namespace ns3::dml::test
{
namespace
{

/// What a run does and reports while its links change.
class ChangingLinks : public RecordedRun
{
  protected:
    const std::string m_outage = R"(
topology: {kind: star, hosts: 2}
network: {cc: none}
faults:
  - {link: [host1, switch0], at: 1ms, state: down}
  - {link: [host1, switch0], at: 2ms, rate: 50Gbps}
  - {link: [host1, switch0], at: 100ms, state: up}
flows: [{src: 0, dst: 1, size: 100MB}]
)";
    const std::string m_fourSpines = R"(
topology: {kind: leaf-spine, leaves: 2, spines: 4, hosts_per_leaf: 1}
network: {transport: fluid, routing: adaptive}
faults: [{link: [leaf0, spine0], at: 0s, rate: 1Gbps}]
flows: [{src: 0, dst: 1, size: 100MB}]
)";
    const double m_bits = CountWireBits(100'000'000);
    /// 1 ms at 100 Gb/s, and the rest at half of it.
    const double m_rest = (m_bits - 100e6) / 50e9;
    const WarningLog m_warnings;
};

TEST_F(ChangingLinks, AKeyThatAFaultLeavesOutKeepsItsValue)
{
    for (const std::string transport : {"network.transport=rdma", "network.transport=fluid"})
    {
        EXPECT_NEAR(SecondsOf(Run(m_outage, {transport}).flows[0].finish), 0.1 + m_rest, 200e-6);
        EXPECT_NEAR(SecondsOf(Run(m_outage, {transport, "faults.1.state=up"}).flows[0].finish),
                    2e-3 + m_rest,
                    200e-6);
        EXPECT_NEAR(SecondsOf(Run(m_outage, {transport, "faults.2.rate=100Gbps"}).flows[0].finish),
                    0.1 + m_rest / 2,
                    200e-6);
    }
}

TEST_F(ChangingLinks, ALoneFlowHasNoSlowdownThroughFaults)
{
    for (const std::string transport : {"network.transport=rdma", "network.transport=fluid"})
    {
        for (const std::string change : {"faults.1.state=up", "flows.0.start=1.5ms", "seed=1"})
        {
            EXPECT_NEAR(Run(m_outage, {transport, change}).flows[0].GetSlowdown().value_or(0),
                        1,
                        0.015)
                << transport << ' ' << change;
        }
    }
}

TEST_F(ChangingLinks, AFlowThatIsStoppedIsJudgedByWhatItsLinksAllowed)
{
    for (const bool isUp : {true, false})
    {
        Simulation simulation(Star().Hosts(2));
        simulation.AddFault(isUp ? LinkFault{MilliSeconds(2), 0, true, 1e9}
                                 : LinkFault{Time(0), 0, false, {}});
        FlowSpec flow{0, 1, 5'000'000'000};
        flow.start = MilliSeconds(1);
        flow.stop = MilliSeconds(3);
        simulation.AddFlow(flow);
        EXPECT_NEAR(simulation.Run().flows[0].GetSlowdown().value_or(-1), isUp ? 1 : -1, 0.03);
    }
}

TEST_F(ChangingLinks, AQueueSeesASlowLinkBetweenSwitches)
{
    const std::string scenario = R"(
topology: {kind: leaf-spine, leaves: 2, spines: 1, hosts_per_leaf: 1}
network: {transport: fluid}
scheduler: {queue: srtf}
faults: [{link: [leaf0, spine0], at: 0s, rate: 1Gbps}]
jobs:
  - {name: sends, model: {gradient: 100MB, compute: 10ms}, workers: 2, iterations: 10, arrival: 1s}
  - {name: computes, model: {gradient: 1KB, compute: 100ms}, workers: 2, iterations: 10, arrival: 1s}
)";
    EXPECT_NEAR(SecondsOf(Run(scenario).jobs[1].finish), 2, 0.001);
}

TEST_F(ChangingLinks, WhatIsLostOnAPathThatAFlowHasJustLeftIsSentAgain)
{
    const Results results = Run(R"(
topology: {kind: leaf-spine, leaves: 2, spines: 2, hosts_per_leaf: 2}
scheduler: {priority: crux}
jobs:
  - {name: a, model: {gradient: 10MB, compute: 10us}, hosts: [0, 2], iterations: 1}
  - {name: b, model: {gradient: 1MB, compute: 1ms}, hosts: [1, 3], iterations: 1, arrival: 200us}
faults: [{link: [leaf0, spine0], at: 200.5us, state: down}]
)");
    EXPECT_GT(results.GetLinkTotals().drops, 0U);
    EXPECT_EQ(results.outcome, Outcome::Finished);
}

TEST_F(ChangingLinks, AStarvedSenderDoesNotGiveUpOnALinkThatSeldomLoses)
{
    const Results results = Run(R"(
topology: {kind: star, hosts: 4, rate: 1Gbps, loss: 1e-12}
network: {pfc: false, buffer: 200KB}
attributes: {ns3::dml::Switch::DropCandidates: 0, ns3::dml::RdmaTransport::RetryLimit: 2}
flows:
  - {src: 0, dst: 1, size: 50MB, priority: 0}
  - {src: 2, dst: 1, size: 1MB, start: 1ms, priority: 5}
  - {src: 3, dst: 1, size: 4KB, start: 100ms, priority: 5}
)");
    EXPECT_EQ(results.outcome, Outcome::Finished);
    EXPECT_GT(results.flows[2].finish, results.flows[0].finish);
}

TEST_F(ChangingLinks, UtilizationIsOfTheCapacityThatALinkHad)
{
    for (const std::string transport : {"network.transport=rdma", "network.transport=fluid"})
    {
        Run(m_outage, {transport});
        const std::vector<Row> links = ReadTable("links.csv");
        // Into host 1, which was busy whenever it was up; and out of host 0, which never changed.
        EXPECT_NEAR(std::stod(links.at(3).at("utilization")), 1, 0.02);
        EXPECT_THAT(std::stod(links.at(3).at("mean_rate_bps")),
                    IsWithin(0.02, m_bits / (0.1 + m_rest)));
        EXPECT_EQ(links.at(0).at("mean_rate_bps"), "100000000000");

        Run(m_outage, {transport, "flows.0.start=1s", "flows.0.size=1MB"});
        EXPECT_EQ(ReadTable("links.csv").at(3).at("mean_rate_bps"), "50000000000");
    }
}

TEST_F(ChangingLinks, FluidAdaptiveRoutingGoesAroundASlowLink)
{
    for (const std::string change : {"faults.0.at=0s", "faults.0.at=1ms", "network.transport=rdma"})
    {
        const FlowResult flow = Run(m_fourSpines, {change}).flows[0];
        EXPECT_THAT(SecondsOf(flow.finish), IsWithin(0.01, m_bits / 100e9)) << change;
        EXPECT_NEAR(flow.GetSlowdown().value_or(0), 1, 0.01) << change;
    }
    // Spraying puts a quarter on it.
    EXPECT_THAT(SecondsOf(Run(m_fourSpines, {"network.routing=spray"}).flows[0].finish),
                IsWithin(0.01, m_bits / 4 / 1e9));
}

TEST_F(ChangingLinks, AFluidFlowletKeepsOnePathUntilItPauses)
{
    NetworkConfig config;
    config.transport = "fluid";
    config.routing = "flowlet";
    const Testbed testbed(LeafSpine().Leaves(2).Spines(4).HostsPerLeaf(1).FabricRate("25Gbps"),
                          config);
    const auto countSpinesUsed = [&] {
        const Topology& topology = testbed.transport->GetTopology();
        const std::vector<LinkId>& links = topology.GetLinksFrom(topology.FindNode("leaf0"));
        return std::count_if(links.begin(), links.end(), [&](LinkId link) {
            return !topology.IsHost(topology.GetLinks()[link].to) &&
                   testbed.transport->GetLinkStats(link).bytes > 0;
        });
    };
    const Ptr<Connection> connection = testbed.Connect(0, 1);
    double end = 0;
    for (int message = 0; message < 40; ++message)
    {
        connection->Send(1'000'000, NoteTime(end));
        Simulator::Run();
    }
    EXPECT_THAT(end, IsWithin(0.03, 40 * CountWireBits(1'000'000) / 25e9));
    EXPECT_EQ(countSpinesUsed(), 1);
    for (int message = 0; message < 40; ++message)
    {
        connection->Send(1'000'000, [] { Simulator::Stop(MicroSeconds(60)); });
        Simulator::Run();
    }
    // 40 draws miss a spine with a chance of 4e-5.
    EXPECT_EQ(countSpinesUsed(), 4);
}

class FirstPort : public LoadBalancer
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid = TypeId("ns3::dml::test::FirstPort")
                                      .SetParent<LoadBalancer>()
                                      .AddConstructor<FirstPort>();
        return tid;
    }

    size_t Choose(const RouteRequest& /*packet*/, const std::vector<PortView>& /*ports*/) override
    {
        return 0;
    }
};

TEST_F(ChangingLinks, FluidRefusesARoutingThatItCannotModel)
{
    const std::string name = FirstPort::GetTypeId().GetName();
    EXPECT_THAT([&] { Run(m_fourSpines, {"network.routing=" + name}); },
                FailsWith("network.routing: fluid cannot model '" + name + "'"));
}

} // namespace
} // namespace ns3::dml::test
