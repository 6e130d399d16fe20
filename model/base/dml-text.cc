// SPDX-License-Identifier: GPL-2.0-only

#include "dml-text.h"

#include "dml-error.h"

#include <algorithm>
#include <array>
#include <boost/locale/encoding_utf.hpp>
#include <boost/tokenizer.hpp>
#include <charconv>
#include <iomanip>
#include <numeric>
#include <optional>
#include <utility>

namespace ns3::dml::detail
{
namespace
{

constexpr size_t LONGEST_QUOTED = 200;
constexpr size_t MOST_CHOICES_LISTED = 60;
constexpr size_t MOST_CHOICES_BESIDE_A_GUESS = 20;

/// Two swapped letters are one edit.
size_t
EditDistance(std::string_view from, std::string_view to)
{
    std::vector<size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    std::vector<size_t> above;
    for (size_t i = 0; i < from.size(); ++i)
    {
        const std::vector<size_t> twoAbove = std::exchange(above, row);
        ++row[0];
        for (size_t j = 0; j < to.size(); ++j)
        {
            row[j + 1] =
                std::min({above[j] + (from[i] == to[j] ? 0 : 1), above[j + 1] + 1, row[j] + 1});
            if (i > 0 && j > 0 && from[i] == to[j - 1] && from[i - 1] == to[j])
            {
                row[j + 1] = std::min(row[j + 1], twoAbove[j - 1] + 1);
            }
        }
    }
    return row.back();
}

/// Near means one slip in three letters, or that one name holds the other.
std::optional<std::string>
FindNearName(std::string_view name, const std::vector<std::string>& known)
{
    constexpr size_t SHORTEST_PART = 3;
    const std::string wanted = ToLower(name.substr(0, LONGEST_QUOTED));
    // All attributes of a type share its name, so that says nothing of how near two are.
    const size_t letters = wanted.size() - (wanted.rfind(':') + 1);
    std::optional<std::string> nearest;
    size_t least = SIZE_MAX;
    for (const std::string& candidate : known)
    {
        const std::string lower = ToLower(candidate);
        const size_t distance = EditDistance(wanted, lower);
        const bool isPart =
            std::min(wanted.size(), lower.size()) >= SHORTEST_PART &&
            (lower.find(wanted) != std::string::npos || wanted.find(lower) != std::string::npos);
        if (distance < least && (isPart || distance <= letters / 3))
        {
            nearest = candidate;
            least = distance;
        }
    }
    return nearest;
}

} // namespace

std::string_view
Trim(std::string_view text)
{
    constexpr std::string_view BLANKS = " \t\r\n";
    const size_t first = text.find_first_not_of(BLANKS);
    if (first == std::string_view::npos)
    {
        return {};
    }
    return text.substr(first, text.find_last_not_of(BLANKS) - first + 1);
}

std::string
ToLower(std::string_view text)
{
    std::string lower(text);
    for (char& letter : lower)
    {
        if (letter >= 'A' && letter <= 'Z')
        {
            letter = static_cast<char>(letter - 'A' + 'a');
        }
    }
    return lower;
}

std::string
Join(const std::vector<std::string>& parts, std::string_view separator)
{
    std::string joined;
    for (size_t i = 0; i < parts.size(); ++i)
    {
        joined.append(i == 0 ? "" : separator).append(parts[i]);
    }
    return joined;
}

std::vector<std::string>
SplitWords(std::string_view text, const char* separators)
{
    using Separator = boost::char_separator<char>;
    const boost::tokenizer<Separator, std::string_view::const_iterator> words(
        text,
        Separator(separators));
    return {words.begin(), words.end()};
}

bool
IsUtf8(std::string_view text)
{
    return boost::locale::conv::utf_to_utf<char>(text.data(), text.data() + text.size()) == text;
}

bool
IsPrintable(std::string_view text)
{
    namespace utf = boost::locale::utf;
    const char* end = text.data() + text.size();
    for (const char* next = text.data(); next != end;)
    {
        const utf::code_point code = utf::utf_traits<char>::decode(next, end);
        if (code == utf::illegal || code == utf::incomplete || code < 0x20 ||
            (code >= 0x7f && code < 0xa0))
        {
            return false;
        }
    }
    return true;
}

std::string
Quote(std::string_view text)
{
    std::string shown(text.substr(0, LONGEST_QUOTED));
    if (!IsPrintable(shown))
    {
        std::replace_if(
            shown.begin(),
            shown.end(),
            [](char c) { return c < ' ' || c > '~'; },
            '?');
    }
    return "'" + shown + (text.size() > LONGEST_QUOTED ? "...'" : "'") +
           (IsUtf8(text) ? "" : " (not UTF-8)");
}

std::string
DescribeUnknown(std::string_view kind, std::string_view name, const std::vector<std::string>& known)
{
    std::string message = Concat("unknown ", kind, " ", Quote(name));
    const std::optional<std::string> nearest = FindNearName(name, known);
    if (nearest)
    {
        message += "; did you mean " + Quote(*nearest) + "?";
    }
    if (nearest ? known.size() > 1 && known.size() <= MOST_CHOICES_BESIDE_A_GUESS
                : !known.empty() && known.size() <= MOST_CHOICES_LISTED)
    {
        message += " (known: " + Join(known, ", ") + ")";
    }
    return message;
}

void
RequireKnown(const std::string& key,
             std::string_view kind,
             const std::string& name,
             const std::vector<std::string>& known)
{
    if (std::count(known.begin(), known.end(), name) == 0)
    {
        throw Error(key, DescribeUnknown(kind, name, known));
    }
}

std::string
FormatFixed(double value, int decimals)
{
    return Concat(std::fixed, std::setprecision(decimals), value);
}

std::string
FormatExact(double value)
{
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

} // namespace ns3::dml::detail
