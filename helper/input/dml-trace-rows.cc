// SPDX-License-Identifier: GPL-2.0-only

#include "dml-trace-rows.h"

#include "dml-sacct.h"
#include "dml-trace-layouts.h"

#include "ns3/dml-text.h"

#include <algorithm>
#include <tuple>

namespace ns3::dml::detail
{
namespace
{

char
ParseDecimalMark(const std::string& name)
{
    if (!name.empty() && name != "point" && name != "comma")
    {
        throw Error("decimal_mark", DescribeUnknown("mark", name, {"point", "comma"}));
    }
    return name.empty() ? '\0' : (name == "point" ? '.' : ',');
}

/// Shorter ids come first, so that 9 comes before 10.
auto
RankByContent(const TraceRow& row)
{
    return std::tuple<const long double&,
                      size_t,
                      const std::string&,
                      uint32_t,
                      double,
                      uint64_t,
                      const std::string&,
                      uint32_t>(row.submitted,
                                row.id.size(),
                                row.id,
                                row.gpus,
                                row.duration,
                                row.iterations,
                                row.model,
                                row.line);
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

TraceRows
ParseTraceRows(std::string text, const std::string& path, const TraceOptions& options)
{
    CsvReader csv = CsvReader::FromText(UnfoldFixedWidths(std::move(text)), path);
    csv.SetDecimalMark(ParseDecimalMark(options.decimalMark), "decimal_mark");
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
    if (options.gpuTimeOnly && !(format.name == "muri" && csv.Find("resource_time_1")))
    {
        throw Error("compute_from", "only a Muri trace gives the GPU's time, in resource_time_1");
    }

    TraceClock clock(csv, options, format.name == "muri" ? "ms" : "s", format.HasDates());
    const TraceReading reading{csv, clock, options, trace};
    format.HasJobKeys() ? ReadJobKeyRows(reading) : ReadPublishedRows(reading);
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
