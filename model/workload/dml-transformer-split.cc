// SPDX-License-Identifier: GPL-2.0-only

#include "dml-transformer-split.h"

#include "ns3/dml-error.h"

#include <algorithm>
#include <cmath>

namespace ns3::dml::detail
{

namespace
{

void
RequireDivides(const char* key,
               const std::string& degree,
               uint64_t by,
               uint64_t total,
               const char* what)
{
    if (total % by != 0)
    {
        throw Error(key,
                    Concat(degree, " is ", by, ", which does not divide the ", total, ' ', what));
    }
}

void
CheckDegrees(const Parallelism& parallel, const Transformer& shape)
{
    for (const uint32_t degree :
         {parallel.tensor, parallel.pipeline, parallel.context, parallel.expert, parallel.chunks})
    {
        if (degree == 0 || degree > JobSpec::MAX_TASKS)
        {
            throw Error("parallel",
                        Concat("each degree must be between 1 and ", JobSpec::MAX_TASKS));
        }
    }
    if (parallel.zero > 3 || parallel.gradientBytes == 0 || parallel.gradientBytes > 8)
    {
        throw Error("parallel",
                    parallel.zero > 3 ? "zero must be 0, 1, 2 or 3"
                                      : "gradient_bytes must be between 1 and 8");
    }
    RequireDivides("parallel", "tensor", parallel.tensor, shape.heads, "heads");
    RequireDivides("parallel", "tensor", parallel.tensor, shape.kvHeads, "key and value heads");
    RequireDivides("parallel", "tensor", parallel.tensor, shape.ffn, "columns of an MLP");
    RequireDivides("parallel", "expert", parallel.expert, shape.experts, "experts");
    if (const uint64_t blocks = uint64_t{parallel.pipeline} * parallel.chunks;
        blocks > shape.layers)
    {
        throw Error("parallel",
                    Concat("pipeline x chunks is ",
                           blocks,
                           ", but the model has only ",
                           shape.layers,
                           " layers"));
    }
    if (parallel.chunks > 1 && (parallel.isGpipe || parallel.pipeline == 1))
    {
        throw Error("parallel",
                    "chunks above 1 need a pipeline of several stages, and the schedule 1f1b");
    }
}

/// Of the tokens that are routed.
std::vector<double>
ListExpertShares(uint32_t experts, double skew)
{
    std::vector<double> shares(experts);
    double sum = 0;
    for (uint32_t expert = 0; expert < experts; ++expert)
    {
        sum += shares[expert] = std::pow(expert + 1, -skew);
    }
    for (double& share : shares)
    {
        share /= sum;
    }
    return shares;
}

} // namespace

TransformerSplit::TransformerSplit(const JobSpec& job)
    : shape(job.model.transformer->Complete())
{
    const Recipe recipe = job.options->recipe.value_or(Recipe());
    parallel = recipe.parallel;
    batch = recipe.batch;
    recompute = recipe.recompute;
    CheckDegrees(parallel, shape);
    const uint64_t replica = uint64_t{parallel.tensor} * parallel.context * parallel.pipeline;
    RequireDivides("parallel", "tensor x context x pipeline", replica, job.workers, "workers");
    grid = {parallel.tensor,
            parallel.context,
            static_cast<uint32_t>(job.workers / replica),
            parallel.pipeline,
            parallel.expert};
    RequireDivides("parallel", "expert", grid.expert, grid.data, "data-parallel replicas");
    if (!(parallel.expertSkew >= 0) ||
        ListExpertShares(shape.experts, parallel.expertSkew).front() * shape.topK > 1 + 1e-9)
    {
        throw Error("parallel",
                    "expert_skew must not be negative, nor so high that one expert gets more than "
                    "every token");
    }

    constexpr uint32_t MOST_MICRO = 4096;
    batch.tokens = batch.tokens > 0 ? batch.tokens : shape.tokens;
    if (batch.micro == 0 || batch.micro > MOST_MICRO || batch.tokens == 0)
    {
        throw Error("batch",
                    Concat("micro must be between 1 and ", MOST_MICRO, ", and tokens above zero"));
    }
    batch.global = batch.global > 0 ? batch.global : batch.micro * grid.data * grid.pipeline;
    RequireDivides("batch",
                   "micro x the data-parallel degree",
                   uint64_t{batch.micro} * grid.data,
                   batch.global,
                   "sequences of the global batch");
    microBatches = batch.global / batch.micro / grid.data;
    RequireDivides("batch",
                   parallel.sequence ? "context x tensor" : "context",
                   grid.context * (parallel.sequence ? grid.tensor : 1),
                   batch.tokens,
                   "tokens");
    if (parallel.chunks > 1)
    {
        RequireDivides("batch",
                       "pipeline",
                       grid.pipeline,
                       microBatches,
                       "micro-batches, as an interleaved schedule needs");
    }
    // A ring of keys and values needs the kind of attention that goes block by block.
    shape.flashAttention = shape.flashAttention.value_or(false) || grid.context > 1;
    // Two for each block of each pass, or one for each layer, is the least.
    const double operations =
        2.0 * microBatches * (grid.tensor > 1 ? 4 * shape.layers : CountBlocks());
    CheckOperationCount(operations, operations * grid.CountRanks(RankGrid::STAGE));
}

uint32_t
TransformerSplit::CountBlocks() const
{
    return grid.pipeline * parallel.chunks;
}

uint32_t
TransformerSplit::GetFirstLayer(uint32_t block) const
{
    // The blocks in the middle get the spare layers, since the ends hold the embeddings.
    const uint32_t spare = shape.layers % CountBlocks();
    const uint32_t firstLong = (CountBlocks() - spare) / 2;
    return block * (shape.layers / CountBlocks()) +
           std::clamp(block, firstLong, firstLong + spare) - firstLong;
}

uint32_t
TransformerSplit::CountWarmUp(uint32_t stage) const
{
    const uint32_t steps = microBatches * parallel.chunks;
    const uint32_t behind = grid.pipeline - 1 - stage;
    if (parallel.isGpipe || (parallel.chunks > 1 && microBatches == grid.pipeline))
    {
        return steps;
    }
    return std::min(steps,
                    parallel.chunks == 1 ? behind
                                         : 2 * behind + (parallel.chunks - 1) * grid.pipeline);
}

std::vector<TransformerSplit::Step>
TransformerSplit::ListSteps(uint32_t stage) const
{
    const uint32_t stages = grid.pipeline;
    const auto getStep = [&](uint32_t number, bool isBackward) {
        const uint32_t chunk = number % CountBlocks() / stages;
        return Step{isBackward,
                    stages * (number / CountBlocks()) + number % stages,
                    isBackward ? parallel.chunks - 1 - chunk : chunk};
    };
    const uint32_t count = microBatches * parallel.chunks;
    const uint32_t warmUp = CountWarmUp(stage);
    std::vector<Step> steps;
    for (uint32_t number = 0; number < count + warmUp; ++number)
    {
        if (number < count)
        {
            steps.push_back(getStep(number, false));
        }
        if (number >= warmUp)
        {
            steps.push_back(getStep(number - warmUp, true));
        }
    }
    return steps;
}

std::vector<double>
TransformerSplit::ListExpertLoads() const
{
    std::vector<double> loads(grid.expert);
    const std::vector<double> shares = ListExpertShares(shape.experts, parallel.expertSkew);
    for (size_t expert = 0; expert < shares.size(); ++expert)
    {
        loads[expert % grid.expert] += shares[expert] * grid.expert;
    }
    return loads;
}

double
TransformerSplit::CountTokens() const
{
    return 1.0 * batch.global * batch.tokens;
}

} // namespace ns3::dml::detail
