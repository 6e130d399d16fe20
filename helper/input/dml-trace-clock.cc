// SPDX-License-Identifier: GPL-2.0-only

#include "dml-trace-clock.h"

#include "ns3/dml-text.h"

#include <charconv>
#include <cmath>
#include <regex>

namespace ns3::dml::detail
{
namespace
{

/// Empty for what is no unit of time. A header may spell one out.
std::optional<long double>
FindSecondsIn(const std::string& unit)
{
    static const std::map<std::string, std::string> symbols{{"milliseconds", "ms"},
                                                            {"sec", "s"},
                                                            {"seconds", "s"},
                                                            {"minutes", "min"},
                                                            {"hours", "h"},
                                                            {"days", "d"}};
    const auto word = symbols.find(ToLower(unit));
    try
    {
        return GetSecondsIn(word == symbols.end() ? unit : word->second);
    }
    catch (const Error&)
    {
        return std::nullopt;
    }
}

} // namespace

TraceClock::TraceClock(const CsvReader& csv,
                       const TraceOptions& options,
                       std::string unit,
                       bool expectsDates)
    : m_csv(csv),
      m_options(options),
      m_unit(std::move(unit)),
      m_expectsDates(expectsDates),
      m_dates(options.dateOrder, options.timeZone)
{
    if (!FindSecondsIn(options.dateUnit))
    {
        throw Error("date_unit",
                    Quote(options.dateUnit) + " is no unit of time, such as s, ms or d");
    }
}

long double
TraceClock::ReadNumber(const CsvColumn& column, const std::string& defaultUnit)
{
    const std::string text = m_csv.GetQuantity(column);
    // ParseTime is slow over a million rows.
    double number = 0;
    const auto [end, status] =
        std::from_chars(text.data() + (text[0] == '+' ? 1 : 0), text.data() + text.size(), number);
    if (status != std::errc() || !std::isfinite(number))
    {
        m_csv.RefuseCell(column, "is not a time");
    }
    if (number < 0)
    {
        m_csv.RefuseCell(column, "is negative");
    }
    std::string unit(Trim(end));
    if (unit.empty())
    {
        unit = column.unit.empty() ? defaultUnit : column.unit;
        if (unit.empty())
        {
            m_csv.RefuseCell(
                column,
                "is a number where this format has a date; say what it counts with `date_unit`: "
                "s, ms, or d for a spreadsheet's days");
        }
        m_unitByColumn.try_emplace(column.name, unit);
    }
    const std::optional<long double> seconds = FindSecondsIn(unit);
    if (!seconds)
    {
        m_csv.RefuseCell(column,
                         "is not a time: " + Quote(unit) +
                             " is none of the units d, h, min, s, ms, us and ns");
    }
    return number * *seconds;
}

long double
TraceClock::ReadClockTime(const CsvColumn& column) const
{
    static const std::regex pattern(
        R"((?:(\d+)(?:-| days?,? ))?(\d+):([0-5]\d):([0-5]\d(?:\.\d+)?))");
    constexpr size_t LONGEST = 40;
    const std::string& text = m_csv.GetText(column);
    std::smatch parts;
    if (text.size() > LONGEST || !std::regex_match(text, parts, pattern))
    {
        m_csv.RefuseCell(column, "is not a time; with colons, write [D-]HH:MM:SS");
    }
    const auto get = [&parts](size_t index) {
        return parts[index].matched ? ParseReal(parts.str(index)) : 0;
    };
    return ((get(1) * 24 + get(2)) * 60 + get(3)) * 60 + get(4);
}

std::optional<long double>
TraceClock::ReadSpan(const CsvColumn& column)
{
    if (m_csv.GetText(column).empty())
    {
        return std::nullopt;
    }
    const long double seconds = m_csv.GetText(column).find(':') == std::string::npos
                                    ? ReadNumber(column, m_unit)
                                    : ReadClockTime(column);
    if (seconds * TicksPerSecond() > LONGEST_TIME)
    {
        m_csv.RefuseCell(column, "is beyond the longest simulated time");
    }
    return seconds;
}

long double
TraceClock::ReadDate(const CsvColumn& column)
{
    const auto tryRead = [&](const CsvReader& csv) {
        return Blame(csv, column.name, [&] { return m_dates.TryRead(csv.GetText(column)); });
    };
    if (const std::optional<long double> seconds = tryRead(m_csv))
    {
        return *seconds;
    }
    // A later date may show the order of day and month.
    for (CsvReader ahead = m_csv; !m_dates.IsOrderKnown() && ahead.NextRow();)
    {
        if (DateReader::LooksLikeDate(ahead.GetText(column)))
        {
            tryRead(ahead);
        }
    }
    return Blame(m_csv, column.name, [&] { return m_dates.Read(m_csv.GetText(column)); });
}

std::optional<long double>
TraceClock::ReadMoment(const CsvColumn& column)
{
    const std::string& text = m_csv.GetText(column);
    if (text.empty())
    {
        return std::nullopt;
    }
    const bool isDate = DateReader::LooksLikeDate(text);
    if (m_hasDates.value_or(isDate) != isDate)
    {
        m_csv.RefuseCell(
            column,
            Concat("is not a ", isDate ? "number" : "date", ", unlike the times before it"));
    }
    m_hasDates = isDate;
    if (isDate)
    {
        return ReadDate(column);
    }
    if (!m_expectsDates && m_options.dateUnit.empty())
    {
        return ReadSpan(column);
    }
    const long double seconds = ReadNumber(column, m_options.dateUnit);
    // A spreadsheet keeps milliseconds, and further digits of its days are rounding.
    return m_options.dateUnit == "d" ? std::round(seconds * 1000) / 1000 : seconds;
}

long double
TraceClock::ReadBound(const std::string& key, const std::string& text, long double start)
{
    try
    {
        if (!DateReader::LooksLikeDate(text))
        {
            return start +
                   static_cast<long double>(ParseTime(text).GetTimeStep()) / TicksPerSecond();
        }
        if (m_hasDates != true)
        {
            throw Error("the trace has no dates, so give a time since its start, such as 2h");
        }
        return m_dates.Read(text);
    }
    catch (const Error& error)
    {
        throw Error(key, error.GetCause());
    }
}

bool
TraceClock::IsCalendar() const
{
    return m_hasDates == true || m_expectsDates || !m_options.dateUnit.empty();
}

TraceWindow
TraceClock::GetWindow(long double earliest)
{
    const long double start = IsCalendar() ? earliest : 0;
    TraceWindow window;
    window.from = m_options.from.empty() ? start : ReadBound("from", m_options.from, start);
    if (!m_options.until.empty())
    {
        window.until = ReadBound("until", m_options.until, start);
        if (*window.until <= window.from)
        {
            throw Error("until", "must come after `from` and after the trace's start");
        }
    }
    if (m_hasDates == true)
    {
        window.fromText = m_dates.Format(window.from);
    }
    else if (window.from != 0)
    {
        window.fromText = FormatExact(static_cast<double>(window.from)) + " s";
    }
    return window;
}

std::string
TraceClock::DescribeUnits() const
{
    std::vector<std::string> parts;
    if (m_hasDates == true)
    {
        parts.push_back(m_dates.Describe());
    }
    std::map<std::string, std::vector<std::string>> columnsByUnit;
    for (const auto& [column, unit] : m_unitByColumn)
    {
        columnsByUnit[unit].push_back(column);
    }
    for (const auto& [unit, columns] : columnsByUnit)
    {
        parts.push_back(Join(columns, ", ") + " in " + unit);
    }
    return parts.empty() ? "units as written" : Join(parts, "; ");
}

} // namespace ns3::dml::detail
