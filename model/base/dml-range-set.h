// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_RANGE_SET_H
#define DML_RANGE_SET_H

#include <boost/container/flat_map.hpp>
#include <boost/container/small_vector.hpp>
#include <cstdint>

namespace ns3::dml::detail
{

/// The bytes from `begin` up to, but without, `end`.
struct Range
{
    uint64_t begin;
    uint64_t end;
};

/// Parts of a byte stream: a prefix from 0, which is cheap to extend, and runs beyond gaps.
class RangeSet
{
  public:
    /// @return How many of its bytes are new.
    uint64_t Add(Range range)
    {
        if (range.begin == m_prefixEnd && m_runs.empty())
        {
            m_prefixEnd = range.end;
            return range.end - range.begin;
        }
        return Merge(range);
    }

    uint64_t GetPrefixEnd() const
    {
        return m_prefixEnd;
    }

    bool HasGaps() const
    {
        return !m_runs.empty();
    }

    /// The last run that begins at or before @p offset, or else the prefix.
    Range FindRunBefore(uint64_t offset) const;

    bool Contains(uint64_t offset) const
    {
        return offset < m_prefixEnd || (HasGaps() && offset < FindRunBefore(offset).end);
    }

  private:
    uint64_t Merge(Range range);

    uint64_t m_prefixEnd = 0;
    /// From begin to end. No two touch.
    boost::container::small_flat_map<uint64_t, uint64_t, 4> m_runs;
};

} // namespace ns3::dml::detail

#endif // DML_RANGE_SET_H
