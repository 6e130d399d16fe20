// SPDX-License-Identifier: GPL-2.0-only

#include "dml-units.h"

#include "dml-error.h"
#include "dml-text.h"

#include "ns3/simulator.h"

#include <charconv>
#include <cmath>
#include <iomanip>
#include <numeric>
#include <vector>

namespace ns3::dml
{

using detail::Concat;
using detail::Quote;

namespace
{

struct Unit
{
    std::string_view name;
    long double factor;
};

/// Largest first, as the formatters try them.
const std::vector<Unit>&
ByteUnits()
{
    static const std::vector<Unit> units{{"TiB", 0x1p40L},
                                         {"TB", 1e12L},
                                         {"GiB", 0x1p30L},
                                         {"GB", 1e9L},
                                         {"MiB", 0x1p20L},
                                         {"MB", 1e6L},
                                         {"KiB", 0x1p10L},
                                         {"KB", 1e3L},
                                         {"B", 1}};
    return units;
}

const std::vector<Unit>&
RateUnits()
{
    static const std::vector<Unit> units{{"Tbps", 1e12L},
                                         {"Gbps", 1e9L},
                                         {"Mbps", 1e6L},
                                         {"Kbps", 1e3L},
                                         {"bps", 1}};
    return units;
}

const std::vector<Unit>&
TimeUnits()
{
    static const std::vector<Unit> units{{"d", 86400},
                                         {"h", 3600},
                                         {"min", 60},
                                         {"s", 1},
                                         {"ms", 1e-3L},
                                         {"us", 1e-6L},
                                         {"ns", 1e-9L},
                                         {"ps", 1e-12L}};
    return units;
}

struct Quantity
{
    long double number;
    std::string unit;
};

Quantity
SplitQuantity(std::string_view text, std::string_view expected)
{
    std::istringstream stream{std::string(detail::Trim(text))};
    stream.imbue(std::locale::classic());
    Quantity quantity{};
    if (!(stream >> quantity.number) || !std::isfinite(static_cast<double>(quantity.number)))
    {
        throw Error(Concat(Quote(text), " is not ", expected));
    }
    std::getline(stream >> std::ws, quantity.unit, '\0');
    if (!quantity.unit.empty() && quantity.unit.find_first_of(",._'0123456789") == 0)
    {
        throw Error(Concat(Quote(text),
                           " is not ",
                           expected,
                           "; write a decimal point and no thousands separator"));
    }
    return quantity;
}

long double
InBaseUnit(const Quantity& quantity, const std::vector<Unit>& units, std::string_view text)
{
    if (quantity.number < 0)
    {
        throw Error(Quote(text) + " is negative");
    }
    if (quantity.unit.empty())
    {
        return quantity.number;
    }
    std::vector<std::string> names;
    for (const Unit& unit : units)
    {
        if (detail::ToLower(unit.name) == detail::ToLower(quantity.unit))
        {
            return quantity.number * unit.factor;
        }
        names.emplace_back(unit.name);
    }
    throw Error(Quote(text) + " has an " + detail::DescribeUnknown("unit", quantity.unit, names));
}

uint64_t
ToWhole(long double number, std::string_view text)
{
    if (number >= 0x1p63L)
    {
        throw Error(Quote(text) + " is too large");
    }
    return static_cast<uint64_t>(std::llround(number));
}

bool
ReplaceSuffix(std::string& text, std::string_view suffix, std::string_view replacement)
{
    if (text.size() < suffix.size() || text.substr(text.size() - suffix.size()) != suffix)
    {
        return false;
    }
    text.replace(text.size() - suffix.size(), suffix.size(), replacement);
    return true;
}

long double
InSeconds(Quantity quantity, std::string_view text)
{
    ReplaceSuffix(quantity.unit, "\xc2\xb5s", "us"); // The micro sign.
    ReplaceSuffix(quantity.unit, "\xce\xbcs", "us"); // Greek mu.
    return InBaseUnit(quantity, TimeUnits(), text);
}

/// Writes amount x scale in the largest unit that gives a whole number.
std::string
InLargestUnit(uint64_t amount,
              long double scale,
              const std::vector<Unit>& units,
              std::string_view zero)
{
    for (const Unit& unit : units)
    {
        const long double step = std::round(unit.factor / scale);
        if (step >= 1 && step <= amount && amount % static_cast<uint64_t>(step) == 0)
        {
            return Concat(amount / static_cast<uint64_t>(step), unit.name);
        }
    }
    return amount == 0 ? std::string(zero)
                       : detail::FormatExact(static_cast<double>(amount * scale));
}

} // namespace

uint64_t
ParseBytes(std::string_view text)
{
    const Quantity quantity = SplitQuantity(text, "a size, such as 100MB");
    const long double bytes = InBaseUnit(quantity, ByteUnits(), text);
    if (quantity.unit != detail::ToLower(quantity.unit) && quantity.unit.back() == 'b')
    {
        throw Error(Quote(text) + " could mean bits; give a size in bytes, such as 100MB");
    }
    if (quantity.unit.size() <= 1 && bytes != std::floor(bytes))
    {
        throw Error(Quote(text) + " is not a whole number of bytes; a bare number is bytes");
    }
    return ToWhole(bytes, text);
}

double
ParseRate(std::string_view text)
{
    Quantity quantity = SplitQuantity(text, "a rate, such as 100Gbps");
    std::string& unit = quantity.unit;
    if (ReplaceSuffix(unit, "BPS", "bps") || ReplaceSuffix(unit, "B/S", "bps"))
    {
        throw Error(Quote(text) + " could mean bits or bytes; write Gbps or GB/s");
    }
    if (ReplaceSuffix(unit, "B/s", "bps") || ReplaceSuffix(unit, "Bps", "bps"))
    {
        quantity.number *= 8;
    }
    ReplaceSuffix(unit, "bit/s", "bps");
    ReplaceSuffix(unit, "Bit/s", "bps");
    ReplaceSuffix(unit, "b/s", "bps");
    return static_cast<double>(InBaseUnit(quantity, RateUnits(), text));
}

Time
ParseTime(std::string_view text)
{
    const Quantity quantity = SplitQuantity(text, "a time, such as 50ms");
    Time time = detail::RoundToTime(InSeconds(quantity, text));
    if (time.IsZero() && quantity.number > 0)
    {
        throw Error(Concat(Quote(text),
                           " rounds to zero; time moves in steps of ",
                           detail::FormatTime(TimeStep(1))));
    }
    return time;
}

BitRate::BitRate(const char* text)
    : value(ParseRate(text))
{
}

BitRate::BitRate(const std::string& text)
    : value(ParseRate(text))
{
}

BitRate::BitRate(DataRate rate)
    : value(static_cast<double>(rate.GetBitRate()))
{
}

ByteCount::ByteCount(const char* text)
    : value(ParseBytes(text))
{
}

ByteCount::ByteCount(const std::string& text)
    : value(ParseBytes(text))
{
}

namespace detail
{

double
TicksPerSecond()
{
    return static_cast<double>(Time::FromInteger(1, Time::S).GetTimeStep());
}

long double
GetSecondsIn(const std::string& unit)
{
    return InSeconds({1, unit}, unit);
}

Time
RoundToTime(long double seconds)
{
    const long double ticks = seconds * TicksPerSecond();
    if (!(ticks <= LONGEST_TIME))
    {
        throw Error(Concat(seconds,
                           " s is beyond the longest simulated time, ",
                           LONGEST_TIME / TicksPerSecond(),
                           " s"));
    }
    return TimeStep(std::llround(ticks));
}

std::vector<uint64_t>
Apportion(uint64_t total, const std::vector<double>& weights)
{
    const long double sum = std::accumulate(weights.begin(), weights.end(), 0.0L);
    std::vector<uint64_t> parts;
    long double weightSoFar = 0;
    uint64_t given = 0;
    for (const double weight : weights)
    {
        // Rounding the running total keeps the errors from adding up.
        weightSoFar += weight;
        const uint64_t due = sum > 0 ? static_cast<uint64_t>(std::round(weightSoFar / sum * total))
                                     : given + GetEvenShare(total, weights.size(), parts.size());
        parts.push_back(due - given);
        given = due;
    }
    return parts;
}

Time
GetDelayUntil(Time time, const std::string& key)
{
    if (time < Simulator::Now())
    {
        throw Error(key, FormatTime(time) + " lies in the past");
    }
    return time - Simulator::Now();
}

double
ParseReal(std::string_view text)
{
    const Quantity quantity = SplitQuantity(text, "a number");
    if (!quantity.unit.empty())
    {
        throw Error(Quote(text) + " is not a number");
    }
    return static_cast<double>(quantity.number);
}

uint64_t
ParseCount(std::string_view text)
{
    // Files hold millions of counts in plain digits, over which a stream is slow.
    uint32_t plain = 0;
    if (const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), plain);
        status == std::errc() && end == text.data() + text.size())
    {
        return plain;
    }
    const Quantity quantity = SplitQuantity(text, "a whole number");
    if (!quantity.unit.empty() || quantity.number != std::floor(quantity.number))
    {
        throw Error(Quote(text) + " is not a whole number");
    }
    // "1.000" is a thousand to many.
    if (const std::string_view digits = Trim(text); quantity.number > 0 && digits.size() > 4 &&
                                                    digits.size() <= 7 &&
                                                    digits.substr(digits.size() - 4) == ".000")
    {
        throw Error(Quote(text) + " is not a plain whole number; leave out thousands separators");
    }
    return ToWhole(InBaseUnit(quantity, {}, text), text);
}

