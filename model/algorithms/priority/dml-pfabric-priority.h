// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_PFABRIC_PRIORITY_H
#define DML_PFABRIC_PRIORITY_H

#include "dml-threshold-policy.h"

namespace ns3::dml
{

/**
 * `pfabric` (Alizadeh et al., SIGCOMM 2013): the fewest bytes left go first. Its switches compare
 * exact sizes; here thresholds map them onto the classes.
 */
class PfabricPriority : public detail::ThresholdPolicy
{
  public:
    static TypeId GetTypeId();

    std::vector<CoflowDecision> Steer(const std::vector<const Coflow*>& coflows,
                                      const ClusterView& view) override;

  private:
    bool m_wholeIteration = false;
};

} // namespace ns3::dml

#endif // DML_PFABRIC_PRIORITY_H
