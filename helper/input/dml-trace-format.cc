// SPDX-License-Identifier: GPL-2.0-only

#include "dml-trace-format.h"

#include "ns3/dml-text.h"

#include <algorithm>

namespace ns3::dml::detail
{
namespace
{

std::vector<TraceFormat>
ListTraceFormats()
{
    using F = TraceField;
    using Columns = std::map<TraceField, std::string>;
    // A descendant's columns are its ancestor's with changes. An empty name takes one away.
    const auto change = [](const Columns& ancestor, Columns changes) {
        changes.insert(ancestor.begin(), ancestor.end());
        return changes;
    };
    const Columns log{{F::Id, "job_id"},
                      {F::Submitted, "submit_time"},
                      {F::Gpus, "num_gpu"},
                      {F::Duration, "duration"},
                      {F::State, "state"}};
    const Columns tiresias = change(log, {{F::Iterations, "iterations"}, {F::Model, "model_name"}});
    const Columns helios = change(log, {{F::Gpus, "gpu_num"}});
    const Columns gavel{{F::Model, "type"},
                        {F::TotalSteps, "steps"},
                        {F::Submitted, "arrival"},
                        {F::Gpus, "GPUs"}};
    const std::string sharedSteps = "a job's steps are shared among its GPUs; batch sizes";
    return {
        {"muri",
         {"num_gpu", "resource_time_0 resource_time_1"},
         change(tiresias,
                {{F::IterationTime, "iteration_time"},
                 {F::GpuTime, "resource_time_1"},
                 {F::NetworkTime, "resource_time_2"}})},
        {"chronus",
         {"num_gpu", "expect_time_list"},
         change(tiresias,
                {{F::Iterations, ""},
                 {F::DueAfter, "expect_time_list"},
                 {F::BestEffort, "best_effort"}}),
         "its iterations are ignored, as in its own simulator"},
        {"elasticflow",
         {"num_gpu", "ddl iteration num_iteration submission_time"},
         change(tiresias,
                {{F::Submitted, "submit_time submission_time"},
                 {F::Iterations, "iteration num_iteration iterations"},
                 {F::DueAt, "ddl deadline"},
                 {F::BestEffort, "best_effort"}})},
        {"pai",
         {"num_gpu", "num_inst"},
         change(log, {{F::Instances, "num_inst"}}),
         "a job has num_inst times num_gpu GPUs"},
        {"fgd",
         {"num_gpu", "gpu_milli"},
         {{F::Id, "name"},
          {F::Submitted, "creation_time"},
          {F::Gpus, "num_gpu"},
          {F::GpuShare, "gpu_milli"},
          {F::Started, "scheduled_time"},
          {F::Ended, "deletion_time"},
          {F::State, "pod_phase"}}},
        {"tiresias", {"num_gpu"}, tiresias},
        {"gfs",
         {"gpu_request"},
         change(log, {{F::Id, "job_name"}, {F::Gpus, "gpu_request"}, {F::Instances, "worker_num"}}),
         "a job has worker_num times gpu_request GPUs"},
        {"rubick",
         {"num_gpus", "exec_plan"},
         change(log,
                {{F::Id, "name"},
                 {F::Submitted, "submission_time"},
                 {F::Gpus, "num_gpus"},
                 {F::Iterations, "steps"},
                 {F::Model, "application"}}),
         "every job is data-parallel, whatever its exec_plan"},
        {"philly", {"num_gpus"}, change(log, {{F::Submitted, "timestamp"}, {F::Gpus, "num_gpus"}})},
        // Kalos's own duration includes the wait in the queue.
        {"kalos",
         {"gpu_num", "mem_per_pod_GB shared_mem_per_pod fail_time stop_time"},
         change(helios, {{F::Duration, ""}, {F::Started, "start_time"}, {F::Ended, "end_time"}})},
        {"lucid", {"gpu_num", "model", "amp"}, change(helios, {{F::Model, "model"}})},
        {"helios", {"gpu_num", "vc"}, helios},
        {"seren", {"gpu_num", "type"}, helios},
        {"helios", {"gpu_num"}, helios},
        {"pollux",
         {"num_replicas"},
         {{F::Id, "name"},
          {F::Submitted, "time"},
          {F::Gpus, "num_replicas"},
          {F::Model, "application"},
          {F::BatchSize, "batch_size"}},
         "iterations are those that Pollux gives the application at its batch size"},
        {"hydra",
         {"norm_job_submit_time"},
         {{F::Id, "job_name"},
          {F::Submitted, "norm_job_submit_time"},
          {F::Duration, "V100"},
          {F::DueAt, "ddl"}},
         "each job has one GPU, and its duration on a V100"},
        {"dml", {"arrival workers hosts"}, {}},
        {"slurm",
         {"AllocTRES ReqTRES AllocCPUS Elapsed ElapsedRaw"},
         {{F::Id, "JobID JobIDRaw"},
          {F::Submitted, "Submit"},
          {F::Tres, "AllocTRES ReqTRES"},
          {F::Duration, "ElapsedRaw Elapsed"},
          {F::Started, "Start"},
          {F::Ended, "End"},
          {F::State, "State"}}},
        {"gavel",
         {},
         gavel,
         "7 fields; " + sharedSteps + " are ignored",
         "type command option data steps arrival GPUs"},
        {"gavel",
         {},
         gavel,
         "10 fields; " + sharedSteps + ", weights and SLOs are ignored",
         "type command folder option data steps GPUs weight SLO arrival"},
        {"shockwave",
         {},
         change(gavel, {{F::Duration, "duration"}}),
         sharedSteps + ", their changes, weights and SLOs are ignored",
         "type command folder option data steps GPUs mode weight SLO duration arrival"},
        {"synergy",
         {},
         change(tiresias, {{F::Duration, ""}}),
         "",
         "job_id model_name submit_time iterations num_gpu"}};
}

/// A header has the first format whose marks it bears.
const std::vector<TraceFormat>&
GetTraceFormats()
{
    static const std::vector<TraceFormat> formats = ListTraceFormats();
    return formats;
}

template <typename Test>
const TraceFormat*
FindFirstTraceFormat(Test passes)
{
    const auto found = std::find_if(GetTraceFormats().begin(), GetTraceFormats().end(), passes);
    return found == GetTraceFormats().end() ? nullptr : &*found;
}

const TraceFormat&
GetTraceFormat(const std::string& name)
{
    const TraceFormat* named = FindFirstTraceFormat(
        [&](const TraceFormat& format) { return format.name == ToLower(name); });
    if (named == nullptr)
    {
        std::vector<std::string> names{"acme"};
        for (const TraceFormat& format : GetTraceFormats())
        {
            names.push_back(format.name);
        }
        std::sort(names.begin(), names.end());
        names.erase(std::unique(names.begin(), names.end()), names.end());
        throw Error("format", DescribeUnknown("format", name, names));
    }
    return *named;
}

/// A cell such as "--num_steps", which names the option that takes a Gavel job's steps.
bool
HasGavelFlag(const std::vector<std::string>& cells)
{
    const auto isFlag = [](const std::string& cell) {
        return cell.size() > 1 && cell[0] == '-' && (cell[1] == '-' || cell[1] >= 'A');
    };
    return cells.size() >= 6 && (isFlag(cells[2]) || isFlag(cells[3]));
}

/// Loose, so that a damaged first row is refused and not skipped as a title.
bool
IsHeaderlessTraceRow(const std::vector<std::string>& cells)
{
    const auto isNumber = [](const std::string& cell) {
        return !cell.empty() && cell.find_first_not_of("0123456789.,") == std::string::npos;
    };
    // A row that was cut at the wrong separator still holds the right one, between all its fields.
    const std::string row = Join(cells, "");
    const auto isSeparator = [](char c) { return c == ';' || c == '\t' || c == '|'; };
    return cells.size() >= 4 && std::count_if(row.begin(), row.end(), isSeparator) < 4 &&
           std::any_of(cells.begin() + 3, cells.end(), isNumber);
}

/// Five bare fields could be anything, so Synergy's are read only if @p name says so.
const TraceFormat&
FindHeaderlessFormat(CsvReader& csv, const std::string& name)
{
    if ((name.empty() && !csv.FindFirstRow(HasGavelFlag)) ||
        !csv.FindFirstRow(IsHeaderlessTraceRow))
    {
        csv.Fail("",
                 name.empty() ? "this is no job trace of a known format: it has no header row with "
                                "a column such as arrival, workers, num_gpu, num_gpus, gpu_num or "
                                "AllocTRES, and no row of Gavel's; Synergy's need `format: synergy`"
                              : "no row of a " + name + " trace was found");
    }
    CsvReader first = csv;
    first.NextRow();
    const TraceFormat* found = FindFirstTraceFormat([&](const TraceFormat& format) {
        return (name.empty() ? format.name != "synergy" : format.name == name) &&
               SplitWords(format.fields).size() == first.CountCells();
    });
    if (found == nullptr)
    {
        first.Fail("",
                   Concat("a row of a Gavel trace has 7 or 10 fields, one of Shockwave 12 and one "
                          "of Synergy 5, but this one has ",
                          first.CountCells()));
    }
    csv.NameColumns(SplitWords(found->fields));
    return *found;
}

const TraceFormat&
RecogniseTraceHeader(const CsvReader& csv)
{
    const auto hasAny = [&csv](const std::string& mark) {
        const std::vector<std::string> names = SplitWords(mark);
        return std::any_of(names.begin(), names.end(), [&csv](const std::string& name) {
            return csv.Find(name).Exists();
        });
    };
    const TraceFormat* found = FindFirstTraceFormat([&](const TraceFormat& format) {
        return !format.marks.empty() &&
               std::all_of(format.marks.begin(), format.marks.end(), hasAny);
    });
    return found == nullptr ? GetTraceFormat("dml") : *found;
}

/// The columns of which a header has at least one.
std::vector<std::string>
ListTraceKeyColumns(const std::string& name)
{
    std::string names = name == "dml" ? "name model iterations duration" : "";
    for (const TraceFormat& format : GetTraceFormats())
    {
        names += format.marks.empty() ? "" : ' ' + format.marks.front();
    }
    return SplitWords(names);
}

} // namespace

bool
TraceFormat::HasJobKeys() const
{
    return columns.empty();
}

bool
TraceFormat::HasDates() const
{
    return name == "philly" || name == "slurm" || (!marks.empty() && marks.front() == "gpu_num");
}

const TraceFormat&
FindTraceFormat(CsvReader& csv, const std::string& path, const std::string& given)
{
    const std::string name = ToLower(given);
    const TraceFormat* named =
        name.empty() ? nullptr : &GetTraceFormat(name == "acme" ? "seren" : given);
    if (named != nullptr && !named->fields.empty())
    {
        return FindHeaderlessFormat(csv, name);
    }
    if (!csv.FindHeader(ListTraceKeyColumns(name)))
    {
        if (named != nullptr)
        {
            csv.Fail("", "no header row of the " + name + " format was found");
        }
        return FindHeaderlessFormat(csv, name);
    }
    const TraceFormat& recognised = RecogniseTraceHeader(csv);
    if (named == nullptr && recognised.name == "tiresias" && csv.Find("iteration_time").Exists())
    {
        csv.Fail("iteration_time",
                 "Muri has this column, but the rest is as in Tiresias; say `format: muri` for "
                 "times in milliseconds, or `format: tiresias` for seconds");
    }
    if (named == nullptr || (name == "acme" && recognised.name == "kalos"))
    {
        return recognised;
    }
    if (recognised.name != name &&
        (recognised.name == "muri" || recognised.name == "kalos" || recognised.name == "pai"))
    {
        Warn(Concat(path,
                    " is read as ",
                    name,
                    ", but has the columns of ",
                    recognised.name,
                    ", whose numbers mean something else"));
    }
    return *named;
}

} // namespace ns3::dml::detail
