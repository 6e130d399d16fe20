// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_TRACE_LAYOUTS_H
#define DML_TRACE_LAYOUTS_H

#include "dml-trace-rows.h"

namespace ns3::dml::detail
{

struct TraceReading
{
    /// Before its first row.
    CsvReader& csv;
    TraceClock& clock;
    const TraceOptions& options;
    /// Gets the rows, in the file's order.
    TraceRows& trace;
};

/// A missing column is one whose cells are all blank.
CsvColumn FindTraceColumn(const CsvReader& csv, const std::string& name);
/// Zero for a blank cell.
uint64_t ReadTraceIterations(const CsvReader& csv, const CsvColumn& column);
/// As CsvReader::NextRow, but refuses a spreadsheet's sums, which would pass for one vast job.
bool NextTraceRow(CsvReader& csv);

void ReadPublishedRows(const TraceReading& reading);
void ReadJobKeyRows(const TraceReading& reading);

} // namespace ns3::dml::detail

#endif // DML_TRACE_LAYOUTS_H
