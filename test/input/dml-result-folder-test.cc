// SPDX-License-Identifier: GPL-2.0-only

#include "dml-test-network.h"
#include "dml-test-support.h"

#include "ns3/dml-result-directory.h"
#include "ns3/dml-scenario-inputs.h"
#include "ns3/dml-scenario.h"

namespace ns3::dml::test
{

class ResultFolder : public testing::Test
{
  protected:
    static constexpr const char* ONE_JOB = R"(topology: {kind: star, hosts: 2}
jobs: [{name: a, model: {gradient: 0, compute: 1s}, workers: 1, iterations: 2}]
)";

    Results Run(const std::string& file,
                const std::string& output,
                const std::vector<std::string>& overrides = {}) const
    {
        Scenario scenario = LoadScenario(m_folder.Path(file), overrides);
        scenario.simulation.PrepareResults(m_folder.Path(output));
        Results results = scenario.simulation.Run();
        results.Write(m_folder.Path(output));
        return results;
    }

    bool Holds(const std::string& name) const
    {
        return std::filesystem::exists(m_folder.Path(name));
    }

    void WriteReport() const
    {
        m_folder.Write("out/report/index.html", "page");
        m_folder.Write("out/report/.dml-report", "0123  index.html\n");
    }

    TemporaryFolder m_folder;
    WarningLog m_warnings;
};

TEST_F(ResultFolder, ARunReplacesItsOwnScenariosResultsAndTheirReport)
{
    m_folder.Write("s.yaml", ONE_JOB);
    Run("s.yaml", "out");
    WriteReport();
    Run("out/scenario.yaml", "again");
    Run("s.yaml", "out", {"jobs.a.name=b"});
    EXPECT_THAT(m_folder.Read("out/jobs.csv"), testing::HasSubstr("\nb,finished"));
    Run("out/scenario.yaml", "out");
    EXPECT_FALSE(Holds("out/report") || Holds("out/earlier-1"));
    EXPECT_THAT(m_warnings.messages, testing::IsEmpty());
}

TEST_F(ResultFolder, AnotherScenariosResultsAreKeptWithTheirReport)
{
    m_folder.Write("one/s.yaml", ONE_JOB);
    m_folder.Write("two/s.yaml", std::string("seed: 2\n") + ONE_JOB);
    Run("one/s.yaml", "out");
    WriteReport();
    const std::string summary = m_folder.Read("out/summary.json");
    Run("two/s.yaml", "out");
    EXPECT_EQ(m_folder.Read("out/earlier-1/summary.json"), summary);
    EXPECT_EQ(m_folder.Read("out/earlier-1/report/index.html"), "page");
    EXPECT_FALSE(Holds("out/report"));
    EXPECT_THAT(m_warnings.messages, testing::ElementsAre(testing::HasSubstr("another scenario")));
}

TEST_F(ResultFolder, WhatTheUserHasEditedIsKept)
{
    m_folder.Write("s.yaml", ONE_JOB);
    Run("s.yaml", "out");
    const std::string table = m_folder.Read("out/jobs.csv") + "my note\n";
    m_folder.Write("out/jobs.csv", table);
    Run("s.yaml", "out");
    EXPECT_EQ(m_folder.Read("out/earlier-1/jobs.csv"), table);

    WriteReport();
    m_folder.Write("out/report/mine.svg", "mine");
    Run("s.yaml", "out");
    EXPECT_EQ(m_folder.Read("out/earlier-2/report/mine.svg"), "mine");

    const std::string edited = m_folder.Read("out/scenario.yaml") + "stop: 1s\n";
    m_folder.Write("out/scenario.yaml", edited);
    for (const char* file : {"s.yaml", "out/scenario.yaml"})
    {
        EXPECT_THAT([&] { Run(file, "out"); }, FailsWith("has been edited"));
    }
    EXPECT_EQ(m_folder.Read("out/scenario.yaml"), edited);
}

