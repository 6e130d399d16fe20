// SPDX-License-Identifier: GPL-2.0-only

#include "dml-pias-priority.h"

namespace ns3::dml
{

DML_REGISTER(PriorityPolicy, PiasPriority, "pias");

TypeId
PiasPriority::GetTypeId()
{
    static const TypeId tid = AddThresholds(TypeId("ns3::dml::PiasPriority"), 1'000'000, 2.5)
                                  .AddConstructor<PiasPriority>();
    return tid;
}

std::vector<CoflowDecision>
PiasPriority::Steer(const std::vector<const Coflow*>& coflows, const ClusterView& view)
{
    const detail::ByteLevels levels = GetLevels(view.GetClassCount());
    std::vector<CoflowDecision> decisions(coflows.size());
    for (size_t index = 0; index < coflows.size(); ++index)
    {
        for (const FlowState& flow : coflows[index]->flows)
        {
            const auto sent = static_cast<double>(flow.messageSent);
            FlowDecision& decision = decisions[index].flows.emplace_back();
            decision.trafficClass = levels.Find(sent);
            decision.askAfterBytes = levels.GetWayUp(sent);
        }
    }
    return decisions;
}

} // namespace ns3::dml
