// SPDX-License-Identifier: GPL-2.0-only

#include "dml-fluid-test-support.h"

#include "ns3/dml-internet.h"
#include "ns3/dml-scenario.h"
#include "ns3/double.h"

namespace ns3::dml::test
{

class FluidScenario : public testing::Test
{
  protected:
    Results Run(std::vector<std::string> overrides, const std::string& transport = "fluid") const
    {
        overrides.push_back("network.transport=" + transport);
        return LoadScenario(m_path, overrides).simulation.Run();
    }

    TemporaryFolder m_folder;
    WarningLog m_warnings;
    std::string m_path = m_folder.Write("s.yaml", R"(
topology: {kind: star, hosts: 4}
jobs: [{model: {gradient: 1MB, compute: 1ms}, workers: 2, iterations: 2}]
flows: [{src: 2, dst: 3, size: 1MB}]
)");
};

TEST_F(FluidScenario, PacketSettingsAreIgnoredWithOneWarning)
{
    const Results plain = Run({});
    EXPECT_THAT(m_warnings.messages, testing::IsEmpty());
    const Results tuned =
        Run({"network={cc: hpcc, pfc: true, buffer: 1kB, recovery: selective}", "jobs.0.cc=swift"});
    EXPECT_THAT(m_warnings.messages,
                testing::ElementsAre(testing::EndsWith("ignores cc, buffer, recovery")));
    EXPECT_EQ(FormatTables(tuned), FormatTables(plain));
}

TEST_F(FluidScenario, AJobsOwnAlgorithmIsWarnedOfToo)
{
    Run({"jobs.0.cc=swift"});
    EXPECT_THAT(m_warnings.messages, testing::ElementsAre(testing::EndsWith("ignores cc")));
}

TEST_F(FluidScenario, ANameThatNoTransportKnowsIsRefused)
{
    using testing::HasSubstr;
    for (const std::string key : {"network", "jobs.0", "flows.0"})
    {
        EXPECT_THAT([&] { Run({key + ".cc=dcqnc"}); },
                    testing::ThrowsMessage<Error>(HasSubstr("'dcqnc'; did you mean 'dcqcn'?")));
        EXPECT_THROW(Run({key + ".cc=ns3::Node"}), Error);
    }
    EXPECT_NO_THROW(Run({"network.cc=cubic", "jobs.0.cc=hpcc", "flows.0.cc=ns3::TcpHighSpeed"}));
}

TEST_F(FluidScenario, TheResolvedScenarioSwitchesBackToRdmasDefaults)
{
    const Results packets = Run({}, "rdma");
    m_folder.Write("s.yaml", Run({}).scenarioYaml);
    EXPECT_EQ(Run({}, "rdma").scenarioYaml, packets.scenarioYaml);
}

TEST_F(FluidScenario, WhatNeedsPacketsIsRefusedByName)
{
    for (const auto& refusal : std::vector<std::pair<std::string, std::string>>{
             {"record.pcap=[host0, switch0]", "record.pcap: the transport fluid has no packets"},
             {"record.queue=true", "record.queue: the transport fluid has no packets"},
             {"topology.loss=0.01", "network.transport: fluid cannot model link loss"},
             {"network.class_service=round-robin", "network.class_service: the transport fluid"}})
    {
        EXPECT_THAT([&] { Run({refusal.first}); }, FailsWith(refusal.second));
    }
    const Testbed bed(Star().Hosts(2), UsingFluid());
    EXPECT_THAT([&] { InstallInternet(bed.fabric); }, FailsWith("no IP traffic"));
    EXPECT_THAT([&] { bed.fabric->GetDevice(0)->Send(Create<Packet>(100), Address(), 0x0800); },
                FailsWith("no IP traffic"));
    EXPECT_THAT([&] { bed.fabric->GetChannel(0)->SetAttribute("LossRate", DoubleValue(0.1)); },
                FailsWith("no link loss"));
}

TEST_F(FluidScenario, MessagesAndAcknowledgementsAreRecorded)
{
    const Results results = Run({"record={messages: true, fct: true}"});
    results.Write(m_folder.Path("out"));
    // A header, the flow, and two chunks from each of two workers in each of two iterations.
    const std::string messages = m_folder.Read("out/messages.csv");
    EXPECT_EQ(std::count(messages.begin(), messages.end(), '\n'), 1 + 1 + 8);
    // The ACK crosses two links, in 1 us and 7 ns each.
    const int64_t acknowledged = std::llround(1e9 * SecondsOf(results.flows[0].finish)) + 2014;
    EXPECT_THAT(m_folder.Read("out/fct.txt"),
                testing::HasSubstr(detail::Concat(" 1000000 0 ", acknowledged, " ")));
}

} // namespace ns3::dml::test
