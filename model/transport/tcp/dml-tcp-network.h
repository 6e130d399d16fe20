// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_TCP_NETWORK_H
#define DML_TCP_NETWORK_H

#include "ns3/dml-connection.h"
#include "ns3/dml-fabric.h"
#include "ns3/ipv4-address.h"

namespace ns3::dml::detail
{

class PacketFlow;

struct TcpRoute
{
    Ipv4Address destination;
    /// With every link up.
    Path path;
    /// Only its payload and overhead count.
    NetworkConfig framing;
};

struct TcpPorts
{
    uint16_t source = 0;
    uint16_t destination = 0;
};

/// What TcpTransport needs to know of the network under its sockets.
class TcpNetwork
{
  public:
    virtual ~TcpNetwork() = default;

    virtual const Topology& GetTopology() const = 0;
    virtual Ptr<Node> GetNode(NodeId node) const = 0;
    virtual uint32_t GetClassCount() const = 0;
    virtual LinkStats GetLinkStats(LinkId link) const = 0;

    /// Throws Error if no route leads to the destination.
    virtual TcpRoute FindRoute(const ConnectionSpec& spec) = 0;
    virtual LinkShares GetLinks(const ConnectionSpec& spec) = 0;

    /// @name Only a fabric has a say in these.
    /// @{
    virtual Ptr<Fabric> GetFabric() const
    {
        return nullptr;
    }

    /// See PairRoute::GetIdealPath.
    virtual Path GetIdealPath(const ConnectionSpec& /*spec*/, const TcpRoute& route)
    {
        return route.path;
    }

    virtual bool IsCut(const ConnectionSpec& /*spec*/)
    {
        return false;
    }

    virtual void NoteOpen(const ConnectionSpec& /*spec*/, TcpPorts /*ports*/)
    {
    }

    /// Where an open connection's data waits for its NIC.
    virtual PacketFlow* FindNicQueue(const ConnectionSpec& /*spec*/, TcpPorts /*ports*/)
    {
        return nullptr;
    }

    virtual void NoteClass(const ConnectionSpec& /*spec*/, TcpPorts /*ports*/)
    {
    }

    virtual void NoteClose(const ConnectionSpec& /*spec*/, TcpPorts /*ports*/)
    {
    }

    /// @}
};

} // namespace ns3::dml::detail

#endif // DML_TCP_NETWORK_H
