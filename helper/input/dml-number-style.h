// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_NUMBER_STYLE_H
#define DML_NUMBER_STYLE_H

#include <cstdint>
#include <string>

namespace ns3::dml::detail
{

/// How a file writes its numbers. Its methods throw Error for one that could be read in two ways.
struct NumberStyle
{
    /// '.' or ','. The other one then separates thousands. 0 to let each number tell.
    char decimalMark = 0;
    /// Ends the message on a number that does not tell.
    std::string remedy = "write a decimal point and no thousands separator";
    /// The mark that is not trusted to be the decimal one when three digits follow it.
    char doubtfulMark = ',';

    /// Respells any number that begins @p text for the parsers: "1 234,5 ms" as "1234.5 ms".
    std::string Respell(std::string_view text) const;
    uint64_t ReadCount(const std::string& text) const;
};

} // namespace ns3::dml::detail

#endif // DML_NUMBER_STYLE_H
