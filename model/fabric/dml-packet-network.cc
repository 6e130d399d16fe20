// SPDX-License-Identifier: GPL-2.0-only

#include "dml-packet-network.h"

#include "ns3/ipv4.h"
#include "ns3/uinteger.h"

#include <algorithm>

namespace ns3::dml::detail
{

NS_OBJECT_ENSURE_REGISTERED(PacketNetwork);

TypeId
PacketNetwork::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::PacketNetwork")
            .SetParent<Object>()
            .SetGroupName("Dml")
            .AddAttribute("MarkThreshold",
                          "ECN-capable IP packets are marked while more bytes than this wait in "
                          "their class. It is for 10 Gb/s, and grows with a faster port's rate.",
                          UintegerValue(DEFAULT_MARK_THRESHOLD),
                          MakeUintegerAccessor(&PacketNetwork::SetMarkThreshold),
                          MakeUintegerChecker<uint32_t>())
            .AddAttribute("NicBuffer",
                          "The most bytes of one flow of IP packets that wait at its NIC.",
                          UintegerValue(16 << 20),
                          MakeUintegerAccessor(&PacketNetwork::SetNicBuffer),
                          MakeUintegerChecker<uint32_t>(1 << 17));
    return tid;
}

PacketNetwork&
PacketNetwork::Of(const Ptr<Fabric>& fabric)
{
    Ptr<PacketNetwork> network = fabric->GetObject<PacketNetwork>();
    if (!network)
    {
        network = CreateObject<PacketNetwork>();
        network->m_commons.fabric = PeekPointer(fabric);
        fabric->AggregateObject(network);
        fabric->TraceConnectWithoutContext(
            "Reroute",
            MakeCallback(&PacketNetwork::Reroute, PeekPointer(network)));
        for (const NodeId host : fabric->GetTopology().GetHosts())
        {
            for (const LinkId link : fabric->GetTopology().GetLinksFrom(host))
            {
                fabric->GetDevice(link)->CarryPackets(*network, host);
            }
        }
    }
    return *PeekPointer(network);
}

void
PacketNetwork::SetMarkThreshold(uint32_t bytes)
{
    m_commons.markThreshold = bytes;
}

void
PacketNetwork::SetNicBuffer(uint32_t bytes)
{
    m_commons.nicBuffer = bytes;
}

bool
PacketNetwork::Send(NodeId source, const Ptr<Packet>& packet)
{
    RequirePackets(m_commons.fabric->GetConfig(), "transport", "IP traffic");
    const std::optional<PacketSummary> summary = Summarize(*packet);
    const std::optional<NodeId> destination =
        summary ? FindHost(summary->destination) : std::nullopt;
    if (!summary || !destination)
    {
        return false;
    }
    const PacketFlowId id{source,
                          *destination,
                          summary->sourcePort,
                          summary->destinationPort,
                          summary->protocol,
                          summary->protocol == TCP_PROTOCOL ? uint8_t{0} : summary->dscp};
    if (const auto found = m_flows.find(id); found != m_flows.end())
    {
        return found->second.Send(packet, *summary);
    }
    const auto [low, high] = std::minmax(id.sourcePort, id.destinationPort);
    const uint64_t label = HashPair(HashPair(id.protocol, low), high);
    return AddFlow(id, m_commons.fabric->GetFlowKey(source, *destination, label))
        .Send(packet, *summary);
}

std::optional<NodeId>
PacketNetwork::FindHost(uint32_t address)
{
    if (const auto found = m_hostsByAddress.find(address); found != m_hostsByAddress.end())
    {
        return found->second;
    }
    // Addresses may be assigned at any time.
    for (const NodeId host : m_commons.fabric->GetTopology().GetHosts())
    {
        const auto ipv4 = m_commons.fabric->GetNodes().Get(host)->GetObject<Ipv4>();
        if (ipv4 && ipv4->GetInterfaceForAddress(Ipv4Address(address)) >= 0)
        {
            return m_hostsByAddress[address] = host;
        }
    }
    return std::nullopt;
}

PacketFlow&
PacketNetwork::AddFlow(const PacketFlowId& id, FlowKey key)
{
    // Only each time that their number has doubled, so that the cost for each flow is constant.
    if (m_flows.size() > 2 * m_flowsAfterSweep + 1024)
    {
        for (auto entry = m_flows.begin(); entry != m_flows.end();)
        {
            const PacketFlow& flow = entry->second;
            entry = flow.isPinned || flow.HasFrames() ? std::next(entry) : m_flows.erase(entry);
        }
        m_flowsAfterSweep = m_flows.size();
    }
    return m_flows.try_emplace(id, m_commons, id.source, id.destination, key, m_flowsMade++)
        .first->second;
}

void
PacketNetwork::Pin(const PacketFlowId& id, FlowKey key)
{
    // An earlier connection may have had the same ports.
    if (const auto old = m_flows.find(id); old != m_flows.end() && !old->second.HasFrames())
    {
        m_flows.erase(old);
    }
    AddFlow(id, key).isPinned = true;
}

void
PacketNetwork::Unpin(const PacketFlowId& id)
{
    if (const auto found = m_flows.find(id); found != m_flows.end())
    {
        found->second.isPinned = false;
        found->second.DropBacklog();
    }
}

PacketFlow&
PacketNetwork::GetFlow(const PacketFlowId& id)
{
    return m_flows.at(id);
}

void
PacketNetwork::SetClass(const PacketFlowId& id, uint32_t trafficClass)
{
    if (const auto found = m_flows.find(id); found != m_flows.end())
    {
        found->second.SetClass(trafficClass);
    }
}

void
PacketNetwork::Reroute()
{
    for (auto& [id, flow] : m_flows)
    {
        flow.Reroute();
    }
}

} // namespace ns3::dml::detail
