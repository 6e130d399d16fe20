// SPDX-License-Identifier: GPL-2.0-only

#include "../record/dml-record-test-support.h"
#include "dml-test-network.h"

#include "ns3/dml-iteration-estimate.h"

namespace ns3::dml::test
{
namespace
{

class SeveralNics : public RecordedRun
{
  protected:
    /// The bytes on the links into @p host, NIC by NIC.
    static std::vector<double> GetReceived(const Results& results, const std::string& host)
    {
        std::vector<double> bytes;
        for (const LinkResult& link : results.links)
        {
            if (link.to == host)
            {
                bytes.push_back(static_cast<double>(link.bytes));
            }
        }
        return bytes;
    }

    const std::string m_rails = R"(
topology: {kind: rail, hosts: 4, nics: 8, hosts_per_leaf: 2, spines: 16, rate: 400Gbps, delay: 100ns}
flows: [{src: 0, dst: 2, size: 40MB}]
)";
    const double m_railBits = CountWireBits(40'000'000);
    const WarningLog m_warnings;
};

TEST_F(SeveralNics, EachNicOfARailSendsToItsOwnCounterpart)
{
    for (const std::string transport : {"rdma", "fluid", "tcp"})
    {
        for (const std::string routing : {"ecmp", "spray", "flowlet", "adaptive"})
        {
            SCOPED_TRACE(detail::Concat(transport, ", ", routing));
            const uint64_t bytes = transport == "tcp" ? 4'000'000 : 40'000'000;
            const Results results = Run(m_rails,
                                        {"network.transport=" + transport,
                                         "network.routing=" + routing,
                                         detail::Concat("flows.0.size=", bytes)});
            EXPECT_THAT(GetReceived(results, "host2"),
                        testing::Each(IsWithin(0.01, CountWireBits(bytes) / 8 / 8)));
            if (transport != "tcp")
            {
                EXPECT_THAT(SecondsOf(results.flows[0].finish),
                            IsWithin(0.02, m_railBits / 3200e9));
                EXPECT_NEAR(results.flows[0].GetSlowdown().value_or(0), 1, 0.01);
            }
        }
    }
}

TEST_F(SeveralNics, AnUnstripedConnectionReachesOneNicEvenWhenItIsSprayed)
{
    for (const std::string transport : {"rdma", "fluid", "tcp"})
    {
        const Results results = Run(m_rails,
                                    {"network={routing: spray, stripe: false}",
                                     "network.transport=" + transport,
                                     "flows.0.size=1MB"});
        EXPECT_THAT(GetReceived(results, "host2"), testing::Contains(0).Times(7)) << transport;
    }
}

TEST_F(SeveralNics, TheOthersShareTheTrafficOfANicThatHasFailedOrSlowedDown)
{
    for (const std::string transport : {"rdma", "fluid"})
    {
        for (const std::string routing : {"ecmp", "spray"})
        {
            for (const auto& [fault, rate] : {std::pair("[host0, leaf3], state: down", 2800e9),
                                              {"[host2, leaf11], state: down", 2800e9},
                                              {"[host2, leaf11], rate: 100Gbps", 2900e9}})
            {
                SCOPED_TRACE(detail::Concat(transport, ", ", routing, ", ", fault));
                const Results results =
                    Run(m_rails,
                        {"network={cc: none, routing: " + routing + "}",
                         "network.transport=" + transport,
                         "flows.0.start=1ms",
                         detail::Concat("faults=[{at: 0s, link: ", fault, "}]")});
                EXPECT_THAT(SecondsOf(results.flows[0].GetCompletionTime()),
                            IsWithin(0.02, m_railBits / rate));
                EXPECT_NEAR(results.flows[0].GetSlowdown().value_or(0), 1, 0.02);
            }
        }
    }
}

TEST_F(SeveralNics, HostsThatHaveLostDifferentRailsTalkAcrossThem)
{
    for (const std::string transport : {"rdma", "fluid", "tcp"})
    {
        const Results results = Run(R"(
topology: {kind: rail, hosts: 2, nics: 2, spines: 1, rate: 10Gbps}
faults:
  - {link: [host0, leaf0], at: 0s, state: down}
  - {link: [host1, leaf1], at: 0s, state: down}
flows: [{src: 0, dst: 1, size: 10MB, start: 1ms}]
)",
                                    {"network.transport=" + transport});
        EXPECT_THAT(SecondsOf(results.flows[0].GetCompletionTime()),
                    IsWithin(0.02, CountWireBits(10'000'000) / 10e9))
            << transport;
    }
}

