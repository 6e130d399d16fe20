// SPDX-License-Identifier: GPL-2.0-only

#include "dml-record-test-support.h"

#include "ns3/dml-congestion-control.h"
#include "ns3/dml-fabric-helper.h"

#include <set>

namespace ns3::dml::test
{

using testing::HasSubstr;

/// A congestion control with a schedule that the test knows.
class RecordedSteps : public CongestionControl
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid = TypeId("ns3::dml::test::RecordedSteps")
                                      .SetParent<CongestionControl>()
                                      .AddConstructor<RecordedSteps>();
        return tid;
    }

  private:
    void OnStart() override
    {
        SetRate(GetPath().lineRate / 2);
        SetWindow(50'000);
    }

    void OnAck(const Ack& /*ack*/) override
    {
        SetRate(GetPath().lineRate / 4);
        SetWindow(std::numeric_limits<double>::infinity());
    }
};

class Recordings : public RecordedRun
{
  protected:
    /// Hidden files included, and those of every run left out.
    std::set<std::string> ListFiles(const std::string& folder = "out") const
    {
        std::set<std::string> names;
        for (const auto& entry : std::filesystem::directory_iterator(m_folder.Path(folder)))
        {
            names.insert(entry.path().filename());
        }
        for (const char* name : {".dml-run",
                                 "jobs.csv",
                                 "flows.csv",
                                 "iterations.csv",
                                 "epochs.csv",
                                 "congestion.csv",
                                 "decisions.csv",
                                 "communication.csv",
                                 "traffic.csv",
                                 "links.csv",
                                 "scenario.yaml",
                                 "summary.json"})
        {
            names.erase(name);
        }
        return names;
    }

    using Names = std::set<std::string>;

    const std::string m_busy =
        R"(topology: {kind: leaf-spine, leaves: 2, spines: 1, hosts_per_leaf: 2, nics: 2, loss: 0.001}
hosts: {gpus: 4}
jobs:
  - {name: ring, model: &m {gradient: 1MB, compute: 1ms}, hosts: [0, 0, 1, 2], iterations: 3}
  - {name: ps, model: *m, sync: ps, hosts: [1, 2], server_hosts: [3], iterations: 2, arrival: 10us}
flows: [{src: 0, dst: 3, size: 3MB, start: 1ms}]
background: [{kind: incast, senders: 3, size: 1MB, every: 1ms, until: 2ms}]
record: {pcap: [[leaf0, spine0], [spine0, leaf0]], queue: true, rate: true, window: true, messages: true}
)";
};

TEST_F(Recordings, ChangeNothingInTheRun)
{
    const Results on = Run(m_busy);
    EXPECT_EQ(ListFiles(),
              (Names{"leaf0-spine0.pcap",
                     "messages.csv",
                     "queue.csv",
                     "rate.csv",
                     "recordings.csv",
                     "window.csv"}));
    const std::string capture = m_folder.Read("out/leaf0-spine0.pcap");
    Run(on.scenarioYaml);
    EXPECT_TRUE(m_folder.Read("out/leaf0-spine0.pcap") == capture);

    const Results off = Run(m_busy, {"record=null"});
    EXPECT_EQ(FormatTables(on), FormatTables(off));
    EXPECT_EQ(on.events, off.events);
    EXPECT_EQ(ListFiles(), Names());
}

TEST_F(Recordings, OfAStuckRunEndAndAreWritten)
{
    EXPECT_EQ(Run(m_busy, {"topology.loss=1"}).outcome, Outcome::Stuck);
    EXPECT_EQ(ListFiles().size(), 6U);
}

