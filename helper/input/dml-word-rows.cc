// SPDX-License-Identifier: GPL-2.0-only

#include "dml-word-rows.h"

#include "dml-number-style.h"
#include "dml-text-file.h"

#include "ns3/dml-text.h"
#include "ns3/dml-units.h"

#include <algorithm>

namespace ns3::dml::detail
{

WordRows::WordRows(std::string path, size_t mostBytes)
    : m_path(std::move(path)),
      m_text(WithPlainSpaces(ReadTextFile(m_path, mostBytes)))
{
}

void
WordRows::Split(std::string_view line, std::string_view separators)
{
    m_words.clear();
    for (size_t end = 0, begin = 0;
         (begin = line.find_first_not_of(separators, end)) != std::string_view::npos;)
    {
        if (m_words.size() == MAX_WORDS)
        {
            FileLine{m_path, m_linesRead}.Fail("", Concat("a row may hold ", MAX_WORDS, " words"));
        }
        end = line.find_first_of(separators, begin);
        m_words.push_back(line.substr(begin, end - begin));
    }
}

bool
WordRows::Next()
{
    const auto hasOuterComma = [](std::string_view word) {
        return word.front() == ',' || word.back() == ',';
    };
    while (m_next < m_text.size())
    {
        const std::string_view text =
            std::string_view(m_text).substr(m_next, m_text.find('\n', m_next) - m_next);
        m_next += text.size() + 1;
        ++m_linesRead;
        const std::string_view line = text.substr(0, std::min(text.find('#'), text.find("//")));
        Split(line, " \t;|\"");
        // A comma is a decimal mark only within a word of a row that something else separates.
        if (m_words.size() == 1 || std::any_of(m_words.begin(), m_words.end(), hasOuterComma))
        {
            Split(line, " \t;|\",");
        }
        if (!m_words.empty())
        {
            m_line = m_linesRead;
            m_lineText = Trim(text);
            return true;
        }
    }
    return false;
}

bool
WordRows::NextData(size_t width)
{
    while (Next())
    {
        if (IsData() || (m_words.size() == width && BeginsWithNumber(m_words[0])))
        {
            return true;
        }
    }
    return false;
}

uint64_t
WordRows::ReadData(uint64_t declared, size_t width, const std::function<void()>& read)
{
    uint64_t listed = 0;
    for (; NextData(listed < declared ? width : 0); ++listed)
    {
        if (listed < declared)
        {
            read();
        }
    }
    return listed;
}

bool
WordRows::IsData() const
{
    return 2 * static_cast<size_t>(
                   std::count_if(m_words.begin(), m_words.end(), BeginsWithNumber)) >
           m_words.size();
}

const std::vector<std::string_view>&
WordRows::GetWords() const
{
    return m_words;
}

std::string_view
WordRows::GetText() const
{
    return m_lineText;
}

FileLine
WordRows::GetPlace() const
{
    return {m_path, m_line};
}

uint64_t
WordRows::ReadCount(size_t index, const std::string& field, uint64_t most) const
{
    const uint64_t count = Read(index, field, ParseCount);
    if (count > most)
    {
        Fail(field, Concat(count, " is above the limit of ", most));
    }
    return count;
}

double
WordRows::ReadReal(size_t index, const std::string& field) const
{
    static const NumberStyle style;
    return Read(index, field, [](std::string_view word) { return ParseReal(style.Respell(word)); });
}

void
WordRows::Fail(const std::string& field, const std::string& cause) const
{
    GetPlace().Fail(field, cause);
}

void
WordRows::FailToMatch(const std::string& layout) const
{
    Fail("",
         Concat("expected ",
                layout,
                ", but the row has ",
                m_words.size(),
                m_words.size() == 1 ? " cell" : " cells"));
}

bool
BeginsWithNumber(std::string_view word)
{
    const size_t first = word.find_first_not_of("+-.'");
    return first != std::string_view::npos && word[first] >= '0' && word[first] <= '9';
}

void
CompareCounts(const FileLine& header, uint64_t declared, uint64_t listed, const char* thing)
{
    if (declared == 0 || listed == 0)
    {
        header.Fail("",
                    Concat("there is no ",
                           thing,
                           ": the header declares ",
                           declared,
                           " and the file lists ",
                           listed));
    }
    if (declared != listed)
    {
        header.Warn(Concat("declares ", declared, ' ', thing, "s but lists ", listed) +
                    (listed > declared ? Concat("; only the first ", declared, " are used")
                                       : "; the file may be cut short"));
    }
}

} // namespace ns3::dml::detail
