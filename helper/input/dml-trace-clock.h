// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_TRACE_CLOCK_H
#define DML_TRACE_CLOCK_H

#include "dml-csv-reader.h"
#include "dml-date-reader.h"
#include "dml-job-trace.h"

#include <map>

namespace ns3::dml::detail
{

/// The submission times that are taken, in seconds on the trace's own clock.
struct TraceWindow
{
    long double from = 0;
    std::optional<long double> until;
    /// Such as "2017-09-04 10:30:41". Empty if `from` is 0.
    std::string fromText;
};

/// Reads the times in a trace's current row as seconds, and remembers which units it took.
class TraceClock
{
  public:
    /**
     * @param unit The format's, for a number whose cell and header have none.
     * @param expectsDates Whether the format gives moments as dates. `unit` does not apply to
     * those.
     */
    TraceClock(const CsvReader& csv,
               const TraceOptions& options,
               std::string unit,
               bool expectsDates);

    /// Empty for a blank cell.
    std::optional<long double> ReadSpan(const CsvColumn& column);
    /// A date or a number, as all other moments in the file are. Empty for a blank cell.
    std::optional<long double> ReadMoment(const CsvColumn& column);

    /// Whether the moments count from some day long ago, and not from the trace's start.
    bool IsCalendar() const;
    /// Once every row is read. @p earliest is the first submission.
    TraceWindow GetWindow(long double earliest);
    std::string DescribeUnits() const;

  private:
    long double ReadNumber(const CsvColumn& column, const std::string& defaultUnit);
    /// Slurm's "1-02:00:00", and Python's "1 day, 2:00:00".
    long double ReadClockTime(const CsvColumn& column) const;
    long double ReadDate(const CsvColumn& column);
    long double ReadBound(const std::string& key, const std::string& text, long double start);

    const CsvReader& m_csv;
    const TraceOptions& m_options;
    std::string m_unit;
    bool m_expectsDates;
    DateReader m_dates;
    std::optional<bool> m_hasDates;
    /// For the columns that held a number without a unit.
    std::map<std::string, std::string> m_unitByColumn;
};

} // namespace ns3::dml::detail

#endif // DML_TRACE_CLOCK_H
