// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_LAYER_PASSES_H
#define DML_LAYER_PASSES_H

#include "ns3/dml-program-writer.h"
#include "ns3/dml-transformer-costs.h"

#include <cstdint>

namespace ns3::dml::detail
{

/// Writes a micro-batch's passes through the parts of a transformer: their compute, and their
/// tensor, context and expert traffic.
class LayerPasses
{
  public:
    LayerPasses(ProgramWriter& writer, const TransformerCosts& costs);

    void AddEmbedding(bool isBackward);
    void AddLayer(uint32_t layer, bool isBackward);
    void AddOutput(bool isBackward);

  private:
    void Compute(double seconds);
    void ExchangeInTensorGroup(CollectiveKind kind, double bytes);
    /// Before and after a block whose matrices are split over the tensor group.
    void EnterBlock();
    void LeaveBlock(bool isBackward);
    void AddAttention(bool isBackward);
    void AddMlp(uint32_t layer, bool isBackward);
    void AddExperts(uint32_t layer, bool isBackward);

    ProgramWriter& m_writer;
    const TransformerCosts& m_costs;
    const TransformerSplit& m_split;
};

} // namespace ns3::dml::detail

#endif // DML_LAYER_PASSES_H
