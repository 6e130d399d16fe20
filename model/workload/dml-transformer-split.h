// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_TRANSFORMER_SPLIT_H
#define DML_TRANSFORMER_SPLIT_H

#include "dml-job-spec.h"

#include "ns3/dml-rank-grid.h"

#include <cstdint>
#include <vector>

namespace ns3::dml::detail
{

/// A job's transformer, as it is cut over the job's workers.
struct TransformerSplit
{
    /// One pass of one micro-batch through one of a stage's chunks.
    struct Step
    {
        bool isBackward;
        uint32_t microBatch;
        uint32_t chunk;
    };

    /// Throws Error, which names the key, if a degree does not divide what it must.
    explicit TransformerSplit(const JobSpec& job);

    /// Block b is chunk b / stages of stage b % stages.
    uint32_t CountBlocks() const;
    uint32_t GetFirstLayer(uint32_t block) const;
    /// The forward steps that a stage takes before its first backward step.
    uint32_t CountWarmUp(uint32_t stage) const;
    std::vector<Step> ListSteps(uint32_t stage) const;
    /// By place in an expert group, with a mean of 1.
    std::vector<double> ListExpertLoads() const;
    /// Of an iteration.
    double CountTokens() const;

    Transformer shape;
    Parallelism parallel;
    /// With its defaults filled in.
    Batch batch;
    Recompute recompute;
    RankGrid grid;
    /// For each replica.
    uint32_t microBatches;
};

} // namespace ns3::dml::detail

#endif // DML_TRANSFORMER_SPLIT_H
