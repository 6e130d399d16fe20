// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_RESERVED_PRIORITY_H
#define DML_RESERVED_PRIORITY_H

#include "ns3/dml-no-priority.h"

namespace ns3::dml
{

/// `reserved`: a worker sends and receives at most at the bandwidth that it reserves, as OASiS
/// assumes. Jobs that reserve none have no limit, and all stay in their class.
class ReservedPriority : public NoPriority
{
  public:
    static TypeId GetTypeId();

    TrafficDecision PlanTraffic(const ClusterView& view) override;
};

} // namespace ns3::dml

#endif // DML_RESERVED_PRIORITY_H
