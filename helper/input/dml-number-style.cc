// SPDX-License-Identifier: GPL-2.0-only

#include "dml-number-style.h"

#include "ns3/dml-error.h"
#include "ns3/dml-text.h"
#include "ns3/dml-units.h"

#include <algorithm>

namespace ns3::dml::detail
{
namespace
{

/// Whether @p mark could separate thousands, as in "1,234" and "12,345,678".
bool
IsInThousands(std::string_view number, char mark)
{
    const size_t first = number.find(mark);
    if (first < 1 || first > 3 || number[0] == '0' || (number.size() - first) % 4 != 0)
    {
        return false;
    }
    for (size_t i = first; i < number.size(); ++i)
    {
        if ((number[i] == mark) != ((i - first) % 4 == 0))
        {
            return false;
        }
    }
    return true;
}

/// Takes @p mark out of the first @p length characters, if it separates thousands there.
void
JoinThousands(std::string& text, size_t length, char mark)
{
    if (IsInThousands(std::string_view(text).substr(0, length), mark))
    {
        text.erase(std::remove(text.begin(), text.begin() + length, mark), text.begin() + length);
    }
}

} // namespace

std::string
NumberStyle::Respell(std::string_view text) const
{
    std::string plain(text);
    JoinThousands(plain, Trim(text.substr(0, text.find_first_not_of("0123456789 "))).size(), ' ');
    const std::string number = plain.substr(0, plain.find_first_not_of("0123456789.,"));
    const size_t last = number.find_last_of(".,");
    if (last == std::string::npos)
    {
        return plain;
    }
    const auto getOther = [](char mark) { return mark == '.' ? ',' : '.'; };
    char mark = decimalMark;
    if (mark == 0)
    {
        // Only a separator of thousands can come twice.
        mark = number.find(number[last]) == last ? number[last] : getOther(number[last]);
        if (mark == doubtfulMark && IsInThousands(number, mark))
        {
            throw Error(Quote(text) + " could be a decimal or a number in thousands; " + remedy);
        }
    }
    const size_t point = std::min(number.find(mark), number.size());
    if (point < number.size())
    {
        plain[point] = '.';
    }
    JoinThousands(plain, point, getOther(mark));
    return plain;
}

uint64_t
NumberStyle::ReadCount(const std::string& text) const
{
    std::string number = Respell(text);
    if (IsInThousands(number, '.') && number.find('.') == number.size() - 4)
    {
        if (decimalMark == 0)
        {
            throw Error(Quote(text) + " is not a plain whole number; " + remedy);
        }
        // So that ParseCount does not suspect thousands again.
        number += '0';
    }
    return ParseCount(number);
}

} // namespace ns3::dml::detail
