// SPDX-License-Identifier: GPL-2.0-only

#include "dml-sections.h"

namespace ns3::dml::detail
{

namespace
{

Parallelism
ReadParallelism(Section section)
{
    section.AllowOnly({"tensor",
                       "pipeline",
                       "context",
                       "expert",
                       "chunks",
                       "schedule",
                       "sequence",
                       "zero",
                       "scatter",
                       "gradient_bytes",
                       "expert_skew"});
    const Parallelism usual;
    return {section.Get("tensor", COUNT, usual.tensor),
            section.Get("pipeline", COUNT, usual.pipeline),
            section.Get("context", COUNT, usual.context),
            section.Get("expert", COUNT, usual.expert),
            section.Get("chunks", COUNT, usual.chunks),
            section.Choose("schedule", {"1f1b", "gpipe"}) == "gpipe",
            section.Get("sequence", FLAG, usual.sequence),
            section.Get("zero", COUNT, usual.zero),
            section.Get("scatter", FLAG, usual.scatter),
            section.Get("gradient_bytes", COUNT, usual.gradientBytes),
            section.Get("expert_skew", REAL, usual.expertSkew)};
}

/// Zero if it is left out, which stands for a default that follows from other keys.
uint32_t
FindAboveZero(Section& section, const std::string& key)
{
    const std::optional<uint32_t> count = section.Find(key, COUNT);
    if (count == 0U)
    {
        section.Fail(key, "must be above zero");
    }
    return count.value_or(0);
}

Batch
ReadBatch(Section section)
{
    section.AllowOnly({"global", "micro", "tokens"});
    return {FindAboveZero(section, "global"),
            section.Get("micro", COUNT, Batch().micro),
            FindAboveZero(section, "tokens")};
}

} // namespace

std::optional<Recipe>
ReadRecipe(Section& job, const std::optional<Recipe>& usual)
{
    if (!job.Has("parallel") && !job.Has("batch") && !job.Has("recompute"))
    {
        return std::nullopt;
    }
    const auto inherits = [&](const char* key) { return usual && !job.Has(key); };
    const Recipe given = usual.value_or(Recipe());
    return Recipe{
        inherits("parallel") ? given.parallel : ReadParallelism(job.GetSection("parallel")),
        inherits("batch") ? given.batch : ReadBatch(job.GetSection("batch")),
        inherits("recompute") ? given.recompute
                              : job.ChooseValue<Recompute>("recompute",
                                                           {{"none", Recompute::None},
                                                            {"selective", Recompute::Selective},
                                                            {"full", Recompute::Full}})};
}

ModelProfile
ReadTransformer(Section section)
{
    section.AllowOnly({"layers",
                       "hidden",
                       "heads",
                       "vocabulary",
                       "kv_heads",
                       "ffn",
                       "gated",
                       "experts",
                       "top_k",
                       "tied",
                       "flash_attention"});
    Transformer shape{section.Require("layers", COUNT),
                      section.Require("hidden", COUNT),
                      section.Require("heads", COUNT),
                      section.Require("vocabulary", COUNT),
                      FindAboveZero(section, "kv_heads"),
                      FindAboveZero(section, "ffn")};
    shape.gated = section.Get("gated", FLAG, shape.gated);
    shape.experts = section.Get("experts", COUNT, shape.experts);
    shape.topK = section.Get("top_k", COUNT, shape.topK);
    shape.tied = section.Get("tied", FLAG, !shape.gated);
    shape.flashAttention = section.Get("flash_attention", FLAG, shape.gated);
    return section.Blame([&] { return ModelProfile::FromShape(shape); });
}

} // namespace ns3::dml::detail
