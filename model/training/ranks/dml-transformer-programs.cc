// SPDX-License-Identifier: GPL-2.0-only

#include "dml-transformer-programs.h"

#include "dml-layer-passes.h"
#include "dml-weight-exchange.h"

#include "ns3/dml-error.h"

#include <cmath>
#include <map>

namespace ns3::dml::detail
{

namespace
{

class TransformerStage
{
  public:
    TransformerStage(const TransformerCosts& costs,
                     const std::optional<Overlap>& overlap,
                     uint32_t stage)
        : m_costs(costs),
          m_split(costs.split),
          m_stage(stage),
          m_zero(m_split.parallel.zero),
          m_overlaps(overlap),
          m_passes(m_writer, costs),
          m_exchange(m_writer, m_split, overlap)
    {
    }

    Program Write()
    {
        if (m_overlaps && (m_zero == 1 || m_zero == 2))
        {
            GatherBesideFirstPasses();
        }
        const std::vector<Step> steps = m_split.ListSteps(m_stage);
        if (m_zero == 3)
        {
            m_prefetched = m_exchange.Gather(ListParts(steps.front()).front().weights);
        }
        for (size_t index = 0; index < steps.size(); ++index)
        {
            AddStep(steps[index], index + 1 < steps.size() ? &steps[index + 1] : nullptr);
        }
        AddUpdate();
        return m_writer.Take();
    }

  private:
    using Step = TransformerSplit::Step;

    static constexpr int64_t EMBEDDING = -1;
    static constexpr int64_t OUTPUT = -2;

    struct Part
    {
        /// A layer's number, or one of those two.
        int64_t layer;
        TransformerCosts::Weights weights;
    };

    uint32_t GetBlock(const Step& step) const
    {
        return step.chunk * m_split.grid.pipeline + m_stage;
    }

    /// In the order in which the step goes through them.
    std::vector<Part> ListParts(const Step& step) const
    {
        const uint32_t block = GetBlock(step);
        std::vector<Part> parts;
        if (block == 0)
        {
            parts.push_back({EMBEDDING, m_costs.embedding});
        }
        for (uint32_t layer = m_split.GetFirstLayer(block);
             layer < m_split.GetFirstLayer(block + 1);
             ++layer)
        {
            parts.push_back({layer, m_costs.layer});
        }
        if (block + 1 == m_split.CountBlocks())
        {
            const bool sharesWeights = m_split.shape.tied == true && m_stage == 0;
            parts.push_back(
                {OUTPUT, sharesWeights ? TransformerCosts::Weights() : m_costs.embedding});
        }
        if (step.isBackward)
        {
            std::reverse(parts.begin(), parts.end());
        }
        return parts;
    }

    void GatherBesideFirstPasses()
    {
        for (uint32_t chunk = 0; chunk < m_split.parallel.chunks; ++chunk)
        {
            for (const Part& part : ListParts({false, 0, chunk}))
            {
                m_gathered[part.layer] = m_exchange.Gather(part.weights);
            }
        }
    }

    void AddStep(const Step& step, const Step* next)
    {
        m_writer.SetLabel(
            Concat(step.isBackward ? "backward " : "forward ",
                   step.microBatch,
                   m_split.parallel.chunks > 1 ? Concat(", chunk ", step.chunk) : ""));
        CrossBoundary(step, Operation::Kind::Receive);
        const std::vector<Part> parts = ListParts(step);
        for (size_t index = 0; index < parts.size(); ++index)
        {
            if (m_zero == 3)
            {
                m_writer.Wait(m_prefetched);
                if (index + 1 < parts.size() || next != nullptr)
                {
                    m_prefetched = m_exchange.Gather(index + 1 < parts.size()
                                                         ? parts[index + 1].weights
                                                         : ListParts(*next).front().weights);
                }
            }
            AddPart(parts[index], step);
        }
        CrossBoundary(step, Operation::Kind::Send);
        if (step.isBackward && m_zero >= 2)
        {
            m_exchange.Flush();
        }
    }

