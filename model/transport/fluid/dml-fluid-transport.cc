// SPDX-License-Identifier: GPL-2.0-only

#include "dml-fluid-transport.h"

#include "dml-fluid-connection.h"

#include "ns3/dml-error.h"
#include "ns3/dml-forwarding.h"
#include "ns3/dml-text.h"
#include "ns3/simulator.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace ns3::dml
{

void
detail::CheckFluid(const Topology& topology, const NetworkConfig& config)
{
    if (config.roundRobin)
    {
        throw Error("class_service",
                    "the transport fluid cannot serve classes round-robin; use strict, or rdma");
    }
    if (!Instantiate<LoadBalancer>(Resolve<LoadBalancer>(config.routing))->GetFluidRouting())
    {
        throw Error("routing",
                    "fluid cannot model " + Quote(config.routing) +
                        ", which chooses for each packet; use rdma or tcp");
    }
    for (const LinkSpec& link : topology.GetLinks())
    {
        if (link.loss > 0)
        {
            throw Error("transport",
                        Concat("fluid cannot model link loss, which the link from ",
                               topology.GetName(link.from),
                               " to ",
                               topology.GetName(link.to),
                               " has; use rdma or tcp"));
        }
    }
}

NS_OBJECT_ENSURE_REGISTERED(FluidTransport);

TypeId
FluidTransport::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::FluidTransport").SetParent<Transport>().SetGroupName("Dml");
    return tid;
}

FluidTransport::FluidTransport(const Ptr<Fabric>& fabric)
    : Transport(fabric),
      m_fabric(fabric),
      m_network(Create<detail::FluidNetwork>(fabric, m_rateTrace)),
      m_past(std::make_unique<detail::FluidTotals>()),
      m_totals(std::make_unique<detail::FluidTotals>())
{
    detail::CheckFluid(fabric->GetTopology(), fabric->GetConfig());
    WarnOfIgnored(fabric->GetConfig().congestionControl);
    m_past->linkBytes.resize(fabric->GetTopology().GetLinks().size());
    if (const std::optional<Time> gap =
            fabric->GetForwarding().GetFluidRouting().value_or(FluidRouting()).gap)
    {
        m_flowletGap = gap->GetTimeStep();
    }
    fabric->TraceConnectWithoutContext("Fault", MakeCallback(&FluidTransport::FollowFault, this));
    fabric->TraceConnectWithoutContext("Reroute", MakeCallback(&FluidTransport::Reroute, this));
    // Pending events point to the network, whether or not the user still holds the transport.
    Simulator::ScheduleDestroy(&FluidTransport::Dispose, Ptr<FluidTransport>(this));
}

FluidTransport::~FluidTransport() = default;

void
FluidTransport::DoDispose()
{
    for (const Ptr<detail::FluidConnection>& connection : std::exchange(m_connections, {}))
    {
        connection->Close();
        connection->AddTo(*m_past);
    }
    Transport::DoDispose();
}

void
FluidTransport::WarnOfIgnored(const std::string& congestionControl)
{
    const NetworkConfig& config = m_fabric->GetConfig();
    std::vector<std::string> ignored;
    for (const auto& [key, isSet] : {std::pair("cc", !congestionControl.empty()),
                                     std::pair("pfc", !config.pfc),
                                     std::pair("buffer", config.buffer.has_value()),
                                     std::pair("recovery", config.recovery != Recovery::Auto)})
    {
        if (isSet)
        {
            ignored.emplace_back(key);
        }
    }
    if (!ignored.empty() && !std::exchange(m_hasWarned, true))
    {
        detail::Warn("the transport fluid has no packets and no congestion control, and ignores " +
                     detail::Join(ignored, ", "));
    }
}

Ptr<Connection>
FluidTransport::ConnectHosts(const ConnectionSpec& spec)
{
    WarnOfIgnored(spec.congestionControl);
    ForgetClosed();
    return m_connections.emplace_back(
        Create<detail::FluidConnection>(spec, m_flowsMade++, m_network, *m_past, m_flowletGap));
}

void
FluidTransport::ForgetClosed()
{
    // Only each time that their number has doubled, so that connecting takes constant time.
    if (m_connections.size() <= 2 * m_connectionsAfterSweep)
    {
        return;
    }
    for (const Ptr<detail::FluidConnection>& connection : m_connections)
    {
        if (connection->IsClosed())
        {
            connection->AddTo(*m_past);
        }
    }
    const auto isClosed = [](const auto& connection) { return connection->IsClosed(); };
    m_connections.erase(std::remove_if(m_connections.begin(), m_connections.end(), isClosed),
                        m_connections.end());
    m_connectionsAfterSweep = m_connections.size();
}

void
FluidTransport::FollowFault(const LinkFault& fault)
{
    m_network->FollowFault(fault);
    // Latencies follow the rates, and so do the shares of adaptive routing.
    Reroute();
}

void
FluidTransport::Reroute()
{
    for (const Ptr<detail::FluidConnection>& connection : m_connections)
    {
        if (!connection->IsClosed())
        {
            connection->Reroute();
        }
    }
}

bool
FluidTransport::HoldsMessages() const
{
    return true;
}

std::string
FluidTransport::DescribeStall() const
{
    for (const Ptr<detail::FluidConnection>& connection : m_connections)
    {
        if (connection->IsStranded())
        {
            return detail::Concat("failed links have cut host ",
                                  connection->GetSpec().source,
                                  " off from host ",
                                  connection->GetSpec().destination);
        }
    }
    return "";
}

const detail::FluidTotals&
FluidTransport::GetTotals() const
{
    // Also once the simulator is gone, when it must not be asked.
    if (m_connections.empty())
    {
        return *m_past;
    }
    if (const uint64_t event = Simulator::GetEventCount(); m_totalsEvent != event)
    {
        m_totalsEvent = event;
        *m_totals = *m_past;
        for (const Ptr<detail::FluidConnection>& connection : m_connections)
        {
            connection->AddTo(*m_totals);
        }
    }
    return *m_totals;
}

TransportStats
FluidTransport::GetStats() const
{
    return GetTotals().transport;
}

LinkStats
FluidTransport::GetLinkStats(LinkId link) const
{
    LinkStats stats;
    stats.bytes = static_cast<uint64_t>(std::round(GetTotals().linkBytes.at(link)));
    return stats;
}

Ptr<Fabric>
FluidTransport::GetFabric() const
{
    return m_fabric;
}

const Topology&
FluidTransport::GetTopology() const
{
    return m_fabric->GetTopology();
}

Ptr<Node>
FluidTransport::GetNode(NodeId host) const
{
    GetTopology().RequireHost(host, "host");
    return m_fabric->GetNodes().Get(host);
}

uint32_t
FluidTransport::GetClassCount() const
{
    return m_fabric->GetConfig().classes;
}

} // namespace ns3::dml
