// SPDX-License-Identifier: GPL-2.0-only

#include "dml-load-balancer.h"

#include "ns3/dml-router.h"

namespace ns3::dml
{

TypeId
LoadBalancer::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::LoadBalancer").SetParent<Object>().SetGroupName("Dml");
    return tid;
}

size_t
LoadBalancer::DrawBelow(size_t limit)
{
    return m_random.Below(limit);
}

DML_REGISTER(LoadBalancer, Ecmp, "ecmp");

TypeId
Ecmp::GetTypeId()
{
    static const TypeId tid = TypeId("ns3::dml::Ecmp")
                                  .SetParent<LoadBalancer>()
                                  .SetGroupName("Dml")
                                  .AddConstructor<Ecmp>();
    return tid;
}

size_t
Ecmp::Choose(const RouteRequest& packet, const std::vector<PortView>& ports)
{
    return detail::ChooseByHash(packet.flowHash, ports, [](const PortView& port) {
        return port.GetLink();
    });
}

std::optional<FluidRouting>
LoadBalancer::GetFluidRouting() const
{
    return std::nullopt;
}

std::optional<FluidRouting>
Ecmp::GetFluidRouting() const
{
    return FluidRouting();
}

} // namespace ns3::dml
