// SPDX-License-Identifier: GPL-2.0-only

#include "dml-threshold-policy.h"

namespace ns3::dml
{
namespace
{

/// `pias` (Bai et al., NSDI 2015): a message drops a class whenever it has sent past a threshold.
class PiasPriority : public detail::ThresholdPolicy
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid = AddThresholds(TypeId("ns3::dml::PiasPriority"), 1'000'000, 2.5)
                                      .AddConstructor<PiasPriority>();
        return tid;
    }

    std::vector<CoflowDecision> Steer(const std::vector<const Coflow*>& coflows,
                                      const ClusterView& view) override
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
};

DML_REGISTER(PriorityPolicy, PiasPriority, "pias");

} // namespace
} // namespace ns3::dml
