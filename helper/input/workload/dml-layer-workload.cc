// SPDX-License-Identifier: GPL-2.0-only

#include "dml-layer-table.h"
#include "dml-workload-formats.h"

#include "ns3/dml-program-writer.h"
#include "ns3/dml-rank-grid.h"

#include <algorithm>
#include <memory>
#include <regex>
#include <set>

namespace ns3::dml::detail
{

namespace
{

/// Runs a LayerTable's rows as ASTRA-sim's loops do, on one stage of a pipeline.
class LayerStage
{
  public:
    /// @param sizesAreWhole Otherwise an all-gather's is a rank's shard.
    LayerStage(const LayerTable& table, const RankGrid& grid, bool sizesAreWhole)
        : m_table(table),
          m_grid(grid),
          m_sizesAreWhole(sizesAreWhole)
    {
    }

    /// @param cuts The first row of each micro-batch, and the end of the last.
    Program Write(uint32_t stage, const std::vector<size_t>& cuts)
    {
        const size_t rows = m_table.rows.size();
        const bool isMicro = m_table.scheme == "micro";
        const auto cross =
            [&](size_t row, bool isBegin, Operation::Kind kind, RankGrid::Target peer) {
                if (stage != (peer == RankGrid::NEXT ? m_grid.pipeline - 1 : 0) &&
                    std::binary_search(cuts.begin() + (isBegin ? 0 : 1),
                                       cuts.end() - (isBegin ? 1 : 0),
                                       row))
                {
                    const Operation message = Operation::MakeMessage(kind,
                                                                     peer,
                                                                     0,
                                                                     m_table.Get("pp_comm", 0),
                                                                     TrafficKind::Pipeline);
                    ProgramWriter::Queue own;
                    kind == Operation::Kind::Send ? m_writer.Start(message, own)
                                                  : m_writer.Run(message);
                }
            };
        for (size_t row = 0; row < rows; ++row)
        {
            cross(row, true, Operation::Kind::Receive, RankGrid::PREVIOUS);
            isMicro ? AddBenchmark(row) : AddForward(row);
            cross(row + 1, false, Operation::Kind::Send, RankGrid::NEXT);
        }
        for (size_t row = isMicro ? 0 : rows; row-- > 0;)
        {
            cross(row + 1, false, Operation::Kind::Receive, RankGrid::NEXT);
            Recompute(row);
            AddBackward(row);
            cross(row, true, Operation::Kind::Send, RankGrid::PREVIOUS);
        }
        return m_writer.Take();
    }

  private:
    bool IsDlrm() const
    {
        return m_table.scheme == "hybrid_dlrm";
    }

    Operation Exchange(size_t row, const LayerTable::Pass& pass, bool isOfWeights) const
    {
        const std::string& scheme = m_table.rows[row].scheme;
        const bool isEmbedding = IsDlrm() && row == 0;
        const bool isOnlyData = scheme == "data" || scheme == "micro" || (IsDlrm() && !isEmbedding);
        if (!pass.collective || (isOnlyData && !isOfWeights) || (scheme == "model" && isOfWeights))
        {
            return {};
        }
        RankGrid::Target group =
            isOfWeights == (scheme == "hybrid_model_data") ? RankGrid::TENSOR : RankGrid::DATA;
        group = isOnlyData || isEmbedding || scheme == "model" ? RankGrid::STAGE : group;
        TrafficKind traffic = isOfWeights ? TrafficKind::Data : TrafficKind::Tensor;
        if (!pass.group.empty())
        {
            group = pass.group == "_ep" ? RankGrid::EXPERT : RankGrid::EXPERT_DATA;
            traffic = pass.group == "_ep" ? TrafficKind::Expert : TrafficKind::Data;
        }
        const bool isShard = pass.collective == CollectiveKind::AllGather && !m_sizesAreWhole;
        return m_grid.Exchange(*pass.collective,
                               group,
                               static_cast<double>(pass.bytes) *
                                   (isShard ? m_grid.CountRanks(group) : 1),
                               traffic);
    }

    void Compute(const LayerTable::Pass& pass)
    {
        m_writer.Run(Operation::MakeCompute(1e9 * pass.compute.GetSeconds()));
    }

