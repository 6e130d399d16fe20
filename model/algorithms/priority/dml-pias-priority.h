// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_PIAS_PRIORITY_H
#define DML_PIAS_PRIORITY_H

#include "dml-threshold-policy.h"

namespace ns3::dml
{

/// `pias` (Bai et al., NSDI 2015): a message drops a class whenever it has sent past a threshold.
class PiasPriority : public detail::ThresholdPolicy
{
  public:
    static TypeId GetTypeId();

    std::vector<CoflowDecision> Steer(const std::vector<const Coflow*>& coflows,
                                      const ClusterView& view) override;
};

} // namespace ns3::dml

#endif // DML_PIAS_PRIORITY_H
