// SPDX-License-Identifier: GPL-2.0-only

#include "dml-pair-route.h"

#include "dml-forwarding.h"

#include "ns3/dml-error.h"

#include <algorithm>

namespace ns3::dml::detail
{
namespace
{

Path
ListLinksOf(Port* const* ports)
{
    size_t count = 0;
    while (ports[count] != nullptr)
    {
        ++count;
    }
    Path path(count);
    std::transform(ports, ports + count, path.begin(), std::mem_fn(&Port::GetLink));
    return path;
}

} // namespace

PairRoute::PairRoute(Fabric& fabric,
                     NodeId source,
                     NodeId destination,
                     FlowKey flow,
                     bool isBalanced)
    : m_isBalanced(isBalanced),
      m_fabric(fabric),
      m_flow(flow)
{
    const Path nominal =
        flow.nics ? fabric.GetNominalRouter().GetPath(*flow.nics, flow.hash) : Path();
    if (nominal.empty())
    {
        throw Error(Concat("no route leads from host ", source, " to host ", destination));
    }
    const std::vector<Port*> ports = ListPorts(nominal);
    m_nominalPorts.reset(new Port*[ports.size()]);
    std::copy(ports.begin(), ports.end(), m_nominalPorts.get());
    Follow(m_nominalPorts.get());
    if (fabric.HasHadFaults())
    {
        Update();
    }
}

Path
PairRoute::FindPath(uint32_t route) const
{
    Router& router = m_fabric.GetForwarding().GetRouter();
    const std::optional<NicPair> nics = router.FindWorkingNics(m_flow);
    return nics ? router.GetPath(*nics, route == 0 ? m_flow.hash : HashPair(m_flow.hash, route))
                : Path();
}

void
PairRoute::Choose(uint32_t route)
{
    m_route = route;
}

bool
PairRoute::Update()
{
    const Path path = FindPath(m_route);
    m_isCut = path.empty();
    if (m_isCut || path == GetPath())
    {
        return false;
    }
    const std::vector<Port*> ports = ListPorts(path);
    const auto known = std::find(m_detours.begin(), m_detours.end(), ports);
    Follow(known != m_detours.end() ? known->data() : m_detours.emplace_front(ports).data());
    return true;
}

std::vector<Port*>
PairRoute::ListPorts(const Path& path) const
{
    std::vector<Port*> ports(path.size() + 1);
    std::transform(path.begin(), path.end(), ports.begin(), [this](LinkId link) {
        return &m_fabric.GetForwarding().GetPort(link);
    });
    return ports;
}

void
PairRoute::Follow(Port* const* ports)
{
    m_ports = ports;
    m_nic = &dynamic_cast<HostPort&>(**ports);
}

NicPair
PairRoute::GetNics() const
{
    const Path path = GetPath();
    return {path.front(), Topology::Reverse(path.back())};
}

Path
PairRoute::GetPath() const
{
    return ListLinksOf(m_ports);
}

Path
PairRoute::GetNominalPath() const
{
    return ListLinksOf(m_nominalPorts.get());
}

Path
PairRoute::GetIdealPath() const
{
    Path nominal = GetNominalPath();
    const auto isAsBuilt = [this](LinkId id) {
        const LinkSpec& link = m_fabric.GetTopologyNow().GetLinks()[id];
        return link.isUp && link.rate == m_fabric.GetTopology().GetLinks()[id].rate;
    };
    if (std::all_of(nominal.begin(), nominal.end(), isAsBuilt))
    {
        return nominal;
    }
    const std::optional<NicPair> nics = m_fabric.GetRouterNow().FindWorkingNics(m_flow);
    return nics ? m_fabric.GetRouterNow().GetWidestPath(*nics) : nominal;
}

LinkShares
PairRoute::GetLinks() const
{
    return GetLinks(m_route);
}

LinkShares
PairRoute::GetLinks(uint32_t route) const
{
    if (m_isBalanced && !m_isCut)
    {
        Forwarding& forwarding = m_fabric.GetForwarding();
        const bool isByRate = forwarding.GetFluidRouting().value_or(FluidRouting()).split ==
                              FluidRouting::Split::ByRate;
        return forwarding.GetRouter().Spread(GetNics(),
                                             isByRate ? &m_fabric.GetTopologyNow() : nullptr);
    }
    LinkShares shares;
    for (const LinkId link : route == m_route || m_isCut ? GetPath() : FindPath(route))
    {
        shares[link] = 1;
    }
    return shares;
}

} // namespace ns3::dml::detail
