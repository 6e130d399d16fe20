// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_THRESHOLD_POLICY_H
#define DML_THRESHOLD_POLICY_H

#include "dml-byte-levels.h"

#include "ns3/dml-flow-policy.h"

namespace ns3::dml::detail
{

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
