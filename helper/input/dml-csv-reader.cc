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

std::string_view
TakeFirstLine(std::string_view& text)
{
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
}

bool
IsUnderline(std::string_view line)
{
    return line.find_first_not_of("- ") == std::string_view::npos &&
           line.find("- -") != std::string_view::npos && line.find("--") != std::string_view::npos;
}

/// Each cell but the last ends where a run of dashes in @p underline does.
std::string
CutAtDashes(std::string_view line, std::string_view underline)
{
    std::string row;
    for (size_t begin = 0, end = 0; begin < line.size(); begin = end)
    {
        end = underline.find("- -", begin);
        end += end == std::string_view::npos ? 0 : 1;
        if (end < line.size() && line[end] != ' ')
        {
            // Not in the columns, as a remark is. The table's reader will judge it.
            return std::string(line);
        }
        const std::string cell(Trim(line.substr(begin, end - begin)));
        row += (begin == 0 ? "\"" : ",\"") + boost::replace_all_copy(cell, "\"", "\"\"") + '"';
    }
    return row;
}

/// Turns a table such as sacct prints, whose header is underlined with a run of dashes for each
/// column, into CSV on the same lines.
std::string
UnfoldFixedWidths(std::string text)
{
    std::string_view rest = text;
    std::string_view header;
    std::string_view underline;
    for (size_t above = 0; !IsUnderline(underline); ++above)
    {
        if (rest.empty() || above > MOST_TITLE_LINES)
        {
            return text;
        }
        header = underline;
        underline = TakeFirstLine(rest);
    }
    if (Trim(header).empty() || header.find_first_of(",;|\t") != std::string_view::npos)
    {
        return text;
    }
    rest = std::string_view(text).substr(header.data() - text.data());
    std::string table = text.substr(0, text.size() - rest.size());
    while (!rest.empty())
    {
        const std::string_view line = TakeFirstLine(rest);
        const bool isBlank = IsUnderline(line) || Trim(line).rfind("# ", 0) == 0;
        table += (isBlank ? "" : CutAtDashes(line, underline)) + '\n';
    }
    return table;
}

} // namespace

CsvReader::CsvReader(std::string text, std::string path, NumberStyle numbers)
    : m_path(std::move(path)),
      m_text(
          std::make_shared<const std::string>(UnfoldFixedWidths(WithPlainSpaces(std::move(text))))),
      m_numbers(std::move(numbers))
{
    if (static_cast<size_t>(std::count(m_text->begin(), m_text->end(), '\n')) > MAX_LINES)
    {
        Fail("", Concat("the file has more than the limit of ", MAX_LINES, " lines"));
    }
}

std::optional<size_t>
CsvReader::FindRecord(const RowTest& passes)
{
    m_isInTable = false;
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
                // Semicolons come from locales in which the two marks have swapped roles.
                m_numbers.doubtfulMark = separator == ';' ? '.' : ',';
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
    NameColumns(m_header);
    return true;
}

void
CsvReader::NameColumns(const std::vector<std::string>& titles)
{
    for (const std::string& title : titles)
    {
        m_columns.push_back(SplitColumnTitle(m_columns.size(), title));
    }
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
        m_cells.emplace_back(Trim(ReadCell()));
        if (m_position - begin > MAX_ROW_BYTES)
        {
            Fail("",
                 "the row is longer than the limit of " + FormatBytes(MAX_ROW_BYTES) +
                     "; is a quotation mark missing?");
        }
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
    // A doubled quote closes the quoted text and opens it again. A title may hold a stray one, and
    // so may a job's name from sacct, which quotes nothing.
    const bool spansLines = m_isInTable && m_separator != '|';
    while (text[m_position] == '"')
    {
        const size_t close = spansLines ? text.find('"', m_position + 1)
                                        : text.find_first_of("\"\n", m_position + 1);
        if (close == std::string::npos || text[close] != '"')
        {
            if (spansLines)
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

CsvColumn
CsvReader::Find(const std::string& name) const
{
    CsvColumn found{SIZE_MAX, name};
    for (const CsvColumn& column : m_columns)
    {
        if (SimplifyColumnName(column.name) == SimplifyColumnName(name))
        {
            if (found.Exists())
            {
                Fail(name, "two columns have this name");
            }
            found = {column.index, name, column.unit};
        }
    }
    return found;
}

void
CsvReader::RefuseLookalike(const CsvColumn& column) const
{
    constexpr size_t SHORTEST_STEM = 4;
    const std::string wanted = SimplifyColumnName(column.name);
    for (const std::string& title : m_header)
    {
        const std::string present = SimplifyColumnName(SplitColumnTitle(0, title).name);
        const size_t stem = std::min(wanted.size(), present.size());
        if (!column.Exists() && stem >= SHORTEST_STEM &&
            present.compare(0, stem, wanted, 0, stem) == 0)
        {
            Fail(column.name,
                 "the header has no such column, but has " + Quote(title) +
                     "; rename that one, with any unit in brackets after the name");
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
CsvReader::GetQuantity(const CsvColumn& column) const
{
    return Blame(*this, column.name, [&] { return m_numbers.Respell(GetText(column)); });
}

std::optional<uint64_t>
CsvReader::GetCount(const CsvColumn& column) const
{
    if (!column.unit.empty())
    {
        Fail(column.name, "a count has no unit, but the header says " + Quote(column.unit));
    }
    if (GetText(column).empty())
    {
        return std::nullopt;
    }
    return Blame(*this, column.name, [&] { return m_numbers.ReadCount(GetText(column)); });
}

std::optional<double>
CsvReader::GetNumber(const CsvColumn& column) const
{
    if (GetText(column).empty())
    {
        return std::nullopt;
    }
    return Blame(*this, column.name, [&] { return ParseReal(GetQuantity(column)); });
}

uint32_t
CsvReader::GetLine() const
{
    return m_line;
}

void
CsvReader::Fail(const std::string& column, const std::string& cause) const
{
    FileLine{m_path, m_line}.Fail(column, cause);
}

void
CsvReader::RefuseCell(const CsvColumn& column, const std::string& predicate) const
{
    Fail(column.name, Quote(GetText(column)) + ' ' + predicate);
}

} // namespace ns3::dml::detail
