// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_TCP_FABRIC_NETWORK_H
#define DML_TCP_FABRIC_NETWORK_H

#include "dml-tcp-network.h"

namespace ns3::dml::detail
{

class PacketNetwork;
class PairRoute;

/// A fabric under TCP. A connection takes the path that its label would give a queue pair.
class TcpFabricNetwork final : public TcpNetwork
{
  public:
    explicit TcpFabricNetwork(const Ptr<Fabric>& fabric);

    const Topology& GetTopology() const override;
    Ptr<Node> GetNode(NodeId node) const override;
    uint32_t GetClassCount() const override;
    LinkStats GetLinkStats(LinkId link) const override;
    TcpRoute FindRoute(const ConnectionSpec& spec) override;
    LinkShares GetLinks(const ConnectionSpec& spec) override;

    Ptr<Fabric> GetFabric() const override;
    Path GetIdealPath(const ConnectionSpec& spec, const TcpRoute& route) override;
    bool IsCut(const ConnectionSpec& spec) override;
    void NoteOpen(const ConnectionSpec& spec, TcpPorts ports) override;
    PacketFlow* FindNicQueue(const ConnectionSpec& spec, TcpPorts ports) override;
    void NoteClass(const ConnectionSpec& spec, TcpPorts ports) override;
    void NoteClose(const ConnectionSpec& spec, TcpPorts ports) override;

  private:
    PairRoute Trace(const ConnectionSpec& spec) const;

    Ptr<Fabric> m_fabric;
    PacketNetwork& m_packets;
};

} // namespace ns3::dml::detail

#endif // DML_TCP_FABRIC_NETWORK_H
