// SPDX-License-Identifier: GPL-2.0-only

#include "dml-csv-reader.h"

#include "dml-text-file.h"

#include "ns3/dml-text.h"
#include "ns3/dml-units.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

namespace ns3::dml::detail
{
namespace
{

constexpr size_t MOST_TITLE_LINES = 50;

/// "Num GPU", "num-gpu" and "NumGpu" all name the column num_gpu.
std::string
SimplifyColumnName(const std::string& name)
{
    std::string simple = ToLower(name);
    const auto isFiller = [](char c) {
        return c == ' ' || c == '\n' || c == '_' || c == '-' || c == '#' || (c & 0x80) != 0;
    };
    simple.erase(std::remove_if(simple.begin(), simple.end(), isFiller), simple.end());
    return simple;
}

CsvColumn
SplitColumnTitle(size_t index, const std::string& title)
{
    const size_t open = title.find_last_of("([");
    if (open == std::string::npos || open == 0 || (title.back() != ')' && title.back() != ']'))
    {
        return {index, title};
    }
    return {index,
            std::string(Trim(title.substr(0, open))),
            std::string(Trim(title.substr(open + 1, title.size() - open - 2)))};
}

/// Spreadsheets leave no-break spaces around cells, between thousands and before AM and PM.
std::string
TrimCell(std::string cell)
{
    if (std::any_of(cell.begin(), cell.end(), [](char c) { return (c & 0x80) != 0; }))
    {
        boost::replace_all(cell, "\xc2\xa0", " ");
        boost::replace_all(cell, "\xe2\x80\xaf", " ");
    }
    const std::string_view trimmed = Trim(cell);
    return trimmed.size() == cell.size() ? std::move(cell) : std::string(trimmed);
}

} // namespace

CsvReader::CsvReader(std::shared_ptr<const std::string> text, std::string path)
    : m_path(std::move(path)),
      m_text(std::move(text))
{
    CheckLines();
}

CsvReader::CsvReader(const std::string& path, const std::string& keyColumn)
    : CsvReader(FromText(ReadTextFile(path, MAX_BYTES), path))
{
    if (!FindHeader({keyColumn}))
    {
        Fail("", "no header row with a column " + Quote(keyColumn) + " was found");
    }
}

CsvReader
CsvReader::FromText(std::string text, const std::string& path)
{
    return {std::make_shared<const std::string>(std::move(text)), path};
}

void
CsvReader::CheckLines()
{
    for (size_t begin = 0; begin < m_text->size(); ++m_line)
    {
        const size_t end = std::min(m_text->find('\n', begin), m_text->size());
        if (end - begin > MAX_LINE_BYTES)
        {
            Fail("", "the line is longer than the limit of " + FormatBytes(MAX_LINE_BYTES));
        }
        if (m_line > MAX_LINES)
        {
            Fail("", Concat("the file has more than the limit of ", MAX_LINES, " lines"));
        }
        begin = end + 1;
    }
    m_line = 1;
}

std::optional<size_t>
CsvReader::FindRecord(const RowTest& passes)
{
    m_isInTable = false;
    m_header.clear();
    m_columns.clear();
    for (const char separator : {',', ';', '\t', '|'})
    {
        m_separator = separator;
        m_position = 0;
        m_nextLine = 1;
        for (size_t begin = 0; m_nextLine <= MOST_TITLE_LINES && ReadRecord(); begin = m_position)
        {
            if (m_cells.size() > 1 && passes(m_cells))
            {
                m_isInTable = true;
                return begin;
            }
        }
    }
    m_line = 1;
    return std::nullopt;
}

bool
CsvReader::FindHeader(const std::vector<std::string>& keyColumns)
{
    std::vector<std::string> keys(keyColumns.size());
    std::transform(keyColumns.begin(), keyColumns.end(), keys.begin(), SimplifyColumnName);
    const auto isKey = [&keys](const std::string& cell) {
        const std::string name = SimplifyColumnName(SplitColumnTitle(0, cell).name);
        return std::count(keys.begin(), keys.end(), name) > 0;
    };
    if (!FindRecord(
            [&](const auto& cells) { return std::any_of(cells.begin(), cells.end(), isKey); }))
    {
        return false;
    }
    m_header = m_cells;
    m_headerLine = m_line;
    for (const std::string& title : m_header)
    {
        m_columns.push_back(SplitColumnTitle(m_columns.size(), title));
    }
    return true;
}

bool
CsvReader::FindFirstRow(const RowTest& passes)
{
    const std::optional<size_t> begin = FindRecord(passes);
    m_position = begin.value_or(0);
    m_nextLine = m_line;
    return begin.has_value();
}

bool
CsvReader::ReadRecord()
{
    const size_t begin = m_position;
    if (begin >= m_text->size())
    {
        return false;
    }
    m_line = m_nextLine++;
    m_cells.clear();
    do
    {
        std::string cell = ReadCell();
        if (m_position - begin > MAX_LINE_BYTES)
        {
            Fail("",
                 "the row is longer than the limit of " + FormatBytes(MAX_LINE_BYTES) +
                     "; is a quotation mark missing?");
        }
        m_cells.push_back(TrimCell(std::move(cell)));
    } while ((*m_text)[m_position++] == m_separator);
    return true;
}

std::string
CsvReader::ReadCell()
{
    const std::string& text = *m_text;
    std::string cell;
    while (text[m_position] == ' ')
    {
        ++m_position;
    }
    // A doubled quote closes the quoted text and opens it again. A title may hold a stray one.
    while (text[m_position] == '"')
    {
        const size_t close = m_isInTable ? text.find('"', m_position + 1)
                                         : text.find_first_of("\"\n", m_position + 1);
        if (close == std::string::npos || text[close] != '"')
        {
            if (m_isInTable)
            {
                Fail("", "a quotation mark is never closed");
            }
            break;
        }
        cell.append(text, m_position + 1, close - m_position - 1);
        m_position = close + 1;
        cell.append(text[m_position] == '"' ? 1 : 0, '"');
    }
    m_nextLine += std::count(cell.begin(), cell.end(), '\n');
    const size_t begin = m_position;
    while (m_position < text.size() && text[m_position] != m_separator && text[m_position] != '\n')
    {
        ++m_position;
    }
    cell.append(text, begin, m_position - begin);
    return cell;
}

bool
CsvReader::IsComment(size_t begin) const
{
    if ((*m_text)[begin] != '#')
    {
        return false;
    }
    if (m_cells.size() == m_header.size() && m_cells[0].size() > 1 && m_cells[0][1] != ' ')
    {
        Fail("",
             Quote(m_cells[0]) + " could begin a comment or a row; put a space after # for a "
                                 "comment, or the cell in quotes");
    }
    return true;
}

bool
CsvReader::NextRow()
{
    for (size_t begin = m_position; ReadRecord(); begin = m_position)
    {
        // Files that were joined repeat their header, and pasted ones may end in Markdown's fence.
        if (m_cells == m_header || (m_cells.size() == 1 && m_cells[0] == "```") || IsComment(begin))
        {
            continue;
        }
        const size_t filled = CountCells();
        if (!m_header.empty() && filled > m_header.size())
        {
            Fail("",
                 Concat("the row has ", filled, " cells, but the header has ", m_header.size()));
        }
        if (filled > 0)
        {
            return true;
        }
    }
    return false;
}

size_t
CsvReader::CountCells() const
{
    const auto isFilled = [](const std::string& cell) { return !cell.empty(); };
    return m_cells.rend() - std::find_if(m_cells.rbegin(), m_cells.rend(), isFilled);
}

const std::vector<CsvColumn>&
CsvReader::GetColumns() const
{
    return m_columns;
}

std::optional<CsvColumn>
CsvReader::Find(const std::string& name) const
{
    const std::string wanted = SimplifyColumnName(name);
    std::optional<CsvColumn> found;
    for (const CsvColumn& column : m_columns)
    {
        if (SimplifyColumnName(column.name) == wanted)
        {
            if (found)
            {
                throw LocatedError(Concat(m_path, ':', m_headerLine),
                                   name,
                                   "two columns have this name");
            }
            found = {column.index, name, column.unit};
        }
    }
    return found;
}

std::optional<CsvColumn>
CsvReader::FindInSeconds(const std::string& name) const
{
    const std::optional<CsvColumn> column = Find(name);
    return column && (column->unit.empty() || ToLower(column->unit) == "s") ? column : std::nullopt;
}

bool
CsvReader::HasColumn(const std::string& name) const
{
    return FindInSeconds(name).has_value();
}

void
CsvReader::RequireColumn(const std::string& name, const std::string& remedy) const
{
    if (!HasColumn(name))
    {
        Fail(name, "the header has no such column" + remedy);
    }
}

void
CsvReader::RefuseLookalike(const std::string& name, const std::string& remedy) const
{
    constexpr size_t SHORTEST_STEM = 4;
    if (HasColumn(name))
    {
        return;
    }
    const std::string wanted = SimplifyColumnName(name);
    for (const CsvColumn& column : m_columns)
    {
        const std::string present = SimplifyColumnName(column.name);
        const size_t stem = std::min(wanted.size(), present.size());
        if (stem >= SHORTEST_STEM && present.compare(0, stem, wanted, 0, stem) == 0)
        {
            Fail(name,
                 "the header has no such column, but has " + Quote(m_header[column.index]) +
                     "; rename that one" + remedy);
        }
    }
}

const std::string&
CsvReader::GetText(const CsvColumn& column) const
{
    static const std::string blank;
    return column.index < m_cells.size() ? m_cells[column.index] : blank;
}

std::string
CsvReader::GetText(const std::string& column) const
{
    const std::optional<CsvColumn> found = FindInSeconds(column);
    return found ? GetText(*found) : "";
}

uint32_t
CsvReader::GetLine() const
{
    return m_line;
}

void
CsvReader::Fail(const std::string& column, const std::string& cause) const
{
    throw LocatedError(Concat(m_path, ':', m_line), column, cause);
}

} // namespace ns3::dml::detail
