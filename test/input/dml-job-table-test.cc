// SPDX-License-Identifier: GPL-2.0-only

#include "dml-test-support.h"

#include "ns3/dml-cluster.h"
#include "ns3/dml-scenario.h"

namespace ns3::dml::test
{

class JobTableFile : public testing::Test
{
  protected:
    Results RunScenario(const std::string& work) const
    {
        return LoadScenario(m_folder.Write("s.yaml", "topology: {kind: star, hosts: 4}\n" + work))
            .simulation.Run();
    }

    Results RunTable(const std::string& table, const std::string& keys = "") const
    {
        m_folder.Write("t.csv", table);
        return RunScenario("trace: {file: t.csv, " + keys + "}");
    }

    TemporaryFolder m_folder;
};

TEST_F(JobTableFile, RunsAsTheSameListOfJobs)
{
    const std::string expected = FormatTables(RunScenario(R"(jobs:
  - {name: b, model: {gradient: 1.5MB, compute: 2ms}, workers: 2, iterations: 3, priority: 1}
  - {name: a, model: {gradient: 20KB, compute: 0.5ms}, hosts: [2, 3], iterations: 2, sync: ps, servers: 2}
  - {name: c, model: vgg16, arrival: 1.5ms, workers: 1, iterations: 1}
)"));
    for (const char* table :
         {"name,arrival,model,model.gradient,model.compute,workers,iterations,priority,sync,"
          "servers,hosts\n"
          "b,0s,,1.5MB,2ms,2,3,1\na,,,20KB,0.5ms,,2,,ps,2,\"[2, 3]\"\nc,1.5ms,vgg16,,,1,1\n",
          "Plan\r\nName;Arrival (ms);Model;Model.Gradient "
          "[MB];model.compute;Workers;Iterations;Priority;Sync;Servers;Hosts;Note\r\n"
          "c;1,5;VGG-16;;;1;1;;;;;late\r\n\r\nb;0;;1,5;2 ms;2;3;1\r\na;0;;20 KB;0,5 ms;;2;;ps;2;[2 "
          "3]\r\n"})
    {
        EXPECT_EQ(FormatTables(RunTable(table)), expected) << table;
    }
}

TEST_F(JobTableFile, TakesBlankCellsFromTheSectionAndReplays)
{
    const Results results = RunTable(
        "name,Server Hosts,workers,iterations,duration\na,[2 3],,4\nb,,1,,3s\nc,,1\n",
        "name: t-, model: {gradient: 0, compute: 500ms}, sync: ps, workers: 2, iterations: 2");
    EXPECT_EQ(results.GetJob("t-a").iterations, 4U);
    EXPECT_EQ(results.GetJob("t-b").iterations, 6U);
    EXPECT_EQ(results.GetJob("t-c").iterations, 2U);
    EXPECT_THAT(results.scenarioYaml, testing::HasSubstr("format: dml"));
    EXPECT_EQ(
        FormatTables(
            LoadScenario(m_folder.Write("again.yaml", results.scenarioYaml)).simulation.Run()),
        FormatTables(results));
}

TEST_F(JobTableFile, SelectsRowsByTimeAndGpus)
{
    const Results results = RunTable("name,arrival,workers\na,0.2,2\nb,0.3,2\nc,0.4,1\nd,0.7,2\n",
                                     "mix: [{model: {gradient: 0, compute: 1ms}, weight: 2}], "
                                     "iterations: 1, from: 300ms, until: 0.7s, min_gpus: 2");
    ASSERT_EQ(results.jobs.size(), 1U);
    EXPECT_EQ(results.GetJob("b").finish, MilliSeconds(1));
}

TEST_F(JobTableFile, NamesTheLineAndColumnOfAFault)
{
    const std::vector<std::pair<std::string, std::string>> cases{
        {"Plan\nworkers,priorty\n1,\n", "t.csv:2: unknown key 'priorty'; did you mean 'priority'?"},
        {"workers,priority,Priority\n1,1,1\n", "t.csv:1: 'priority': two columns"},
        {"workers,priority\n1,1\n1,high\n", "t.csv:3: priority: 'high' is not a whole number"},
        {"workers,priority\n1,99\n", "t.csv:2: priority:"},
        {"workers,name\n1,a\n1,a\n", "t.csv:3: name: another job is named 'a'"},
        {"workers,name\n,a\n", "t.csv:2: workers: a job needs"},
        {"workers,iterations,duration\n1,1,1s\n", "t.csv:2: duration: give either"},
        {"workers,arrival\n1,\n1,2020-01-01\n", "t.csv:2: arrival: the cell is empty"},
        {"workers,model.gradient\n1,1MB\n", "t.csv:2: model.compute: a value is required"},
        {"workers,model,model.gradient,model.compute\n1,vgg16,1MB,1s\n",
         "t.csv:2: model: the row gives both"}};
    for (const auto& fault : cases)
    {
        EXPECT_THAT([&] { RunTable(fault.first, "model: vgg16, iterations: 1"); },
                    FailsWith(fault.second));
    }
}

TEST_F(JobTableFile, NamesTheScenarioKeyOfAFault)
{
    const std::vector<std::pair<std::string, std::string>> cases{
        {"format: phily", "s.yaml:2: trace.format: unknown format 'phily'; did you mean 'philly'?"},
        {"format: philly", "t.csv:1: num_gpus: the header has no such column"},
        {"states: failed", "has no column of states"},
        {"mix: [vgg16, vgg17]", "trace.mix: unknown model 'vgg17'"},
        {"mix: [vgg16], default_model: vgg16", "trace.mix: give either"},
        {"mix: [{model: vgg16, weight: 0}]", "trace.mix: each weight must be above zero"},
        {"from: 2020-01-01", "trace.from: the trace has no dates"},
        {"limit: 0", "trace.limit: must be at least 1"},
        {"compute_from: gpu", "trace.compute_from: only a Muri trace"},
        {"priority: 99", "t.csv:2)"}};
    for (const auto& fault : cases)
    {
        EXPECT_THAT([&] { RunTable("workers,model,iterations\n1,vgg16,1\n", fault.first); },
                    FailsWith(fault.second));
    }
}

TEST_F(JobTableFile, WarnsOfTheFirstRowsOnly)
{
    std::string table = "workers,servers\n";
    for (int i = 1; i <= 50; ++i)
    {
        table += "1," + std::to_string(i) + '\n';
    }
    const WarningLog warnings;
    RunTable(table, "model: vgg16, iterations: 1, sync: ring");
    ASSERT_EQ(warnings.messages.size(), 11U);
    EXPECT_THAT(warnings.messages.back(), testing::HasSubstr("further warnings"));
}

TEST_F(JobTableFile, GivesEachRowItsOwnModelAndDeadline)
{
    m_folder.Write("t.csv",
                   "workers,model.base,model.compute,Deadline (min)\n2,vgg16,1s,1.5\n2,vgg16,2s\n");
    Scenario scenario = LoadScenario(
        m_folder.Write("s.yaml",
                       "topology: {kind: star, hosts: 2}\ntrace: {file: t.csv, iterations: 1}"));
    const Ptr<Cluster> cluster = scenario.simulation.GetCluster();
    EXPECT_EQ(cluster->GetJob(0).spec.deadline, Seconds(90));
    EXPECT_EQ(cluster->GetJob(0).spec.model.compute, Seconds(1));
    EXPECT_FALSE(cluster->GetJob(1).spec.deadline);
    EXPECT_EQ(cluster->GetJob(1).spec.model.compute, Seconds(2));
    EXPECT_EQ(cluster->GetJob(1).spec.model.gradientBytes, GetModel("vgg16").gradientBytes);
}

TEST_F(JobTableFile, TakesEpochsAndOptionsAsColumns)
{
    m_folder.Write("t.csv",
                   "workers,epochs,iterations,sync,staleness,compression.kind,compression.density\n"
                   "2,3,,ps,2\n2,,7,,,topk,0.01\n2\n");
    Scenario scenario = LoadScenario(m_folder.Write("s.yaml", R"(
topology: {kind: star, hosts: 2}
trace: {file: t.csv, model: vgg16, iterations: 4, iterations_per_epoch: 5}
)"));
    const Ptr<Cluster> cluster = scenario.simulation.GetCluster();
    EXPECT_EQ(cluster->GetJob(0).spec.iterations, 3U * 5);
    EXPECT_EQ(cluster->GetJob(0).spec.options->staleness, 2U);
    EXPECT_EQ(cluster->GetJob(1).spec.iterations, 7U);
    EXPECT_EQ(cluster->GetJob(1).spec.options->compression.value_or(Compression{}).kind, "topk");
    EXPECT_EQ(cluster->GetJob(2).spec.iterations, 4U);
}

TEST(JobTable, TheExampleLoads)
{
    EXPECT_THAT(LoadScenario(DML_SOURCE_DIR "/examples/trace.yaml").notes,
                testing::ElementsAre(testing::ContainsRegex("dml format.*4 of 4 rows taken")));
}

} // namespace ns3::dml::test
