// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_CSV_WRITER_H
#define DML_CSV_WRITER_H

#include "ns3/nstime.h"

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
    explicit CsvWriter(std::ostream& stream);

    template <typename... Cells>
    void WriteRow(const Cells&... cells)
    {
        const char* separator = "";
        ((m_stream << separator << Format(cells), separator = ","), ...);
        m_stream << '\n';
    }

  private:
    static std::string Format(const std::string& text);
    static std::string Format(const char* text);
    static std::string Format(uint32_t count);
    static std::string Format(uint64_t count);
    static std::string Format(double ratio);
    static std::string Format(ExactNumber number);
    static std::string Format(const Time& time);

    template <typename T>
    static std::string Format(const std::optional<T>& value)
    {
        return value ? Format(*value) : "";
    }

    std::ostream& m_stream;
};

} // namespace ns3::dml::detail

#endif // DML_CSV_WRITER_H
