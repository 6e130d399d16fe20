// SPDX-License-Identifier: GPL-2.0-only

#include "../record/dml-record-test-support.h"

#include "ns3/dml-flow-file.h"

namespace ns3::dml::test
{

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class FlowFiles : public RecordedRun
{
  protected:
    /// A line for each flow: src, dst, class, port, bytes and start in ns.
    std::string List(const std::string& text, const FlowFileOptions& options = {}) const
    {
        std::string list;
        for (const FlowSpec& flow : ReadFlowFile(m_folder.Write("f.txt", text), options).flows)
        {
            list += detail::Concat(flow.source,
                                   ' ',
                                   flow.destination,
                                   ' ',
                                   flow.priority ? std::to_string(*flow.priority) : "-",
                                   ' ',
                                   flow.port,
                                   ' ',
                                   flow.isEndless ? "endless" : std::to_string(flow.bytes),
                                   ' ',
                                   flow.start.GetNanoSeconds(),
                                   '\n');
        }
        return list;
    }

    Results RunFile(const std::string& text, const std::vector<std::string>& overrides = {}) const
    {
        m_folder.Write("f.txt", text);
        return Run(R"(
topology: {kind: leaf-spine, leaves: 2, spines: 2, hosts_per_leaf: 4}
flows: {file: f.txt}
)",
                   overrides);
    }

    WarningLog m_warnings;
};

TEST_F(FlowFiles, HpccAndConWeaveAreToldApartHoweverTheyAreSaved)
{
    for (const char* text :
         {"2\n1 0 3 100 6000000000 2.000000123\n2 0 5 100 1000000000000 2\n",
          "2\n1 0 3 6000000000 2.000000123\n2 0 5 1000000000000 2",
          "\xef\xbb\xbfMy flows\r\n2 \r\nsrc dst pg size start\r\n\r\n1\t0\t3\t6e9\t2.000000123 # "
          "big\r\n2 0 5 1e12 2.0\r\n\r\nFirst line: # of flows\r\nsrc0 dst0 3 dst_port0 size0 "
          "start_time0\r\n",
          "2;;;;;\n1;0;3;100;6000000000;2,000000123\n2;0;5;100;1000000000000;2\n"})
    {
        EXPECT_EQ(List(text), "1 0 3 100 6000000000 2000000123\n2 0 5 100 endless 2000000000\n")
            << text;
    }
    EXPECT_EQ(List("1\n1 0 3 200 9 1.5", {"hpcc", "us", 0}), "1 0 0 200 9 1500\n");
    EXPECT_THAT(m_warnings.messages, IsEmpty());
}

TEST_F(FlowFiles, HtsimTakesKeywordsInAnyOrderAndTheStartUnitAsAnOption)
{
    const std::string text =
        "# mine\r\nNodes 4\r\nConnections 2\r\nTriggers 0\r\n\r\n"
        "3->0 size 500 id 7 start 2000.000000\r\n1->2\tStart 0  size 0\r\nEach row is SRC->DST\r\n";
    EXPECT_EQ(List(text, {"auto", "us"}), "3 0 - 100 500 2000000\n1 2 - 100 endless 0\n");
    EXPECT_EQ(List(text, {"htsim", "ps"}), "3 0 - 100 500 2\n1 2 - 100 endless 0\n");
    EXPECT_THAT(m_warnings.messages, IsEmpty());
    EXPECT_EQ(List(text), List(text, {"htsim", "ps"}));
    EXPECT_THAT(m_warnings.messages, ElementsAre(HasSubstr("`start` is taken as picoseconds")));
}

TEST_F(FlowFiles, HtsimPrioKeepsItsOrder)
{
    EXPECT_EQ(List("Connections 4\n0->1 start 0 size 1 prio 500\n0->1 start 0 size 1\n0->1 start 0 "
                   "size 1 prio 20\n0->1 start 0 size 1 prio 500\n"),
              "0 1 1 100 1 0\n0 1 2 100 1 0\n0 1 0 100 1 0\n0 1 1 100 1 0\n");
}

