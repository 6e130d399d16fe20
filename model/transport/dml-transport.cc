// SPDX-License-Identifier: GPL-2.0-only

#include "dml-transport.h"

#include "ns3/dml-error.h"

#include <algorithm>
#include <utility>

namespace ns3::dml
{

NS_OBJECT_ENSURE_REGISTERED(Transport);

TypeId
Transport::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::Transport")
            .SetParent<Object>()
            .SetGroupName("Dml")
            .AddTraceSource("Rate",
                            "A congestion control changes its rate.",
                            MakeTraceSourceAccessor(&Transport::m_rateTrace),
                            "ns3::dml::Transport::RateCallback")
            .AddTraceSource("Window",
                            "A congestion control changes its window.",
                            MakeTraceSourceAccessor(&Transport::m_windowTrace),
                            "ns3::dml::Transport::WindowCallback")
            .AddTraceSource("Connect",
                            "A connection has been made.",
                            MakeTraceSourceAccessor(&Transport::m_connectTrace),
                            "ns3::dml::Transport::ConnectCallback")
            .AddTraceSource("Message",
                            "A message that was sent while someone listened is delivered.",
                            MakeTraceSourceAccessor(&Transport::m_messageTrace),
                            "ns3::dml::Transport::MessageCallback");
    return tid;
}

Transport::Transport(const Ptr<Fabric>& fabric)
{
    if (fabric)
    {
        // First, so that later listeners see the stripes' new shares.
        fabric->TraceConnectWithoutContext("Fault", MakeCallback(&Transport::FollowFault, this));
        fabric->TraceConnectWithoutContext("Reroute", MakeCallback(&Transport::FollowLinks, this));
    }
}

void
Transport::DoDispose()
{
    for (const Ptr<detail::StripedConnection>& striped : std::exchange(m_striped, {}))
    {
        striped->Close();
    }
    m_isLive = false;
    Object::DoDispose();
}

void
Transport::RequireLive() const
{
    if (!m_isLive)
    {
        throw Error("the simulation that this network belonged to is over");
    }
}

Ptr<Connection>
Transport::Connect(ConnectionSpec spec)
{
    return Connect(std::move(spec), Create<detail::InternalPort>(), Create<detail::InternalPort>());
}

Ptr<Connection>
Transport::Connect(ConnectionSpec spec,
                   const Ptr<detail::InternalPort>& sender,
                   const Ptr<detail::InternalPort>& receiver)
{
    RequireLive();
    GetTopology().RequireHost(spec.source, "src");
    GetTopology().RequireHost(spec.destination, "dst");
    spec.id = m_connectionsMade++;
    if (spec.nics.size() > 1 && !GetFabric()->GetConfig().stripe)
    {
        spec.nics = {spec.nics[spec.label % spec.nics.size()]};
    }
    Ptr<Connection> connection;
    if (spec.source == spec.destination)
    {
        connection = Create<detail::LocalConnection>(spec,
                                                     GetClassCount(),
                                                     GetTopology().GetInternalRate(spec.source),
                                                     sender,
                                                     receiver);
    }
    else
    {
        connection = ConnectStripes(spec);
    }
    connection->m_messageTrace = &m_messageTrace;
    m_connectTrace(connection);
    return connection;
}

Ptr<Connection>
Transport::ConnectStripes(const ConnectionSpec& spec)
{
    const Ptr<Fabric> fabric = GetFabric();
    size_t count = 1;
    if (fabric && fabric->GetConfig().stripe)
    {
        count = spec.nics.empty()
                    ? fabric->GetNominalRouter().PairNics(spec.source, spec.destination).size()
                    : spec.nics.size();
    }
    if (count <= 1)
    {
        return ConnectHosts(spec);
    }
    // Only each time that their number has doubled, so that connecting takes constant time.
    if (m_striped.size() > 2 * m_stripedAfterSweep)
    {
        const auto isClosed = [](const auto& striped) { return striped->IsClosed(); };
        m_striped.erase(std::remove_if(m_striped.begin(), m_striped.end(), isClosed),
                        m_striped.end());
        m_stripedAfterSweep = m_striped.size();
    }
    std::vector<Ptr<Connection>> stripes;
    for (ConnectionSpec part = spec; part.stripe < count; ++part.stripe)
    {
        stripes.push_back(ConnectHosts(part));
    }
    return m_striped.emplace_back(Create<detail::StripedConnection>(spec, fabric, stripes));
}

void
Transport::FollowFault(const LinkFault& /*fault*/)
{
    FollowLinks();
}

void
Transport::FollowLinks()
{
    for (const Ptr<detail::StripedConnection>& striped : m_striped)
    {
        if (!striped->IsClosed())
        {
            striped->FollowLinks();
        }
    }
}

const Topology&
Transport::GetTopologyNow() const
{
    const Ptr<Fabric> fabric = GetFabric();
    return fabric ? fabric->GetTopologyNow() : GetTopology();
}

NodeId
Transport::FindHost(const Ptr<Node>& node) const
{
    for (const NodeId host : GetTopology().GetHosts())
    {
        if (GetNode(host) == node)
        {
            return host;
        }
    }
    throw Error(detail::Concat("node ", node->GetId(), " is not a host of this network"));
}

bool
Transport::HoldsMessages() const
{
    return false;
}

} // namespace ns3::dml