TEST_F(SeveralNics, AMessageIsCutByTheUplinksRates)
{
    m_folder.Write("t.txt",
                   "4 2 4\n2 3\n0 2 100Gbps 1us 0\n1 2 100Gbps 1us 0\n"
                   "0 3 10Gbps 1us 0\n1 3 10Gbps 1us 0\n");
    const std::string yaml = "topology: {kind: file, file: t.txt}\n"
                             "flows: [{src: 0, dst: 1, size: 10MB}]\n";
    for (const auto& [transport, slack] : {std::pair("rdma", 0.01), {"fluid", 0.01}, {"tcp", 0.05}})
    {
        const Results results = Run(yaml, {detail::Concat("network.transport=", transport)});
        EXPECT_THAT(SecondsOf(results.flows[0].finish),
                    IsWithin(slack, CountWireBits(10'000'000) / 110e9))
            << transport;
    }
    const Topology topology = LoadScenario(m_folder.Path("s.yaml")).simulation.GetTopology();
    const Testbed testbed(topology);
    const Ptr<Connection> capped = testbed.Connect(0, 1);
    capped->SetRateLimit(55e9);
    double end = 0;
    capped->Send(10'000'000, NoteTime(end));
    Simulator::Run();
    EXPECT_THAT(end, IsWithin(0.01, CountWireBits(10'000'000) / 55e9));
}

TEST_F(SeveralNics, AServerWithFourNicsServesFourClientsWithOneAtTheirFullRates)
{
    Topology topology = Star().Hosts(5);
    for (int nic = 1; nic < 4; ++nic)
    {
        topology.AddLink(0, topology.FindNode("switch0"), 100e9, MicroSeconds(1));
    }
    for (const FlowResult& flow : RunFlows(topology, {}, MakeIncast(4, 10'000'000)).flows)
    {
        EXPECT_THAT(SecondsOf(flow.finish), IsWithin(0.01, CountWireBits(10'000'000) / 100e9));
    }
}

TEST_F(SeveralNics, TheInsideOfAHostIsAsFastAsItsNicsUnlessItIsSaidToBeSlower)
{
    const std::string yaml = R"(
topology: {kind: rail, hosts: 2, nics: 8, rate: 400Gbps}
network: {transport: fluid}
hosts: {gpus: 8}
jobs: [{model: {gradient: 1GB, compute: 1us}, workers: 16, iterations: 1}]
)";
    const uint64_t sent = 2 * 15 * 1'000'000'000ULL / 16;
    EXPECT_THAT(SecondsOf(Run(yaml).jobs[0].finish), IsWithin(0.01, CountWireBits(sent) / 3200e9));
    EXPECT_THAT(SecondsOf(Run(yaml, {"hosts.internal_rate=600Gbps"}).jobs[0].finish),
                IsWithin(0.01, 8.0 * sent / 600e9));
    // A group takes over what `hosts` says.
    EXPECT_THAT(
        SecondsOf(Run(yaml, {"hosts.internal_rate=800Gbps", "hosts.groups=[{first: 0, last: 1}]"})
                      .jobs[0]
                      .finish),
        IsWithin(0.01, 8.0 * sent / 800e9));
}

TEST_F(SeveralNics, AGpusTransfersWithinItsHostShareItsRate)
{
    const Topology host = Star().Hosts(2).Gpus(8);
    const double buffer = 8 * 750e6 / 600e9;
    for (const auto& [sync, buffers] : {std::pair("all-to-all", 7.0 / 8),
                                        {"reduce-scatter", 7.0 / 8},
                                        {"hierarchical", 2 * 7.0 / 8},
                                        // The server takes eight gradients in, then sends eight.
                                        {"ps", 16}})
    {
        Job job = Job(ModelProfile{"m", 750'000'000, Time(0)}).Workers(8).Iterations(1).Sync(sync);
        if (job.GetSpec().UsesServers())
        {
            job.ServerHosts({0});
        }
        EXPECT_THAT(SecondsOf(RunJobs(host, {}, {job}).jobs[0].finish),
                    IsWithin(1e-3, buffers * buffer))
            << sync;
        EXPECT_THAT(detail::EstimateIterationAlone(job.GetSpec(), host, {}).GetSeconds(),
                    IsWithin(1e-3, buffers * buffer))
            << sync;
    }
}

} // namespace
} // namespace ns3::dml::test
