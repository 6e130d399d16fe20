// SPDX-License-Identifier: GPL-2.0-only

#include "../record/dml-record-test-support.h"

#include "ns3/dml-iteration-estimate.h"
#include "ns3/dml-topology-file.h"

#include <zlib.h>

namespace ns3::dml::test
{

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Switches 0 and 3 with hosts 1, 2 and 4, without the header.
const std::string TWO_RACKS = "0 3\n"
                              "0 1 100Gbps 0.001ms 0\n"
                              "2 0 25000000000 1000ns 0.000000\n"
                              "0 3 400000000000.0 0.000025ms 0.001\n"
                              "3 4 100Gbps 2us 0\n";

class TopologyFiles : public RecordedRun
{
  protected:
    TopologyFile Read(const std::string& text, const std::string& format = "auto") const
    {
        return ReadTopologyFile(m_folder.Write("t.txt", text), format, false);
    }

    static std::string ListLinks(const Topology& topology)
    {
        std::string list;
        for (LinkId id = 0; id < topology.GetLinks().size(); id += 2)
        {
            const LinkSpec& link = topology.GetLinks()[id];
            list += detail::Concat(topology.GetName(link.from),
                                   ' ',
                                   topology.GetName(link.to),
                                   ' ',
                                   link.rate / 1e9,
                                   ' ',
                                   link.delay.GetNanoSeconds(),
                                   ' ',
                                   link.loss,
                                   '\n');
        }
        return list;
    }

