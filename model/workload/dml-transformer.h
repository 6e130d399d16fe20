// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_TRANSFORMER_H
#define DML_TRANSFORMER_H

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace ns3::dml
{

/// The shape of a decoder-only transformer.
struct Transformer
{
    uint32_t layers = 0;
    uint32_t hidden = 0;
    uint32_t heads = 0;
    uint32_t vocabulary = 0;
    /// Zero for as many as `heads`.
    uint32_t kvHeads = 0;
    /// Zero for four times `hidden`.
    uint32_t ffn = 0;
    /// Whether an MLP has three matrices, as in Llama, and not two.
    bool gated = false;
    uint32_t experts = 1;
    uint32_t topK = 1;
    /// In a sequence, unless the job says otherwise.
    uint32_t tokens = 2048;
    /// Whether the output layer shares the embedding's weights. By default, unless it is gated.
    std::optional<bool> tied{};
    /// Whether attention keeps its scores out of the GPU's memory. By default, if it is gated.
    std::optional<bool> flashAttention{};

    /// With those defaults filled in. Throws Error if it makes no sense.
    Transformer Complete() const;

    /// @name For a complete shape. Only the matrices count.
    /// @{
    double CountAttentionWeights() const;
    /// Of one MLP or expert.
    double CountMlpWeights() const;
    double CountWeights() const;
    /// Forward and backward, without recomputation and without the saving from causal masks.
    double CountFlopsPerToken(uint32_t sequence) const;
    /// @}
};

/// How a transformer is split over GPUs. The data-parallel degree is what the others leave.
struct Parallelism
{
    uint32_t tensor = 1;
    uint32_t pipeline = 1;
    uint32_t context = 1;
    /// It divides the data-parallel degree, and adds no GPUs.
    uint32_t expert = 1;
    /// Of the model, for each stage. Above 1 the schedule is interleaved.
    uint32_t chunks = 1;
    /// Otherwise 1F1B.
    bool isGpipe = false;
    bool sequence = false;
    /// 0 to 3, where 3 is FSDP.
    uint32_t zero = 0;
    /// Whether a tensor group sends one copy of an activation to the next stage, which gathers it.
    bool scatter = false;
    /// Of each value, as gradients are reduced.
    uint32_t gradientBytes = 2;
    /// The i-th expert gets tokens in proportion to i to the power of minus this.
    double expertSkew = 0;
};

struct Batch
{
    /// Sequences in an iteration. Zero for one micro-batch for each stage of each replica.
    uint32_t global = 0;
    uint32_t micro = 1;
    /// In a sequence. Zero for the model's.
    uint32_t tokens = 0;
};

enum class Recompute : uint8_t
{
    None,
    /// Only the attention scores.
    Selective,
    Full,
};

/// How a job trains its transformer.
struct Recipe
{
    Parallelism parallel{};
    Batch batch{};
    Recompute recompute = Recompute::None;
};

/// The built-in language models.
const std::vector<std::pair<std::string, Transformer>>& GetBuiltInTransformers();

} // namespace ns3::dml

#endif // DML_TRANSFORMER_H