TEST_F(FlowFiles, Ns3RdmaCountsPacketsAndIsToldFromHpcc)
{
    EXPECT_EQ(List("1\n0 2 3 5000 2.0 8.0\n"), "0 2 3 100 5000000 2000000000\n");
    EXPECT_EQ(List("1\n0 2 3 10000000 2 9.5\n"), "0 2 3 100 10000000000 2000000000\n");
    EXPECT_EQ(List("2\n0 2 3 100 2 8\n1;2;3;7;2,5;8\n"),
              "0 2 3 100 100000 2000000000\n1 2 3 100 7000 2500000000\n");
    EXPECT_EQ(List("2\n0 2 3 80 1 2.0\n0 2 3 80 9 2.0\n"),
              "0 2 3 80 1 2000000000\n0 2 3 80 9 2000000000\n");
    EXPECT_EQ(List("1\n0 2 3 80 1 2000\n", {"auto", "ns"}), "0 2 3 80 1 2000\n");
    EXPECT_EQ(List("1\n0 2 3 100 2 8\n", {"ns3-rdma"}), "0 2 3 100 100000 2000000000\n");
    EXPECT_THAT(m_warnings.messages, IsEmpty());

    EXPECT_EQ(List("1\n0 2 3 5000 2 8\n"), "0 2 3 100 5000000 2000000000\n");
    EXPECT_EQ(List("1\n0 2 3 100 1 2.0\n"), "0 2 3 100 1 2000000000\n");
    EXPECT_THAT(m_warnings.messages,
                ElementsAre(HasSubstr("read as ns3-rdma"), HasSubstr("read as hpcc")));
    EXPECT_THAT([&] { RunFile("1\n0 2 3 5 2.0 2.0"); },
                FailsWith("f.txt:2: stop: must come after"));
}

TEST_F(FlowFiles, Ns3RdmaFlowsEndWithTheirPacketsOrAtTheirStop)
{
    for (const std::string transport : {"rdma", "fluid"})
    {
        const Results results = RunFile(
            "2\n0 1 3 5000 2.0 8.0\n2 3 3 10000000 2.0 2.001\n",
            {"network.transport=" + transport, "network.payload=1000B", "network.overhead=48B"});
        EXPECT_EQ(results.outcome, Outcome::Finished);
        const std::vector<Row> flows = ReadTable("flows.csv");
        EXPECT_EQ(flows.at(0).at("bytes"), "5000000");
        EXPECT_EQ(std::stod(flows[0].at("start_s")), 2);
        EXPECT_THAT(std::stod(flows[0].at("fct_s")), IsWithin(0.02, 5000 * 1048 * 8 / 100e9));
        EXPECT_THAT(std::stod(flows.at(1).at("bytes")), IsWithin(0.01, 100e9 / 8 * 1e-3 / 1.048));
        EXPECT_THAT(std::stod(flows[1].at("fct_s")), IsWithin(1e-6, 1e-3));
    }
    EXPECT_THAT(m_warnings.messages, IsEmpty());
}

TEST_F(FlowFiles, TheDeclaredCountIsObeyedWithAWarning)
{
    EXPECT_EQ(List("1\n1 0 3 9 0\n2 0 3 9 0\n"), "1 0 3 100 9 0\n");
    EXPECT_EQ(List("3\n1 0 3 9 0\n"), "1 0 3 100 9 0\n");
    EXPECT_EQ(List("Nodes 3\nConnections 1\n1->0 start 0 size 9\n2->0 start 0 size 9"),
              "1 0 - 100 9 0\n");
    EXPECT_THAT(m_warnings.messages,
                ElementsAre(HasSubstr("f.txt:1: declares 1 flows but lists 2"),
                            HasSubstr("f.txt:1: declares 3 flows but lists 1"),
                            HasSubstr("f.txt:2: declares 1 flows but lists 2")));
}