    const std::string m_twoRacksLinks = "switch0 host1 100 1000 0\n"
                                        "switch0 host2 25 1000 0\n"
                                        "switch0 switch3 400 25 0.001\n"
                                        "switch3 host4 100 2000 0\n";
    WarningLog m_warnings;
};

TEST_F(TopologyFiles, TheHeaderTellsTheFormat)
{
    for (const auto& [header, format] : std::map<std::string, std::string>{
             {"5 2 4\n", "hpcc"},
             {"5 2 1 4\n", "ns3-datacenter"},
             {"5 2 1 4 25000000000 100000000000\n", "ns3-datacenter"},
             {"5 1 0 2 4 H100\n", "simai"}})
    {
        const TopologyFile file = Read(header + TWO_RACKS);
        EXPECT_EQ(file.format, format);
        EXPECT_EQ(ListLinks(file.topology), m_twoRacksLinks) << header;
        EXPECT_THAT(file.description,
                    testing::AllOf(HasSubstr(format), HasSubstr("bare rates are bit/s")));
    }
    EXPECT_EQ(ListLinks(Read("5 1 0 2 4 4090\n" + TWO_RACKS, "simai").topology), m_twoRacksLinks);
    EXPECT_THAT([&] { Read("5 2 4\n" + TWO_RACKS, "simai"); },
                FailsWith("t.txt:1: expected the header `nodes GPUs"));
    EXPECT_THAT(m_warnings.messages, IsEmpty());
}

TEST_F(TopologyFiles, AMessyFileIsReadAsAClean)
{
    for (const char* text :
         {"\xef\xbb\xbfMy 2 racks\r\n\r\n5\t2\t4 # counts\r\n3\r\n0 \r\n4 3 100Gbps 2us 0\r\n// "
          "the core\r\n3 0 400 Gbps 25 ns 1e-3\r\n\r\n0 2 25Gb/s 1us 0\r\n0\xc2\xa0"
          "1 100gbps 1us 0\r\n3 hosts in all\r\n...",
          "5;2;4;;\n0;3;;;\n0;1;100Gbps;0,001ms;0\n0;2;2,5E+10;1us;0\n;;;;\n0;3;400Gbps;25ns;0,"
          "001\n3;4;\"100Gbps\";2us;0",
          "5,2,4,,\n0,3,,,\n0,1,100Gbps,1us,0\n0,2,25Gbps,1us,0\n0,3,400Gbps,25ns,0.001\n3,4,"
          "100Gbps,2us,0\n"})
    {
        EXPECT_EQ(ListLinks(Read(text).topology), m_twoRacksLinks) << text;
    }
    gzFile packed = gzopen(m_folder.Path("packed").c_str(), "wb");
    gzputs(packed, ("5 2 4\n" + TWO_RACKS).c_str());
    gzclose(packed);
    EXPECT_EQ(ListLinks(ReadTopologyFile(m_folder.Path("packed")).topology), m_twoRacksLinks);
    EXPECT_THAT(m_warnings.messages, IsEmpty());
}

TEST_F(TopologyFiles, TheDeclaredCountIsObeyedWithAWarning)
{
    EXPECT_THAT(Read("5 2 3\n" + TWO_RACKS).topology.GetHosts(), ElementsAre(1, 2));
    EXPECT_EQ(ListLinks(Read("5 2 9\n" + TWO_RACKS).topology), m_twoRacksLinks);
    EXPECT_THAT(m_warnings.messages,
                ElementsAre(HasSubstr("t.txt:1: declares 3 links but lists 4; only the first 3"),
                            HasSubstr("host 4 has no link and is left out"),
                            HasSubstr("t.txt:1: declares 9 links but lists 4")));
}

TEST_F(TopologyFiles, ErrorsNameLineAndCause)
{
    for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
             {"", "t.txt:1: there is no header"},
             {"3 1\n", "t.txt:1: expected a header of 3, 4 or 6 numbers"},
             {"4000000000 1 1\n", "t.txt:1: nodes: 4000000000 is above the limit of 200000"},
             {"3 1 99999999999\n", "t.txt:1: links: 99999999999 is above the limit of 500000"},
             {"3 3 2\n", "t.txt:1: 3 nodes with 3 switches among them leave no host"},
             {"4 2 2\n0\n0 1 1Gbps 1us 0\n", "t.txt:3: the header declares 2 switches, but only 1"},
             {"4 1 2\n0 1\n", "t.txt:2: the header declares 1 switches, but this row"},
             {"4 2 2\n1 1\n", "t.txt:2: switch id: 1 is listed twice"},
             {"3 1 2\n0\n", "t.txt:1: there is no link"},
             {"3 2 1\n0 1\n0 1 1Gbps 1us 0", "t.txt:1: no link reaches a host"},
             {"3 1 2\n0\n\n0 3 1Gbps 1us 0\n", "t.txt:4: link: there is no node 3"},
             {"3 1 2\n0\nO 1 1Gbps 1us 0\n", "t.txt:3: link: 'O'"},
             {"3 1 2\n0\n1 1 1Gbps 1us 0\n", "t.txt:3: a link needs two different nodes"},
             {"3 1 2\n0\n0 1 1Gbps 1us\n", "t.txt:3: expected a link"},
             {"3 1 2\n0\n0 1 1Gbps 1us 0 7\n", "t.txt:3: expected a link"},
             {"3 1 2\n0\n0 1 100 1us 0\n", "t.txt:3: rate: 100bps is not between"},
             {"3 1 2\n0\n0 1 1,000Mbps 1us 0\n", "t.txt:3: rate: '1,000Mbps' could be a decimal"},
             {"3 1 2\n0\n0 1 1Gbps 1000 0\n", "t.txt:3: delay: must be between 0 and 10s"},
             {"3 1 2\n0\n0 1 1Gbps 1us 2\n", "t.txt:3: error rate: must be a chance"}})
    {
        const std::string path = m_folder.Write("t.txt", text);
        EXPECT_THAT([&] { ReadTopologyFile(path); }, FailsWith(message)) << text;
    }
}