TEST_F(Recordings, MessagesGiveTheTimesOfJobsAndFlows)
{
    const Results results = Run(m_busy);
    std::map<std::string, Time> finishes;
    std::map<std::string, uint64_t> bytes;
    std::map<std::pair<std::string, std::string>, Time> iterationEnds;
    std::map<std::string, Row> plain;
    for (Row& row : ReadTable("messages.csv"))
    {
        // Rows are in the order of delivery.
        finishes[row["job"]] = iterationEnds[{row["job"], row["iteration"]}] =
            ParseTime(row["delivered_s"]);
        bytes[row["job"]] += row["src"] == row["dst"] ? 0 : std::stoull(row["bytes"]);
        if (row["job"].empty())
        {
            plain[row["connection"]] = row;
        }
    }
    for (const JobResult& job : results.jobs)
    {
        EXPECT_EQ(job.finish, finishes[job.name]);
        EXPECT_EQ(job.bytesSent, bytes[job.name]);
    }
    // Each of two workers pushes and pulls 1 MB, twice.
    EXPECT_EQ(bytes["ps"], 8'000'000U);
    for (const IterationResult& row : results.iterations)
    {
        EXPECT_EQ(row.start + row.duration,
                  iterationEnds.at({results.jobs[row.job].name, std::to_string(row.iteration)}));
    }
    EXPECT_EQ(plain.size(), 1 + 2 * 3U);
    for (Row& flow : ReadTable("flows.csv"))
    {
        Row& message = plain.at(flow["connection"]);
        EXPECT_EQ(std::tie(flow["start_s"], flow["finish_s"], flow["bytes"], flow["src"]),
                  std::tie(message["queued_s"],
                           message["delivered_s"],
                           message["bytes"],
                           message["src"]));
    }
}

TEST_F(Recordings, AQueueGrowsAndDrainsAtTheLinksRate)
{
    // Two senders of 1000 packets of 1000 B into one link of a byte a nanosecond.
    const std::string yaml = R"(topology: {kind: star, hosts: 3, rate: 8Gbps}
network: {cc: none, payload: 918}
flows: [{src: 1, dst: 0, size: 918KB}, {src: 2, dst: 0, size: 918KB}]
record: {queue: [switch0, host0], interval: 100us}
)";
    const Results results = Run(yaml);
    std::vector<Row> rows = ReadTable("queue.csv");
    ASSERT_EQ(rows.size(), 21U);
    const auto expected = [](double step) { return 1e5 * (10 - std::abs(step - 10)); };
    uint64_t peak = 0;
    for (int i = 0; i < 20; ++i)
    {
        EXPECT_EQ(ParseTime(rows[i]["time_s"]), MicroSeconds(100 * (i + 1)));
        EXPECT_EQ(rows[i]["from"] + rows[i]["to"] + rows[i]["priority"], "switch0host03");
        EXPECT_NEAR(std::stod(rows[i]["bytes"]), expected(i + 1), 3000);
        EXPECT_NEAR(std::stod(rows[i]["peak_bytes"]), std::max(expected(i), expected(i + 1)), 3000);
        peak = std::max<uint64_t>(peak, std::stoull(rows[i]["peak_bytes"]));
    }
    EXPECT_EQ(rows.back()["bytes"], "0");
    EXPECT_EQ(peak, results.GetLinkTotals().peakQueueBytes);

    Run(yaml, {"record.interval=0", "record.start=10us", "record.until=19us"});
    EXPECT_EQ(ReadTable("queue.csv").size(), 10U);
}

TEST_F(Recordings, RatesAndWindowsAreThoseSet)
{
    RecordedSteps::GetTypeId();
    Run(R"(topology: {kind: star, hosts: 2, rate: 8Gbps}
flows: [{src: 1, dst: 0, size: 918, start: 1ms, cc: "ns3::dml::test::RecordedSteps"}]
record: {rate: true, window: true, interval: 0}
jobs: [{model: {gradient: 0, compute: 1s}, workers: 1, iterations: 1}]
)");
    // 1000 B out and 86 B back, each over two links of 1 us.
    EXPECT_EQ(m_folder.Read("out/rate.csv"),
              "time_s,connection,stripe,job,src,dst,rate_bps\n"
              "0.001000000,0,0,,1,0,4000000000\n"
              "0.001006172,0,0,,1,0,2000000000\n");
    EXPECT_EQ(m_folder.Read("out/window.csv"),
              "time_s,connection,stripe,job,src,dst,window_bytes\n"
              "0.001000000,0,0,,1,0,50000\n"
              "0.001006172,0,0,,1,0,\n");
}

