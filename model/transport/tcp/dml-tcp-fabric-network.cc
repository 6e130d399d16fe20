// SPDX-License-Identifier: GPL-2.0-only

#include "dml-tcp-fabric-network.h"

#include "ns3/dml-forwarding.h"
#include "ns3/dml-internet.h"
#include "ns3/dml-packet-network.h"
#include "ns3/dml-pair-route.h"
#include "ns3/dml-path-timing.h"

#include <algorithm>

namespace ns3::dml::detail
{
namespace
{

PacketFlowId
GetDataFlow(const ConnectionSpec& spec, TcpPorts ports)
{
    return {spec.source, spec.destination, ports.source, ports.destination};
}

PacketFlowId
GetAckFlow(const ConnectionSpec& spec, TcpPorts ports)
{
    return {spec.destination, spec.source, ports.destination, ports.source};
}

} // namespace

TcpFabricNetwork::TcpFabricNetwork(const Ptr<Fabric>& fabric)
    : m_fabric(fabric),
      m_packets(PacketNetwork::Of(fabric))
{
    InstallInternet(fabric);
}

const Topology&
TcpFabricNetwork::GetTopology() const
{
    return m_fabric->GetTopology();
}

Ptr<Node>
TcpFabricNetwork::GetNode(NodeId node) const
{
    return m_fabric->GetNodes().Get(node);
}

uint32_t
TcpFabricNetwork::GetClassCount() const
{
    return m_fabric->GetConfig().classes;
}

LinkStats
TcpFabricNetwork::GetLinkStats(LinkId link) const
{
    return m_fabric->GetDevice(link)->GetStats();
}

Ptr<Fabric>
TcpFabricNetwork::GetFabric() const
{
    return m_fabric;
}

PairRoute
TcpFabricNetwork::Trace(const ConnectionSpec& spec) const
{
    return {*PeekPointer(m_fabric),
            spec.source,
            spec.destination,
            GetConnectionKey(*PeekPointer(m_fabric), spec),
            !m_fabric->GetForwarding().IsPerFlow()};
}

TcpRoute
TcpFabricNetwork::FindRoute(const ConnectionSpec& spec)
{
    TcpRoute route{GetHostAddress(spec.destination),
                   Trace(spec).GetNominalPath(),
                   m_fabric->GetConfig()};
    const uint32_t mtu = m_fabric->GetDevice(route.path.front())->GetMtu();
    route.framing.payload = std::min(route.framing.payload, mtu - TCP_IP_HEADER_BYTES);
    return route;
}

LinkShares
TcpFabricNetwork::GetLinks(const ConnectionSpec& spec)
{
    return Trace(spec).GetLinks();
}

bool
TcpFabricNetwork::IsCut(const ConnectionSpec& spec)
{
    return Trace(spec).IsCut();
}

Path
TcpFabricNetwork::GetIdealPath(const ConnectionSpec& spec, const TcpRoute& /*route*/)
{
    return Trace(spec).GetIdealPath();
}

void
TcpFabricNetwork::NoteOpen(const ConnectionSpec& spec, TcpPorts ports)
{
    for (const PacketFlowId& id : {GetDataFlow(spec, ports), GetAckFlow(spec, ports)})
    {
        m_packets.Pin(id, GetConnectionKey(*m_fabric, spec, id.source != spec.source));
    }
}

PacketFlow*
TcpFabricNetwork::FindNicQueue(const ConnectionSpec& spec, TcpPorts ports)
{
    return &m_packets.GetFlow(GetDataFlow(spec, ports));
}

void
TcpFabricNetwork::NoteClass(const ConnectionSpec& spec, TcpPorts ports)
{
    // A sender whose whole window is held back in a low class has no next packet to say so with.
    m_packets.SetClass(GetDataFlow(spec, ports), spec.trafficClass);
}

void
TcpFabricNetwork::NoteClose(const ConnectionSpec& spec, TcpPorts ports)
{
    m_packets.Unpin(GetDataFlow(spec, ports));
    m_packets.Unpin(GetAckFlow(spec, ports));
}

} // namespace ns3::dml::detail