TEST_F(TopologyFiles, HostsKeepTheirIdsInFlowsJobsAndResults)
{
    m_folder.Write("t.txt", "5 2 4\n" + TWO_RACKS);
    const std::string yaml = R"(
topology: {kind: file, file: t.txt}
flows: [{src: 4, dst: 2, size: 1000}]
jobs:
- {model: {gradient: 1000, compute: 1us}, workers: 2, iterations: 1, hosts: [4, 1]}
- {model: {gradient: 1000, compute: 1us}, workers: 3, iterations: 1}
)";
    EXPECT_EQ(Run(yaml).outcome, Outcome::Finished);
    EXPECT_EQ(ReadTable("flows.csv").at(0).at("src"), "4");
    EXPECT_THAT(m_folder.Read("out/decisions.csv"),
                testing::AllOf(HasSubstr("place,4 1,"), HasSubstr("place,1 2 4,")));
    EXPECT_THAT(m_folder.Read("out/links.csv"), HasSubstr("host4,switch3,"));
    EXPECT_THAT([&] { Run(yaml, {"flows.0.dst=3"}); },
                FailsWith("there is no host 3; that is switch3"));
}

TEST_F(TopologyFiles, ALinkLosesItsShareOfPackets)
{
    m_folder.Write("t.txt", "4 1 2\n2\n0 2 100Gbps 1us 0\n1 2 100Gbps 1us 0.05\n");
    const Results results = Run(R"(
topology: {kind: file, file: t.txt}
network: {cc: none, payload: 1000, recovery: selective, ack_every: 1}
flows: [{src: 0, dst: 1, size: 4MB}]
)");
    // Four standard deviations. Links 2 and 3 are those of host 1.
    EXPECT_THAT(static_cast<double>(results.links.at(3).drops),
                IsWithin(0.28, 0.05 * results.transport.dataPackets));
    EXPECT_EQ(results.links.at(0).drops, 0U);
}

TEST_F(TopologyFiles, TwoUplinksAreBothUsed)
{
    m_folder.Write("t.txt",
                   "4 2 4\n2 3\n0 2 8Gbps 0 0\n0 3 8Gbps 0 0\n1 2 8Gbps 0 0\n1 3 8Gbps 0 0");
    const std::string yaml = R"(
topology: {kind: file, file: t.txt}
network: {cc: none, overhead: 0, payload: 1000}
flows: [{src: 0, dst: 1, size: 1MB}]
)";
    EXPECT_THAT(SecondsOf(Run(yaml).flows[0].finish), IsWithin(0.01, 0.5e-3));
    EXPECT_THAT(SecondsOf(Run(yaml, {"network.stripe=false"}).flows[0].finish),
                IsWithin(0.01, 1e-3));
}

TEST_F(TopologyFiles, GpusOfAServerUseItsNvSwitchAndRelayNothing)
{
    // Servers {0, 1} and {2, 3}. Switch 6 joins GPUs 0, 1 and 2; GPU 3 has no NIC.
    m_folder.Write("t.txt",
                   "7 2 2 1 7 A100\n4 5 6\n"
                   "0 4 80Gbps 0 0\n1 4 80Gbps 0 0\n2 5 80Gbps 0 0\n3 5 80Gbps 0 0\n"
                   "0 6 8Gbps 0 0\n1 6 8Gbps 0 0\n2 6 8Gbps 0 0\n");
    const std::string yaml = R"(
topology: {kind: file, file: t.txt}
network: {cc: none, overhead: 0, payload: 1000}
flows: [{src: 0, dst: 1, size: 1MB}, {src: 0, dst: 2, size: 1MB}]
)";
    const Results results = Run(yaml);
    EXPECT_THAT(SecondsOf(results.flows[0].finish), IsWithin(0.01, 0.1e-3));
    EXPECT_THAT(SecondsOf(results.flows[1].finish), IsWithin(0.01, 1e-3));
    EXPECT_THAT(m_warnings.messages,
                ElementsAre(HasSubstr("no route through switches joins 0 and 3")));
    EXPECT_THAT([&] { Run(yaml, {"flows.1.dst=3"}); },
                FailsWith("flows[1].dst: no route leads from host 0 to host 3"));
    Run(yaml, {"hosts.gpus=8"});
    EXPECT_THAT(m_warnings.messages.back(), HasSubstr("each host of this topology is one GPU"));
}