bool
ParseFlag(std::string_view text)
{
    const std::string word = ToLower(Trim(text));
    const bool on = word == "true" || word == "yes" || word == "on" || word == "1";
    if (!on && word != "false" && word != "no" && word != "off" && word != "0")
    {
        throw Error(Quote(text) + " is neither true nor false");
    }
    return on;
}

std::string
FormatBytes(uint64_t bytes)
{
    return InLargestUnit(bytes, 1, ByteUnits(), "0B");
}

std::string
FormatRate(double bitsPerSecond)
{
    if (bitsPerSecond != std::floor(bitsPerSecond) || bitsPerSecond < 0 || bitsPerSecond > 0x1p62)
    {
        return FormatExact(bitsPerSecond) + "bps";
    }
    return InLargestUnit(static_cast<uint64_t>(bitsPerSecond), 1, RateUnits(), "0bps");
}

std::string
FormatTime(Time time)
{
    const std::string sign = time.IsStrictlyNegative() ? "-" : "";
    return sign +
           InLargestUnit(Abs(time).GetTimeStep(), 1.0L / TicksPerSecond(), TimeUnits(), "0s");
}

std::string
FormatSeconds(Time time)
{
    constexpr int64_t BILLION = 1'000'000'000;
    const int64_t nanoseconds = Abs(time).GetNanoSeconds();
    // Not through a stream, which would take most of the time of writing a long table.
    std::string fraction = std::to_string(BILLION + nanoseconds % BILLION);
    fraction.front() = '.';
    return (time.IsStrictlyNegative() ? "-" : "") + std::to_string(nanoseconds / BILLION) +
           fraction;
}

} // namespace detail
} // namespace ns3::dml
