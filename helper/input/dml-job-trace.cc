// SPDX-License-Identifier: GPL-2.0-only

#include "dml-job-trace.h"

#include "dml-text-file.h"
#include "dml-trace-jobs.h"

namespace ns3::dml
{
namespace
{

JobTrace
CollectTraceJobs(std::string text, const std::string& path, const TraceOptions& options)
{
    detail::TraceRows trace = detail::ParseTraceRows(std::move(text), path, options);
    if (trace.format->HasJobKeys())
    {
        detail::FileLine{path, trace.headerLine}.Fail(
            "",
            "a table of job keys can be read only as a scenario's `trace`");
    }
    JobTrace collected;
    collected.description =
        detail::MakeTraceJobs(trace, options, {}, [&](JobArrival arrival, uint32_t line) {
            collected.jobs.push_back(std::move(arrival));
            collected.lines.push_back(line);
        });
    return collected;
}

} // namespace

JobTrace
ReadJobTrace(const std::string& path, const TraceOptions& options)
{
    return CollectTraceJobs(detail::ReadTextFile(path, detail::CsvReader::MAX_BYTES),
                            path,
                            options);
}

JobTrace
ParseJobTrace(std::string bytes, const std::string& path, const TraceOptions& options)
{
    return CollectTraceJobs(detail::DecodeText(std::move(bytes), path), path, options);
}

} // namespace ns3::dml
