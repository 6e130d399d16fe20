// SPDX-License-Identifier: GPL-2.0-only

#include "dml-loss-file.h"

#include "dml-csv-reader.h"
#include "dml-text-file.h"

#include <map>

namespace ns3::dml
{
namespace
{

constexpr size_t MOST_LOSS_BYTES = size_t{256} << 20;
constexpr size_t MOST_LOSS_EPOCHS = 1'000'000;

struct LossRow
{
    double loss;
    uint32_t line;
};

std::map<uint64_t, LossRow>
ReadLossRows(detail::CsvReader& table)
{
    if (!table.FindHeader({"epoch"}))
    {
        table.Fail("", "no header row with a column 'epoch' was found");
    }
    const detail::CsvColumn epochs = table.Find("epoch");
    const detail::CsvColumn losses = table.Find("loss");
    if (!losses.Exists())
    {
        table.Fail("loss", "the header has no such column; give that name to the column to use");
    }
    std::map<uint64_t, LossRow> rows;
    while (table.NextRow())
    {
        const std::optional<uint64_t> epoch = table.GetCount(epochs);
        const std::optional<double> loss = table.GetNumber(losses);
        if (!epoch || !loss)
        {
            table.Fail(epoch ? "loss" : "epoch", "is empty");
        }
        const auto [row, isNew] = rows.emplace(*epoch, LossRow{*loss, table.GetLine()});
        if (!isNew)
        {
            table.Fail("epoch", detail::Concat(*epoch, " is on line ", row->second.line, " too"));
        }
        if (rows.size() > MOST_LOSS_EPOCHS)
        {
            table.Fail("", detail::Concat("more than the limit of ", MOST_LOSS_EPOCHS, " epochs"));
        }
    }
    if (rows.empty())
    {
        table.Fail("", "there is no row below the header");
    }
    return rows;
}

} // namespace

LossCurve
ReadLossCurve(const std::filesystem::path& path)
{
    detail::CsvReader table(detail::ReadTextFile(path, MOST_LOSS_BYTES), path);
    const std::map<uint64_t, LossRow> rows = ReadLossRows(table);
    std::vector<double> losses;
    uint64_t expected = rows.begin()->first == 0 ? 0 : 1;
    for (const auto& [epoch, row] : rows)
    {
        if (epoch != expected)
        {
            detail::FileLine{path.native(), row.line}.Fail(
                "epoch",
                detail::Concat("there is a row for ", epoch, " but none for ", expected));
        }
        losses.push_back(row.loss);
        ++expected;
    }
    return LossCurve::Measured(std::move(losses));
}

} // namespace ns3::dml
