// SPDX-License-Identifier: GPL-2.0-only

#include "dml-workload-file.h"

#include "dml-workload-formats.h"

#include "ns3/dml-model-formats.h"
#include "ns3/dml-program-check.h"
#include "ns3/dml-text-file.h"
#include "ns3/dml-units.h"

#include <filesystem>
#include <memory>

namespace ns3::dml
{

std::shared_ptr<Workload>
detail::MakeFixedWorkload(const std::shared_ptr<const RankPrograms>& programs,
                          const std::string& path)
{
    try
    {
        CheckPrograms(*programs);
    }
    catch (const Error& error)
    {
        throw LocatedError(path, "", error.what());
    }
    const auto build = [programs](uint32_t workers, const HostSpec& /*host*/) {
        if (const size_t ranks = programs->ranks.size(); workers != ranks)
        {
            throw Error("workers",
                        Concat("the workload has ranks 0 to ",
                               ranks - 1,
                               workers > ranks ? Concat(", so rank ", ranks, " is missing")
                                               : ", and each needs a worker"));
        }
        return programs;
    };
    return std::make_shared<Workload>(
        Workload{static_cast<uint32_t>(programs->ranks.size()), 1, build});
}

std::string
FindWorkloadFile(const std::string& path)
{
    for (const char* ending : {".0.et", ".0.et.gz", "0.et"})
    {
        if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored) &&
                                     std::filesystem::exists(path + ending, ignored))
        {
            return path + ending;
        }
    }
    return path;
}

namespace
{

WorkloadFile
ReadWorkloadContent(const std::string& path, const WorkloadFileOptions& options)
{
    using namespace detail;
    if (options.format == "chakra" || (options.format.empty() && IsNamedAsChakra(path)))
    {
        return ReadChakraTrace(path, options);
    }
    if (!options.groups.empty() || options.replicates)
    {
        throw Error(options.replicates ? "replicate" : "groups", "is only for a Chakra trace");
    }
    for (WordRows rows(path, WorkloadFile::MAX_BYTES); rows.Next();)
    {
        if (options.format == "goal" ||
            (options.format.empty() &&
             ToLower(rows.GetText()).find("num_ranks") != std::string::npos))
        {
            return ParseGoalSchedule(path,
                                     ReadTextFile(path, WorkloadFile::MAX_BYTES),
                                     GetSecondsIn(options.timeUnit));
        }
        if (BeginsAstraSimWorkload(rows))
        {
            return Blame(rows, "", [&] { return ParseLayerWorkload(rows, options); });
        }
    }
    FileLine{path, 1}.Fail("",
                           "not a workload: found neither GOAL's `num_ranks` nor a first line such "
                           "as 'HYBRID_TRANSFORMER', and a Chakra trace is named PREFIX.RANK.et");
}

} // namespace

WorkloadFile
ReadWorkloadFile(const std::string& path, const WorkloadFileOptions& options)
{
    using namespace detail;
    if (!options.format.empty())
    {
        RequireKnown("format", "format", options.format, {"chakra", "goal", "astra-sim", "simai"});
    }
    RequireKnown("time_unit", "time_unit", options.timeUnit, {"ns", "us", "ms"});
    const std::string first = FindWorkloadFile(path);
    WorkloadFile file = ReadWorkloadContent(first, options);
    if (file.paths.empty())
    {
        file.paths.push_back(first);
    }
    const std::string name = std::filesystem::path(first).filename();
    const std::string stem = name.substr(0, name.find('.'));
    file.model.name = stem.empty() || !IsPrintable(stem) ? "workload" : stem;
    file.description = first + ": " + file.description;
    return file;
}

} // namespace ns3::dml
