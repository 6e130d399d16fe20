// SPDX-License-Identifier: GPL-2.0-only

#include "dml-pipelined-collective.h"

namespace ns3::dml
{
namespace
{

/// From rank 0 along the chain of ranks.
class ChainBroadcast : public detail::PipelinedCollective
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid = TypeId("ns3::dml::ChainBroadcast")
                                      .SetParent<PipelinedCollective>()
                                      .SetGroupName("Dml")
                                      .AddConstructor<ChainBroadcast>();
        return tid;
    }

    void Build(CollectivePlan& plan) const override
    {
        // An empty message says that a rank is ready. Otherwise nothing would hold rank 0 back.
        CollectivePlan::Messages ready;
        for (uint32_t rank = 1; rank < plan.GetRankCount(); ++rank)
        {
            ready.push_back(plan.Send(rank, rank - 1, 0));
        }
        for (const uint64_t bytes : Cut(plan.GetBytes()))
        {
            CollectivePlan::Messages after;
            for (uint32_t rank = 1; rank < plan.GetRankCount(); ++rank)
            {
                after.push_back(ready[rank - 1]);
                after.assign(1, plan.Send(rank - 1, rank, bytes, after));
            }
        }
    }

    double CountMessages(uint32_t ranks) const override
    {
        return static_cast<double>(ranks) * (GetMostChunks() + 1);
    }
};

DML_REGISTER(Collective, ChainBroadcast, "broadcast");

} // namespace
} // namespace ns3::dml
