// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_PACKET_NETWORK_H
#define DML_PACKET_NETWORK_H

#include "dml-packet-flow.h"

#include <tuple>
#include <unordered_map>

namespace ns3::dml::detail
{

struct PacketFlowId
{
    NodeId source = 0;
    NodeId destination = 0;
    uint16_t sourcePort = 0;
    uint16_t destinationPort = 0;
    uint8_t protocol = TCP_PROTOCOL;
    /// Zero for TCP, whose segments stay in order when their class changes.
    uint8_t dscp = 0;

    bool operator<(const PacketFlowId& other) const
    {
        return Tie() < other.Tie();
    }

  private:
    std::tuple<NodeId, NodeId, uint16_t, uint16_t, uint8_t, uint8_t> Tie() const
    {
        return {source, destination, sourcePort, destinationPort, protocol, dscp};
    }
};

/// Carries IPv4 packets between a fabric's hosts. A host's NICs act as one bond, over which its
/// flows are hashed.
class PacketNetwork : public Object
{
  public:
    static TypeId GetTypeId();

    static constexpr uint32_t DEFAULT_MARK_THRESHOLD = 30'000;

    /// The one that is aggregated to @p fabric, made at the first call.
    static PacketNetwork& Of(const Ptr<Fabric>& fabric);

    /// False if the packet is dropped at once, as when no host has its destination address.
    bool Send(NodeId source, const Ptr<Packet>& packet);

    /// Routes a flow by @p key instead of by its ports, until it is unpinned.
    void Pin(const PacketFlowId& id, FlowKey key);
    /// Also drops what waits at the NIC.
    void Unpin(const PacketFlowId& id);
    /// It must be pinned.
    PacketFlow& GetFlow(const PacketFlowId& id);
    void SetClass(const PacketFlowId& id, uint32_t trafficClass);

  private:
    void SetMarkThreshold(uint32_t bytes);
    void SetNicBuffer(uint32_t bytes);

    std::optional<NodeId> FindHost(uint32_t address);
    PacketFlow& AddFlow(const PacketFlowId& id, FlowKey key);
    void Reroute();

    PacketCommons m_commons;
    std::unordered_map<uint32_t, NodeId> m_hostsByAddress;
    std::map<PacketFlowId, PacketFlow> m_flows;
    size_t m_flowsAfterSweep = 0;
    uint64_t m_flowsMade = 0;
};

} // namespace ns3::dml::detail

#endif // DML_PACKET_NETWORK_H
