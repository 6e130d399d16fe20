// SPDX-License-Identifier: GPL-2.0-only

#include "dml-forwarding.h"

#include "dml-switch-port.h"

#include "ns3/dml-error.h"

namespace ns3::dml::detail
{

Forwarding::Forwarding(const Topology& topology, TypeId balancer)
    : m_topology(topology),
      m_router(m_topology),
      m_balancer(balancer),
      m_isBySender(balancer.IsChildOf(PathSelector::GetTypeId())),
      m_fluidRouting(Instantiate<LoadBalancer>(balancer)->GetFluidRouting()),
      m_tables(topology.GetNodeCount())
{
    for (NodeId node = 0; node < m_tables.size() && !IsPerFlow(); ++node)
    {
        if (!topology.IsHost(node))
        {
            m_tables[node].balancer = Instantiate<LoadBalancer>(balancer);
            m_tables[node].balancer->m_random = RandomStream(RandomUse::Balancing, node);
        }
    }
    NoteLinks();
}

void
Forwarding::NoteLinks()
{
    m_ends.clear();
    for (const LinkSpec& link : m_topology.GetLinks())
    {
        m_ends.push_back({link.from, link.to, link.isUp && !m_topology.IsHost(link.to)});
    }
}

void
Forwarding::AddPort(Port& port)
{
    m_ports.push_back(&port);
}

Port&
Forwarding::GetPort(LinkId link) const
{
    return *m_ports[link];
}

bool
Forwarding::IsPerFlow() const
{
    return m_balancer == Ecmp::GetTypeId();
}

Ptr<PathSelector>
Forwarding::MakePathSelector() const
{
    return m_isBySender ? Instantiate<PathSelector>(m_balancer) : nullptr;
}

SwitchPort*
Forwarding::FindSibling(LinkId own, LinkId link, const Frame& frame) const
{
    const std::vector<LinkSpec>& links = m_topology.GetLinks();
    const bool leadsOn =
        link < links.size() && links[link].from == links[own].from &&
        (!m_topology.IsHost(links[link].to) || links[link].to == frame.owner->dataDestination);
    return leadsOn ? &static_cast<SwitchPort&>(GetPort(link)) : nullptr;
}

const std::optional<FluidRouting>&
Forwarding::GetFluidRouting() const
{
    return m_fluidRouting;
}

Router&
Forwarding::GetRouter()
{
    return m_router;
}

void
Forwarding::Reroute(const Topology& topology)
{
    m_topology = topology;
    m_router.Forget();
    NoteLinks();
    for (Table& table : m_tables)
    {
        table.ports.clear();
    }
}

const std::vector<PortView>&
Forwarding::GetNextPorts(NodeId node, LinkId nic)
{
    Table& table = m_tables[node];
    if (table.ports.empty())
    {
        table.ports.resize(m_tables.size());
    }
    const std::vector<PortView>*& ports = table.ports[m_ends[nic].to];
    if (ports == nullptr)
    {
        const auto [set, isNew] = table.portSets.try_emplace(m_router.GetLinksToNic(node, nic));
        for (size_t i = 0; isNew && i < set->first.size(); ++i)
        {
            set->second.emplace_back(static_cast<SwitchPort&>(GetPort(set->first[i])));
        }
        ports = &set->second;
    }
    return *ports;
}

SwitchPort*
Forwarding::ChoosePort(NodeId node, const Frame& frame, Ticks now)
{
    const FrameOwner& owner = *frame.owner;
    const LinkId nic = frame.IsForward() ? owner.nics.destination : owner.nics.source;
    const LinkEnds& end = m_ends[nic];
    // A frame may still be on its way when its flow moves to a cable between the two hosts.
    if (!end.leadsToSwitch)
    {
        return nullptr;
    }
    if (end.to == node)
    {
        return &static_cast<SwitchPort&>(GetPort(Topology::Reverse(nic)));
    }
    const std::vector<PortView>& ports = GetNextPorts(node, nic);
    if (ports.empty())
    {
        return nullptr;
    }
    size_t choice = 0;
    if (const Ptr<LoadBalancer>& balancer = m_tables[node].balancer;
        !balancer || frame.queue < FIRST_DATA_QUEUE)
    {
        choice = ChooseByHash(owner.flowHash, ports, [](const PortView& port) {
            return port.GetLink();
        });
    }
    else if (m_isBySender)
    {
        choice = HashPair(owner.flowHash + frame.path, node) % ports.size();
    }
    else if (ports.size() > 1)
    {
        const uint32_t trafficClass = frame.queue - FIRST_DATA_QUEUE;
        choice = balancer->Choose(
            {TimeStep(now), owner.flowHash, end.from, trafficClass, frame.wireBytes},
            ports);
        if (choice >= ports.size())
        {
            throw Error(Concat(m_balancer.GetName(), " chose port ", choice, " of ", ports.size()));
        }
    }
    return const_cast<SwitchPort*>(ports[choice].m_port);
}

} // namespace ns3::dml::detail
