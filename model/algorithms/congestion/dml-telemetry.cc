// SPDX-License-Identifier: GPL-2.0-only

#include "dml-telemetry.h"

#include "ns3/simulator.h"

#include <algorithm>

namespace ns3::dml
{

NS_OBJECT_ENSURE_REGISTERED(TelemetryHook);

uint32_t
Telemetry::GetWireBytes(uint32_t switches)
{
    return 2 + 8 * std::min(switches, MAX_HOPS);
}

void
Telemetry::Add(const PortView& port, uint32_t packetClass)
{
    trafficClass = packetClass;
    const HopRecord record{
        Simulator::Now().GetTimeStep(),
        port.GetCompetingSentBytes(packetClass),
        port.GetRate(),
        static_cast<uint32_t>(
            std::min<uint64_t>(port.GetCompetingQueueBytes(packetClass), UINT32_MAX)),
        port.GetLink()};
    if (count < MAX_HOPS)
    {
        hops[count++] = record;
        return;
    }
    const auto waitsLess = [](const HopRecord& a, const HopRecord& b) {
        return a.queueBytes * b.rate < b.queueBytes * a.rate;
    };
    const auto least = std::min_element(hops.begin(), hops.end(), waitsLess);
    if (!waitsLess(record, *least))
    {
        std::move(least + 1, hops.end(), least);
        hops.back() = record;
    }
}

TypeId
TelemetryHook::GetTypeId()
{
    static const TypeId tid = TypeId("ns3::dml::TelemetryHook")
                                  .SetParent<SwitchHook>()
                                  .SetGroupName("Dml")
                                  .AddConstructor<TelemetryHook>();
    return tid;
}

void
TelemetryHook::OnDequeue(DataPacket& packet)
{
    packet.GetField<Telemetry>().Add(GetPort(), packet.GetClass());
}

} // namespace ns3::dml
