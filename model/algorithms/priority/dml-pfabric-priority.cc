// SPDX-License-Identifier: GPL-2.0-only

#include "dml-threshold-policy.h"

#include "ns3/boolean.h"

namespace ns3::dml
{
namespace
{

/**
 * `pfabric` (Alizadeh et al., SIGCOMM 2013): the fewest bytes left go first. Its switches compare
 * exact sizes; here thresholds map them onto the classes.
 */
class PfabricPriority : public detail::ThresholdPolicy
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid =
            AddThresholds(TypeId("ns3::dml::PfabricPriority"), 1'000'000, 2.5)
                .AddConstructor<PfabricPriority>()
                .AddAttribute(
                    "WholeIteration",
                    "Whether a flow is all that a connection carries in an iteration, and "
                    "not one message.",
                    BooleanValue(false),
                    MakeBooleanAccessor(&PfabricPriority::m_wholeIteration),
                    MakeBooleanChecker());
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
                const auto left = static_cast<double>(
                    std::max(flow.messageLeft, m_wholeIteration ? flow.iterationLeft : 0));
                FlowDecision& decision = decisions[index].flows.emplace_back();
                decision.trafficClass = levels.Find(left);
                decision.askAfterBytes = levels.GetWayDown(left);
            }
        }
        return decisions;
    }

  private:
    bool m_wholeIteration = false;
};

DML_REGISTER(PriorityPolicy, PfabricPriority, "pfabric");

} // namespace
} // namespace ns3::dml