TEST_F(ResultFolder, AFileThatAppearsDuringTheRunCostsNeitherItselfNorTheRun)
{
    Scenario scenario = LoadScenario(m_folder.Write("s.yaml", ONE_JOB));
    scenario.simulation.PrepareResults(m_folder.Path("out"));
    m_folder.Write("out/scenario.yaml", "mine");
    scenario.simulation.Run().Write(m_folder.Path("out"));
    EXPECT_EQ(m_folder.Read("out/earlier-1/scenario.yaml"), "mine");
    EXPECT_TRUE(Holds("out/summary.json"));
}

TEST_F(ResultFolder, RunsAgainElsewhereWithoutItsInputs)
{
    m_folder.Write("in/net/topology.txt", "3 1 2\n2\n0 2 100Gbps 1us 0\n1 2 100Gbps 1us 0\n");
    m_folder.Write("in/flows.txt", "1\n0 1 3 100 20000 0.001\n");
    m_folder.Write("in/sizes.txt", "1000 0\n9000 100\n");
    m_folder.Write("in/curves/loss.csv", "epoch,loss\n1,2.0\n2,1.0\n");
    m_folder.Write("in/tiny/graph.txt",
                   "node1 -- Linear -- forward_compute_time=1.0, backward_compute_time=2.0, "
                   "activation_size=10.0, parameter_size=4000.0\n");
    m_folder.Write("in/jobs/table.csv",
                   "name,arrival,workers,epochs,iterations_per_epoch,model.file,loss.file\n"
                   "t,0,2,2,1,../tiny/graph.txt,../curves/loss.csv\n");
    std::filesystem::copy(DML_SOURCE_DIR "/test/released/0.1.0/harmony/policy.txt",
                          m_folder.Path("in"));
    m_folder.Write("in/s.yaml", R"(topology: {kind: file, file: net/topology.txt}
scheduler: {placement: harmony}
trace: {file: jobs/table.csv}
flows: {file: flows.txt}
background: [{kind: poisson, sizes: sizes.txt, load: 0.01, until: 1ms}]
attributes: {ns3::dml::HarmonyPlacement::Policy: policy.txt}
)");
    Scenario scenario = LoadScenario(m_folder.Path("in/s.yaml"));
    std::filesystem::remove(m_folder.Path("in/sizes.txt"));
    const Results first = scenario.simulation.Run();
    first.Write(m_folder.Path("out"));
    std::filesystem::remove_all(m_folder.Path("in"));
    std::filesystem::rename(m_folder.Path("out"), m_folder.Path("moved"));

    EXPECT_EQ(FormatTables(Run("moved/scenario.yaml", "again")), FormatTables(first));
    EXPECT_EQ(first.GetJob("t").model, "tiny");
    EXPECT_EQ(first.GetJob("t").loss, 1.0);
    EXPECT_EQ(m_folder.Read("again/scenario.yaml"), m_folder.Read("moved/scenario.yaml"));
    Run("moved/scenario.yaml", "moved");
    EXPECT_EQ(FormatTables(Run("moved/scenario.yaml", "again")), FormatTables(first));
    EXPECT_FALSE(Holds("moved/earlier-1") || Holds("again/earlier-1"));
}

TEST_F(ResultFolder, AModelKeepsTheNameOfItsFolder)
{
    m_folder.Write("tiny/graph.txt",
                   "node1 -- Linear -- forward_compute_time=1.0, backward_compute_time=2.0, "
                   "activation_size=10.0, parameter_size=4000.0\n");
    m_folder.Write("s.yaml", ONE_JOB);
    Run("s.yaml", "out", {"jobs.a.model={file: tiny/graph.txt}"});
    EXPECT_EQ(Run("out/scenario.yaml", "again").GetJob("a").model, "tiny");
}

