// SPDX-License-Identifier: GPL-2.0-only

#include "dml-test-support.h"

#include "ns3/dml-csv-writer.h"

namespace ns3::dml::test
{

class ResultFiles : public testing::Test
{
  protected:
    /// A job that finishes, one that waits for it and is cut short, and one that cannot fit.
    void SetUp() override
    {
        const WarningLog warnings;
        Simulation simulation(Star().Hosts(2).Build());
        const Job job = Job(0, Seconds(1)).Workers(2).Iterations(2);
        simulation.Submit(Job(job).Name("a"), Seconds(1));
        simulation.Submit(Job(job).Name("b"), Seconds(2));
        simulation.Submit(Job(job).Name("c").Workers(3), Seconds(2));
        simulation.AddFlow({0, 1, 918, Seconds(0), 2});
        simulation.SetStop(MilliSeconds(3500));
        m_results = simulation.Run();
        m_results.Write(m_folder.Path());
    }

    Results m_results;
    TemporaryFolder m_folder;
};

TEST_F(ResultFiles, JobsLeaveTimesThatWereNotReachedEmpty)
{
    EXPECT_EQ(m_folder.Read("jobs.csv"),
              "name,status,arrival_s,start_s,finish_s,jct_s,iterations,mean_iteration_s,bytes_sent,"
              "model,sync,workers,servers,epochs,loss,restarts,deadline_met,utility,iterations_"
              "simulated,iterations_skipped,jct_error_s,unsettled,planned_finish_s,planned_utility,"
              "tokens_per_s,mfu\n"
              "a,finished,1.000000000,1.000000000,3.000000000,2.000000000,2,1.000000000,0,"
              "custom,ring,2,0,0,,0,,,2,0,0.000000000,0,,,,\n"
              "b,unfinished,2.000000000,3.000000000,,,0,,0,custom,ring,2,0,0,,0,,,0,0,,0,,,,\n"
              "c,rejected,2.000000000,,,,0,,0,custom,ring,3,0,0,,0,,,0,0,,0,,,,\n");
}

TEST_F(ResultFiles, FlowsFinishWithTheirLastByte)
{
    // 918 + 82 bytes take 80 ns at 100 Gbps, on each of two links of 1 us.
    EXPECT_EQ(m_folder.Read("flows.csv"),
              "id,src,dst,bytes,priority,start_s,finish_s,fct_s,slowdown,kind,background,"
              "connection,ideal_fct_s\n"
              "0,0,1,918,2,0.000000000,0.000002160,0.000002160,1.000000,listed,,0,0.000002160\n");
}

TEST_F(ResultFiles, IterationsAreThoseCompleted)
{
    EXPECT_EQ(m_folder.Read("iterations.csv"),
              "job,iteration,count,start_s,duration_s,compute_s,exposed_comm_s,skipped\n"
              "a,0,1,1.000000000,1.000000000,1.000000000,0.000000000,0\n"
              "a,1,1,2.000000000,1.000000000,1.000000000,0.000000000,0\n");
}

TEST_F(ResultFiles, DecisionsAndLinksHaveTheirColumns)
{
    using testing::AllOf;
    using testing::HasSubstr;
    using testing::StartsWith;
    EXPECT_THAT(
        m_folder.Read("decisions.csv"),
        AllOf(StartsWith("time_s,job,decision,hosts,server_hosts,class,workers,servers,shares\n"),
              HasSubstr("\n1.000000000,a,place,0 1,,,2,0,\n"),
              HasSubstr("\n1.000000000,a,class,,,3,2,0,\n"),
              HasSubstr("\n2.000000000,c,reject,,,,3,0,\n"),
              HasSubstr("\n3.000000000,b,admit,,,,2,0,\n")));
    EXPECT_THAT(
        m_folder.Read("links.csv"),
        AllOf(StartsWith(
                  "from,to,rate_bps,bytes,utilization,peak_queue_bytes,ecn_marks,pfc_pauses,drops,"
                  "mean_rate_bps,trims\n"),
              HasSubstr("\nhost0,switch0,100000000000,1000,")));
}

TEST_F(ResultFiles, TheSummaryCountsTheRun)
{
    for (const char* entry : {R"("format_version": 1,)",
                              R"("outcome": "stopped",)",
                              R"("jobs_finished": 1,)",
                              R"("jobs_rejected": 1,)",
                              // a took 2 s, and b has been there for 1.5 s.
                              R"("mean_jct_s": 1.75,)",
                              R"("mean_jct_is_lower_bound": true,)",
                              R"("makespan_s": null,)",
                              R"("data_packets": 1,)",
                              R"("drops": 0,)",
                              R"("ecn_marks": 0,)",
                              R"("pfc_pauses": 0,)",
                              R"("retransmissions": 0,)",
                              R"("iterations_simulated": 2,)",
                              R"("iterations_skipped": 0,)"})
    {
        EXPECT_THAT(m_folder.Read("summary.json"), testing::HasSubstr(entry));
    }
}

TEST_F(ResultFiles, ReplaceEarlierResultsAndNothingElse)
{
    m_folder.Write("notes.txt", "mine");
    m_results.Write(m_folder.Path());
    EXPECT_EQ(m_folder.Read("notes.txt"), "mine");

    m_folder.Write("jobs.csv", "mine");
    EXPECT_THAT([&] { m_results.Write(m_folder.Path()); }, FailsWith("not an earlier result"));
    EXPECT_EQ(m_folder.Read("jobs.csv"), "mine");
}

TEST_F(ResultFiles, LeaveACopyOfTheirScenario)
{
    const std::string edited = m_folder.Read("scenario.yaml") + "seed: 2\n";
    m_folder.Write("work/scenario.yaml", edited);
    EXPECT_THAT([&] { m_results.Write(m_folder.Path("work")); },
                FailsWith("not an earlier result"));
    EXPECT_EQ(m_folder.Read("work/scenario.yaml"), edited);
}

TEST_F(ResultFiles, LeaveALinkThatLeadsNowhere)
{
    std::filesystem::remove(m_folder.Path("jobs.csv"));
    std::filesystem::create_symlink("unmounted/trace.csv", m_folder.Path("jobs.csv"));
    EXPECT_THAT([&] { m_results.Write(m_folder.Path()); }, FailsWith("not an earlier result"));
    EXPECT_TRUE(std::filesystem::is_symlink(m_folder.Path("jobs.csv")));
}

TEST(CsvWriter, TextStaysTextInASpreadsheet)
{
    std::ostringstream row;
    detail::CsvWriter(row).WriteRow("a-b", "=1+1", "-x", "'q", "a,\"b\"", "@a;b");
    EXPECT_EQ(row.str(), "a-b,'=1+1,'-x,''q,\"a,\"\"b\"\"\",\"'@a;b\"\n");
}

} // namespace ns3::dml::test
