// SPDX-License-Identifier: GPL-2.0-only

#include "dml-adaptive-routing.h"

namespace ns3::dml
{

DML_REGISTER(LoadBalancer, AdaptiveRouting, "adaptive");

TypeId
AdaptiveRouting::GetTypeId()
{
    static const TypeId tid = TypeId("ns3::dml::AdaptiveRouting")
                                  .SetParent<LoadBalancer>()
                                  .SetGroupName("Dml")
                                  .AddConstructor<AdaptiveRouting>();
    return tid;
}

size_t
AdaptiveRouting::Choose(const RouteRequest& packet, const std::vector<PortView>& ports)
{
    size_t best = 0;
    size_t ties = 0;
    std::pair<bool, double> least{true, std::numeric_limits<double>::infinity()};
    for (size_t i = 0; i < ports.size(); ++i)
    {
        const PortView& port = ports[i];
        const std::pair<bool, double> wait{
            port.IsPaused(packet.trafficClass),
            static_cast<double>(port.GetQueueBytes() + packet.wireBytes) / port.GetRate()};
        if (wait < least)
        {
            least = wait;
            ties = 0;
        }
        // Each of the equals wins with the same chance.
        if (wait == least && (++ties == 1 || DrawBelow(ties) == 0))
        {
            best = i;
        }
    }
    return best;
}

std::optional<FluidRouting>
AdaptiveRouting::GetFluidRouting() const
{
    // Ports whose queues drain alike get traffic in proportion to their rates.
    return FluidRouting{FluidRouting::Split::ByRate};
}

} // namespace ns3::dml