TEST_F(TopologyFiles, AnEstimateTakesNvLinkOnlyWithinAServer)
{
    const Topology topology = Read("5 2 1 1 5 A100\n3 4\n0 3 80Gbps 0 0\n1 3 80Gbps 0 0\n"
                                   "0 4 8Gbps 0 0\n1 4 8Gbps 0 0\n2 4 8Gbps 0 0\n")
                                  .topology;
    const auto estimate = [&](uint32_t workers) {
        const Job job = Job(ModelProfile{"m", 3'000'000, Time(0)}).Workers(workers);
        NetworkConfig network;
        network.overhead = 0;
        return detail::EstimateIterationAlone(job.GetSpec(), topology, network);
    };
    // A ring sends 2 (n - 1) / n of the gradient from each worker.
    EXPECT_EQ(estimate(2), MicroSeconds(300));
    EXPECT_EQ(estimate(3), MilliSeconds(4));
}

TEST_F(TopologyFiles, TwoHostsNeedNoSwitch)
{
    m_folder.Write("t.txt", "2 0 1\n\n0 1 8Gbps 0 0\n");
    const Results results = Run(R"(
topology: {kind: file, file: t.txt}
network: {overhead: 0, payload: 1000}
flows: [{src: 0, dst: 1, size: 1MB}]
)");
    EXPECT_THAT(SecondsOf(results.flows[0].finish), IsWithin(0.01, 1e-3));
}

/// The totals were summed from the files by a script.
struct PublishedTopology
{
    std::string file;
    size_t hosts;
    NodeId firstHost;
    size_t switches;
    size_t links;
    double gigabits;
    int64_t nanoseconds;
};

TEST_F(TopologyFiles, ThePublishedOnesLoadAndRun)
{
    DML_REQUIRE_DATA(folder, "network/");
    for (const PublishedTopology& expected : std::vector<PublishedTopology>{
             {"hpcc/fat.txt", 320, 0, 56, 480, 96'000, 480'000},
             {"hpcc/topology.txt", 65, 1, 1, 65, 6'500, 65'000},
             {"hpcc/ali_32host_10rack.txt", 320, 0, 28, 800, 32'000, 800'000},
             {"conweave/fat_k4_100G_OS2.txt", 32, 0, 20, 64, 6'400, 64'000},
             {"conweave/leaf_spine_128_100G_OS2.txt", 128, 0, 16, 192, 19'200, 192'000},
             {"simai/Spectrum-X_128g_8gps_400Gbps_A100", 128, 0, 88, 768, 524'800, 323'200}})
    {
        SCOPED_TRACE(expected.file);
        const Topology topology = ReadTopologyFile(folder + expected.file, "auto", false).topology;
        EXPECT_EQ(topology.GetHosts().size(), expected.hosts);
        EXPECT_EQ(topology.GetHosts().front(), expected.firstHost);
        EXPECT_EQ(topology.GetNodeCount(), expected.hosts + expected.switches);
        EXPECT_EQ(topology.GetLinks().size(), 2 * expected.links);
        double rates = 0;
        Time delays;
        for (const LinkSpec& link : topology.GetLinks())
        {
            rates += link.rate;
            delays += link.delay;
        }
        EXPECT_EQ(rates, 2e9 * expected.gigabits);
        EXPECT_EQ(delays.GetNanoSeconds(), 2 * expected.nanoseconds);

        Simulation simulation(topology);
        simulation.AddFlow({topology.GetHosts().back(), expected.firstHost, 100'000});
        simulation.Submit(
            Job(ModelProfile{"tiny", 100'000, MicroSeconds(1)}).Workers(20).Iterations(1));
        EXPECT_EQ(simulation.Run().CountJobs(JobStatus::Finished), 1U);
    }
    EXPECT_THAT(m_warnings.messages,
                ElementsAre(HasSubstr("topology.txt:1: declares 65 links but lists 256")));
}

} // namespace ns3::dml::test
