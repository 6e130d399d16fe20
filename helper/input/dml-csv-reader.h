// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_CSV_READER_H
#define DML_CSV_READER_H

#include "dml-located-error.h"
#include "dml-number-style.h"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace ns3::dml::detail
{

struct CsvColumn
{
    /// A column that the table lacks is beyond every row, so its cells are blank.
    size_t index = SIZE_MAX;
    /// For messages.
    std::string name{};
    /// What the header has in brackets, as in "duration (ms)".
    std::string unit{};

    bool Exists() const
    {
        return index != SIZE_MAX;
    }
};

/**
 * Reads a table by its header, as people and spreadsheets save it: with commas, semicolons, tabs or
 * bars, quoted cells, a title above the header, empty rows, and headers in any case and spacing.
 * A copy shares the text, and reads on from the same row by itself.
 */
class CsvReader
{
  public:
    static constexpr size_t MAX_BYTES = size_t{1} << 30;
    static constexpr size_t MAX_ROW_BYTES = size_t{1} << 20;
    static constexpr size_t MAX_LINES = 10'000'000;

    using RowTest = std::function<bool(const std::vector<std::string>& cells)>;

    /// Takes text as DecodeText gives it. FindHeader or FindFirstRow must succeed next.
    CsvReader(std::string text, std::string path, NumberStyle numbers = {});

    /// Looks for the first row that has one of these columns.
    bool FindHeader(const std::vector<std::string>& keyColumns);
    /// For a table without a header. The next row is then the first that passes.
    bool FindFirstRow(const RowTest& passes);
    void NameColumns(const std::vector<std::string>& titles);

    const std::vector<CsvColumn>& GetColumns() const;
    CsvColumn Find(const std::string& name) const;
    /// Throws Error if it is missing and another, such as "duration_ms", seems to stand for it.
    void RefuseLookalike(const CsvColumn& column) const;

    /// Moves to the next row that is not empty. False at the end.
    bool NextRow();

    /// @name Of the current row. Empty if the cell is blank.
    /// @{
    const std::string& GetText(const CsvColumn& column) const;
    /// As NumberStyle::Respell gives it.
    std::string GetQuantity(const CsvColumn& column) const;
    std::optional<uint64_t> GetCount(const CsvColumn& column) const;
    std::optional<double> GetNumber(const CsvColumn& column) const;
    /// @}

    /// Up to the current row's last cell that is not blank.
    size_t CountCells() const;
    /// Where the current row begins.
    uint32_t GetLine() const;
    [[noreturn]] void Fail(const std::string& column, const std::string& cause) const;
    /// Fails with the cell's text, which @p predicate follows.
    [[noreturn]] void RefuseCell(const CsvColumn& column, const std::string& predicate) const;

  private:
    /// Tries each separator. Returns where the row that passed begins.
    std::optional<size_t> FindRecord(const RowTest& passes);
    bool ReadRecord();
    bool IsComment(size_t begin) const;
    std::string ReadCell();

    std::string m_path;
    std::shared_ptr<const std::string> m_text;
    NumberStyle m_numbers;
    size_t m_position = 0;
    uint32_t m_nextLine = 1;
    uint32_t m_line = 1;
    char m_separator = ',';
    bool m_isInTable = false;
    std::vector<std::string> m_header;
    std::vector<CsvColumn> m_columns;
    std::vector<std::string> m_cells;
};

} // namespace ns3::dml::detail

#endif // DML_CSV_READER_H
