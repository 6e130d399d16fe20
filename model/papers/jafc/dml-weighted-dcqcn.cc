// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/dml-dcqcn.h"

namespace ns3::dml
{
namespace
{

/// `weighted-dcqcn`: DCQCN that rises faster, and is cut less, by FlowContext::weight.
class WeightedDcqcn : public Dcqcn
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid = TypeId("ns3::dml::WeightedDcqcn")
                                      .SetParent<Dcqcn>()
                                      .SetGroupName("Dml")
                                      .AddConstructor<WeightedDcqcn>();
        return tid;
    }

  protected:
    double GetIncreaseFactor() const override
    {
        return GetContext().weight;
    }

    double GetCutFactor() const override
    {
        return 1 / GetContext().weight;
    }
};

DML_REGISTER(CongestionControl, WeightedDcqcn, "weighted-dcqcn");

} // namespace
} // namespace ns3::dml
