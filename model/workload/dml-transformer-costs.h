// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_TRANSFORMER_COSTS_H
#define DML_TRANSFORMER_COSTS_H

#include "dml-transformer-split.h"

#include <cstdint>

namespace ns3::dml::detail
{

/// What one GPU of a split transformer computes and holds. README.md gives the method.
struct TransformerCosts
{
    /// Of a GPU.
    struct Weights
    {
        double dense = 0;
        double expert = 0;
    };

    /// @param compute The user's figure for the busiest GPU's passes in an iteration, or zero.
    TransformerCosts(const TransformerSplit& itsSplit, const GpuSpec& itsGpu, Time compute);

    Weights CountStageWeights(uint32_t stage) const;
    /// The seconds of the optimiser's step.
    double GetUpdate(uint32_t stage) const;
    /// The seconds that the busiest GPU computes in an iteration.
    double GetCompute() const;
    /// The bytes that the fullest GPU holds at its peak.
    double EstimateMemory() const;

    const TransformerSplit& split;
    GpuSpec gpu;
    /// The bytes of a micro-batch's activation between two layers.
    double activation;
    Weights layer;
    Weights embedding;
    /// @name The seconds of a micro-batch's forward pass. Its backward pass takes twice as long.
    /// @{
    double projections;
    double scores;
    double mlp;
    double output;
    /// @}

  private:
    uint32_t CountLayers(uint32_t stage) const;
    /// The weights of which a GPU keeps a part under ZeRO.
    double CountShard(uint32_t stage) const;

    bool m_countsUpdate = true;
};

} // namespace ns3::dml::detail

#endif // DML_TRANSFORMER_COSTS_H
