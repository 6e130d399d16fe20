// SPDX-License-Identifier: GPL-2.0-only

#include "dml-large-test-support.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <map>
#include <protozero/pbf_writer.hpp>
#include <utility>

namespace ns3::dml::test
{

namespace
{

/// Links of 1 byte a nanosecond, with no headers and next to no latency.
Results
RunWorkload(const TemporaryFolder& folder,
            const std::string& workload,
            const std::string& keys = "",
            int gpus = 1)
{
    return RunLargeScenario(
        folder,
        detail::Concat("topology: {kind: star, hosts: 16, rate: 8Gbps, delay: 0}\nhosts: {gpus: ",
                       gpus,
                       ", internal_rate: 80Gbps}\nnetwork: {transport: fluid, payload: 100, "
                       "overhead: 0, ack_every: 100}\njobs: [{workload: {",
                       workload,
                       "}, iterations: 1, ",
                       keys,
                       "}]"));
}

double
RunWorkloadText(const std::string& text, const std::string& keys = "", int gpus = 1)
{
    const TemporaryFolder folder;
    folder.Write("w.txt", text);
    return 1e3 * GetFirstIteration(RunWorkload(folder, "file: w.txt", keys, gpus));
}

TEST(Goal, FollowsDependenciesCpusAndWildcards)
{
    // Rank 0 computes for 1 ms and sends for 2. Rank 1 then computes for 1 + 1 ms on one cpu.
    const std::string sender = "num_ranks 2 /* two\nlines */\nrank 0 {\na: calc 1000000\nb: send "
                               "2000000b to 1 tag 7 // c\nb requires a\n}\n";
    const auto receive =
        [&](const std::string& from, const std::string& cpu, const std::string& verb) {
            return RunWorkloadText(sender + "rank 1 {\nr: recv 2000000b from " + from +
                                   "\nx: calc 1000000\ny: calc 1000000 cpu " + cpu + "\nx " + verb +
                                   " r\ny " + verb + " r\n}");
        };
    EXPECT_THAT(receive("0 tag 7", "0", "requires"), IsWithin(0.001, 5));
    EXPECT_THAT(receive("-1 tag -1", "1", "requires"), IsWithin(0.001, 4));
    EXPECT_THAT(receive("0 tag -1", "0", "irequires"), IsWithin(0.001, 3));
}

TEST(Goal, ItsRunDecidesWhichMessageAWildcardTakes)
{
    const WarningLog ignored;
    const auto run = [](const std::string& second) {
        const TemporaryFolder folder;
        folder.Write("w.txt",
                     "num_ranks 3\nrank 0 { a: recv 8b from -1\nb: recv 8b from " + second +
                         "\nb requires a }\nrank 1 { c: calc 1000000\ns: send 8b to 0\ns requires "
                         "c }\nrank 2 { c: calc 1\ns: send 8b to 0\ns requires c }");
        return RunWorkload(folder, "file: w.txt");
    };
    EXPECT_THAT(GetFirstIteration(run("1")), IsWithin(0.001, 1e-3));
    EXPECT_THAT(run("2").unfinished,
                testing::HasSubstr("rank 0 waits for ever in the receive 'b'"));
}

TEST(Goal, AFileThatCannotRunIsRefusedWithItsCause)
{
    for (const auto& row : std::vector<std::array<std::string, 2>>{
             {"rank 0 { a: calc 1\nb: calc 1\na requires b\nb requires a }\nrank 1 { }",
              "rank 0: the dependencies form a cycle"},
             {"rank 0 { a: send 1b to 1 tag 3 }\nrank 1 { }",
              "the send 'a' to rank 1 with tag 3 has no receive"},
             {"rank 0 { a: recv 1b from 1 }\nrank 1 { }",
              "the receive 'a' from rank 1 with tag 0 has no send"},
             {"rank 0 { send 1b to 1\nsend 1b to 1 }\nrank 1 { recv 1b from -1 }",
              "from rank 0 to rank 1 with tag 0 has no receive"},
             {"rank 0 { r: recv 1b from 1\ns: send 1b to 1\ns requires r }\nrank 1 { r: recv 1b "
              "from 0\ns: send 1b to 0\ns requires r }",
              "rank 0 waits for ever in the receive 'r'"},
             {"rank 0 { send 1b to 2 }\nrank 1 { }", "names rank 2, which is missing"},
             {"rank 0 { }", "rank 1 of 2 is missing"},
             {"rank 0 { }\nrank 1 {\ncalc 5", "w.txt:4: the file is cut off within rank 1"},
             {"rank 0 { a requires b }", "is not defined"}})
    {
        EXPECT_THAT([&] { RunWorkloadText("num_ranks 2\n" + row[0]); }, FailsWith(row[1]));
    }
}

struct ChakraTestNode
{
    uint64_t type;
    std::vector<uint64_t> after;
    std::map<std::string, int64_t> numbers{};
    std::string group{};
    uint64_t microseconds = 0;
    std::string inputs{};
    std::vector<uint64_t> afterByControl{};
    std::vector<bool> dimensions{};
};

/// Nodes are numbered from 0.
std::string
EncodeChakra(const std::vector<ChakraTestNode>& nodes)
{
    std::string file(1, '\0');
    for (uint64_t id = 0; id < nodes.size(); ++id)
    {
        const ChakraTestNode& node = nodes[id];
        std::string record;
        protozero::pbf_writer fields(record);
        fields.add_uint64(1, id);
        fields.add_uint64(3, node.type);
        fields.add_packed_uint64(5, node.after.begin(), node.after.end());
        fields.add_uint64(7, node.microseconds);
        fields.add_packed_uint64(4, node.afterByControl.begin(), node.afterByControl.end());
        {
            protozero::pbf_writer attribute(fields, 10);
            attribute.add_string(1, "involved_dim");
            protozero::pbf_writer(attribute, 28)
                .add_packed_bool(1, node.dimensions.begin(), node.dimensions.end());
        }
        protozero::pbf_writer(fields, 8).add_string(1, node.inputs);
        for (const auto& [name, number] : node.numbers)
        {
            protozero::pbf_writer attribute(fields, 10);
            attribute.add_string(1, name);
            attribute.add_int64(9, number);
        }
        {
            protozero::pbf_writer attribute(fields, 10);
            attribute.add_string(1, "pg_name");
            attribute.add_string(29, node.group);
        }
        protozero::write_varint(std::back_inserter(file), record.size());
        file += record;
    }
    return file;
}

ChakraTestNode
MakeChakraCollective(int64_t type, const std::string& group = "", std::vector<uint64_t> after = {})
{
    return {7, std::move(after), {{"comm_type", type}, {"comm_size", 1'000'000}}, group};
}

TEST(Chakra, CollectivesRunInTheirProcessGroupsAndSurviveInTheResultFolder)
{
    const TemporaryFolder folder;
    folder.Write("g.json", R"({"1": [0, 1]})");
    const std::string listed = R"(['[{"pg_name": "2", "ranks": [2, 3]}]'])";
    for (int rank = 0; rank < 4; ++rank)
    {
        // The first depends on a later one. 1 ms of compute, 1 ms in a pair, and 3 shards of 1 ms.
        folder.Write(detail::Concat("t.", rank, ".et"),
                     EncodeChakra({MakeChakraCollective(2, "", {1}),
                                   MakeChakraCollective(0, rank < 2 ? "1" : "2", {2}),
                                   {4, {}, {}, "", 1000},
                                   {1, {}, {}, "", 0, listed}}));
    }
    const Results results = RunWorkload(folder, "file: t, groups: g.json");
    EXPECT_THAT(GetFirstIteration(results), IsWithin(0.001, 5e-3));
    EXPECT_THAT([&] { RunWorkload(folder, "file: t"); },
                FailsWith("the process group '1' is not defined"));

    results.Write(folder.Path("out"));
    std::filesystem::remove(folder.Path("t.2.et"));
    EXPECT_THAT([&] { RunWorkload(folder, "file: t, groups: g.json"); },
                FailsWith("rank 2 is missing"));
    EXPECT_EQ(FormatTables(LoadScenario(folder.Path("out/scenario.yaml"), {}).simulation.Run()),
              FormatTables(results));
}

/// Each of so many ranks runs these nodes.
JobResult
RunChakraNodes(const std::vector<ChakraTestNode>& nodes,
               int ranks = 2,
               const std::string& keys = "")
{
    const TemporaryFolder folder;
    folder.Write("g.json", R"({"1": [0, 1]})");
    for (int rank = 0; rank < ranks; ++rank)
    {
        folder.Write(detail::Concat("t.", rank, ".et"), EncodeChakra(nodes));
    }
    return RunWorkload(folder, "file: t, groups: g.json, " + keys).jobs[0];
}

TEST(Chakra, ACollectiveWaitsForItsControlDependenciesAndItsOwnGroupOnly)
{
    const ChakraTestNode compute{4, {}, {}, "", 1000};
    const auto getMilliseconds = [](const std::vector<ChakraTestNode>& nodes) {
        return 1e3 * SecondsOf(RunChakraNodes(nodes).finish);
    };
    ChakraTestNode collective = MakeChakraCollective(0);
    collective.afterByControl = {0};
    EXPECT_THAT(getMilliseconds({compute, collective}), IsWithin(0.001, 2));
    collective.afterByControl = {0, 99};
    EXPECT_THAT(getMilliseconds({compute, collective}), IsWithin(0.001, 1));
    EXPECT_THAT(
        getMilliseconds({compute, MakeChakraCollective(0, "", {0}), MakeChakraCollective(0, "1")}),
        IsWithin(0.001, 2));
}

TEST(Chakra, ACpuHidesNoTransfer)
{
    const JobResult job =
        RunChakraNodes({{4, {}, {{"is_cpu_op", 1}}, "", 5000}, MakeChakraCollective(0)});
    EXPECT_THAT(GetKind(job, TrafficKind::Other).exposed, IsWithin(0.001, 1e-3));
}

TEST(Chakra, ACollectiveKeepsToItsDimensions)
{
    // Six ranks are 2 by 3, and an all-gather takes 1 ms for each other member.
    ChakraTestNode node = MakeChakraCollective(2);
    for (const auto& [first, second, milliseconds] :
         {std::tuple(true, false, 1), {false, true, 2}, {true, true, 5}})
    {
        node.dimensions = {first, second};
        EXPECT_THAT(1e3 * SecondsOf(RunChakraNodes({node}, 6, "first_dimension: 2").finish),
                    IsWithin(0.001, milliseconds));
    }
    node.dimensions = {true, false};
    EXPECT_THAT([&] { RunChakraNodes({node}); }, FailsWith("first_dimension"));
}

TEST(Chakra, OneRankCanStandForAllAndComputeCanComeFromFlops)
{
    const TemporaryFolder folder;
    const GpuSpec gpu;
    folder.Write(
        "t.0.et",
        EncodeChakra({{4, {}, {{"num_ops", std::llround(gpu.flops * gpu.efficiency * 1e-3)}}},
                      MakeChakraCollective(2, "", {0})}));
    EXPECT_THAT(GetFirstIteration(RunWorkload(folder, "file: t, replicate: true", "workers: 8")),
                IsWithin(0.001, 8e-3));
    const WarningLog log;
    EXPECT_THAT([&] { RunWorkload(folder, "file: t", "workers: 8"); },
                FailsWith("rank 1 is missing"));
}

TEST(Chakra, ATraceThatCannotRunIsRefusedWithItsCause)
{
    const std::string good = EncodeChakra({MakeChakraCollective(0)});
    for (const auto& row : std::vector<std::array<std::string, 2>>{
             {good.substr(0, good.size() - 3), "t.1.et: the file is cut off in record 2"},
             {"", "record 1 is damaged or cut off"},
             {EncodeChakra({}), "has no partner on rank 1"},
             {EncodeChakra({MakeChakraCollective(2)}), "meets the all-gather"},
             {EncodeChakra({MakeChakraCollective(0, "", {5})}),
              "depends on node 5, which is missing"},
             {EncodeChakra({MakeChakraCollective(0, "", {0})}), "form a cycle"},
             {EncodeChakra({MakeChakraCollective(0), {5, {}, {{"comm_dst", 0}, {"comm_size", 1}}}}),
              "has no receive"},
             {EncodeChakra({{5, {}, {{"comm_size", 1}}}}), "it has no comm_dst"}})
    {
        const TemporaryFolder folder;
        folder.Write("t.0.et", good);
        folder.Write("t.1.et", row[0]);
        EXPECT_THAT([&] { RunWorkload(folder, "file: t"); }, FailsWith(row[1]));
    }
}

TEST(LayerText, HeadersChooseTheGroups)
{
    // 1 ms forward and an all-gather. Then 1 ms for the input's gradient, 1 ms for the weights',
    // and their all-reduce. Hosts have 2 GPUs, between which a megabyte takes 0.1 ms.
    const std::string row =
        "\n1\nl -1 1000000 ALLGATHER 1000000 1000000 NONE 0 1000000 ALLREDUCE 1000000 0";
    for (const auto& [header, milliseconds] :
         {std::pair("MODEL", 3 + 3.0),
          {"HYBRID_DATA_MODEL", 3 + 0.1 + 2.0},
          {"HYBRID_MODEL_DATA", 3 + 2 + 0.1},
          {"HYBRID_TRANSFORMER model_parallel_NPU_group: 2", 3 + 0.1 + 2.0},
          {"HYBRID_TRANSFORMER_FWD_IN_BCKWD model_parallel_NPU_group: 2 checkpoints: 0",
           3 + 0.05 + 2.0}})
    {
        EXPECT_THAT(RunWorkloadText(header + row, "workers: 4", 2), IsWithin(0.001, milliseconds))
            << header;
    }
}

TEST(LayerText, CheckpointsRepeatForwardPassesAndPipelinesHaveTheirBubble)
{
    const auto makeRows = [](const std::string& names) {
        std::string rows = detail::Concat('\n', names.size());
        for (const char name : names)
        {
            rows +=
                detail::Concat('\n', name, " -1 1000000 NONE 0 1000000 NONE 0 1000000 NONE 0 0");
        }
        return rows;
    };
    const std::string header = "HYBRID_TRANSFORMER_FWD_IN_BCKWD model_parallel_NPU_group: 1 ";
    EXPECT_THAT(
        RunWorkloadText(header + "checkpoints: 1 1 checkpoint_initiates: 1 3" + makeRows("abcd"),
                        "workers: 1"),
        IsWithin(1e-6, 12 + 2));
    // 3 micro-batches of 6 ms through 4 stages.
    EXPECT_THAT(RunWorkloadText(header + "ep: 1 pp: 4 vpp: 2 ga: 3 all_gpus: 4 pp_comm 10.0" +
                                makeRows("ababab")),
                IsWithin(0.001, (3 + 3) * 6));
    // One micro-batch of 3 ms, and a row of 3 ms that all stages run at once.
    const std::string times = " -1 1000000 NONE 0 1000000 NONE 0 1000000 NONE 0 0\n";
    EXPECT_THAT(RunWorkloadText(header + "pp: 4 ga: 1 all_gpus: 4 pp_comm 10\n2\ngrad_param" +
                                times + "mlp" + times),
                IsWithin(0.001, 4 * 3 + 3));
    EXPECT_THAT([&] { RunWorkloadText(header + makeRows("a")); },
                FailsWith("workers: a value is required"));
}

TEST(LayerText, AModelMayBeSimAisIfThatIsOnlyDataParallel)
{
    const TemporaryFolder folder;
    folder.Write("w.txt",
                 "HYBRID_TRANSFORMER_FWD_IN_BCKWD model_parallel_NPU_group: 1 ep: 1 pp: 1 vpp: 1 "
                 "ga: 1 all_gpus: 8 checkpoints: 0 checkpoint_initiates: 0\n1\nblock -1 1000 NONE "
                 "0 1000 NONE 0 1000 ALLREDUCE 32000 1");
    EXPECT_EQ(RunLargeScenario(folder,
                               "topology: {kind: star, hosts: 8}\njobs: [{model: {file: w.txt}, "
                               "workers: 8, iterations: 1}]")
                  .jobs[0]
                  .bytesSent,
              14 * 32000U);
}

TEST(WorkloadSamples, AllRunButTheOneThatIsCutOff)
{
    DML_REQUIRE_DATA(root, "workloads");
    const WarningLog ignored;
    size_t finished = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(root))
    {
        const std::string name = entry.path().filename();
        const bool isText = entry.path().extension() == ".txt" && name != "Apache-2.0.txt";
        const auto run = [&] {
            return RunWorkload(TemporaryFolder(),
                               "file: '" + entry.path().string() + "'",
                               isText ? "workers: 16" : "");
        };
        if (name.rfind("L65B", 0) == 0)
        {
            EXPECT_THAT(run, FailsWith("declares 839 layers, but lists 33"));
        }
        else if (isText || entry.path().extension() == ".goal" ||
                 name.find(".0.et") != std::string::npos)
        {
            finished += run().CountJobs(JobStatus::Finished);
        }
    }
    EXPECT_EQ(finished, 21U);
}

TEST(WorkloadSamples, ChakrasExamplesTakeAstraSimsTimes)
{
    // ASTRA-sim 518bd51, analytical and aware of congestion, on a ring of 50 GiB/s and 500 ns.
    DML_REQUIRE_DATA(root, "workloads/chakra-astra-sim");
    for (const auto& [name, microseconds] : {std::pair("all_reduce", 33.829),
                                             {"all_gather", 60.133},
                                             {"reduce_scatter", 17.653},
                                             {"custom_allreduce", 90.174}})
    {
        const Results results = RunLargeScenario(
            detail::Concat("topology: {kind: star, hosts: 8, rate: 429.4967Gbps, delay: "
                           "250ns}\nnetwork: {overhead: 0}\njobs: [{workload: {file: '",
                           root,
                           '/',
                           name,
                           "'}, iterations: 1}]"));
        EXPECT_THAT(1e6 * GetFirstIteration(results), IsWithin(0.08, microseconds)) << name;
    }
}

std::vector<double>
RunTriggeredFlows(const std::string& flows)
{
    const TemporaryFolder folder;
    folder.Write("f.cm",
                 detail::Concat("Nodes 8\nConnections ",
                                std::count(flows.begin(), flows.end(), '>'),
                                '\n',
                                flows));
    std::vector<double> starts;
    for (const FlowResult& flow :
         RunLargeScenario(
             folder,
             "topology: {kind: star, hosts: 8, rate: 8Gbps, delay: 250us}\nnetwork: {transport: "
             "fluid, payload: 100, overhead: 0, ack_every: 100}\nflows: {file: f.cm}")
             .flows)
    {
        starts.push_back(std::round(flow.start.GetSeconds() * 1e4) / 10);
    }
    return starts;
}

TEST(HtsimTriggers, AFlowMeetsTheJobsThatFastForwardWouldSkip)
{
    const TemporaryFolder folder;
    folder.Write("f.cm",
                 "Nodes 6\nConnections 2\n1->2 id 1 start 0 size 2000000000 recv_done_trigger "
                 "1\n1->4 id 2 trigger 1 size 20000000\ntrigger id 1 oneshot");
    const auto run = [&](const std::string& skips) {
        return RunLargeScenario(
                   folder,
                   "topology: {kind: dumbbell, hosts_per_side: 3}\nnetwork: {transport: "
                   "fluid}\nflows: {file: f.cm}\njobs: [{model: {gradient: 100MB, compute: 0}, "
                   "hosts: [0, 3], iterations: 100}]\nfast_forward: " +
                       skips)
            .flows[1];
    };
    EXPECT_EQ(run("true").finish, run("false").finish);
}

TEST(HtsimTriggers, StartFlowsWhenOthersHaveEnded)
{
    // The first two arrive after 1.5 and 2.5 ms, and their senders know so 0.5 ms later.
    const std::string flows = "0->1 id 1 start 0 size 1000000 recv_done_trigger 5\n2->3 id 2 start "
                              "0 size 2000000 send_done_trigger 5\n4->5 id 3 trigger 5 size "
                              "1\n6->7 id 4 trigger 5 size 1\ntrigger id 5 ";
    EXPECT_THAT(RunTriggeredFlows(flows + "oneshot"), testing::ElementsAre(0, 0, 1.5, 1.5));
    EXPECT_THAT(RunTriggeredFlows(flows + "multishot"), testing::ElementsAre(0, 0, 1.5, 3));
    EXPECT_THAT(RunTriggeredFlows(flows + "barrier count 2"), testing::ElementsAre(0, 0, 3, 3));
    EXPECT_THAT([&] { RunTriggeredFlows(flows + "barrier count 3"); },
                FailsWith("f.cm:5: the flow never starts"));
    EXPECT_THAT([] { RunTriggeredFlows("0->1 id 1 trigger 1 size 5"); },
                FailsWith("trigger 1 is not defined"));
    EXPECT_THAT(
        [] {
            RunTriggeredFlows(
                "0->1 id 1 trigger 1 size 5 send_done_trigger 1\ntrigger id 1 oneshot");
        },
        FailsWith("cycle"));
}

} // namespace

} // namespace ns3::dml::test
