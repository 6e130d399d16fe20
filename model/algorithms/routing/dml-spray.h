// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_SPRAY_H
#define DML_SPRAY_H

#include "ns3/dml-load-balancer.h"

namespace ns3::dml
{

/// `spray`: each packet takes a port at random.
class Spray : public LoadBalancer
{
  public:
    static TypeId GetTypeId();

    size_t Choose(const RouteRequest& packet, const std::vector<PortView>& ports) override;
    std::optional<FluidRouting> GetFluidRouting() const override;
};

} // namespace ns3::dml

#endif // DML_SPRAY_H
