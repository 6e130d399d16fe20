// SPDX-License-Identifier: GPL-2.0-only

#include "dml-model-formats.h"

#include "ns3/dml-error.h"
#include "ns3/dml-layer-table.h"
#include "ns3/dml-text.h"
#include "ns3/dml-units.h"

#include <map>

namespace ns3::dml::detail
{
namespace
{

using WorkloadRows = std::vector<LayerTable::Row>;

/// The one collective of the weight gradients, if there is any.
std::optional<CollectiveKind>
FindWorkloadCollective(const WorkloadRows& rows, std::string_view path)
{
    const LayerTable::Row* first = nullptr;
    bool hasWarned = false;
    for (const LayerTable::Row& row : rows)
    {
        if (!hasWarned && (row.forward.bytes > 0 || row.inputGradient.bytes > 0))
        {
            FileLine{path, row.line}.Warn("only weight gradients are exchanged under DATA and "
                                          "MICRO, as in ASTRA-sim; other collectives are ignored");
            hasWarned = true;
        }
        if (row.weightGradient.bytes == 0)
        {
            continue;
        }
        first = first == nullptr ? &row : first;
        if (row.weightGradient.collective != first->weightGradient.collective)
        {
            FileLine{path, row.line}.Fail("",
                                          Concat("the collective differs from that on line ",
                                                 first->line,
                                                 "; a mix of collectives in one model is not "
                                                 "supported, but it is as the job's `workload`"));
        }
    }
    return first == nullptr ? std::nullopt : first->weightGradient.collective;
}

/// Keeps what ASTRA-sim runs of a micro-benchmark: the first layer's collective.
void
ReduceToMicroBenchmark(WorkloadRows& rows, std::string_view path)
{
    if (rows.size() > 1)
    {
        FileLine{path, rows[1].line}.Warn(
            "the rest is ignored: MICRO runs its first layer only, as in ASTRA-sim");
    }
    rows.resize(1);
    rows[0].forward.compute = Time(0);
    rows[0].weightGradient.compute = Time(0);
}

} // namespace

bool
BeginsAstraSimWorkload(const WordRows& rows)
{
    const std::string word = ToLower(rows.GetWords().front());
    // A title may begin with one of the plain words too.
    const bool isAlone =
        rows.GetWords().size() == 1 || rows.GetText().find("model_parallel") != std::string::npos;
    return word.rfind("hybrid_", 0) == 0 || word == "distributed_inference" ||
           (isAlone && (word == "data" || word == "micro" || word == "model"));
}

ModelFile
ParseAstraSimWorkload(WordRows& lines, const std::string& timeUnit)
{
    const FileLine header = lines.GetPlace();
    LayerTable table(lines, GetSecondsIn(timeUnit));
    WorkloadRows& rows = table.rows;
    const bool isMicro = table.scheme == "micro";
    const bool hasOnlyReplicas = table.Get("model_parallel_npu_group", 0) == 1 &&
                                 table.Get("pp", 1) == 1 && table.Get("ep", 1) == 1 &&
                                 table.Get("checkpoints", 0) == 0;
    if (isMicro)
    {
        ReduceToMicroBenchmark(rows, header.path);
    }
    if (isMicro || table.scheme == "data")
    {
        // Nothing needs the gradient of the data, and ASTRA-sim skips it too.
        rows.front().inputGradient.compute = Time(0);
    }
    else if (!hasOnlyReplicas)
    {
        header.Fail(
            "",
            "a model is only data-parallel; give this file as the job's `workload: {file: ...}`");
    }

    std::vector<Layer> layers;
    layers.reserve(rows.size());
    for (const LayerTable::Row& row : rows)
    {
        layers.push_back({row.name,
                          row.weightGradient.bytes,
                          row.forward.compute,
                          row.inputGradient.compute + row.weightGradient.compute});
    }
    ModelFile file;
    file.profile = ModelProfile::FromLayers(file.profile.name, std::move(layers));
    const CollectiveKind collective =
        FindWorkloadCollective(rows, header.path).value_or(CollectiveKind::AllReduce);
    file.sync = collective == CollectiveKind::AllReduce
                    ? ""
                    : Operation::MakeCollective(collective, 0, 0, TrafficKind::Data).GetName();
    file.sizesArePieces = collective == CollectiveKind::AllGather && !table.IsOfSimAi();
    file.description = (isMicro ? "an ASTRA-sim MICRO workload in bytes, which computes nothing"
                                : "an ASTRA-sim DATA workload in " + timeUnit +
                                      " (time_unit) and bytes; update delays are left out") +
                       (file.sync.empty() ? "" : "; its collective is " + file.sync) +
                       (file.sizesArePieces ? ", of that many bytes from each worker" : "");
    return file;
}

} // namespace ns3::dml::detail
