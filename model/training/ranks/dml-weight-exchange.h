// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_WEIGHT_EXCHANGE_H
#define DML_WEIGHT_EXCHANGE_H

#include "ns3/dml-program-writer.h"
#include "ns3/dml-transformer-costs.h"

#include <optional>

namespace ns3::dml::detail
{

/// One stage's data-parallel collectives: it reduces gradients, and under ZeRO gathers weights.
class WeightExchange
{
  public:
    using Weights = TransformerCosts::Weights;

    WeightExchange(ProgramWriter& writer,
                   const TransformerSplit& split,
                   const std::optional<Overlap>& overlap);

    /// Starts to gather. @return What their user must wait for.
    ProgramWriter::Queue Gather(const Weights& weights);
    /// Their gradients are ready to be reduced.
    void AddGradients(const Weights& weights);
    /// Reduces all that were added. Without overlap, the stage waits for that.
    void Flush();
    /// The stage waits for all that has been started.
    void Wait();

  private:
    void Start(CollectiveKind kind, const Weights& weights, double bytesEach);

    ProgramWriter& m_writer;
    const TransformerSplit& m_split;
    std::optional<Overlap> m_overlap;
    ProgramWriter::Queue m_queue;
    Weights m_unreduced;
};

} // namespace ns3::dml::detail

#endif // DML_WEIGHT_EXCHANGE_H
