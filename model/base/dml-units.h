// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_UNITS_H
#define DML_UNITS_H

#include "ns3/data-rate.h"
#include "ns3/nstime.h"

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace ns3::dml
{

/// @name Quantities as a scenario file spells them. Each throws Error for bad or negative input.
/// @{
uint64_t ParseBytes(std::string_view text);
/// @return Bits a second.
double ParseRate(std::string_view text);
Time ParseTime(std::string_view text);

/// @}

/// An argument in bits a second: 100e9, "100Gbps" or an ns3::DataRate.
struct BitRate
{
    template <typename Number, typename = std::enable_if_t<std::is_arithmetic_v<Number>>>
    BitRate(Number bitsPerSecond)
        : value(static_cast<double>(bitsPerSecond))
    {
    }

    BitRate(const char* text);
    BitRate(const std::string& text);
    BitRate(DataRate rate);

    double value;
};

/// An argument in bytes: 1000000 or "1MB".
struct ByteCount
{
    template <typename Number, typename = std::enable_if_t<std::is_arithmetic_v<Number>>>
    ByteCount(Number bytes)
        : ByteCount(std::to_string(bytes))
    {
    }

    ByteCount(const char* text);
    ByteCount(const std::string& text);

    uint64_t value;
};

namespace detail
{

/// Time in steps of ns-3's resolution, for the code that runs for each packet.
using Ticks = int64_t;
constexpr Ticks NEVER = std::numeric_limits<Ticks>::max();
/// Leaves room to add two times without overflow.
constexpr Ticks LONGEST_TIME = Ticks{1} << 61;

double TicksPerSecond();
/// Of a unit such as "ms". Throws Error for an unknown one.
long double GetSecondsIn(const std::string& unit);

/// Rounds to the nearest tick. Throws Error beyond LONGEST_TIME.
Time RoundToTime(long double seconds);

/// The size of part @p index when @p total is cut into @p parts that differ by at most one.
constexpr uint64_t
GetEvenShare(uint64_t total, uint64_t parts, uint64_t index)
{
    return total / parts + (index < total % parts ? 1 : 0);
}

/// Cuts @p total into parts in proportion to @p weights, or evenly if those are all zero.
std::vector<uint64_t> Apportion(uint64_t total, const std::vector<double>& weights);

/// The time from now until @p time. Throws Error, for the setting @p key, if that has passed.
Time GetDelayUntil(Time time, const std::string& key);

double ParseReal(std::string_view text);
uint64_t ParseCount(std::string_view text);
bool ParseFlag(std::string_view text);

/// @name Text that the parsers read back exactly.
/// @{
std::string FormatBytes(uint64_t bytes);
std::string FormatRate(double bitsPerSecond);
std::string FormatTime(Time time);
/// @}

/// Seconds with nanosecond digits and no unit.
std::string FormatSeconds(Time time);

} // namespace detail
} // namespace ns3::dml

#endif // DML_UNITS_H
