// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_WORD_ROWS_H
#define DML_WORD_ROWS_H

#include "dml-located-error.h"

#include <functional>
#include <string_view>
#include <tuple>
#include <vector>

namespace ns3::dml::detail
{

/**
 * A file of rows of words, as network simulators take them. Blanks part the words, or what a
 * spreadsheet puts between cells. Empty rows and comments, after # or //, are passed over.
 */
class WordRows
{
  public:
    static constexpr size_t MAX_WORDS = 1'000'000;

    WordRows(std::string path, size_t mostBytes);
    WordRows(const WordRows&) = delete;
    WordRows& operator=(const WordRows&) = delete;

    /// Moves to the next row. At the end it returns false, and the line stays the last row's.
    bool Next();
    /// As Next, but passes over prose.
    /// @param width A row of so many words that begins with a number is no prose, however garbled.
    bool NextData(size_t width = 0);

    /// Calls @p read on each of the next @p declared rows of data. @return How many the file lists.
    uint64_t ReadData(uint64_t declared, size_t width, const std::function<void()>& read);

    /// Returns what @p read does, and goes back so that the rows which it read come again.
    template <typename Read>
    auto LookAhead(Read read)
    {
        const auto place = std::tuple(m_next, m_linesRead, m_line, m_lineText, m_words);
        auto result = read();
        std::tie(m_next, m_linesRead, m_line, m_lineText, m_words) = place;
        return result;
    }

    /// Whether most of the row's words are numbers.
    bool IsData() const;

    /// Never empty, once Next has succeeded.
    const std::vector<std::string_view>& GetWords() const;
    /// The whole line, with any comment.
    std::string_view GetText() const;
    FileLine GetPlace() const;

    /// The word at @p index through @p parse, whose Error is placed at this row and at @p field.
    template <typename Parse>
    auto Read(size_t index, const std::string& field, Parse parse) const
    {
        return Blame(*this, field, [&] { return parse(m_words.at(index)); });
    }

    uint64_t ReadCount(size_t index, const std::string& field, uint64_t most = UINT64_MAX) const;
    /// With a decimal point or comma.
    double ReadReal(size_t index, const std::string& field) const;
    [[noreturn]] void Fail(const std::string& field, const std::string& cause) const;
    /// Fails with @p layout, and with how many words the row has instead.
    [[noreturn]] void FailToMatch(const std::string& layout) const;

  private:
    void Split(std::string_view line, std::string_view separators);

    std::string m_path;
    std::string m_text;
    size_t m_next = 0;
    uint32_t m_linesRead = 0;
    uint32_t m_line = 1;
    std::string_view m_lineText;
    std::vector<std::string_view> m_words;
};

bool BeginsWithNumber(std::string_view word);
/// Fails if the file has no @p thing, and warns unless it lists as many as its @p header declares.
void CompareCounts(const FileLine& header, uint64_t declared, uint64_t listed, const char* thing);

} // namespace ns3::dml::detail

#endif // DML_WORD_ROWS_H