TEST_F(ResultFolder, AnInputThatIsNotCopiedIsChecked)
{
    const std::string loss = m_folder.Write("loss.csv", "epoch,loss\n1,2.0\n");
    const std::string table = "name,arrival,workers,epochs,iterations_per_epoch,model,loss.file\n"
                              "t,0,1,1,1,vgg16," +
                              loss + "\n";
    m_folder.Write("table.csv", table);
    // Past the limit, and quick to read: a policy's spaces count for nothing.
    std::filesystem::copy(DML_SOURCE_DIR "/test/released/0.1.0/harmony/policy.txt",
                          m_folder.Path());
    const std::string policy =
        m_folder.Read("policy.txt") + std::string(detail::ScenarioInputs::MOST_BYTES_OF_ONE, ' ');
    m_folder.Write("policy.txt", policy);
    m_folder.Write("s.yaml", ONE_JOB);
    Run("s.yaml",
        "out",
        {"trace.file=table.csv", "attributes.ns3::dml::HarmonyPlacement::Policy=policy.txt"});
    EXPECT_FALSE(Holds("out/scenario-inputs/policy.txt"));

    m_folder.Write("policy.txt", policy.substr(0, 100'000));
    EXPECT_THAT([&] { Run("out/scenario.yaml", "again"); },
                FailsWith("policy.txt: the file has changed"));
    const std::string shipped = "attributes=null";
    Run("out/scenario.yaml", "again", {shipped});
    m_folder.Write("loss.csv", "epoch,loss\n1,3.0\n");
    EXPECT_THAT([&] { Run("out/scenario.yaml", "again", {shipped}); },
                FailsWith("loss.csv: the file has changed"));
    EXPECT_EQ(Run("out/scenario.yaml", "again", {"checksums=null"}).GetJob("t").loss, 3.0);
}

TEST_F(ResultFolder, TheChecksumIsTheStandardCrc)
{
    // The check value of CRC-32/ISO-HDLC.
    EXPECT_EQ(detail::ChecksumFile(m_folder.Write("a", "123456789")), "9 bytes, CRC-32 cbf43926");
}

TEST_F(ResultFolder, OneOfTheFirstReleaseRunsAgainAndIsKept)
{
    std::filesystem::copy(DML_SOURCE_DIR "/test/released/0.1.0/run", m_folder.Path("out"));
    const std::string messages = m_folder.Read("out/messages.csv");
    const WarningLog warnings;
    const Results results = Run("out/scenario.yaml", "out");
    EXPECT_THAT(warnings.messages, testing::Not(testing::Contains(testing::HasSubstr("unused"))));
    EXPECT_THAT(SecondsOf(results.GetJob("short").finish), IsWithin(0.001, 2));
    EXPECT_EQ(results.GetJob("long").iterations, 2U);
    EXPECT_EQ(m_folder.Read("out/earlier-1/messages.csv"), messages);
}

TEST_F(ResultFolder, AFaultOfTheFirstReleaseStillRestoresTheRate)
{
    m_folder.Write("old.yaml", R"(
topology: {kind: star, hosts: 2}
network: {cc: none}
faults:
  - {link: [host0, switch0], at: 1ms, rate: 10Gbps, state: up}
  - {link: [host0, switch0], at: 2ms, state: up}
flows: [{src: 0, dst: 1, size: 50MB}]
attributes:
  ns3::dml::Switch::ResumeOffset: 3072
  ns3::dml::Swift::ResetAfter: 5
  ns3::dml::Timely::HyperFactor: 5
)");
    // It loses nine tenths of a millisecond, also when the scenario has been saved anew.
    const double end = CountWireBits(50'000'000) / 100e9 + 0.9e-3;
    EXPECT_THAT(SecondsOf(Run("old.yaml", "out").flows[0].finish), IsWithin(0.002, end));
    EXPECT_THAT(SecondsOf(Run("out/scenario.yaml", "again").flows[0].finish), IsWithin(0.002, end));
}

TEST_F(ResultFolder, APolicyOfTheFirstReleasePlacesAsItDid)
{
    std::vector<std::vector<NodeId>> hosts;
    for (const DecisionResult& decision :
         LoadScenario(DML_SOURCE_DIR "/test/released/0.1.0/harmony/scenario.yaml")
             .simulation.Run()
             .decisions)
    {
        if (decision.kind == DecisionKind::Place)
        {
            hosts.push_back(decision.placement.workers);
        }
    }
    EXPECT_EQ(hosts, (std::vector<std::vector<NodeId>>{{0, 0, 1}, {1, 2}, {2, 3, 3, 4}}));
}

} // namespace ns3::dml::test
