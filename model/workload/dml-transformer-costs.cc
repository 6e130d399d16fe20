// SPDX-License-Identifier: GPL-2.0-only

#include "dml-transformer-costs.h"

#include <algorithm>

namespace ns3::dml::detail
{

TransformerCosts::TransformerCosts(const TransformerSplit& itsSplit,
                                   const GpuSpec& itsGpu,
                                   Time compute)
    : split(itsSplit),
      gpu(itsGpu)
{
    const Transformer& shape = split.shape;
    const double tensor = split.grid.tensor;
    const double hidden = shape.hidden;
    const double tokens = 1.0 * split.batch.micro * split.batch.tokens / split.grid.context;
    activation = 2 * tokens * hidden;
    const bool hasExperts = shape.experts > 1;
    const double ownExperts = 1.0 * shape.experts / split.grid.expert;
    const double mlpWeights = shape.CountMlpWeights() / tensor;
    layer = {shape.CountAttentionWeights() / tensor + (hasExperts ? 0 : mlpWeights),
             hasExperts ? ownExperts * mlpWeights : 0};
    embedding = {shape.vocabulary * hidden / tensor, 0};

    const double secondsPerFlop = 1 / (gpu.flops * gpu.efficiency);
    const double secondsPerByte = 8 / (gpu.memoryRate * gpu.memoryEfficiency);
    const auto multiply = [&](double rows, double inner, double columns) {
        return 2 * rows * inner * columns * secondsPerFlop +
               2 * (rows * inner + inner * columns + rows * columns) * secondsPerByte;
    };
    // Bytes that are read and written for each value.
    constexpr double NORM_AND_RESIDUAL = 11;
    constexpr double SOFTMAX_AND_DROPOUT = 13;
    constexpr double LOSS = 8;
    // Half is masked. The backward pass works the scores out again, and all at 80% of the speed.
    constexpr double FLASH_SHARE = 0.5 * (3.5 / 3) / 0.8;

    const double norm = NORM_AND_RESIDUAL * tokens * hidden /
                        (split.parallel.sequence ? tensor : 1) * secondsPerByte;
    projections =
        norm + multiply(tokens, hidden, hidden * (1 + 2.0 * shape.kvHeads / shape.heads) / tensor) +
        multiply(tokens, hidden / tensor, hidden);
    const double pairs = tokens * split.batch.tokens / tensor;
    scores = 4 * pairs * hidden * secondsPerFlop;
    scores = shape.flashAttention.value_or(false)
                 ? FLASH_SHARE * scores
                 : scores + SOFTMAX_AND_DROPOUT * pairs * shape.heads * secondsPerByte;
    const double rows = tokens * shape.topK / ownExperts;
    const double inner = shape.ffn / tensor;
    const double widened = (shape.gated ? 2 : 1) * inner;
    mlp = norm + ownExperts * (multiply(rows, hidden, widened) +
                               2 * rows * (widened + inner) * secondsPerByte +
                               multiply(rows, inner, hidden));
    const double logits = shape.vocabulary / tensor;
    output = multiply(tokens, hidden, logits) + LOSS * tokens * logits * secondsPerByte;

    if (compute.IsStrictlyPositive())
    {
        m_countsUpdate = false;
        const double scale = compute.GetSeconds() / GetCompute();
        for (double* seconds : {&projections, &scores, &mlp, &output})
        {
            *seconds *= scale;
        }
    }
}

uint32_t
TransformerCosts::CountLayers(uint32_t stage) const
{
    uint32_t layers = 0;
    for (uint32_t block = stage; block < split.CountBlocks(); block += split.grid.pipeline)
    {
        layers += split.GetFirstLayer(block + 1) - split.GetFirstLayer(block);
    }
    return layers;
}

TransformerCosts::Weights
TransformerCosts::CountStageWeights(uint32_t stage) const
{
    const int ends = (stage == 0 ? 1 : 0) + (stage + 1 == split.grid.pipeline ? 1 : 0);
    const int embeddings = split.shape.tied.value_or(false) ? std::min(ends, 1) : ends;
    return {CountLayers(stage) * layer.dense + embeddings * embedding.dense,
            CountLayers(stage) * layer.expert};
}

double
TransformerCosts::CountShard(uint32_t stage) const
{
    const Weights weights = CountStageWeights(stage);
    return weights.dense / split.grid.CountRanks(RankGrid::DATA) +
           weights.expert / split.grid.CountRanks(RankGrid::EXPERT_DATA);
}

double
TransformerCosts::GetUpdate(uint32_t stage) const
{
    // Adam reads and writes a 32-bit weight and two moments, reads a gradient and writes a weight.
    constexpr double BYTES_PER_WEIGHT = 30;
    const Weights weights = CountStageWeights(stage);
    const double updated =
        split.parallel.zero > 0 ? CountShard(stage) : weights.dense + weights.expert;
    return m_countsUpdate ? 8 * BYTES_PER_WEIGHT * updated / (gpu.memoryRate * gpu.memoryEfficiency)
                          : 0;
}

double
TransformerCosts::GetCompute() const
{
    const double forward = projections + scores + mlp;
    const double again = split.recompute == Recompute::Full
                             ? forward
                             : (split.recompute == Recompute::Selective ? scores : 0);
    double most = 0;
    for (uint32_t stage = 0; stage < split.grid.pipeline; ++stage)
    {
        const double passes = CountLayers(stage) * (3 * forward + again) +
                              (stage + 1 == split.grid.pipeline ? 3 * output : 0);
        most = std::max(most, split.microBatches * passes + GetUpdate(stage));
    }
    return most;
}

double
TransformerCosts::EstimateMemory() const
{
    // The activations are those of Korthikanti et al. (arXiv 2205.05198), section 4.
    const Transformer& shape = split.shape;
    const double tensor = split.grid.tensor;
    const double tokens = activation / 2 / shape.hidden;
    const double whole = activation / (split.parallel.sequence ? tensor : 1);
    const bool keepsScores =
        !shape.flashAttention.value_or(false) && split.recompute == Recompute::None;
    const double inside = 4.0 * shape.hidden * (1 + 1.0 * shape.kvHeads / shape.heads) +
                          (shape.gated ? 6.0 : 4.0) * shape.ffn * shape.topK +
                          (keepsScores ? 5.0 * shape.heads * split.batch.tokens : 0);
    const double perLayer =
        split.recompute == Recompute::Full ? whole : 5 * whole + tokens * inside / tensor;
    double most = 0;
    for (uint32_t stage = 0; stage < split.grid.pipeline; ++stage)
    {
        const Weights weights = CountStageWeights(stage);
        const auto countFrom = [&](uint32_t zero) {
            return split.parallel.zero >= zero ? CountShard(stage) : weights.dense + weights.expert;
        };
        const double state =
            12 * countFrom(1) + split.parallel.gradientBytes * countFrom(2) + 2 * countFrom(3);
        const double steps =
            std::min(split.CountWarmUp(stage) + 1, split.microBatches * split.parallel.chunks);
        most =
            std::max(most, state + steps * CountLayers(stage) / split.parallel.chunks * perLayer);
    }
    return most;
}

} // namespace ns3::dml::detail