TEST_F(FlowFiles, ErrorsNameLineAndCause)
{
    const std::string htsim = "Nodes 8\nConnections 1\n";
    for (const auto& fault : std::vector<std::pair<std::string, std::string>>{
             {"", "f.txt:1: there is no header"},
             {"0\n1 0 3 9 0",
              "f.txt:1: there is no flow: the header declares 0 and the file lists 1"},
             {"5000000000\n", "f.txt:1: flows: 5000000000 is above the limit of 10000000"},
             {"1 0 3 100 9 0\n", "f.txt:1: expected the number of flows"},
             {"2\n1 0 3 100 9 0\n1 0 3 9 0", "f.txt:3: expected a flow, `src dst class port bytes"},
             {"1\n1 0 3 70000 9 0", "f.txt:2: port: 70000 is above the limit of 65535"},
             {"1\n1 0 3 9 -1", "f.txt:2: start: '-1' is negative"},
             {"1\n1 0 3 9 2,000", "f.txt:2: start: '2,000' could be a decimal"},
             {"1\n1 0 3 9 1e30", "f.txt:2: start: 1e+30 s is beyond"},
             {"1\n1 0 3 0 0", "f.txt:2: size: a flow needs at least one byte"},
             {"1\n\n1 8 3 9 0", "f.txt:3: dst: there is no host 8"},
             {"1\n1 1 3 9 0", "f.txt:2: dst: a flow must go to another host"},
             {"1\n1 0 8 9 0", "f.txt:2: priority: 8 is beyond the network's classes"},
             {"Nodes 9000000000\n", "f.txt:1: nodes: 9000000000 is above the limit"},
             {"Nodes 8\n0->1 start 0 size 1", "f.txt:2: `Connections C` must come before"},
             {htsim + "0->8 start 0 size 1", "f.txt:3: there is no node 8 among 8"},
             {htsim + "0 -> 1 start 0 size 1", "f.txt:3: expected SRC->DST"},
             {htsim + "0->1 size 1", "f.txt:3: start: a value is required"},
             {htsim + "0->1 start 0 size", "f.txt:3: size: a value is required"},
             {htsim + "0->1 start 0 size 1 size 2", "f.txt:3: size: is given twice"},
             {htsim + "0->1 start 0 sise 1",
              "f.txt:3: unknown keyword 'sise'; did you mean 'size'"},
             {htsim + "Failures 1", "f.txt:3: failures: htsim's failures are not supported"}})
    {
        EXPECT_THAT([&] { RunFile(fault.first); }, FailsWith(fault.second)) << fault.first;
    }
    EXPECT_THAT([&] { RunFile("1\n1 0 3 9 0", {"flows.format=htsim"}); },
                FailsWith("f.txt:1: the htsim format begins with"));
    EXPECT_THAT([&] { RunFile("1\n1 0 3 9 0", {"flows.cc=dcqn"}); },
                FailsWith("flows.cc: unknown"));
}

