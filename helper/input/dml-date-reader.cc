// SPDX-License-Identifier: GPL-2.0-only

#include "dml-date-reader.h"

#include "ns3/dml-error.h"
#include "ns3/dml-text.h"

// English names in any letter case, whatever the standard library and its locale.
#define ONLY_C_LOCALE 1

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <map>

// g++ does not see that the library uses a number only if it has read one.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <date/date.h>
#pragma GCC diagnostic pop

namespace ns3::dml::detail
{
namespace
{

using DateFormats = std::vector<const char*>;

/// These show their order. In the formats of days, a dash also stands for a slash or a dot.
const DateFormats PLAIN_DAYS{"%Y-%m-%d",
                             "%Y%m%d",
                             "%Y-%b-%d",
                             "%d-%b-%Y",
                             "%d-%b-%y",
                             "%d %b %Y",
                             "%d %b %y",
                             "%d- %b %Y",
                             "%b %d %Y",
                             "%b %d, %Y",
                             "%b- %d, %Y",
                             "%a, %d %b %Y",
                             "%a %d %b %Y",
                             "%a, %b %d, %Y",
                             "%a %b %d %Y",
                             "%a %b %d %T %Y"};
const DateFormats CLOCKS{"%I:%M:%S %p", "%I:%M %p", "%H:%M:%S", "%H:%M", "%H%M%S"};

struct DateOrder
{
    const char* description;
    DateFormats days;
};

const std::map<std::string, DateOrder> DATE_ORDERS{
    {"dmy", {"day first", {"%d-%m-%Y", "%d-%m-%y"}}},
    {"mdy", {"month first", {"%m-%d-%Y", "%m-%d-%y"}}},
    {"ymd", {"year first", {"%y-%m-%d"}}}};

/// What a format has read at the beginning of a text.
struct DatePart
{
    date::fields<std::chrono::nanoseconds> fields{};
    std::chrono::minutes zone{};
    size_t length = 0;
};

/// By the first of @p formats that gives possible values and does not end within a number.
std::optional<DatePart>
ParseDatePart(const std::string& text, const DateFormats& formats)
{
    std::istringstream stream(text + '\n');
    for (const char* format : formats)
    {
        stream.clear();
        stream.seekg(0);
        DatePart part;
        date::from_stream(stream,
                          format,
                          part.fields,
                          static_cast<std::string*>(nullptr),
                          &part.zone);
        const date::year_month_day day = part.fields.ymd;
        // %Y also takes a year of two digits, which is for %y.
        if (stream && std::isdigit(stream.peek()) == 0 && part.fields.tod.in_conventional_range() &&
            (!day.year().ok() || (day.ok() && day.year() >= date::year(1000))))
        {
            part.length = std::min<size_t>(stream.tellg(), text.size());
            return part;
        }
    }
    return std::nullopt;
}

/// "Z", "UTC", "+08:00", "-0530" or "GMT+1".
std::optional<std::chrono::minutes>
ParseZone(std::string_view text)
{
    const std::string zone = ToLower(Trim(text));
    if (zone == "z" || zone == "utc" || zone == "gmt")
    {
        return std::chrono::minutes(0);
    }
    const std::string offset =
        zone.substr(zone.rfind("utc", 0) == 0 || zone.rfind("gmt", 0) == 0 ? 3 : 0);
    const std::optional<DatePart> part = ParseDatePart(offset, {"%Ez", "%z"});
    const bool isOffset = part && part->length == offset.size() &&
                          offset.find_first_of("+-") == 0 &&
                          std::chrono::abs(part->zone) < std::chrono::hours(15);
    return isOffset ? std::optional(part->zone) : std::nullopt;
}

struct LocalDate
{
    /// Since 1970, on the date's own clock.
    long double seconds;
    std::optional<std::chrono::minutes> zone;
};

/// Empty unless it begins with one of @p days. Throws Error unless a clock and a zone are the rest.
std::optional<LocalDate>
ParseDate(std::string_view text, const DateFormats& days)
{
    std::string upper = boost::to_upper_copy(std::string(Trim(text)), std::locale::classic());
    // As spreadsheets write them in some English locales.
    for (const auto& [theirs, plain] :
         {std::pair("SEPT ", "SEP "), {"SEPT-", "SEP-"}, {" AT ", " "}})
    {
        boost::replace_first(upper, theirs, plain);
    }
    std::string dashed = upper;
    std::replace_if(dashed.begin(), dashed.end(), boost::is_any_of("/."), '-');
    const std::optional<DatePart> day = ParseDatePart(dashed, days);
    if (!day)
    {
        return std::nullopt;
    }
    std::string rest = boost::trim_left_copy_if(upper.substr(day->length), boost::is_any_of(" ,T"));
    std::replace(rest.begin(), rest.end(), ',', '.');
    const DatePart clock = ParseDatePart(rest, CLOCKS).value_or(DatePart{day->fields});
    rest.erase(0, clock.length);
    const auto zone = rest.empty() ? std::nullopt : ParseZone(rest);
    if (!rest.empty() && !zone)
    {
        throw Error(Quote(text) + " has " + Quote(Trim(rest)) +
                    " where a time of day or a zone's offset, such as -08:00, belongs");
    }
    using Seconds = std::chrono::duration<long double>;
    const Seconds midnight = date::sys_days(day->fields.ymd).time_since_epoch();
    return LocalDate{(midnight + Seconds(clock.fields.tod.to_duration())).count(), zone};
}

} // namespace

DateReader::DateReader(const std::string& order, const std::string& zone)
    : m_isOrderGiven(!order.empty()),
      m_defaultZone(ParseZone(zone))
{
    if (m_isOrderGiven)
    {
        RequireKnown("date_order", "order", order, m_orders);
        m_orders = {order};
    }
    if (!zone.empty() && !m_defaultZone)
    {
        throw Error("time_zone", Quote(zone) + " is neither UTC nor an offset, such as +08:00");
    }
}

bool
DateReader::LooksLikeDate(std::string_view text)
{
    // Skips what could be a number, exponent included. A unit has no digits, and a date has more.
    const size_t end = text.find_first_not_of("0123456789.,", 1);
    if (end == std::string_view::npos)
    {
        // "9.10.2017", but not "1.234.567".
        return std::count(text.begin(), text.end(), '.') == 2 &&
               text.find(',') == std::string_view::npos && text.size() - text.rfind('.') != 4;
    }
    const bool hasExponent =
        end + 1 < text.size() && (text[end] == 'e' || text[end] == 'E') && text[end + 1] < 'A';
    const size_t unit = hasExponent ? text.find_first_not_of("0123456789+-", end + 1) : end;
    const bool hasMoreDigits = text.find_first_of("0123456789", unit) != std::string_view::npos;
    // "1 234,5" is a number with spaces for thousands, or at any rate no date.
    return hasMoreDigits && text.find_first_not_of("0123456789., ") != std::string_view::npos;
}

void
DateReader::RefuseDay(std::string_view text) const
{
    if (m_isOrderGiven)
    {
        throw Error(Quote(text) + " is no date, or does not fit date_order");
    }
    throw Error(Quote(text) +
                (m_hasUsedOrder
                     ? " is no date, or has day and month in another order than other dates"
                     : " is not a date, such as 2017-10-09 07:01:55"));
}

std::optional<long double>
DateReader::TryRead(std::string_view text)
{
    std::optional<LocalDate> date = ParseDate(text, PLAIN_DAYS);
    bool isOpen = false;
    if (!date)
    {
        // No country writes the month first with dots.
        const bool isDayFirst = !m_isOrderGiven && text.find('.') <= 2;
        std::vector<std::string> fitting;
        for (const std::string& order : m_orders)
        {
            if (const auto reading = ParseDate(text, DATE_ORDERS.at(order).days);
                reading && (!isDayFirst || order == "dmy"))
            {
                isOpen = isOpen || (date && date->seconds != reading->seconds);
                date = reading;
                fitting.push_back(order);
            }
        }
        if (!date)
        {
            RefuseDay(text);
        }
        m_orders = fitting;
        m_hasUsedOrder = true;
    }
    const auto zone = date->zone ? date->zone : m_defaultZone;
    if (m_hasZones == !zone)
    {
        throw Error(Quote(text) +
                    (zone ? " has a zone, and the dates before it have none"
                          : " has no zone, and the dates before it have one") +
                    "; give the missing one, as in `time_zone: +08:00`");
    }
    m_hasZones = zone.has_value();
    return isOpen ? std::nullopt : std::optional(date->seconds - (zone ? 60 * zone->count() : 0));
}

long double
DateReader::Read(std::string_view text)
{
    if (const std::optional<long double> seconds = TryRead(text))
    {
        return *seconds;
    }
    throw Error(
        Quote(text) +
        " does not show the order of day and month, nor does any other date; say `date_order: " +
        Join(m_orders, "` or `date_order: ") + '`');
}

bool
DateReader::IsOrderKnown() const
{
    return m_orders.size() == 1;
}

std::string
DateReader::Describe() const
{
    return Concat(m_hasZones == true ? "dates with zones" : "dates without zones",
                  m_hasUsedOrder && IsOrderKnown()
                      ? Concat(" (", DATE_ORDERS.at(m_orders[0]).description, ')')
                      : "");
}

std::string
DateReader::Format(long double seconds) const
{
    const date::sys_seconds time(std::chrono::seconds(static_cast<int64_t>(seconds)));
    return date::format(m_hasZones == true ? "%F %T UTC" : "%F %T", time);
}

} // namespace ns3::dml::detail
