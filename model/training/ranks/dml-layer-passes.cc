// SPDX-License-Identifier: GPL-2.0-only

#include "dml-layer-passes.h"

namespace ns3::dml::detail
{

LayerPasses::LayerPasses(ProgramWriter& writer, const TransformerCosts& costs)
    : m_writer(writer),
      m_costs(costs),
      m_split(costs.split)
{
}

void
LayerPasses::Compute(double seconds)
{
    m_writer.Run(Operation::MakeCompute(1e9 * seconds));
}

void
LayerPasses::ExchangeInTensorGroup(CollectiveKind kind, double bytes)
{
    m_writer.Run(m_split.grid.Exchange(kind, RankGrid::TENSOR, bytes, TrafficKind::Tensor));
}

void
LayerPasses::AddEmbedding(bool isBackward)
{
    if (!isBackward)
    {
        ExchangeInTensorGroup(CollectiveKind::AllReduce, m_costs.activation);
    }
}

void
LayerPasses::AddOutput(bool isBackward)
{
    Compute((isBackward ? 2 : 1) * m_costs.output);
    if (isBackward)
    {
        ExchangeInTensorGroup(CollectiveKind::AllReduce, m_costs.activation);
        return;
    }
    // The loss needs each token's largest logit, its right logit and its sum.
    for (int sum = 0; sum < 3; ++sum)
    {
        ExchangeInTensorGroup(CollectiveKind::AllReduce,
                              2 * m_costs.activation / m_split.shape.hidden);
    }
}

void
LayerPasses::AddLayer(uint32_t layer, bool isBackward)
{
    if (!isBackward || m_split.recompute == Recompute::Full)
    {
        AddAttention(false);
        AddMlp(layer, false);
    }
    if (isBackward)
    {
        AddMlp(layer, true);
        AddAttention(true);
    }
}

void
LayerPasses::EnterBlock()
{
    if (m_split.parallel.sequence)
    {
        ExchangeInTensorGroup(CollectiveKind::AllGather, m_costs.activation);
    }
}

void
LayerPasses::LeaveBlock(bool isBackward)
{
    if (isBackward)
    {
        // The weights' gradients need the whole input, of which each GPU has saved a part.
        EnterBlock();
    }
    ExchangeInTensorGroup(m_split.parallel.sequence ? CollectiveKind::ReduceScatter
                                                    : CollectiveKind::AllReduce,
                          m_costs.activation);
}

void
LayerPasses::AddAttention(bool isBackward)
{
    const RankGrid& grid = m_split.grid;
    const double passes = isBackward ? 2 : 1;
    const double again = isBackward && m_split.recompute == Recompute::Selective ? 1 : 0;
    const double keysAndValues =
        2 * m_costs.activation * m_split.shape.kvHeads / m_split.shape.heads / grid.tensor;
    EnterBlock();
    Compute(passes * m_costs.projections);
    for (uint32_t step = 1; step <= grid.context; ++step)
    {
        ProgramWriter::Queue next;
        if (step < grid.context)
        {
            m_writer.Start(grid.Exchange(CollectiveKind::Shift,
                                         RankGrid::CONTEXT,
                                         passes * keysAndValues,
                                         TrafficKind::Context),
                           next);
        }
        Compute((passes + again) * m_costs.scores / grid.context);
        m_writer.Wait(next);
    }
    LeaveBlock(isBackward);
}

void
LayerPasses::AddMlp(uint32_t layer, bool isBackward)
{
    if (m_split.shape.experts > 1)
    {
        AddExperts(layer, isBackward);
        return;
    }
    EnterBlock();
    Compute((isBackward ? 2 : 1) * m_costs.mlp);
    LeaveBlock(isBackward);
}

void
LayerPasses::AddExperts(uint32_t layer, bool isBackward)
{
    const RankGrid& grid = m_split.grid;
    const double routed = m_split.shape.topK * m_costs.activation;
    const auto runSkewed = [&](Operation operation, Operation::Skew skew) {
        if (m_split.parallel.expertSkew > 0)
        {
            operation.skew = skew;
            operation.rotation = layer % grid.expert;
        }
        m_writer.Run(operation);
    };
    const Operation allToAll = grid.Exchange(CollectiveKind::AllToAll,
                                             RankGrid::EXPERT,
                                             routed / grid.tensor,
                                             TrafficKind::Expert);
    if (!isBackward)
    {
        const double counts = 8.0 * m_split.shape.experts * grid.expert;
        m_writer.Run(grid.Exchange(CollectiveKind::AllGather,
                                   RankGrid::EXPERT,
                                   counts,
                                   TrafficKind::Expert));
    }
    runSkewed(allToAll, Operation::Skew::Receiver);
    ExchangeInTensorGroup(CollectiveKind::AllGather, routed);
    runSkewed(Operation::MakeCompute((isBackward ? 2e9 : 1e9) * m_costs.mlp), Operation::Skew::Own);
    ExchangeInTensorGroup(CollectiveKind::ReduceScatter, routed);
    runSkewed(allToAll, Operation::Skew::Own);
}

} // namespace ns3::dml::detail
