// SPDX-License-Identifier: GPL-2.0-only

#include "dml-link-ranking.h"
#include "dml-threshold-policy.h"

#include "ns3/uinteger.h"

#include <tuple>

namespace ns3::dml
{
namespace
{

/**
 * `aalo` (Chowdhury and Stoica, SIGCOMM 2015): a coflow drops a queue whenever all its flows
 * together have sent past a threshold. Within a queue the earliest goes first.
 */
class AaloPriority : public detail::ThresholdPolicy
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid = AddThresholds(TypeId("ns3::dml::AaloPriority"), 10 << 20, 10)
                                      .AddConstructor<AaloPriority>()
                                      .AddAttribute("Queues",
                                                    "How many there are.",
                                                    UintegerValue(10),
                                                    MakeUintegerAccessor(&AaloPriority::m_queues),
                                                    MakeUintegerChecker<uint32_t>(1, 64));
        return tid;
    }

    std::vector<CoflowDecision> Steer(const std::vector<const Coflow*>& coflows,
                                      const ClusterView& view) override
    {
        const detail::ByteLevels queues = GetLevels(m_queues);
        std::vector<CoflowDecision> decisions(coflows.size());
        std::vector<std::tuple<uint32_t, Time, size_t>> order;
        for (size_t index = 0; index < coflows.size(); ++index)
        {
            double sent = 0;
            uint64_t busy = 0;
            for (const FlowState& flow : coflows[index]->flows)
            {
                sent += static_cast<double>(flow.iterationSent);
                busy += flow.bytesQueued > 0 ? 1 : 0;
            }
            order.emplace_back(queues.Find(sent), coflows[index]->start, index);
            // No sum passes the threshold before one flow has sent its part. The margin bounds how
            // often flows of different speeds ask.
            constexpr double MARGIN = 1e-3;
            FlowDecision decision;
            decision.askAfterBytes =
                std::max(queues.GetWayUp(sent), static_cast<uint64_t>(MARGIN * sent)) /
                    std::max<uint64_t>(busy, 1) +
                1;
            decisions[index].flows.assign(coflows[index]->flows.size(), decision);
        }
        std::sort(order.begin(), order.end());

        detail::LinkRanking ranking;
        for (const auto& [queue, start, index] : order)
        {
            const uint32_t rank = ranking.Add(view.GetJob(coflows[index]->job).linkBytes);
            for (FlowDecision& decision : decisions[index].flows)
            {
                decision.trafficClass = std::min(rank, view.GetClassCount() - 1);
            }
        }
        return decisions;
    }

  private:
    uint32_t m_queues = 0;
};

DML_REGISTER(PriorityPolicy, AaloPriority, "aalo");

} // namespace
} // namespace ns3::dml
