// SPDX-License-Identifier: GPL-2.0-only

#include "dml-sacct.h"

#include "ns3/dml-error.h"
#include "ns3/dml-text.h"
#include "ns3/dml-units.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

namespace ns3::dml::detail
{
namespace
{

/// Removes it from @p text, with the @p separator that ends it.
std::string_view
TakeFirstPart(std::string_view& text, char separator)
{
    const std::string_view part = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(part.size() + 1, text.size()));
    return part;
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

} // namespace

std::string
UnfoldFixedWidths(std::string text)
{
    constexpr size_t MOST_LINES_ABOVE = 50;
    // Pasted from a page or a mail, the padding is no-break spaces.
    boost::replace_all(text, "\xc2\xa0", " ");
    std::string_view rest = text;
    std::string_view header;
    std::string_view underline;
    for (size_t above = 0; !IsUnderline(underline); ++above)
    {
        if (rest.empty() || above > MOST_LINES_ABOVE)
        {
            return text;
        }
        header = underline;
        underline = TakeFirstPart(rest, '\n');
    }
    if (Trim(header).empty() || header.find_first_of(",;|\t") != std::string_view::npos)
    {
        return text;
    }
    rest = std::string_view(text).substr(header.data() - text.data());
    std::string table = text.substr(0, text.size() - rest.size());
    while (!rest.empty())
    {
        const std::string_view line = TakeFirstPart(rest, '\n');
        const bool isBlank = IsUnderline(line) || Trim(line).rfind("# ", 0) == 0;
        table += (isBlank ? "" : CutAtDashes(line, underline)) + '\n';
    }
    return table;
}

uint64_t
CountTresGpus(std::string_view resources)
{
    const bool isCut = !resources.empty() && resources.back() == '+';
    // Where a cluster also counts GPUs by type, as "gres/gpu:a100=2", those are the same GPUs.
    uint64_t typed = 0;
    for (std::string_view rest = resources; !rest.empty();)
    {
        std::string_view count = TakeFirstPart(rest, ',');
        const std::string_view name = Trim(TakeFirstPart(count, '='));
        if (isCut && rest.empty())
        {
            throw Error(Concat("sacct has cut ",
                               Quote(resources),
                               " short; widen the column, as in AllocTRES%200, or run ",
                               SACCT_COMMAND));
        }
        if (name == "gres/gpu")
        {
            return ParseCount(count);
        }
        if (name.rfind("gres/gpu:", 0) == 0)
        {
            typed += std::min<uint64_t>(ParseCount(count), UINT32_MAX);
        }
    }
    return typed;
}

std::string
SimplifySlurmState(std::string_view state)
{
    const std::string word = ToLower(state.substr(0, state.find_first_of(" +")));
    return word == "out_of_me" ? "out_of_memory" : word;
}

} // namespace ns3::dml::detail