TEST_F(FlowFiles, TheOrderOfRowsChangesOnlyTheIds)
{
    std::string forward;
    std::string backward;
    for (uint32_t i = 0; i < 12; ++i)
    {
        const std::string row =
            detail::Concat(i % 4, ' ', 4 + i % 3, " 3 ", 100'000 + i, i < 8 ? " 0\n" : " 1e-6\n");
        forward += row;
        backward.insert(0, row);
    }
    const Results first = RunFile("12\n" + forward);
    const std::string fct = m_folder.Read("out/fct.txt");
    const Results second = RunFile("12\n" + backward);
    for (size_t i = 0; i < 12; ++i)
    {
        EXPECT_EQ(first.flows.at(i).bytes, 100'000 + i);
        EXPECT_EQ(first.flows.at(i).finish, second.flows.at(11 - i).finish);
    }
    EXPECT_EQ(m_folder.Read("out/fct.txt"), fct);
}

TEST_F(FlowFiles, SeveralClassesWarnOfStrictService)
{
    const std::string text = "2\n1 0 3 9 0\n2 0 4 9 0";
    RunFile(text, {"network.class_service=round-robin"});
    RunFile(text, {"flows.priority=3"});
    EXPECT_THAT(m_warnings.messages, IsEmpty());
    EXPECT_EQ(RunFile(text).flows.at(1).priority, 4U);
    EXPECT_THAT(m_warnings.messages, ElementsAre(HasSubstr("HPCC's switches serve them in turn")));
}

TEST_F(FlowFiles, TheWrittenScenarioRepeatsTheRun)
{
    m_folder.Write("t.txt", "4 1 3\n0\n0 1 1Gbps 1us 0\n0 2 1Gbps 1us 0.01\n0 3 1Gbps 1us 0\n");
    const Results first = RunFile("Connections 2\n1->2 start 5 size 90000\n3->2 start 9 size 0\n",
                                  {"topology={kind: file, file: t.txt}", "flows.start_unit=us"});
    const std::string fct = m_folder.Read("out/fct.txt");
    Scenario again = LoadScenario(m_folder.Path("out/scenario.yaml"));
    EXPECT_THAT(again.notes,
                testing::IsSupersetOf({HasSubstr("topology in the hpcc format"),
                                       HasSubstr("starts in us, from 0.000005000 s")}));
    const Results second = again.simulation.Run();
    EXPECT_EQ(FormatTables(second), FormatTables(first));
    second.Write(m_folder.Path("again"));
    EXPECT_EQ(m_folder.Read("again/scenario.yaml"), m_folder.Read("out/scenario.yaml"));
    EXPECT_EQ(m_folder.Read("again/fct.txt"), fct);
}

TEST_F(FlowFiles, ThePublishedListsLoadAndRun)
{
    DML_REQUIRE_DATA(folder, "network/");
    // Flows, and the sums of their sizes, sources and destinations, by a script.
    for (const auto& [name, expected] : std::map<std::string, std::array<uint64_t, 4>>{
             {"hpcc/flow.txt", {2, 400'000'000, 5, 2}},
             {"htsim/perm_16n_16c_2MB.cm", {16, 32'000'000, 120, 120}},
             {"htsim/incast_128.cm", {127, 254'000'000, 8095, 4191}},
             {"htsim/collateral_incast.cm", {64, 0, 25'568, 0}}})
    {
        const bool isHpcc = name == "hpcc/flow.txt";
        const Results results = Run(detail::Concat(
            "flows: {file: '",
            folder,
            name,
            "'}\n",
            isHpcc ? "stop: 2.0001\ntopology: {kind: file, file: '" + folder + "hpcc/topology.txt'}"
                   : "stop: 100us\ntopology: {kind: star, hosts: 432}"));
        std::array<uint64_t, 4> totals{results.flows.size()};
        for (const FlowResult& flow : results.flows)
        {
            totals[1] += flow.isEndless ? 0 : flow.bytes;
            totals[2] += flow.source;
            totals[3] += flow.destination;
        }
        EXPECT_EQ(totals, expected) << name;
        EXPECT_EQ(results.outcome, Outcome::Stopped) << name;
        // At least one link of 100 Gb/s has been busy for most of 100 us.
        EXPECT_GT(results.transport.payloadBytes, 1'000'000U) << name;
    }
    EXPECT_THAT(m_warnings.messages,
                ElementsAre(HasSubstr("declares 65 links but lists 256"),
                            HasSubstr("declares 2 flows but lists 256")));
}

TEST_F(FlowFiles, ThePublishedDistributionsLoadAndRun)
{
    DML_REQUIRE_DATA(folder, "network/conweave/");
    // The means are by the trapezoid rule, in a script.
    for (const auto& [name, mean] :
         std::map<std::string, double>{{"cdf/AliStorage2019.txt", 40'869.8},
                                       {"cdf/FbHdp2015.txt", 121'848.942},
                                       {"cdf/GoogleRPC2008.txt", 2'967.891},
                                       {"cdf/Solar2022.txt", 39'423.505}})
    {
        EXPECT_NEAR(ReadFlowSizes(folder + name).GetMean(), mean, 1e-3);
        // 32 hosts at a tenth of 12.5 GB/s start 100 flows on average.
        const Results results =
            Run(detail::Concat("topology: {kind: file, file: '",
                               folder,
                               "fat_k4_100G_OS2.txt'}\n",
                               "background: [{kind: poisson, load: 0.1, sizes: '",
                               folder,
                               name,
                               "', until: ",
                               100 * mean / (32 * 1.25e9),
                               "}]"));
        EXPECT_EQ(results.outcome, Outcome::Finished);
        EXPECT_NEAR(results.flows.size(), 100, 40) << name;
    }
}

} // namespace ns3::dml::test
