// SPDX-License-Identifier: GPL-2.0-only

#include "dml-fabric-helper.h"

#include "ns3/dml-buffer-plan.h"
#include "ns3/dml-congestion-control.h"
#include "ns3/dml-error.h"
#include "ns3/dml-event-lane.h"
#include "ns3/dml-fluid-transport.h"
#include "ns3/dml-network-needs.h"
#include "ns3/dml-packet-network.h"
#include "ns3/dml-path-selector.h"
#include "ns3/dml-tcp-algorithms.h"
#include "ns3/dml-tcp-transport.h"
#include "ns3/dml-text.h"
#include "ns3/tcp-congestion-ops.h"

#include <set>

namespace ns3::dml
{
namespace
{

/// Fluid ignores the name, which may be meant for either of the other transports.
void
CheckAnyCongestionControl(const std::string& name)
{
    std::set<std::string> known;
    TypeId type;
    const bool isType = TypeId::LookupByNameFailSafe(name, &type);
    for (const TypeId& base : {CongestionControl::GetTypeId(), TcpCongestionOps::GetTypeId()})
    {
        const std::vector<std::string> names = detail::GetRegisteredNames(base);
        known.insert(names.begin(), names.end());
        if (known.count(name) != 0 || (isType && type.IsChildOf(base)))
        {
            return;
        }
    }
    throw Error("cc",
                detail::DescribeUnknown("congestion control", name, {known.begin(), known.end()}));
}

} // namespace

void
detail::CheckNetwork(const Topology& topology, const NetworkConfig& config)
{
    config.Check();
    CheckCongestionControl(config.congestionControl, config);
    CheckFabric(topology, MeetNetworkNeeds(config, topology));
    if (config.transport == "tcp" &&
        Resolve<LoadBalancer>(config.routing).IsChildOf(PathSelector::GetTypeId()))
    {
        throw Error("routing",
                    "a TCP sender cannot choose paths as " + Quote(config.routing) +
                        " needs; use rdma");
    }
    if (config.IsFluid())
    {
        CheckFluid(topology, config);
    }
}

void
detail::CheckCongestionControl(const std::string& name, const NetworkConfig& config)
{
    RequireKnown("transport", "transport", config.transport, {"rdma", "tcp", "fluid"});
    if (name.empty())
    {
        return;
    }
    if (config.IsFluid())
    {
        CheckAnyCongestionControl(name);
    }
    else if (config.transport == "tcp")
    {
        ResolveTcpAlgorithm(name);
    }
    else
    {
        Resolve<CongestionControl>(name, "cc");
    }
}

std::string
detail::GetDefaultCongestionControl(const NetworkConfig& config)
{
    return config.transport == "tcp" ? TcpTransport::DEFAULT_CONGESTION_CONTROL
                                     : RdmaTransport::DEFAULT_CONGESTION_CONTROL;
}

FabricHelper::FabricHelper(NetworkConfig config)
    : m_config(std::move(config))
{
}

void
FabricHelper::Adopt(const Ptr<Node>& node)
{
    if (!m_idsByNode.emplace(node->GetId(), m_nodes.GetN()).second)
    {
        throw Error(detail::Concat("node ", node->GetId(), " was added twice"));
    }
    m_nodes.Add(node);
}

NodeId
FabricHelper::Find(const Ptr<Node>& node) const
{
    const auto found = m_idsByNode.find(node->GetId());
    if (found == m_idsByNode.end())
    {
        throw Error(detail::Concat("node ",
                                   node->GetId(),
                                   " must be added as a host or a switch before it is linked"));
    }
    return found->second;
}

void
FabricHelper::AddHosts(const NodeContainer& nodes, const HostSpec& spec)
{
    detail::CheckHostSpec(spec);
    for (uint32_t i = 0; i < nodes.GetN(); ++i)
    {
        Adopt(nodes.Get(i));
        m_topology.AddHost(spec);
    }
}

void
FabricHelper::AddSwitches(const NodeContainer& nodes)
{
    for (uint32_t i = 0; i < nodes.GetN(); ++i)
    {
        Adopt(nodes.Get(i));
        m_topology.AddSwitch();
    }
}

void
FabricHelper::Link(const Ptr<Node>& a, const Ptr<Node>& b, BitRate rate, Time delay, double loss)
{
    m_topology.AddLink(Find(a), Find(b), rate, delay, loss);
}

void
FabricHelper::AllowAnySimulator()
{
    m_wantsFastSimulator = false;
}

Ptr<Transport>
FabricHelper::Install() const
{
    return InstallOn(m_topology, m_nodes);
}

Ptr<Transport>
FabricHelper::Install(const Topology& topology) const
{
    NodeContainer nodes;
    nodes.Create(topology.GetNodeCount());
    return InstallOn(topology, nodes);
}

Ptr<Transport>
FabricHelper::InstallOn(const Topology& topology, const NodeContainer& nodes) const
{
    detail::CheckNetwork(topology, m_config);
    if (m_wantsFastSimulator && !detail::EventLane().IsFast())
    {
        detail::Warn("the fabric will run several times slower than it could: call "
                     "dml::UseFastSimulator() before creating any node");
    }
    const auto fabric =
        CreateObject<Fabric>(topology, nodes, detail::MeetNetworkNeeds(m_config, topology));
    // Under any transport, so that the NICs work for whoever gives them addresses.
    detail::PacketNetwork::Of(fabric);
    if (m_config.transport == "tcp")
    {
        return CreateObject<TcpTransport>(fabric);
    }
    if (m_config.IsFluid())
    {
        return CreateObject<FluidTransport>(fabric);
    }
    return CreateObject<RdmaTransport>(fabric);
}

} // namespace ns3::dml
