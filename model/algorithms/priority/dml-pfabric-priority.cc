// SPDX-License-Identifier: GPL-2.0-only

#include "dml-pfabric-priority.h"

#include "ns3/boolean.h"

namespace ns3::dml
{

DML_REGISTER(PriorityPolicy, PfabricPriority, "pfabric");

TypeId
PfabricPriority::GetTypeId()
{
    static const TypeId tid =
        AddThresholds(TypeId("ns3::dml::PfabricPriority"), 1'000'000, 2.5)
            .AddConstructor<PfabricPriority>()
            .AddAttribute("WholeIteration",
                          "Whether a flow is all that a connection carries in an iteration, and "
                          "not one message.",
                          BooleanValue(false),
                          MakeBooleanAccessor(&PfabricPriority::m_wholeIteration),
                          MakeBooleanChecker());
    return tid;
}

std::vector<CoflowDecision>
PfabricPriority::Steer(const std::vector<const Coflow*>& coflows, const ClusterView& view)
{
    const detail::ByteLevels levels = GetLevels(view.GetClassCount());
    std::vector<CoflowDecision> decisions(coflows.size());
    for (size_t index = 0; index < coflows.size(); ++index)
    {
        for (const FlowState& flow : coflows[index]->flows)
        {
            const auto left = static_cast<double>(
                std::max(flow.messageLeft, m_wholeIteration ? flow.iterationLeft : 0));
            FlowDecision& decision = decisions[index].flows.emplace_back();
            decision.trafficClass = levels.Find(left);
            decision.askAfterBytes = levels.GetWayDown(left);
        }
    }
    return decisions;
}

} // namespace ns3::dml
