// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_WEIGHTED_DCQCN_H
#define DML_WEIGHTED_DCQCN_H

#include "ns3/dml-dcqcn.h"

namespace ns3::dml
{

/// `weighted-dcqcn`: DCQCN that rises faster, and is cut less, by FlowContext::weight.
class WeightedDcqcn : public Dcqcn
{
  public:
    static TypeId GetTypeId();

  protected:
    double GetIncreaseFactor() const override;
    double GetCutFactor() const override;
};

} // namespace ns3::dml

#endif // DML_WEIGHTED_DCQCN_H
