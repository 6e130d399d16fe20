// SPDX-License-Identifier: GPL-2.0-only

#include "dml-pair-route.h"

#include "dml-path-timing.h"

#include "ns3/dml-adaptive-routing.h"
#include "ns3/dml-error.h"
#include "ns3/dml-forwarding.h"

#include <algorithm>

namespace ns3::dml::detail
{

PairRoute::PairRoute(Fabric& fabric,
                     NodeId source,
                     NodeId destination,
                     FlowKey flow,
                     bool isBalanced)
    : m_isBalanced(isBalanced),
      m_fabric(fabric),
      m_flow(flow),
      m_nominalPath(flow.nics ? fabric.GetNominalRouter().GetPath(*flow.nics, flow.hash) : Path())
{
    if (m_nominalPath.empty())
    {
        throw Error(Concat("no route leads from host ", source, " to host ", destination));
    }
    Follow(m_nominalPath);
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
    Path path = FindPath(m_route);
    m_isCut = path.empty();
    if (m_isCut || path == m_path)
    {
        return false;
    }
    Follow(std::move(path));
    return true;
}

void
PairRoute::Follow(Path path)
{
    m_path = std::move(path);
    const Forwarding& forwarding = m_fabric.GetForwarding();
    m_nic = &dynamic_cast<HostPort&>(forwarding.GetPort(m_path.front()));
    if (m_isBalanced)
    {
        return;
    }
    m_switchPorts =
        m_portsByPath.emplace(m_path, forwarding.ListSwitchPorts(m_path)).first->second.data();
}

const Path&
PairRoute::GetNominalPath() const
{
    return m_nominalPath;
}

Path
PairRoute::GetIdealPath() const
{
    const auto isAsBuilt = [this](LinkId id) {
        const LinkSpec& link = m_fabric.GetTopologyNow().GetLinks()[id];
        return link.isUp && link.rate == m_fabric.GetTopology().GetLinks()[id].rate;
    };
    if (std::all_of(m_nominalPath.begin(), m_nominalPath.end(), isAsBuilt))
    {
        return m_nominalPath;
    }
    const std::optional<NicPair> nics = m_fabric.GetRouterNow().FindWorkingNics(m_flow);
    return nics ? m_fabric.GetRouterNow().GetWidestPath(*nics) : m_nominalPath;
}

Time
PairRoute::GetIdealTime(uint64_t bytes, const NetworkConfig& framing) const
{
    return GetLoneTransferTime(m_fabric.GetTopologyNow(), GetIdealPath(), bytes, framing);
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
        // Ports whose queues drain alike get traffic in proportion to their rates.
        const bool isByRate = forwarding.GetBalancer() == AdaptiveRouting::GetTypeId();
        return forwarding.GetRouter().Spread(GetNics(),
                                             isByRate ? &m_fabric.GetTopologyNow() : nullptr);
    }
    LinkShares shares;
    for (const LinkId link : route == m_route || m_isCut ? m_path : FindPath(route))
    {
        shares[link] = 1;
    }
    return shares;
}

} // namespace ns3::dml::detail
