// SPDX-License-Identifier: GPL-2.0-only

#include "dml-threshold-policy.h"

#include "ns3/double.h"
#include "ns3/uinteger.h"

namespace ns3::dml::detail
{

TypeId
ThresholdPolicy::AddThresholds(TypeId type, uint64_t first, double ratio)
{
    return type.SetParent<FlowPolicy>()
        .SetGroupName("Dml")
        .AddAttribute("FirstThreshold",
                      "The bytes at which the first level ends.",
                      UintegerValue(first),
                      MakeUintegerAccessor(&ThresholdPolicy::m_first),
                      MakeUintegerChecker<uint64_t>(1, uint64_t{1} << 50))
        .AddAttribute("Ratio",
                      "Each further threshold over the one before.",
                      DoubleValue(ratio),
                      MakeDoubleAccessor(&ThresholdPolicy::m_ratio),
                      MakeDoubleChecker<double>(1.1, 1000));
}

ByteLevels
ThresholdPolicy::GetLevels(uint32_t count) const
{
    return {static_cast<double>(m_first), m_ratio, count};
}

} // namespace ns3::dml::detail
