// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_ADAPTIVE_ROUTING_H
#define DML_ADAPTIVE_ROUTING_H

#include "ns3/dml-load-balancer.h"

namespace ns3::dml
{

/// `adaptive`: each packet takes the port that would be done with it first, judged by this switch
/// alone.
class AdaptiveRouting : public LoadBalancer
{
  public:
    static TypeId GetTypeId();

    size_t Choose(const RouteRequest& packet, const std::vector<PortView>& ports) override;
    std::optional<FluidRouting> GetFluidRouting() const override;
};

} // namespace ns3::dml

#endif // DML_ADAPTIVE_ROUTING_H
