// SPDX-License-Identifier: GPL-2.0-only

#include "dml-model-formats.h"

#include "ns3/dml-error.h"
#include "ns3/dml-text.h"
#include "ns3/dml-units.h"

#include <map>

namespace ns3::dml::detail
{
namespace
{

constexpr size_t WORKLOAD_ROW_FIELDS = 12;

struct WorkloadPass
{
    Time compute;
    /// In lower case. Empty if nothing is sent.
    std::string collective;
    uint64_t bytes;
};

struct WorkloadRow
{
    std::string name;
    WorkloadPass forward;
    WorkloadPass inputGradient;
    WorkloadPass weightGradient;
    FileLine place;
};

const std::map<std::string, std::string>&
GetSyncsByCollective()
{
    static const std::map<std::string, std::string> syncs{{"allreduce", ""},
                                                          {"alltoall", "all-to-all"},
                                                          {"allgather", "all-gather"},
                                                          {"reducescatter", "reduce-scatter"},
                                                          {"broadcast", "broadcast"}};
    return syncs;
}

/// @param first The index of its first field.
WorkloadPass
ParseWorkloadPass(const WordRows& rows,
                  size_t first,
                  const std::string& pass,
                  long double secondsPerUnit)
{
    const Time compute = RoundToTime(rows.ReadCount(first, pass + " compute") * secondsPerUnit);
    const std::string_view name = rows.GetWords()[first + 1];
    const std::string collective = ToLower(name);
    if (collective != "none" && GetSyncsByCollective().count(collective) == 0)
    {
        throw Error(pass + " collective",
                    Quote(name) + " is not supported (supported: NONE, ALLREDUCE, ALLTOALL, "
                                  "ALLGATHER, REDUCESCATTER, BROADCAST)");
    }
    const uint64_t bytes = rows.ReadCount(first + 2, pass + " bytes");
    return collective == "none" || bytes == 0 ? WorkloadPass{compute, "", 0}
                                              : WorkloadPass{compute, collective, bytes};
}

WorkloadRow
ParseWorkloadRow(const WordRows& rows, long double secondsPerUnit)
{
    if (rows.GetWords().size() != WORKLOAD_ROW_FIELDS)
    {
        throw Error(Concat("a layer has ",
                           WORKLOAD_ROW_FIELDS,
                           " fields, but this has ",
                           rows.GetWords().size()));
    }
    rows.ReadCount(WORKLOAD_ROW_FIELDS - 1, "update delay");
    return {std::string(rows.GetWords()[0]),
            ParseWorkloadPass(rows, 2, "forward", secondsPerUnit),
            ParseWorkloadPass(rows, 5, "input gradient", secondsPerUnit),
            ParseWorkloadPass(rows, 8, "weight gradient", secondsPerUnit),
            rows.GetPlace()};
}

std::vector<WorkloadRow>
ReadWorkloadRows(WordRows& lines, long double secondsPerUnit)
{
    if (!lines.Next() || lines.GetWords().size() != 1)
    {
        throw Error("expected the number of layers on the line after the parallelism");
    }
    const uint64_t count = lines.ReadCount(0, "layers");
    if (count == 0 || count > ModelProfile::MAX_LAYERS)
    {
        throw Error("layers", Concat("must be between 1 and ", ModelProfile::MAX_LAYERS));
    }
    const FileLine header = lines.GetPlace();
    std::vector<WorkloadRow> rows;
    while (rows.size() < count)
    {
        if (!lines.Next())
        {
            header.Fail("", Concat("declares ", count, " layers, but lists ", rows.size()));
        }
        rows.push_back(ParseWorkloadRow(lines, secondsPerUnit));
    }
    if (lines.Next())
    {
        lines.GetPlace().Warn(Concat("the rest is ignored: line ",
                                     header.line,
                                     " declares the number of layers as ",
                                     count));
    }
    return rows;
}

/// The one collective of the weight gradients, or empty.
std::string
FindWorkloadCollective(const std::vector<WorkloadRow>& rows)
{
    const WorkloadRow* first = nullptr;
    bool hasWarned = false;
    for (const WorkloadRow& row : rows)
    {
        if (!hasWarned && (row.forward.bytes > 0 || row.inputGradient.bytes > 0))
        {
            row.place.Warn("only weight gradients are exchanged under DATA and "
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
            row.place.Fail("",
                           Concat("the collective differs from that on line ",
                                  first->place.line,
                                  "; a mix of collectives in one model is not supported"));
        }
    }
    return first == nullptr ? "" : first->weightGradient.collective;
}

/// Keeps what ASTRA-sim runs of a micro-benchmark: the first layer's collective.
void
ReduceToMicroBenchmark(std::vector<WorkloadRow>& rows)
{
    if (rows.size() > 1)
    {
        rows[1].place.Warn("the rest is ignored: MICRO runs its first layer only, as in ASTRA-sim");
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
    const std::string parallelism(lines.GetWords().front());
    const bool isMicro = ToLower(parallelism) == "micro";
    if (!isMicro && ToLower(parallelism) != "data")
    {
        throw Error("the parallelism " + Quote(parallelism) +
                    " is not supported (supported: DATA, MICRO)");
    }
    std::vector<WorkloadRow> rows = ReadWorkloadRows(lines, GetSecondsIn(timeUnit));
    if (isMicro)
    {
        ReduceToMicroBenchmark(rows);
    }
    // Nothing needs the gradient of the data, and ASTRA-sim skips it too.
    rows.front().inputGradient.compute = Time(0);
    std::vector<Layer> layers;
    layers.reserve(rows.size());
    for (const WorkloadRow& row : rows)
    {
        layers.push_back({row.name,
                          row.weightGradient.bytes,
                          row.forward.compute,
                          row.inputGradient.compute + row.weightGradient.compute});
    }
    ModelFile file;
    file.profile = ModelProfile::FromLayers(file.profile.name, std::move(layers));
    const std::string collective = FindWorkloadCollective(rows);
    file.sync = collective.empty() ? "" : GetSyncsByCollective().at(collective);
    file.sizesArePieces = collective == "allgather";
    file.description = (isMicro ? "an ASTRA-sim MICRO workload in bytes, which computes nothing"
                                : "an ASTRA-sim DATA workload in " + timeUnit +
                                      " (time_unit) and bytes; update delays are left out") +
                       (file.sync.empty() ? "" : "; its collective is " + file.sync) +
                       (file.sizesArePieces ? ", of that many bytes from each worker" : "");
    return file;
}

} // namespace ns3::dml::detail
