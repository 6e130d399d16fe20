// SPDX-License-Identifier: GPL-2.0-only

#include "dml-fuzz.h"

#include "ns3/dml-csv-reader.h"
#include "ns3/dml-text-file.h"

namespace ns3::dml::fuzz
{

/// Reads every cell of a table that has the column `job_id` or `epoch`, in each way.
void
CsvTarget(std::string_view input)
{
    detail::CsvReader table(detail::ReadTextFile(StoreAsFile(input), detail::CsvReader::MAX_BYTES),
                            "t");
    if (!table.FindHeader({"epoch", "job_id"}))
    {
        return;
    }
    for (uint32_t line = table.GetLine(); table.NextRow(); line = table.GetLine())
    {
        Require(table.GetLine() > line, "line numbers grow");
        for (const detail::CsvColumn& column : table.GetColumns())
        {
            try
            {
                table.GetQuantity(column);
                table.GetNumber(column);
                table.GetCount(column);
            }
            catch (const Error& error)
            {
                RequireFitToShow(error.what());
            }
        }
    }
}

} // namespace ns3::dml::fuzz
