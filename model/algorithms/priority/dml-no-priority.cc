// SPDX-License-Identifier: GPL-2.0-only

#include "dml-no-priority.h"

namespace ns3::dml
{

DML_REGISTER(PriorityPolicy, NoPriority, "none");

TypeId
NoPriority::GetTypeId()
{
    static const TypeId tid = TypeId("ns3::dml::NoPriority")
                                  .SetParent<PriorityPolicy>()
                                  .SetGroupName("Dml")
                                  .AddConstructor<NoPriority>();
    return tid;
}

std::vector<PriorityDecision>
NoPriority::Prioritize(const ClusterView& /*view*/)
{
    return {};
}

} // namespace ns3::dml