    void AddPart(const Part& part, const Step& step)
    {
        if (const auto gathered = m_gathered.extract(part.layer))
        {
            m_writer.Wait(gathered.mapped());
        }
        if (part.layer == EMBEDDING)
        {
            m_passes.AddEmbedding(step.isBackward);
        }
        else if (part.layer == OUTPUT)
        {
            m_passes.AddOutput(step.isBackward);
        }
        else
        {
            m_passes.AddLayer(part.layer, step.isBackward);
        }
        if (step.isBackward && (m_zero >= 2 || step.microBatch + 1 == m_split.microBatches))
        {
            m_exchange.AddGradients(part.weights);
        }
    }

    void CrossBoundary(const Step& step, Operation::Kind kind)
    {
        const bool isSend = kind == Operation::Kind::Send;
        const bool isToNext = isSend != step.isBackward;
        const uint32_t boundary = GetBlock(step) + (isToNext ? 1 : 0);
        if (boundary == 0 || boundary == m_split.CountBlocks())
        {
            return;
        }
        const Parallelism& parallel = m_split.parallel;
        const double bytes =
            m_costs.activation / (parallel.sequence || parallel.scatter ? parallel.tensor : 1);
        // The messages of one boundary and direction keep their order.
        const Operation message =
            Operation::MakeMessage(kind,
                                   isToNext ? RankGrid::NEXT : RankGrid::PREVIOUS,
                                   2 * boundary + (step.isBackward ? 1 : 0),
                                   std::llround(bytes),
                                   TrafficKind::Pipeline);
        if (isSend)
        {
            ProgramWriter::Queue own;
            m_writer.Start(message, own);
            return;
        }
        m_writer.Run(message);
        if (parallel.scatter && !parallel.sequence)
        {
            m_writer.Run(m_split.grid.Exchange(CollectiveKind::AllGather,
                                               RankGrid::TENSOR,
                                               m_costs.activation,
                                               TrafficKind::Pipeline));
        }
    }

    void AddUpdate()
    {
        m_writer.SetLabel("update");
        m_exchange.Flush();
        m_exchange.Wait();
        if (m_split.shape.tied == true && (m_stage == 0 || m_stage + 1 == m_split.grid.pipeline))
        {
            m_writer.Run(
                m_split.grid.Exchange(CollectiveKind::AllReduce,
                                      RankGrid::ENDS,
                                      m_costs.embedding.dense * m_split.parallel.gradientBytes,
                                      TrafficKind::Embedding));
        }
        m_writer.Run(Operation::MakeCompute(1e9 * m_costs.GetUpdate(m_stage)));
        if (!m_overlaps && (m_zero == 1 || m_zero == 2))
        {
            m_exchange.Gather(m_costs.CountStageWeights(m_stage));
        }
    }

    const TransformerCosts& m_costs;
    const TransformerSplit& m_split;
    uint32_t m_stage;
    uint32_t m_zero;
    bool m_overlaps;
    ProgramWriter m_writer;
    LayerPasses m_passes;
    WeightExchange m_exchange;
    /// By Part::layer, the gathering of weights that have not been used yet.
    std::map<int64_t, ProgramWriter::Queue> m_gathered;
    ProgramWriter::Queue m_prefetched;
};

} // namespace

RankPrograms
BuildTransformerPrograms(const TransformerCosts& costs, const std::optional<Overlap>& overlap)
{
    std::vector<Program> stages;
    double operations = 0;
    for (uint32_t stage = 0; stage < costs.split.grid.pipeline; ++stage)
    {
        stages.push_back(TransformerStage(costs, overlap, stage).Write());
        CheckOperationCount(operations += static_cast<double>(stages.back().operations.size()), 0);
    }
    RankPrograms programs = costs.split.grid.Fill(std::move(stages));
    programs.expertLoads = costs.split.ListExpertLoads();
    return programs;
}

} // namespace ns3::dml::detail