TEST_F(Recordings, NeverReplaceOrRemoveTheUsersFiles)
{
    for (const std::string name : {"leaf0-spine0.pcap", "queue.csv", "recordings.csv"})
    {
        const std::string path = m_folder.Write("out/" + name, "mine");
        EXPECT_THAT([&] { Run(m_busy); }, FailsWith("is not an earlier result"));
        Run(m_busy, {"record=null"});
        EXPECT_EQ(ListFiles(), Names{name});
        EXPECT_EQ(m_folder.Read("out/" + name), "mine");
        std::filesystem::remove(path);
    }
    Run(m_busy);
    m_folder.Write("out/copy.pcap", m_folder.Read("out/leaf0-spine0.pcap"));
    m_folder.Write("out/rate.csv", m_folder.Read("out/rate.csv") + "my note");
    const WarningLog warnings;
    Run(m_busy, {"record={messages: true}"});
    EXPECT_EQ(ListFiles(), (Names{"copy.pcap", "messages.csv", "rate.csv", "recordings.csv"}));
    EXPECT_THAT(warnings.messages, testing::ElementsAre(HasSubstr("is not of this run")));
}

TEST_F(Recordings, FromCppGoWhereTheResultsAreWrittenAndKeepTextAsText)
{
    Topology topology;
    topology.AddHost();
    topology.AddHost();
    const NodeId hub = topology.AddSwitch("=../x");
    RecordSpec spec;
    for (const NodeId host : {0, 0, 1})
    {
        spec.pcap.push_back(topology.AddLink(hub, host, "1Gbps", MicroSeconds(1)));
    }
    spec.queues = spec.pcap;
    spec.messages = true;
    Simulation simulation(topology);
    simulation.Record(spec);
    simulation.Submit(Job(100'000, MilliSeconds(1)).Name("=1+1").Workers(2).Iterations(1));
    const Results results = simulation.Run();
    for (const std::string folder : {"a", "b", "b"})
    {
        results.Write(m_folder.Path(folder));
        EXPECT_EQ(ListFiles(folder),
                  (Names{"____x-host0.pcap",
                         "____x-host0-1.pcap",
                         "____x-host1.pcap",
                         "messages.csv",
                         "queue.csv",
                         "recordings.csv"}));
        EXPECT_THAT(m_folder.Read(folder + "/messages.csv"), HasSubstr(",'=1+1,"));
        EXPECT_THAT(m_folder.Read(folder + "/queue.csv"), HasSubstr(",'=../x,"));
    }
}

TEST_F(Recordings, OnThePlainHelpersAreAbsentUntilWritten)
{
    FabricHelper fabric;
    fabric.AllowAnySimulator();
    const Ptr<Transport> transport = fabric.Install(Star().Hosts(2).Build());
    RecordSpec spec;
    spec.messages = true;
    Recording kept(transport, spec, m_folder.Path("out"));
    {
        const Recording dropped(transport, spec, m_folder.Path("other"));
    }
    CreateObject<FlowSet>(transport)->Add({0, 1, 918});
    Simulator::Run();
    Simulator::Destroy();
    EXPECT_EQ(ListFiles("other"), Names());
    EXPECT_EQ(ListFiles().count("messages.csv"), 0U);
    kept.Write();
    EXPECT_THAT(m_folder.Read("out/messages.csv"),
                testing::EndsWith("\n0,,,0,1,3,918,0.000000000,0.000002160\n"));
}

} // namespace ns3::dml::test
