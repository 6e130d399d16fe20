// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_CSV_WRITER_H
#define DML_CSV_WRITER_H

#include "ns3/dml-error.h"
#include "ns3/dml-text.h"
#include "ns3/dml-units.h"

#include <iomanip>
#include <optional>
#include <ostream>
#include <string>

namespace ns3::dml::detail
{

/// Written with all its digits.
struct ExactNumber
{
    double value;
};

/// Writes CSV rows whose text stays text in a spreadsheet.
class CsvWriter
{
  public:
    explicit CsvWriter(std::ostream& stream)
        : m_stream(stream)
    {
    }

    template <typename... Cells>
    void WriteRow(const Cells&... cells)
    {
        const char* separator = "";
        ((m_stream << separator << Format(cells), separator = ","), ...);
        m_stream << '\n';
    }

  private:
    template <typename Cell>
    static std::string Format(const Cell& cell)
    {
        if constexpr (std::is_same_v<Cell, Time>)
        {
            return FormatSeconds(cell);
        }
        else if constexpr (std::is_same_v<Cell, ExactNumber>)
        {
            return FormatExact(cell.value);
        }
        else if constexpr (std::is_arithmetic_v<Cell>)
        {
            return std::is_integral_v<Cell> ? std::to_string(cell) : FormatFixed(cell, 6);
        }
        else
        {
            // Text that starts with an apostrophe gets a second one, so that a reader can undo
            // this.
            const std::string text =
                std::string(Trim(cell).find_first_of("=+-@'") == 0 ? "'" : "") + cell;
            return text.find_first_of(",;\"\r\n") == std::string::npos
                       ? text
                       : Concat(std::quoted(text, '"', '"'));
        }
    }

    template <typename T>
    static std::string Format(const std::optional<T>& value)
    {
        return value ? Format(*value) : "";
    }

    std::ostream& m_stream;
};

} // namespace ns3::dml::detail

#endif // DML_CSV_WRITER_H
