// SPDX-License-Identifier: GPL-2.0-only

#include "dml-text-table.h"

#include "ns3/dml-text.h"

#include <algorithm>
#include <ostream>

namespace ns3::dml::detail
{
namespace
{

size_t
CountCharacters(const std::string& utf8)
{
    return std::count_if(utf8.begin(), utf8.end(), [](char byte) { return (byte & 0xc0) != 0x80; });
}

/// In the last of @p units, each 1000 times the one before, that keeps the number at 1 or more.
std::string
ShowScaled(double amount, const std::vector<const char*>& units, int decimals)
{
    size_t unit = 0;
    for (; amount >= 1000 && unit + 1 < units.size(); ++unit)
    {
        amount /= 1000;
    }
    return FormatFixed(amount, unit == 0 ? 0 : decimals) + " " + units[unit];
}

} // namespace

void
PrintTable(std::ostream& stream, const std::vector<TextRow>& rows, size_t textColumns)
{
    std::vector<size_t> widths(rows.front().size());
    for (const TextRow& row : rows)
    {
        for (size_t column = 0; column < row.size(); ++column)
        {
            widths[column] = std::max(widths[column], CountCharacters(row[column]));
        }
    }
    for (const TextRow& row : rows)
    {
        for (size_t column = 0; column < row.size(); ++column)
        {
            const std::string padding(widths[column] - CountCharacters(row[column]), ' ');
            stream << (column == 0 ? "" : "  ")
                   << (column < textColumns ? row[column] + padding : padding + row[column]);
        }
        stream << '\n';
    }
}

std::string
ShowTime(const std::optional<Time>& time)
{
    if (!time)
    {
        return "-";
    }
    return time->IsZero() ? "0 s"
                          : ShowScaled(time->GetSeconds() * 1e9, {"ns", "us", "ms", "s"}, 3);
}

std::string
ShowBytes(uint64_t bytes)
{
    return ShowScaled(static_cast<double>(bytes), {"B", "KB", "MB", "GB", "TB"}, 1);
}

std::string
ShowCount(uint64_t count)
{
    std::string digits = std::to_string(count);
    for (size_t end = digits.size(); end > 3; end -= 3)
    {
        digits.insert(end - 3, 1, ',');
    }
    return digits;
}

} // namespace ns3::dml::detail
