// SPDX-License-Identifier: GPL-2.0-only

#include "dml-range-set.h"

#include <algorithm>

namespace ns3::dml::detail
{

Range
RangeSet::FindRunBefore(uint64_t offset) const
{
    const auto after = m_runs.upper_bound(offset);
    return after == m_runs.begin() ? Range{0, m_prefixEnd}
                                   : Range{std::prev(after)->first, std::prev(after)->second};
}

uint64_t
RangeSet::Merge(Range range)
{
    auto after = m_runs.upper_bound(range.begin);
    uint64_t* end = after == m_runs.begin() ? &m_prefixEnd : &std::prev(after)->second;
    if (range.end <= std::max(*end, range.begin))
    {
        return 0;
    }
    if (*end < range.begin)
    {
        after = m_runs.emplace_hint(after, range.begin, range.begin);
        end = &(after++)->second;
    }
    uint64_t known = *end;
    *end = range.end;
    auto last = after;
    for (; last != m_runs.end() && last->first <= *end; ++last)
    {
        known += last->second - last->first;
        *end = std::max(*end, last->second);
    }
    m_runs.erase(after, last);
    return *end - known;
}

} // namespace ns3::dml::detail
