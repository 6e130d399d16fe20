// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_THRESHOLD_POLICY_H
#define DML_THRESHOLD_POLICY_H

#include "ns3/dml-flow-policy.h"

#include <cmath>

namespace ns3::dml::detail
{

/// Level 0 is below `first` bytes, and each further one reaches `ratio` times as far.
struct ByteLevels
{
    double first;
    double ratio;
    /// The last level has no end.
    uint32_t count;

    double GetEnd(uint32_t level) const
    {
        return std::ceil(first * std::pow(ratio, level));
    }

    uint32_t Find(double bytes) const
    {
        uint32_t level = 0;
        while (level + 1 < count && bytes >= GetEnd(level))
        {
            ++level;
        }
        return level;
    }

    /// How far a count that grows is from the next level. Far beyond any message if there is none.
    uint64_t GetWayUp(double bytes) const
    {
        const uint32_t level = Find(bytes);
        return level + 1 < count ? ToCount(GetEnd(level) - bytes) : NEVER_REACHED;
    }

    /// The same for a count that shrinks.
    uint64_t GetWayDown(double bytes) const
    {
        const uint32_t level = Find(bytes);
        return level > 0 ? ToCount(bytes - GetEnd(level - 1) + 1) : NEVER_REACHED;
    }

    static uint64_t ToCount(double bytes)
    {
        return static_cast<uint64_t>(std::fmin(bytes, NEVER_REACHED));
    }

    static constexpr uint64_t NEVER_REACHED = uint64_t{1} << 62;
};

/// A flow policy that sorts byte counts by thresholds, which grow by a constant ratio.
class ThresholdPolicy : public FlowPolicy
{
  protected:
    /// Gives @p type the attributes FirstThreshold and Ratio, so that each has its own defaults.
    static TypeId AddThresholds(TypeId type, uint64_t first, double ratio);

    ByteLevels GetLevels(uint32_t count) const;

  private:
    uint64_t m_first = 0;
    double m_ratio = 0;
};

} // namespace ns3::dml::detail

#endif // DML_THRESHOLD_POLICY_H
