// SPDX-License-Identifier: GPL-2.0-only

#include "dml-csv-writer.h"

#include "ns3/dml-text.h"
#include "ns3/dml-units.h"

namespace ns3::dml::detail
{

CsvWriter::CsvWriter(std::ostream& stream)
    : m_stream(stream)
{
}

std::string
CsvWriter::Format(const std::string& text)
{
    // Text that starts with an apostrophe gets a second one, so that a reader can undo this.
    const bool looksLikeFormula = Trim(text).find_first_of("=+-@'") == 0;
    std::string cell = looksLikeFormula ? "'" + text : text;
    if (cell.find_first_of(",;\"\r\n") == std::string::npos)
    {
        return cell;
    }
    std::string quoted = "\"";
    for (const char letter : cell)
    {
        quoted.append(letter == '"' ? 2 : 1, letter);
    }
    return quoted + '"';
}

std::string
CsvWriter::Format(const char* text)
{
    return Format(std::string(text));
}

std::string
CsvWriter::Format(uint32_t count)
{
    return std::to_string(count);
}

std::string
CsvWriter::Format(uint64_t count)
{
    return std::to_string(count);
}

std::string
CsvWriter::Format(ExactNumber number)
{
    return FormatExact(number.value);
}

std::string
CsvWriter::Format(double ratio)
{
    return FormatFixed(ratio, 6);
}

std::string
CsvWriter::Format(const Time& time)
{
    return FormatSeconds(time);
}

} // namespace ns3::dml::detail
