// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_PAIR_ROUTE_H
#define DML_PAIR_ROUTE_H

#include "dml-fabric.h"
#include "dml-host-port.h"

#include <forward_list>
#include <memory>

namespace ns3::dml::detail
{

/// One direction of a connection: its NICs and its ECMP path, which change when links fail or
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

    NicPair GetNics() const;

    /// The NIC, the switches' ports of the ECMP path, and a null.
    Port* const* GetPorts() const
    {
        return m_ports;
    }

    /// For Frame::route.
    Port* const* GetSwitchPorts() const
    {
        return m_isBalanced ? nullptr : m_ports + 1;
    }

    /// While it is cut, the last one that worked.
    Path GetPath() const;

    /// With every link up.
    Path GetNominalPath() const;
    /// The nominal path, unless a fault has touched it: then the fastest one that is left.
    Path GetIdealPath() const;
    LinkShares GetLinks() const;
    LinkShares GetLinks(uint32_t route) const;

  private:
    Path FindPath(uint32_t route) const;
    std::vector<Port*> ListPorts(const Path& path) const;
    void Follow(Port* const* ports);

    HostPort* m_nic = nullptr;
    /// A job can have millions of routes, so paths are
    /// kept only in this form.
    Port* const* m_ports = nullptr;
    bool m_isCut = false;
    bool m_isBalanced;
    uint32_t m_route = 0;
    Fabric& m_fabric;
    FlowKey m_flow;
    std::unique_ptr<Port*[]> m_nominalPorts; // NOLINT(modernize-avoid-c-arrays)
    /// Every other path so far, since frames may still follow an old one.
    std::forward_list<std::vector<Port*>> m_detours;
};

} // namespace ns3::dml::detail

#endif // DML_PAIR_ROUTE_H