    void AddBenchmark(size_t row)
    {
        m_writer.Run(Exchange(row, m_table.rows[row].weightGradient, true));
    }

    void AddForward(size_t row)
    {
        const LayerTable::Row& layer = m_table.rows[row];
        m_writer.SetLabel("forward " + layer.name);
        // DLRM's embeddings travel while its bottom MLP computes.
        if (IsDlrm() && row == m_table.Get("", 0) + 1)
        {
            m_writer.Wait(m_embeddings);
        }
        Compute(layer.forward);
        const Operation exchange = Exchange(row, layer.forward, false);
        IsDlrm() ? m_writer.Start(exchange, m_embeddings) : m_writer.Run(exchange);
    }

    /// Each list begins with its length.
    std::set<uint64_t> ListLayers(const std::string& key) const
    {
        const auto found = m_table.header.find(key);
        return found == m_table.header.end()
                   ? std::set<uint64_t>()
                   : std::set(found->second.begin() + 1, found->second.end());
    }

    void Recompute(size_t row)
    {
        if (m_initiators.count(row) != 0)
        {
            const auto above = m_checkpoints.upper_bound(row);
            for (size_t again = above == m_checkpoints.begin() ? 0 : *std::prev(above); again < row;
                 ++again)
            {
                AddForward(again);
            }
        }
    }

    void AddBackward(size_t row)
    {
        const LayerTable::Row& layer = m_table.rows[row];
        m_writer.SetLabel("backward " + layer.name);
        ProgramWriter::Queue inputs;
        // Nothing needs the gradient of the data, and ASTRA-sim's DATA skips it too.
        if (row > 0 || m_table.scheme != "data")
        {
            Compute(layer.inputGradient);
        }
        if (!IsDlrm())
        {
            m_writer.Start(Exchange(row, layer.inputGradient, false), inputs);
        }
        else if (row == std::min<uint64_t>(m_table.Get("", 0) + 1, m_table.rows.size() - 1))
        {
            m_writer.Start(Exchange(0, m_table.rows.front().inputGradient, false), m_embeddings);
        }
        Compute(layer.weightGradient);
        m_writer.Start(Exchange(row, layer.weightGradient, true), m_weights);
        m_writer.Wait(inputs);
    }

