// SPDX-License-Identifier: GPL-2.0-only

#include "dml-weighted-dcqcn.h"

namespace ns3::dml
{

DML_REGISTER(CongestionControl, WeightedDcqcn, "weighted-dcqcn");

TypeId
WeightedDcqcn::GetTypeId()
{
    static const TypeId tid = TypeId("ns3::dml::WeightedDcqcn")
                                  .SetParent<Dcqcn>()
                                  .SetGroupName("Dml")
                                  .AddConstructor<WeightedDcqcn>();
    return tid;
}

double
WeightedDcqcn::GetIncreaseFactor() const
{
    return GetContext().weight;
}

double
WeightedDcqcn::GetCutFactor() const
{
    return 1 / GetContext().weight;
}

} // namespace ns3::dml
