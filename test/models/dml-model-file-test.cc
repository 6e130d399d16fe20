// SPDX-License-Identifier: GPL-2.0-only

#include "dml-test-support.h"

#include "ns3/dml-model-file.h"

#include <boost/algorithm/string/replace.hpp>

namespace ns3::dml::test
{
namespace
{

/// node10 feeds node2, against their numbers; node9 and node11 may run in either order.
constexpr const char* SMALL_GRAPH =
    "node2 -- Conv2d(3, 8, kernel_size=(3, 3)) -- forward_compute_time=2.000, "
    "backward_compute_time=4.500, activation_size=[8.0; 16.0], parameter_size=896.000\n"
    "node11 -- ReLU -- forward_compute_time=0.250, backward_compute_time=0.125, "
    "activation_size=8.0, parameter_size=0.000\n"
    "node1 -- Input0 -- forward_compute_time=99.000, backward_compute_time=0.000, "
    "activation_size=8.0, parameter_size=0.000\n"
    "node10 -- Embedding(9, 9) -- forward_compute_time=1.000, backward_compute_time=3.000, "
    "activation_size=8.0, parameter_size=6000000000.000\n"
    "node9 -- Linear(in_features=1) -- forward_compute_time=5.000, backward_compute_time=6.000, "
    "activation_size=8.0, parameter_size=8.000 -- stage_id=1\n"
    "\tnode1 -- node10\n\tnode10 -- node2\n\tnode2 -- node11\n\tnode2 -- node9";

constexpr const char* SMALL_WORKLOAD = "DATA\n3\n"
                                       "a -1 10 NONE 0 20 NONE 0 30 ALLREDUCE 6000000000 7\n"
                                       "b -1 1 NONE 0 2 NONE 0 3 NONE 64 7\n"
                                       "c -1 100 NONE 0 200 NONE 0 300 ALLREDUCE 512 7\n";

ModelFile
ReadModelText(const std::string& text, const ModelFileOptions& options = {})
{
    return ReadModelFile(TemporaryFolder().Write("m.txt", text), options);
}

/// "name bytes forward backward", with times in nanoseconds.
std::vector<std::string>
ShowLayers(const ModelFile& file)
{
    std::vector<std::string> rows;
    for (const Layer& layer : file.profile.GetLayers())
    {
        rows.push_back(detail::Concat(layer.name,
                                      ' ',
                                      layer.gradientBytes,
                                      ' ',
                                      layer.forward.GetNanoSeconds(),
                                      ' ',
                                      layer.backward.GetNanoSeconds()));
    }
    return rows;
}

void
ExpectEditsToFail(const std::string& text, const std::vector<std::array<std::string, 3>>& edits)
{
    for (const auto& [from, to, message] : edits)
    {
        const std::string edited = boost::replace_first_copy(text, from, to);
        EXPECT_THAT([&] { ReadModelText(edited); }, FailsWith(message));
    }
}

TEST(PipeDreamGraph, GivesLayersInExecutionOrderWithoutTheInput)
{
    const ModelFile file = ReadModelText(SMALL_GRAPH);
    EXPECT_THAT(ShowLayers(file),
                testing::ElementsAre("node10 Embedding 6000000000 1000000 3000000",
                                     "node2 Conv2d 896 2000000 4500000",
                                     "node9 Linear 8 5000000 6000000",
                                     "node11 ReLU 0 250000 125000"));
    EXPECT_EQ(file.sync, "");
    EXPECT_THAT(file.description, testing::HasSubstr("a PipeDream graph in ms and bytes"));
}

TEST(PipeDreamGraph, ErrorsNameTheLine)
{
    ExpectEditsToFail(
        SMALL_GRAPH,
        {{"0.250", "0,250", "m.txt:2: expected name=number between commas"},
         {"0.250", "-1", "m.txt:2: forward_compute_time: '-1' is negative"},
         {"0.250", "1e30", "m.txt:2: forward_compute_time: 1e+27 s is beyond"},
         {"896.000", "896.5", "m.txt:1: parameter_size: must be a whole number"},
         {", parameter_size=896.000", "", "m.txt:1: parameter_size: is missing"},
         {"node11 -- ReLU", "node2 -- ReLU", "m.txt:2: 'node2' is on line 1 too"},
         {"\tnode1 -- node10", "\tnode1 node10", "m.txt:6: expected a node"},
         {"\tnode1 -- node10", "\tnode1 -- node7", "m.txt:6: the edge names 'node7'"},
         {"\tnode1 -- node10", "\tnode9 -- node10", "m.txt:1: 'node2' can never run"}});
    const std::string text = SMALL_GRAPH;
    EXPECT_THAT([&] { ReadModelText(text.substr(0, text.find('\t'))); },
                FailsWith("m.txt:5: no edges follow the nodes"));
}

TEST(AstraSimWorkload, GivesLayersInTheChosenUnit)
{
    const ModelFile file = ReadModelText(SMALL_WORKLOAD);
    EXPECT_THAT(ShowLayers(file),
                testing::ElementsAre("a 6000000000 10 30", "b 0 1 5", "c 512 100 500"));
    EXPECT_EQ(file.sync, "");
    EXPECT_THAT(file.description, testing::HasSubstr("an ASTRA-sim DATA workload in ns"));
    EXPECT_EQ(ReadModelText(SMALL_WORKLOAD, {"astra-sim", "us"}).profile.compute,
              MicroSeconds(646));
}

TEST(AstraSimWorkload, AMicroBenchmarkIsItsCollectiveAlone)
{
    for (const auto& [collective, sync] : {std::pair{"ALLREDUCE", ""},
                                           {"ALLTOALL", "all-to-all"},
                                           {"ALLGATHER", "all-gather"},
                                           {"REDUCESCATTER", "reduce-scatter"},
                                           {"BROADCAST", "broadcast"}})
    {
        const ModelFile file = ReadModelText(
            detail::Concat("MICRO\n1\nx -1 5 NONE 0 5 NONE 0 5 ", collective, " 64 5"));
        EXPECT_EQ(file.sync, sync);
        EXPECT_THAT(ShowLayers(file), testing::ElementsAre("x 64 0 0"));
    }
}

TEST(AstraSimWorkload, WarnsOfWhatAstraSimIgnores)
{
    for (const auto& [from, to, bytes, warning] :
         {std::tuple{"\n3\n", "\n2\n", 6'000'000'000U, "m.txt:5: the rest is ignored: line 2"},
          {"DATA", "MICRO", 6'000'000'000U, "m.txt:4: the rest is ignored: MICRO"},
          {"1 NONE 0", "1 ALLTOALL 8", 6'000'000'512U, "m.txt:4: only weight gradients"}})
    {
        const WarningLog log;
        const std::string text = boost::replace_first_copy(std::string(SMALL_WORKLOAD), from, to);
        EXPECT_EQ(ReadModelText(text).profile.gradientBytes, bytes);
        EXPECT_THAT(log.messages, testing::ElementsAre(testing::HasSubstr(warning)));
    }
}

TEST(AstraSimWorkload, ErrorsNameTheLine)
{
    ExpectEditsToFail(
        SMALL_WORKLOAD,
        {{"DATA", "HYBRID_DLRM 4", "m.txt:1: a model is only data-parallel"},
         {"DATA", "MODEL", "m.txt:1: a model is only data-parallel"},
         {"DATA", "DATTA", "m.txt:1: not a model profile"},
         {"\n3\n", "\n", "m.txt:2: expected the number of layers"},
         {"\n3\n", "\n4\n", "m.txt:2: declares 4 layers, but lists 3"},
         {"\n3\n", "\n4000000000\n", "m.txt:2: layers: must be between 1 and 100000"},
         {" 64 7", " 64", "m.txt:4: a layer has 12 fields, but this has 11"},
         {" 512", " 1.512", "m.txt:5: weight gradient bytes: '1.512' is not a whole number"},
         {" 100", " -100", "m.txt:5: forward compute: '-100' is negative"},
         {"ALLREDUCE", "ALLREDUCEALLTOALL", "m.txt:3: weight gradient collective: 'ALLREDUCEALL"},
         {"ALLREDUCE", "ALLTOALL", "m.txt:5: the collective differs from that on line 3"}});
}

TEST(ModelFile, IsReadAsPeopleSaveIt)
{
    const TemporaryFolder folder;
    for (const std::string clean : {SMALL_GRAPH, SMALL_WORKLOAD})
    {
        for (const auto& [from, to] : {std::pair{"\n", "\r\n"},
                                       {"\n", " \t\n\n# a comment\n  "},
                                       {" ", "  "},
                                       {" ", "\t"},
                                       {" ", "\xc2\xa0"},
                                       {"\t", "    "},
                                       {"ALLREDUCE", "AllReduce"}})
        {
            const std::string text =
                "\xef\xbb\xbfModel of 3 May\n" + boost::replace_all_copy(clean, from, to);
            EXPECT_EQ(ShowLayers(ReadModelFile(folder.Write("m.txt", text))),
                      ShowLayers(ReadModelText(clean)))
                << text;
        }
    }
}

TEST(ModelFile, HasThePublishedTotals)
{
    DML_REQUIRE_DATA(data, "profiles");
    const std::filesystem::path folder = data;
    for (const auto& [name, bytes, forwardMs, backwardMs] :
         {std::tuple{"alexnet", 244'403'360U, 44.8, 40.5},
          {"vgg16", 553'430'176U, 233.9, 438.6},
          {"resnet18", 46'758'048U, 107.4, 152.3},
          {"resnet50", 102'228'128U, 182.5, 260.9},
          {"resnet101", 178'196'640U, 197.3, 213.8},
          {"inception_v3", 108'645'056U, 289.3, 399.8},
          {"gnmt", 775'063'808U, 33.5, 55.9}})
    {
        const ModelProfile model =
            ReadModelFile(folder / "pipedream" / detail::Concat(name, ".graph.txt")).profile;
        Time forward;
        for (const Layer& layer : model.GetLayers())
        {
            forward += layer.forward;
        }
        EXPECT_EQ(model.name, name);
        EXPECT_EQ(model.gradientBytes, bytes) << name;
        EXPECT_NEAR(forward.GetSeconds() * 1e3, forwardMs, 0.05) << name;
        EXPECT_NEAR((model.compute - forward).GetSeconds() * 1e3, backwardMs, 0.05) << name;
    }
    const ModelProfile resNet =
        ReadModelFile(folder / "astra-sim/Resnet50_DataParallel.txt").profile;
    EXPECT_EQ(resNet.layers->size(), 54U);
    EXPECT_EQ(resNet.gradientBytes, 102'011'648U);
    EXPECT_EQ(ReadModelFile(folder / "astra-sim/microAllToAll.txt").sync, "all-to-all");
    EXPECT_THAT([&] { ReadModelFile(folder / "astra-sim/Transformer_HybridParallel.txt"); },
                FailsWith("Parallel.txt:1: a model is only data-parallel"));
}

} // namespace
} // namespace ns3::dml::test
