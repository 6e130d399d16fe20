// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_PAIR_ROUTE_H
#define DML_PAIR_ROUTE_H

#include "ns3/dml-fabric.h"
#include "ns3/dml-host-port.h"

#include <list>

namespace ns3::dml::detail
{

/// One direction of a queue pair: its NICs and its ECMP path, which change when links fail or
/// recover.
class PairRoute
{
  public:
    /// Throws Error if there would be no way even with every link up.
    PairRoute(Fabric& fabric, NodeId source, NodeId destination, FlowKey flow, bool isBalanced);

    /// For Connection::SetRoute. The next Update follows it.
    void Choose(uint32_t route);
    /// Follows the fabric's latest routes. @return Whether the path changed.
    bool Update();

    bool IsCut() const
    {
        return m_isCut;
    }

    /// While it is cut, the last one that worked.
    HostPort& GetNic() const
    {
        return *m_nic;
    }

    uint64_t GetHash() const
    {
        return m_flow.hash;
    }

    NicPair GetNics() const
    {
        return {m_path.front(), Topology::Reverse(m_path.back())};
    }

    /// For Frame::route.
    Port* const* GetSwitchPorts() const
    {
        return m_switchPorts;
    }

    /// While it is cut, the last one that worked.
    const Path& GetPath() const
    {
        return m_path;
    }

    /// With every link up.
    const Path& GetNominalPath() const;
    /// The nominal path, unless a fault has touched it: then the fastest one that is left.
    Path GetIdealPath() const;
    /// Connection::GetIdealTime, on that path.
    Time GetIdealTime(uint64_t bytes, const NetworkConfig& framing) const;
    LinkShares GetLinks() const;
    LinkShares GetLinks(uint32_t route) const;

  private:
    Path FindPath(uint32_t route) const;
    void Follow(Path path);

    HostPort* m_nic = nullptr;
    Port* const* m_switchPorts = nullptr;
    bool m_isCut = false;
    bool m_isBalanced;
    Fabric& m_fabric;
    FlowKey m_flow;
    uint32_t m_route = 0;
    Path m_nominalPath;
    Path m_path;
    /// Every path so far, since frames may still follow an old one.
    std::map<Path, std::vector<Port*>> m_portsByPath;
};

} // namespace ns3::dml::detail

#endif // DML_PAIR_ROUTE_H
