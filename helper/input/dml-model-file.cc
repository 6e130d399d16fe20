// SPDX-License-Identifier: GPL-2.0-only

#include "dml-model-file.h"

#include "dml-model-formats.h"

#include "ns3/dml-text.h"
#include "ns3/dml-units.h"

namespace ns3::dml
{
namespace
{

/// Moves past any title, to the line that tells the format.
std::string
FindModelFormat(detail::WordRows& rows, const std::string& given)
{
    const detail::FileLine first = rows.GetPlace();
    while (rows.Next())
    {
        if (given != "astra-sim" && detail::BeginsPipeDreamGraph(rows))
        {
            return "pipedream";
        }
        if (given != "pipedream" && detail::BeginsAstraSimWorkload(rows))
        {
            return "astra-sim";
        }
    }
    const std::string graph = "PipeDream's lines, such as 'node1 -- Input -- forward_...'";
    const std::string workload = "ASTRA-sim's first line, such as 'DATA'";
    if (given.empty())
    {
        first.Fail("", "not a model profile: found neither " + graph + ", nor " + workload);
    }
    first.Fail("", "did not find " + (given == "pipedream" ? graph : workload));
}

/// PipeDream calls every profile graph.txt, in a folder named after the model.
std::string
NameModelAfter(const std::filesystem::path& path)
{
    std::error_code ignored;
    const std::filesystem::path file = std::filesystem::canonical(path, ignored);
    std::string name = file.filename().string();
    name = name.substr(0, name.find('.'));
    if (name == "graph")
    {
        name = file.parent_path().filename().string();
    }
    return name.empty() || !detail::IsPrintable(name) ? ModelProfile().name : name;
}

} // namespace

ModelFile
ReadModelFile(const std::filesystem::path& path, const ModelFileOptions& options)
{
    using namespace detail;
    if (!options.format.empty())
    {
        RequireKnown("format", "format", options.format, {"pipedream", "astra-sim"});
    }
    WordRows rows(path, ModelFile::MAX_BYTES);
    ModelFileOptions taken{FindModelFormat(rows, options.format), options.timeUnit};
    const bool isGraph = taken.format == "pipedream";
    if (taken.timeUnit.empty())
    {
        taken.timeUnit = isGraph ? "ms" : "ns";
    }
    RequireKnown("time_unit", "time_unit", taken.timeUnit, {"ns", "us", "ms"});
    if (isGraph && taken.timeUnit != "ms")
    {
        throw Error("time_unit", "a PipeDream graph's times are always in ms");
    }
    ModelFile file = Blame(rows, "", [&] {
        return isGraph ? ParsePipeDreamGraph(rows) : ParseAstraSimWorkload(rows, taken.timeUnit);
    });
    file.profile.name = NameModelAfter(path);
    file.taken = taken;
    const size_t layers = file.profile.layers->size();
    file.description = Concat(path.string(),
                              ": ",
                              layers,
                              layers == 1 ? " layer" : " layers",
                              " with ",
                              file.profile.gradientBytes,
                              " bytes and ",
                              FormatFixed(file.profile.compute.GetSeconds() * 1e3, 3),
                              " ms of compute, read as ",
                              file.description);
    return file;
}

} // namespace ns3::dml
