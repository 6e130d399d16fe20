// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_TRACE_ROWS_H
#define DML_TRACE_ROWS_H

#include "dml-trace-clock.h"
#include "dml-trace-format.h"

#include <deque>

namespace ns3::dml::detail
{

/// Why a row becomes no job. A row counts under the first that applies.
enum class LeftOut : uint8_t
{
    NoGpu,
    NeverRan,
    State,
    Window,
    FewGpus,
    Limit,
};

/// What a trace of any format says of one job. Times are seconds, and zero stands for not given.
struct TraceRow
{
    long double submitted = 0;
    double duration = 0;
    /// Of one iteration.
    double compute = 0;
    std::optional<double> deadline;
    uint64_t iterations = 0;
    std::string id;
    std::string model;
    /// The cells under TraceRows::keys, each ended by a NUL.
    std::string keyCells;
    uint32_t gpus = 0;
    uint32_t line = 0;
    std::optional<LeftOut> leftOut;
};

struct TraceRows
{
    std::string path;
    const TraceFormat* format = nullptr;
    /// The format and the units that were taken.
    std::string description;
    /// Where TraceRow::compute comes from.
    std::string computeSource;
    uint32_t headerLine = 1;
    /// The columns of a table of job keys that TraceRow has no field for, spelled as keys.
    std::vector<std::string> keys;
    /// The names of columns, for messages.
    std::string idColumn;
    std::string gpuColumn;
    std::string modelColumn;
    TraceWindow window;
    /// By submission. A deque, so that memory is freed as the rows become jobs.
    std::deque<TraceRow> rows;
};

/// Takes text as DecodeText gives it. @p path only names it in messages.
TraceRows ParseTraceRows(std::string text, const std::string& path, const TraceOptions& options);

/// @name The readers of ParseTraceRows, and what they share. Each begins before the first row.
/// @{
void ReadPublishedRows(CsvReader& csv,
                       TraceClock& clock,
                       const TraceOptions& options,
                       TraceRows& trace);
/// Zero for a blank cell.
uint64_t ReadTraceIterations(const CsvReader& csv, const CsvColumn& column);
/// As CsvReader::NextRow, but refuses a spreadsheet's sums, which would pass for one vast job.
bool NextTraceRow(CsvReader& csv);
/// @}

} // namespace ns3::dml::detail

#endif // DML_TRACE_ROWS_H
