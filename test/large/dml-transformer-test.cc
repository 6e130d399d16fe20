// SPDX-License-Identifier: GPL-2.0-only

#include "dml-large-test-support.h"

#include "ns3/dml-transformer-split.h"

#include <array>
#include <tuple>
#include <utility>

namespace ns3::dml::test
{

namespace
{

// The expected values are the closed forms of Narayanan et al. (SC 2021) and Korthikanti et al.
// (arXiv 2205.05198), as doc/reference/large-models.md gives them.

constexpr double SHAPE_LAYERS = 8;
constexpr double SHAPE_HIDDEN = 1024;
constexpr double SHAPE_VOCABULARY = 4096;
constexpr double SHAPE_TOKENS = 512;
/// Of a micro-batch of 2.
constexpr double SHAPE_ACTIVATION = 2 * 2 * SHAPE_TOKENS * SHAPE_HIDDEN;

/// 16 sequences in micro-batches of 2, on 16 GPUs.
Results
RunSplit(const std::string& parallel, const std::string& keys = "", const std::string& shape = "")
{
    return RunLargeScenario(
        "topology: {kind: rail, hosts: 4, nics: 4}\nhosts: {preset: dgx-a100, gpus: 4}\nnetwork: "
        "{transport: fluid}\njobs:\n"
        "- {model: {transformer: {layers: 8, hidden: 1024, heads: 16, vocabulary: 4096, " +
        shape +
        "}}, workers: 16, iterations: 1, batch: {global: 16, micro: 2, tokens: 512}, parallel: {" +
        parallel + "}, " + keys + "}");
}

double
GetSplitBytes(const Results& results, TrafficKind kind)
{
    return GetKind(results.jobs[0], kind).bytes;
}

TEST(Transformer, BuiltInModelsHaveTheirPublishedSizes)
{
    for (const auto& [name, weights] : {std::pair("gpt3-175b", 174.6e9),
                                        {"llama2-7b", 6.74e9},
                                        {"llama2-70b", 69.0e9},
                                        {"llama3-8b", 8.03e9},
                                        {"llama3-70b", 70.6e9},
                                        {"llama3-405b", 405.8e9},
                                        {"mixtral-8x7b", 46.7e9}})
    {
        EXPECT_THAT(GetModel(name).transformer->CountWeights(), IsWithin(0.001, weights)) << name;
    }
}

TEST(Transformer, TensorBytesEqualTheClosedForms)
{
    // Each of 16 GPUs has 2 micro-batches, and sends 3/4 of a buffer in a lap of its ring.
    const auto count = [](double lapsInLayer) {
        const double ends = 4 * SHAPE_ACTIVATION + 3 * 2 * 4 * 2 * SHAPE_TOKENS;
        return 16 * 2 * 0.75 * (SHAPE_LAYERS * lapsInLayer * SHAPE_ACTIVATION + ends);
    };
    for (const auto& [parallel, recompute, laps] : {std::tuple("", "none", 8),
                                                    {"", "selective", 8},
                                                    {"", "full", 12},
                                                    {"sequence: true", "none", 10},
                                                    {"sequence: true", "full", 14}})
    {
        const Results results =
            RunSplit(std::string("tensor: 4, ") + parallel, std::string("recompute: ") + recompute);
        EXPECT_EQ(GetSplitBytes(results, TrafficKind::Tensor), count(laps))
            << parallel << recompute;
    }
}

TEST(Transformer, PipelineBytesEqualTheClosedForms)
{
    // 4 pipelines of 4 stages, with 4 micro-batches each.
    for (const auto& [parallel, boundaries, share] : {std::tuple("", 3, 1.0),
                                                      {"schedule: gpipe", 3, 1.0},
                                                      {"chunks: 2", 7, 1.0},
                                                      {"sequence: true", 3, 0.5}})
    {
        const Results results = RunSplit(std::string("tensor: 2, pipeline: 4, ") + parallel);
        EXPECT_EQ(GetSplitBytes(results, TrafficKind::Pipeline),
                  4 * 2 * 4 * boundaries * share * SHAPE_ACTIVATION)
            << parallel;
        // An all-reduce between two sends the buffer each way.
        EXPECT_EQ(GetSplitBytes(results, TrafficKind::Embedding),
                  4 * 2 * 2 * SHAPE_VOCABULARY * SHAPE_HIDDEN / 2);
    }
}

TEST(Transformer, DataBytesEqualTheClosedFormsWithAndWithoutOverlap)
{
    // Each of 16 GPUs has 2 micro-batches and 3 partners. Gradients have 4 bytes, and weights 2.
    const double weights = (SHAPE_LAYERS * 12 * SHAPE_HIDDEN + SHAPE_VOCABULARY) * SHAPE_HIDDEN / 4;
    const std::array bytesEach{2 * 4, 4 + 2, 2 * 4 + 2, 2 * (2 + 2 + 4)};
    for (size_t zero = 0; zero < bytesEach.size(); ++zero)
    {
        std::vector<double> exposed;
        for (const char* overlap : {"overlap: false", "overlap: true"})
        {
            const Results results =
                RunSplit("tensor: 4, gradient_bytes: 4, zero: " + std::to_string(zero), overlap);
            EXPECT_EQ(GetSplitBytes(results, TrafficKind::Data),
                      16 * 0.75 * weights * bytesEach[zero])
                << zero << overlap;
            exposed.push_back(GetKind(results.jobs[0], TrafficKind::Data).exposed);
        }
        EXPECT_LT(exposed[1], exposed[0]) << zero;
    }
}

TEST(Transformer, ContextBytesEqualTheClosedForm)
{
    const Results results = RunSplit("tensor: 2, context: 4", "", "kv_heads: 4");
    const double keysAndValues = 4 * 2 * (SHAPE_TOKENS / 4) * SHAPE_HIDDEN / 4 / 2;
    // 4 micro-batches; 3 sends forward, and 3 of twice the size backward.
    EXPECT_EQ(GetSplitBytes(results, TrafficKind::Context),
              16 * 4 * SHAPE_LAYERS * 9 * keysAndValues);
}

TEST(Transformer, ExpertBytesEqualTheClosedFormHoweverTheyAreRouted)
{
    const double allToAll = 2 * SHAPE_ACTIVATION / 2 * 0.75;
    const double expertWeights = SHAPE_LAYERS * 2 * 8 * SHAPE_HIDDEN * SHAPE_HIDDEN / 2;
    const double otherWeights =
        (SHAPE_LAYERS * 4 * SHAPE_HIDDEN + SHAPE_VOCABULARY) * SHAPE_HIDDEN / 2;
    std::vector<double> times;
    for (const char* skew : {"0", "1"})
    {
        const Results results = RunSplit(std::string("tensor: 2, expert: 4, expert_skew: ") + skew,
                                         "",
                                         "experts: 8, top_k: 2");
        EXPECT_THAT(GetSplitBytes(results, TrafficKind::Expert),
                    IsWithin(1e-4, 16 * SHAPE_LAYERS * 4 * allToAll));
        // Experts are reduced over 2 GPUs, and the rest over 8.
        EXPECT_EQ(GetSplitBytes(results, TrafficKind::Data),
                  16 * 2 * 2 * (expertWeights / 2 + otherWeights * 7 / 8));
        times.push_back(GetFirstIteration(results));
    }
    EXPECT_GT(times[1], 1.02 * times[0]);
}

TEST(Transformer, BubbleOnFreeLinksEqualsTheClosedForm)
{
    for (const auto& [schedule, chunks, microBatches] : {std::tuple("gpipe", 1, 6),
                                                         {"1f1b", 1, 1},
                                                         {"1f1b", 1, 3},
                                                         {"1f1b", 1, 16},
                                                         {"1f1b", 2, 4},
                                                         {"1f1b", 3, 12}})
    {
        const Results results = RunLargeScenario(detail::Concat(
            "topology: {kind: star, hosts: 4, rate: 1000Tbps, delay: 0}\nnetwork: {transport: "
            "fluid}\njobs:\n"
            "- {model: {transformer: {layers: 24, hidden: 1024, heads: 16, vocabulary: 1}, "
            "compute: 1s}, workers: 4, iterations: 2, parallel: {pipeline: 4, schedule: ",
            schedule,
            ", chunks: ",
            chunks,
            "}, batch: {global: ",
            microBatches,
            "}}"));
        EXPECT_THAT(GetFirstIteration(results) - 1, IsWithin(0.005, 3.0 / (chunks * microBatches)))
            << schedule << chunks << ' ' << microBatches;
    }
}

TEST(Transformer, ComputeAndExposedTimesAddUpToAnIterationWithoutABubble)
{
    const Results results = RunSplit("tensor: 2, context: 2, zero: 3", "overlap: true");
    double seconds = (*results.iterations.begin()).compute.GetSeconds();
    for (const Communication& kind : results.jobs[0].communication)
    {
        EXPECT_LE(kind.exposed, kind.time);
        seconds += kind.exposed;
    }
    EXPECT_THAT(seconds, IsWithin(0.001, GetFirstIteration(results)));
}

TEST(Transformer, ThroughputAndMfuFollowFromTheIteration)
{
    const JobResult job = RunSplit("tensor: 4", "recompute: full").jobs[0];
    const double tokens = 16 * SHAPE_TOKENS / SecondsOf(job.meanIteration);
    const double flops = 72 * SHAPE_LAYERS * SHAPE_HIDDEN * SHAPE_HIDDEN +
                         12 * SHAPE_LAYERS * SHAPE_HIDDEN * SHAPE_TOKENS +
                         6 * SHAPE_VOCABULARY * SHAPE_HIDDEN;
    EXPECT_THAT(job.tokensPerSecond.value_or(0), IsWithin(1e-9, tokens));
    EXPECT_THAT(job.mfu.value_or(0), IsWithin(1e-9, tokens * flops / (16 * 312e12)));
}

TEST(Transformer, StagesDifferByAtMostALayerAndTheEndsAreShort)
{
    const detail::TransformerSplit split(
        Job("llama3-405b").Workers(16).Parallel({1, 16}).GetSpec());
    for (uint32_t stage = 0; stage < 16; ++stage)
    {
        EXPECT_EQ(split.GetFirstLayer(stage + 1) - split.GetFirstLayer(stage),
                  stage % 15 == 0 ? 7U : 8U);
    }
}

TEST(Transformer, WhatDoesNotDivideOrApplyIsRefused)
{
    for (const auto& row : std::vector<std::array<std::string, 3>>{
             {"tensor: 3", "", "tensor is 3, which does not divide the 16 heads"},
             {"pipeline: 3", "", "pipeline is 3, which does not divide the 16 workers"},
             {"pipeline: 8, chunks: 2", "", "only 8 layers"},
             {"expert: 2", "", "does not divide the 1 experts"},
             {"", "", "does not divide the 16 sequences"},
             {"tensor: 0", "", "each degree must be between 1"},
             {"tensor: 4, zero: 4", "", "zero must be 0, 1, 2 or 3"},
             {"pipeline: 4, chunks: 2", "", "does not divide the 2 micro-batches"},
             {"tensor: 4", "sync: ps", "has its own collectives"},
             {"tensor: 4", "max_workers: 32", "max_workers"},
             {"tensor: 4", "compression: topk", "compression"}})
    {
        EXPECT_THAT([&] { RunSplit(row[0], row[1]); }, FailsWith(row[2]));
    }
    EXPECT_THAT([] { Job("vgg16").Workers(8).Iterations(1).Parallel({8}).GetSpec().Check(); },
                FailsWith("only for a transformer"));
}

TEST(Transformer, ASplitThatCannotFitIsWarnedOfOnce)
{
    // Llama-3 8B has 8.03e9 weights, of 16 bytes each with Adam: 120 GiB, or a quarter under FSDP.
    for (const uint32_t zero : {0, 3})
    {
        const WarningLog log;
        Simulation simulation(Star().Hosts(1).Gpus(4));
        Parallelism parallel;
        parallel.zero = zero;
        const Job job =
            Job("llama3-8b").Workers(4).Parallel(parallel).Batches({4, 1, 16}).Iterations(1);
        simulation.Submit(job);
        simulation.Submit(job);
        simulation.Run();
        EXPECT_EQ(log.messages.size(), zero == 0 ? 1U : 0U);
        EXPECT_THAT(log.messages, testing::Each(testing::HasSubstr("needs about 120 GiB")));
    }
}

TEST(Transformer, IterationsAreWithinTenPercentOfKorthikantisOnA100s)
{
    // Table 5 of arXiv 2205.05198. The model of 175B had no part in fitting the constants.
    for (const auto& [recompute, parallel, seconds] :
         {std::tuple("full", "scatter", 18.13), {"selective", "sequence", 13.75}})
    {
        const Results results = RunLargeScenario(
            detail::Concat("topology: {kind: rail, hosts: 8, nics: 8, rate: 200Gbps}\nhosts: "
                           "{preset: dgx-a100}\nfast_forward: true\njobs:\n- {model: gpt3-175b, "
                           "workers: 64, iterations: 1, batch: {global: 64}, recompute: ",
                           recompute,
                           ", parallel: {tensor: 8, pipeline: 8, chunks: 3, ",
                           parallel,
                           ": true}}"));
        EXPECT_THAT(GetFirstIteration(results), IsWithin(0.1, seconds));
    }
}

} // namespace

} // namespace ns3::dml::test
