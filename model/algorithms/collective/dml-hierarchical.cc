// SPDX-License-Identifier: GPL-2.0-only

#include "dml-ring.h"

#include <algorithm>

namespace ns3::dml
{
namespace
{

/**
 * The buffer is cut into as many lanes as the emptiest host has ranks. On each host one rank sums
 * a lane, takes it through a ring all-reduce between the hosts, and hands the result out.
 */
class HierarchicalAllReduce : public Collective
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid = TypeId("ns3::dml::HierarchicalAllReduce")
                                      .SetParent<Collective>()
                                      .SetGroupName("Dml")
                                      .AddConstructor<HierarchicalAllReduce>();
        return tid;
    }

    void Build(CollectivePlan& plan) const override
    {
        const std::vector<std::vector<uint32_t>> hosts = plan.GetRanksByHost();
        size_t lanes = plan.GetRankCount();
        for (const std::vector<uint32_t>& ranks : hosts)
        {
            lanes = std::min(lanes, ranks.size());
        }
        for (size_t lane = 0; lane < lanes; ++lane)
        {
            AddLane(plan, hosts, lane, detail::GetEvenShare(plan.GetBytes(), lanes, lane));
        }
    }

  private:
    static void AddLane(CollectivePlan& plan,
                        const std::vector<std::vector<uint32_t>>& hosts,
                        size_t lane,
                        uint64_t bytes)
    {
        std::vector<uint32_t> owners;
        std::vector<CollectivePlan::Messages> inputs(hosts.size());
        for (size_t host = 0; host < hosts.size(); ++host)
        {
            owners.push_back(hosts[host][lane]);
            for (const uint32_t rank : hosts[host])
            {
                if (rank != owners[host])
                {
                    inputs[host].push_back(plan.Send(rank, owners[host], bytes));
                }
            }
        }

        detail::Ring ring(plan, owners, bytes, std::move(inputs));
        ring.ReduceScatter(plan.GetRankCount() / hosts.size());
        ring.AllGather(plan.GetRankCount());

        for (size_t host = 0; host < hosts.size(); ++host)
        {
            for (const uint32_t rank : hosts[host])
            {
                if (rank != owners[host])
                {
                    plan.Send(owners[host], rank, bytes, ring.GetResult(host), plan.GetRankCount());
                }
            }
        }
    }
};

DML_REGISTER(Collective, HierarchicalAllReduce, "hierarchical");

} // namespace
} // namespace ns3::dml
