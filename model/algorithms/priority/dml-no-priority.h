// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_NO_PRIORITY_H
#define DML_NO_PRIORITY_H

#include "ns3/dml-policies.h"

namespace ns3::dml
{

/// `none`: jobs stay in the default class, or in the one that they were given by hand.
class NoPriority : public PriorityPolicy
{
  public:
    static TypeId GetTypeId();

    std::vector<PriorityDecision> Prioritize(const ClusterView& view) override;
};

} // namespace ns3::dml

#endif // DML_NO_PRIORITY_H