    const LayerTable& m_table;
    const RankGrid& m_grid;
    bool m_sizesAreWhole;
    std::set<uint64_t> m_checkpoints = ListLayers("checkpoints");
    std::set<uint64_t> m_initiators = ListLayers("checkpoint_initiates");
    ProgramWriter m_writer;
    ProgramWriter::Queue m_weights;
    ProgramWriter::Queue m_embeddings;
};

/// AICB repeats a stage's rows for each micro-batch, between a few rows that come once.
std::vector<size_t>
CutIntoMicroBatches(const LayerTable& table)
{
    constexpr size_t MOST_SINGLE_ROWS = 64;
    const std::vector<LayerTable::Row>& rows = table.rows;
    const uint64_t count = table.Get("pp", 1) > 1 ? table.Get("ga", 1) : 1;
    if (count <= 1)
    {
        static const std::regex once("grad_.*|(layer|embedding_|moe_grad_)?norm\\d*|embedding_"
                                     "grads|cross_entropy\\d*|optimizer\\d*");
        const auto isOnce = [](const LayerTable::Row& row) {
            constexpr size_t LONGEST_NAME = 30;
            return std::regex_match(row.name.substr(0, LONGEST_NAME), once);
        };
        const size_t first = std::find_if_not(rows.begin(), rows.end(), isOnce) - rows.begin();
        const size_t end = rows.rend() - std::find_if_not(rows.rbegin(), rows.rend(), isOnce);
        return {first < end ? first : 0, first < end ? end : rows.size()};
    }
    for (size_t length = rows.size() / count;
         length > 0 && length * count + MOST_SINGLE_ROWS >= rows.size();
         --length)
    {
        for (size_t first = 0; first + length * count <= rows.size(); ++first)
        {
            const LayerTable::Row* const begin = &rows[first];
            if (std::equal(begin + length,
                           begin + length * count,
                           begin,
                           [](const auto& a, const auto& b) { return a.name == b.name; }))
            {
                std::vector<size_t> cuts;
                while (cuts.size() <= count)
                {
                    cuts.push_back(first + cuts.size() * length);
                }
                return cuts;
            }
        }
    }
    throw Error(
        "ga",
        Concat("the rows do not repeat for ", count, " micro-batches, as a pipeline needs"));
}

std::string
DescribeLayerWorkload(const LayerTable& table,
                      const WorkloadFileOptions& options,
                      bool isOfSimAi,
                      bool hasDimensions)
{
    return Concat(table.rows.size(),
                  " rows of ",
                  isOfSimAi ? "SimAI" : "ASTRA-sim",
                  "'s text, in ",
                  options.timeUnit,
                  " (time_unit); an all-gather's size is ",
                  isOfSimAi ? "the whole buffer" : "one rank's shard",
                  " (format); update delays are left out",
                  table.Get("pp", 1) > 1 ? "; the pipeline runs as GPipe, without vpp" : "",
                  hasDimensions && options.firstDimension == 0
                      ? "; the first dimension is a host's GPUs, or all workers if a "
                        "host has one (first_dimension)"
                      : "");
}

} // namespace

WorkloadFile
ParseLayerWorkload(WordRows& rows, const WorkloadFileOptions& options)
{
    constexpr uint64_t MOST_RANKS = 1'000'000;
    const FileLine header = rows.GetPlace();
    const auto table = std::make_shared<const LayerTable>(rows, GetSecondsIn(options.timeUnit));
    const auto getDegree = [&](const char* key, uint64_t fallback) {
        const uint64_t degree = table->Get(key, fallback);
        if (degree == 0 || degree > MOST_RANKS)
        {
            header.Fail(key, Concat("must be between 1 and ", MOST_RANKS));
        }
        return static_cast<uint32_t>(degree);
    };
    const bool isTransformer = table->scheme.rfind("hybrid_transformer", 0) == 0;
    const RankGrid given{isTransformer ? getDegree("model_parallel_npu_group", 0) : 1,
                         1,
                         1,
                         getDegree("pp", 1),
                         getDegree("ep", 1)};
    const std::vector<size_t> cuts = Blame(header, "", [&] { return CutIntoMicroBatches(*table); });
    const bool isOfSimAi = options.format.empty() ? table->IsOfSimAi() : options.format == "simai";
    const bool hasDimensions =
        table->scheme.rfind("hybrid_", 0) == 0 && !isTransformer && table->scheme != "hybrid_dlrm";

    const auto build = [=, firstDimension = options.firstDimension](uint32_t workers,
                                                                    const HostSpec& host) {
        RankGrid grid = given;
        if (hasDimensions)
        {
            const uint32_t gpus = host.capacity.gpus;
            grid.tensor = firstDimension > 0 ? firstDimension
                                             : (gpus > 1 ? std::min(gpus, workers) : workers);
        }
        const uint64_t replica = uint64_t{grid.tensor} * grid.pipeline;
        if (workers % (replica * grid.expert) != 0)
        {
            throw Error("workers",
                        Concat("must be a multiple of ",
                               replica * grid.expert,
                               " for this workload's groups"));
        }
        grid.data = workers / replica;
        CheckOperationCount(static_cast<double>(table->rows.size()) * grid.pipeline, 0);
        std::vector<Program> stages;
        for (uint32_t stage = 0; stage < grid.pipeline; ++stage)
        {
            stages.push_back(LayerStage(*table, grid, isOfSimAi).Write(stage, cuts));
        }
        return std::make_shared<const RankPrograms>(grid.Fill(std::move(stages)));
    };
    if (given.pipeline > 1 && table->Get("pp_comm", 0) == 0)
    {
        header.Warn("there is no pp_comm, so the pipeline's messages are empty");
    }
    WorkloadFile file;
    file.model.workload = std::make_shared<Workload>(
        Workload{table->header.count("all_gpus") != 0 ? getDegree("all_gpus", 0) : 0,
                 given.tensor,
                 build});
    file.format = isOfSimAi ? "simai" : "astra-sim";
    file.description = DescribeLayerWorkload(*table, options, isOfSimAi, hasDimensions);
    return file;
}

} // namespace ns3::dml::detail
