// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/dml-collective.h"

namespace ns3::dml
{
namespace
{

/// Every rank sends every other its part, all at once.
class DirectAllToAll : public Collective
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid = TypeId("ns3::dml::DirectAllToAll")
                                      .SetParent<Collective>()
                                      .SetGroupName("Dml")
                                      .AddConstructor<DirectAllToAll>();
        return tid;
    }

    double CountMessages(uint32_t ranks) const override
    {
        return CountPairs(ranks);
    }

    double CountPairs(uint32_t ranks) const override
    {
        return ranks * (ranks - 1.0);
    }

    void Build(CollectivePlan& plan) const override
    {
        const uint32_t ranks = plan.GetRankCount();
        for (uint32_t from = 0; from < ranks; ++from)
        {
            // Each begins with its neighbour, so that their first packets do not meet.
            for (uint32_t distance = 1; distance < ranks; ++distance)
            {
                const uint32_t to = (from + distance) % ranks;
                plan.Send(from, to, detail::GetEvenShare(plan.GetBytes(), ranks, to));
            }
        }
    }
};

DML_REGISTER(Collective, DirectAllToAll, "all-to-all");

} // namespace
} // namespace ns3::dml
