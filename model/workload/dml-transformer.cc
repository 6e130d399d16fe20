// SPDX-License-Identifier: GPL-2.0-only

#include "dml-transformer.h"

#include "dml-model-profile.h"

#include "ns3/dml-error.h"

#include <algorithm>
#include <memory>
#include <tuple>
#include <utility>

namespace ns3::dml
{

namespace
{

bool
RegisterBuiltInTransformers()
{
    for (const auto& [name, shape] : GetBuiltInTransformers())
    {
        detail::RegisterModel(
            name,
            "",
            [entry = std::pair(name, std::make_shared<const Transformer>(shape.Complete()))] {
                ModelProfile model;
                std::tie(model.name, model.transformer) = entry;
                return model;
            });
    }
    return true;
}

[[maybe_unused]] const bool g_transformersAreRegistered = RegisterBuiltInTransformers();

} // namespace

const std::vector<std::pair<std::string, Transformer>>&
GetBuiltInTransformers()
{
    // README.md has the sources.
    static const std::vector<std::pair<std::string, Transformer>> models{
        {"gpt3-175b", {96, 12288, 96, 51200}},
        {"llama2-7b", {32, 4096, 32, 32000, 32, 11008, true, 1, 1, 4096}},
        {"llama2-70b", {80, 8192, 64, 32000, 8, 28672, true, 1, 1, 4096}},
        {"llama3-8b", {32, 4096, 32, 128256, 8, 14336, true, 1, 1, 8192}},
        {"llama3-70b", {80, 8192, 64, 128256, 8, 28672, true, 1, 1, 8192}},
        {"llama3-405b", {126, 16384, 128, 128256, 8, 53248, true, 1, 1, 8192}},
        {"mixtral-8x7b", {32, 4096, 32, 32000, 8, 14336, true, 8, 2, 4096}},
    };
    return models;
}

Transformer
Transformer::Complete() const
{
    constexpr uint32_t MOST = 1 << 24;
    Transformer shape = *this;
    shape.kvHeads = kvHeads > 0 ? kvHeads : heads;
    shape.ffn = ffn > 0 ? ffn : 4 * std::min(hidden, MOST / 4);
    shape.tied = tied.value_or(!gated);
    shape.flashAttention = flashAttention.value_or(gated);
    for (const auto& [key, value, most] : {std::tuple("layers", layers, 10'000U),
                                           {"hidden", hidden, MOST / 4},
                                           {"heads", heads, MOST},
                                           {"vocabulary", vocabulary, MOST},
                                           {"ffn", shape.ffn, MOST},
                                           {"experts", experts, 10'000U},
                                           {"top_k", topK, experts}})
    {
        if (value == 0 || value > most)
        {
            throw Error(key, detail::Concat("must be between 1 and ", most));
        }
    }
    if (heads % shape.kvHeads != 0)
    {
        throw Error("kv_heads", detail::Concat(kvHeads, " does not divide the ", heads, " heads"));
    }
    return shape;
}

double
Transformer::CountAttentionWeights() const
{
    return 2.0 * hidden * hidden * (1 + static_cast<double>(kvHeads) / heads);
}

double
Transformer::CountMlpWeights() const
{
    return (gated ? 3.0 : 2.0) * hidden * ffn;
}

double
Transformer::CountWeights() const
{
    return layers * (CountAttentionWeights() + experts * CountMlpWeights()) +
           (tied.value_or(false) ? 1.0 : 2.0) * vocabulary * hidden;
}

double
Transformer::CountFlopsPerToken(uint32_t sequence) const
{
    const double active =
        layers * (CountAttentionWeights() + topK * CountMlpWeights()) + 1.0 * vocabulary * hidden;
    return 6 * active + 12.0 * layers * hidden * sequence;
}

} // namespace ns3::dml
