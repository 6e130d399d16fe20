// SPDX-License-Identifier: GPL-2.0-only

#include "dml-spray.h"

namespace ns3::dml
{

DML_REGISTER(LoadBalancer, Spray, "spray");

TypeId
Spray::GetTypeId()
{
    static const TypeId tid = TypeId("ns3::dml::Spray")
                                  .SetParent<LoadBalancer>()
                                  .SetGroupName("Dml")
                                  .AddConstructor<Spray>();
    return tid;
}

size_t
Spray::Choose(const RouteRequest& /*packet*/, const std::vector<PortView>& ports)
{
    return DrawBelow(ports.size());
}

std::optional<FluidRouting>
Spray::GetFluidRouting() const
{
    return FluidRouting{FluidRouting::Split::Even};
}

} // namespace ns3::dml
