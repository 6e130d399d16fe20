// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_FORWARDING_H
#define DML_FORWARDING_H

#include "dml-frame.h"
#include "dml-path-selector.h"

#include "ns3/dml-router.h"

namespace ns3::dml::detail
{

/// The switches' tables, for frames that carry no route of their own.
class Forwarding
{
  public:
    Forwarding(const Topology& topology, TypeId balancer);

    /// In the order of the links.
    void AddPort(Port& port);
    Port& GetPort(LinkId link) const;

    /// Whether data keeps to its ECMP path.
    bool IsPerFlow() const;

    /// Whether ChoosePort only hashes what the sender chose, and so may be asked ahead of time.
    bool IsBySender() const
    {
        return m_isBySender;
    }

    /// For a connection. Null if switches choose by themselves.
    Ptr<PathSelector> MakePathSelector() const;
    /// The port of @p link, if it is at the switch of @p own and @p frame could go on from its end.
    SwitchPort* FindSibling(LinkId own, LinkId link, const Frame& frame) const;

    const std::optional<FluidRouting>& GetFluidRouting() const;

    /// It knows of the failures up to the last Reroute.
    Router& GetRouter();
    void Reroute(const Topology& topology);

    /// Null if no route leads on from @p node.
    SwitchPort* ChoosePort(NodeId node, const Frame& frame, Ticks now);

  private:
    struct Table
    {
        Ptr<LoadBalancer> balancer;
        /// By the switch of the destination's NIC. Null until it is needed.
        std::vector<const std::vector<PortView>*> ports;
        /// Most destinations share a few sets of ports.
        std::map<std::vector<LinkId>, std::vector<PortView>> portSets;
    };

    /// What each hop needs to know of the destination's link. It is small, so as to stay cached.
    struct LinkEnds
    {
        NodeId from;
        NodeId to;
        bool leadsToSwitch;
    };

    void NoteLinks();
    const std::vector<PortView>& GetNextPorts(NodeId node, LinkId nic);

    Topology m_topology;
    Router m_router;
    TypeId m_balancer;
    bool m_isBySender;
    std::optional<FluidRouting> m_fluidRouting;
    std::vector<Port*> m_ports;
    std::vector<LinkEnds> m_ends;
    std::vector<Table> m_tables;
};

} // namespace ns3::dml::detail

#endif // DML_FORWARDING_H
