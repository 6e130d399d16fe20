// SPDX-License-Identifier: GPL-2.0-only

#include "dml-ring.h"

namespace ns3::dml
{
namespace
{

class RingAllReduce : public Collective
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid = TypeId("ns3::dml::RingAllReduce")
                                      .SetParent<Collective>()
                                      .SetGroupName("Dml")
                                      .AddConstructor<RingAllReduce>();
        return tid;
    }

    void Build(CollectivePlan& plan) const override
    {
        detail::Ring ring(plan);
        ring.ReduceScatter();
        ring.AllGather(plan.GetRankCount());
    }
};

class RingReduceScatter : public Collective
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid = TypeId("ns3::dml::RingReduceScatter")
                                      .SetParent<Collective>()
                                      .SetGroupName("Dml")
                                      .AddConstructor<RingReduceScatter>();
        return tid;
    }

    void Build(CollectivePlan& plan) const override
    {
        detail::Ring(plan).ReduceScatter();
    }
};

class RingAllGather : public Collective
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid = TypeId("ns3::dml::RingAllGather")
                                      .SetParent<Collective>()
                                      .SetGroupName("Dml")
                                      .AddConstructor<RingAllGather>();
        return tid;
    }

    void Build(CollectivePlan& plan) const override
    {
        detail::Ring(plan).AllGather(1);
    }
};

DML_REGISTER(Collective, RingAllReduce, "ring");
DML_REGISTER(Collective, RingReduceScatter, "reduce-scatter");
DML_REGISTER(Collective, RingAllGather, "all-gather");

} // namespace
} // namespace ns3::dml
