// SPDX-License-Identifier: GPL-2.0-only

#include "dml-reserved-priority.h"

namespace ns3::dml
{

DML_REGISTER(PriorityPolicy, ReservedPriority, "reserved");

TypeId
ReservedPriority::GetTypeId()
{
    static const TypeId tid = TypeId("ns3::dml::ReservedPriority")
                                  .SetParent<PriorityPolicy>()
                                  .SetGroupName("Dml")
                                  .AddConstructor<ReservedPriority>();
    return tid;
}

TrafficDecision
ReservedPriority::PlanTraffic(const ClusterView& view)
{
    TrafficDecision decision;
    for (const JobId id : view.GetRunning())
    {
        if (const uint64_t rate = view.GetJob(id).spec.workerDemand.bandwidth; rate > 0)
        {
            decision.plans.push_back({id, static_cast<double>(rate)});
        }
    }
    return decision;
}

} // namespace ns3::dml
