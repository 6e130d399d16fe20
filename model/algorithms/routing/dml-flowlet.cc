// SPDX-License-Identifier: GPL-2.0-only

#include "dml-flowlet.h"

#include <algorithm>

namespace ns3::dml
{

DML_REGISTER(LoadBalancer, Flowlet, "flowlet");

TypeId
Flowlet::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::Flowlet")
            .SetParent<LoadBalancer>()
            .SetGroupName("Dml")
            .AddConstructor<Flowlet>()
            .AddAttribute("Gap",
                          "The pause after which a connection may change its port.",
                          TimeValue(MicroSeconds(50)),
                          MakeTimeAccessor(&Flowlet::m_gap),
                          MakeTimeChecker(Time(0), Seconds(100)));
    return tid;
}

size_t
Flowlet::Choose(const RouteRequest& packet, const std::vector<PortView>& ports)
{
    ForgetEndedBursts(packet.now);
    Burst& burst = m_bursts[packet.flowHash];
    size_t choice =
        std::find_if(ports.begin(),
                     ports.end(),
                     [&](const PortView& port) { return port.GetLink() == burst.link; }) -
        ports.begin();
    if (packet.now >= burst.end || choice == ports.size())
    {
        choice = DrawBelow(ports.size());
    }
    burst = {packet.now + m_gap, ports[choice].GetLink()};
    return choice;
}

void
Flowlet::ForgetEndedBursts(Time now)
{
    if (m_bursts.size() > 2 * m_burstsAfterSweep)
    {
        for (auto entry = m_bursts.begin(); entry != m_bursts.end();)
        {
            entry = now >= entry->second.end ? m_bursts.erase(entry) : std::next(entry);
        }
        m_burstsAfterSweep = m_bursts.size() + 1;
    }
}

std::optional<FluidRouting>
Flowlet::GetFluidRouting() const
{
    return FluidRouting{FluidRouting::Split::None, m_gap};
}

} // namespace ns3::dml
