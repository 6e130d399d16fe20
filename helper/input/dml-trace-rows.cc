// SPDX-License-Identifier: GPL-2.0-only

#include "dml-trace-rows.h"

#include "ns3/dml-text.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace ns3::dml::detail
{
namespace
{

/// "GPUs per worker" and "GpusPerWorker" as "gpus_per_worker".
std::string
SpellAsJobKey(const std::string& title)
{
    const auto isLower = [](char c) { return c >= 'a' && c <= 'z'; };
    std::string key;
    bool beginsWord = false;
    for (size_t i = 0; i < title.size(); ++i)
    {
        const char c = title[i];
        if (c == ' ' || c == '_' || c == '-' || c == '#')
        {
            beginsWord = true;
            continue;
        }
        beginsWord = beginsWord || (c >= 'A' && c <= 'Z' && i > 0 && isLower(title[i - 1]));
        if (beginsWord && !key.empty() && key.back() != '.' && c != '.')
        {
            key += '_';
        }
        key += c;
        beginsWord = false;
    }
    return ToLower(key);
}

/// The columns that go to the reader of job keys, named as those.
std::vector<CsvColumn>
FindJobKeyColumns(const CsvReader& csv)
{
    const std::set<std::string> others{"",
                                       "arrival",
                                       "comment",
                                       "comments",
                                       "deadline",
                                       "duration",
                                       "iterations",
                                       "model",
                                       "name",
                                       "note",
                                       "notes",
                                       "remarks"};
    std::set<std::string> seen;
    std::vector<CsvColumn> columns;
    for (CsvColumn column : csv.GetColumns())
    {
        column.name = SpellAsJobKey(column.name);
        if (others.count(column.name) != 0)
        {
            continue;
        }
        if (!seen.insert(column.name).second)
        {
            csv.Fail(Quote(column.name), "two columns have this name");
        }
        columns.push_back(column);
    }
    return columns;
}

/// With the header's unit, if the cell is a number without one.
std::string
ReadJobKeyCell(const CsvReader& csv, const CsvColumn& column)
{
    std::string text = csv.GetQuantity(column);
    if (!text.empty() && text.find_first_not_of("0123456789.eE+-") == std::string::npos)
    {
        text += column.unit;
    }
    return text;
}

void
ReadJobKeyRows(CsvReader& csv, TraceClock& clock, TraceRows& trace)
{
    const CsvColumn name = csv.Find("name");
    const CsvColumn arrival = csv.Find("arrival");
    const CsvColumn model = csv.Find("model");
    const CsvColumn iterations = csv.Find("iterations");
    const CsvColumn duration = csv.Find("duration");
    const CsvColumn deadline = csv.Find("deadline");
    const std::vector<CsvColumn> keys = FindJobKeyColumns(csv);
    for (const CsvColumn& key : keys)
    {
        trace.keys.push_back(key.name);
    }
    trace.modelColumn = model.name;
    std::optional<uint32_t> lineWithoutArrival;
    while (NextTraceRow(csv))
    {
        TraceRow& row = trace.rows.emplace_back();
        row.line = csv.GetLine();
        const std::optional<long double> submitted = clock.ReadMoment(arrival);
        row.submitted = submitted.value_or(0);
        if (!submitted && !lineWithoutArrival)
        {
            lineWithoutArrival = row.line;
        }
        row.id = csv.GetText(name);
        row.model = csv.GetText(model);
        row.iterations = ReadTraceIterations(csv, iterations);
        const std::optional<long double> span = clock.ReadSpan(duration);
        if (span && (*span == 0 || row.iterations > 0))
        {
            csv.Fail("duration",
                     *span == 0 ? "must be above zero" : "give either this or iterations");
        }
        row.duration = span.value_or(0);
        row.deadline = clock.ReadSpan(deadline);
        for (size_t i = 0; i < keys.size() && keys[i].index < csv.CountCells(); ++i)
        {
            row.keyCells.append(ReadJobKeyCell(csv, keys[i])).push_back('\0');
        }
    }
    if (lineWithoutArrival && clock.IsCalendar())
    {
        FileLine{trace.path, *lineWithoutArrival}.Fail("arrival",
                                                       "the cell is empty, and others hold dates");
    }
}

NumberStyle
ChooseNumberStyle(const std::string& decimalMark)
{
    NumberStyle style{0, "say `decimal_mark: point` or `decimal_mark: comma`"};
    if (!decimalMark.empty())
    {
        RequireKnown("decimal_mark", "mark", decimalMark, {"point", "comma"});
        style.decimalMark = decimalMark == "point" ? '.' : ',';
    }
    return style;
}

/// Shorter ids come first, so that 9 comes before 10.
auto
RankByContent(const TraceRow& row)
{
    return std::tuple_cat(
        std::tuple(row.id.size()),
        std::tie(row.id, row.gpus, row.duration, row.iterations, row.model, row.line));
}

void
SortTraceRows(TraceRows& trace)
{
    // In a list of jobs that somebody drew up, the order among equals is meant. In a log it is not.
    const bool keepsOrder = trace.format->HasJobKeys() || !trace.format->fields.empty();
    const auto isBefore = [keepsOrder](const TraceRow& a, const TraceRow& b) {
        if (a.submitted != b.submitted)
        {
            return a.submitted < b.submitted;
        }
        return keepsOrder ? a.line < b.line : RankByContent(a) < RankByContent(b);
    };
    if (!std::is_sorted(trace.rows.begin(), trace.rows.end(), isBefore))
    {
        std::sort(trace.rows.begin(), trace.rows.end(), isBefore);
    }
}

} // namespace

uint64_t
ReadTraceIterations(const CsvReader& csv, const CsvColumn& column)
{
    const std::optional<uint64_t> iterations = csv.GetCount(column);
    if (iterations == 0U)
    {
        csv.Fail(column.name, "a job needs at least one iteration");
    }
    return iterations.value_or(0);
}

bool
NextTraceRow(CsvReader& csv)
{
    if (!csv.NextRow())
    {
        return false;
    }
    const std::string& first = csv.GetText(CsvColumn{0});
    const std::string word = ToLower(first.substr(0, first.find(':')));
    if (word == "total" || word == "totals" || word == "grand total" || word == "sum")
    {
        csv.Fail("",
                 Quote(first) + " seems to begin a row of totals; delete it, or rename the job");
    }
    return true;
}

TraceRows
ParseTraceRows(std::string text, const std::string& path, const TraceOptions& options)
{
    CsvReader csv(std::move(text), path, ChooseNumberStyle(options.decimalMark));
    TraceRows trace;
    trace.path = path;
    const TraceFormat& format = FindTraceFormat(csv, path, options.format);
    trace.format = &format;
    trace.headerLine = csv.GetLine();
    trace.description = format.name + " format";
    if (!options.states.empty() && format.HasJobKeys())
    {
        throw Error("states", Quote(path) + " has no column of states");
    }
    if (options.gpuTimeOnly && !(format.name == "muri" && csv.Find("resource_time_1").Exists()))
    {
        throw Error("compute_from", "only a Muri trace gives the GPU's time, in resource_time_1");
    }

    TraceClock clock(csv, options, format.name == "muri" ? "ms" : "s", format.HasDates());
    format.HasJobKeys() ? ReadJobKeyRows(csv, clock, trace)
                        : ReadPublishedRows(csv, clock, options, trace);
    if (trace.rows.empty())
    {
        csv.Fail("", "the trace holds no jobs");
    }
    SortTraceRows(trace);
    trace.window = clock.GetWindow(trace.rows.front().submitted);
    trace.description += "; " + clock.DescribeUnits();
    return trace;
}

} // namespace ns3::dml::detail
