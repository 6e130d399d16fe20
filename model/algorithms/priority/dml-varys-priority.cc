// SPDX-License-Identifier: GPL-2.0-only

#include "dml-coflow-pacer.h"

#include <algorithm>
#include <numeric>

namespace ns3::dml
{
namespace
{

/// `varys` (Chowdhury et al., SIGCOMM 2014): the coflow with the shortest bottleneck is paced
/// first.
class VarysPriority : public FlowPolicy
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid = TypeId("ns3::dml::VarysPriority")
                                      .SetParent<FlowPolicy>()
                                      .SetGroupName("Dml")
                                      .AddConstructor<VarysPriority>();
        return tid;
    }

    std::vector<CoflowDecision> Steer(const std::vector<const Coflow*>& coflows,
                                      const ClusterView& view) override
    {
        std::vector<double> times;
        times.reserve(coflows.size());
        for (const Coflow* coflow : coflows)
        {
            times.push_back(m_pacer.GetBottleneckTime(*coflow, view.GetTopology()));
        }
        std::vector<size_t> order(coflows.size());
        std::iota(order.begin(), order.end(), 0);
        std::sort(order.begin(), order.end(), [&](size_t a, size_t b) {
            return std::pair(times[a], a) < std::pair(times[b], b);
        });
        return m_pacer.Pace(coflows, order, view);
    }

  private:
    detail::CoflowPacer m_pacer;
};

DML_REGISTER(PriorityPolicy, VarysPriority, "varys");

} // namespace
} // namespace ns3::dml
