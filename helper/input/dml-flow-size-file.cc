// SPDX-License-Identifier: GPL-2.0-only

#include "dml-flow-size-file.h"

#include "dml-word-rows.h"

#include "ns3/dml-text.h"

#include <algorithm>
#include <cmath>

namespace ns3::dml
{
namespace
{

constexpr size_t MOST_FLOW_SIZE_BYTES = size_t{16} << 20;
/// The payload of a packet in pFabric's simulations, whose tables others have copied.
constexpr uint64_t TABLE_PACKET_BYTES = 1460;
/// No published table in packets goes beyond this, which is 1.46 GB.
constexpr uint64_t MOST_TABLE_PACKETS = 1'000'000;
/// Below this, most flows would be hardly larger than their headers.
constexpr uint64_t LEAST_USUAL_MEDIAN_BYTES = 100;

/// A title, a header or the mean that Homa's tables begin with, but no first row with a slip in it.
bool
IsFlowSizeHeading(const std::vector<std::string_view>& words)
{
    if (words.size() == 1)
    {
        return true;
    }
    return !detail::BeginsWithNumber(words[0]) &&
           !(words.size() <= 3 && detail::BeginsWithNumber(words[1]) && words[0].size() == 1);
}

/// Among the rows, words are more likely a slip than a remark.
bool
IsClosingProse(const detail::WordRows& rows, const std::vector<FlowSizes::Point>& points)
{
    const double last = points.back().cumulative;
    const std::vector<std::string_view>& words = rows.GetWords();
    const bool mayBeWhole = std::abs(last - 1) < 1e-6 || std::abs(last - 100) < 1e-4;
    return mayBeWhole && !rows.IsData() &&
           !(words.size() == 2 &&
             std::any_of(words.begin(), words.end(), detail::BeginsWithNumber));
}

double
ParseCumulativeShare(std::string_view word)
{
    std::string share(word.substr(0, word.size() - (word.back() == '%' ? 1 : 0)));
    std::replace(share.begin(), share.end(), ',', '.');
    return detail::ParseReal(share);
}

struct FlowSizeTable
{
    /// In the file's own unit.
    std::vector<FlowSizes::Point> points;
    bool isNs2 = false;
};

FlowSizeTable
ReadFlowSizeTable(detail::WordRows& rows)
{
    FlowSizeTable table;
    auto& [points, isNs2] = table;
    while (rows.Next())
    {
        const std::vector<std::string_view>& words = rows.GetWords();
        if (points.empty() ? IsFlowSizeHeading(words) : IsClosingProse(rows, points))
        {
            continue;
        }
        isNs2 = points.empty() ? words.size() == 3 : isNs2;
        if (words.size() != (isNs2 ? 3 : 2))
        {
            rows.FailToMatch(isNs2 ? "a size, a count and the cumulative share"
                                   : "a size and its cumulative share");
        }
        if (isNs2)
        {
            // Unused, as in ns-2. A fraction here shows that the columns are other ones.
            rows.ReadCount(1, "count");
        }
        const FlowSizes::Point point{rows.ReadCount(0, ""),
                                     rows.Read(words.size() - 1, "", ParseCumulativeShare)};
        detail::CheckNextPoint(points.empty() ? point : points.back(), point);
        points.push_back(point);
    }
    return table;
}

FlowSizes
ScaleFlowSizes(std::vector<FlowSizes::Point> points, uint64_t unit)
{
    for (FlowSizes::Point& point : points)
    {
        if (point.bytes > UINT64_MAX / unit)
        {
            throw Error(detail::Concat(point.bytes, " times size_unit is too large a size"));
        }
        point.bytes *= unit;
    }
    return FlowSizes(std::move(points));
}

std::string
DescribeMeanSize(double bytes)
{
    return detail::FormatFixed(bytes, 0) + " B";
}

/// Warns where the sizes speak against the unit that the file's form has.
uint64_t
ChooseFlowSizeUnit(const FlowSizeTable& table, const std::string& path)
{
    const FlowSizes bare(table.points);
    const bool fitsPackets = bare.GetQuantile(1) <= MOST_TABLE_PACKETS;
    if (table.isNs2 && fitsPackets)
    {
        return TABLE_PACKET_BYTES;
    }
    if (table.isNs2 || (fitsPackets && bare.GetQuantile(0.5) < LEAST_USUAL_MEDIAN_BYTES))
    {
        detail::Warn(detail::Concat(path,
                                    ": the sizes are taken as bytes, but may be packets, since ",
                                    table.isNs2
                                        ? "the table has ns-2's three columns"
                                        : detail::Concat("their median is ", bare.GetQuantile(0.5)),
                                    "; say `size_unit: 1460B` for a mean of ",
                                    DescribeMeanSize(bare.GetMean() * TABLE_PACKET_BYTES),
                                    ", or `size_unit: 1B` for ",
                                    DescribeMeanSize(bare.GetMean())));
    }
    return 1;
}

} // namespace

FlowSizeFile
ReadFlowSizeFile(const std::string& path, std::optional<ByteCount> unit)
{
    if (unit && unit->value == 0)
    {
        throw Error("size_unit", "must be at least 1B");
    }
    detail::WordRows rows(path, MOST_FLOW_SIZE_BYTES);
    try
    {
        const FlowSizeTable table = ReadFlowSizeTable(rows);
        const uint64_t bytes = unit ? unit->value : ChooseFlowSizeUnit(table, path);
        const FlowSizes sizes = ScaleFlowSizes(table.points, bytes);
        return {sizes,
                bytes,
                detail::Concat(path,
                               ": flow sizes in ",
                               bytes == 1 ? "bytes" : detail::Concat("units of ", bytes, " B"),
                               "; their mean is ",
                               DescribeMeanSize(sizes.GetMean()))};
    }
    catch (const detail::LocatedError&)
    {
        throw;
    }
    catch (const Error& error)
    {
        rows.Fail("", error.GetCause());
    }
}

FlowSizes
ReadFlowSizes(const std::string& path, std::optional<ByteCount> unit)
{
    return ReadFlowSizeFile(path, unit).sizes;
}

} // namespace ns3::dml
