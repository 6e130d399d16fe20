// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_TRANSPORT_H
#define DML_TRANSPORT_H

#include "dml-connection.h"
#include "dml-local-connection.h"
#include "dml-striped-connection.h"

#include "ns3/dml-fabric.h"
#include "ns3/dml-gpu-seats.h"
#include "ns3/node.h"
#include "ns3/object.h"

namespace ns3::dml
{

namespace detail
{
class AggregatorPool;
} // namespace detail

struct TransportStats
{
    /// Sent by hosts, retransmissions included.
    uint64_t dataPackets = 0;
    uint64_t retransmissions = 0;
    /// Data packets that fast-forward did not simulate.
    uint64_t skippedPackets = 0;
    /// Payload sent by hosts, each byte counted once.
    uint64_t payloadBytes = 0;
};

/// Carries messages between hosts. Applications and policies see the network through this alone.
class Transport : public Object
{
  public:
    static TypeId GetTypeId();

    using RateCallback = void (*)(const ConnectionSpec& connection, double bitsPerSecond);
    using WindowCallback = void (*)(const ConnectionSpec& connection, uint64_t bytes);
    using ConnectCallback = void (*)(const Ptr<Connection>& connection);
    using MessageCallback = void (*)(const MessageRecord& message);

    /// The connection works until it is closed, whether or not the caller keeps it.
    Ptr<Connection> Connect(ConnectionSpec spec);
    /// Within a host, it shares these two with the tasks' other connections.
    Ptr<Connection> Connect(ConnectionSpec spec,
                            const Ptr<detail::InternalPort>& sender,
                            const Ptr<detail::InternalPort>& receiver);

    /// Throws Error once the simulator has been destroyed.
    void RequireLive() const;

    /// The host that @p node is. Throws Error if it is none.
    NodeId FindHost(const Ptr<Node>& node) const;

    /// As it was built.
    virtual const Topology& GetTopology() const = 0;
    /// With each link's present rate and state.
    const Topology& GetTopologyNow() const;
    /// Null if it runs on another network.
    virtual Ptr<Fabric> GetFabric() const = 0;
    virtual Ptr<Node> GetNode(NodeId host) const = 0;
    virtual uint32_t GetClassCount() const = 0;
    virtual TransportStats GetStats() const = 0;
    virtual LinkStats GetLinkStats(LinkId link) const = 0;
    /// Why messages are not arriving, if the transport can tell.
    virtual std::string DescribeStall() const = 0;
    /// For fast-forward: whether Connection::HoldControl also stops the messages under way.
    virtual bool HoldsMessages() const;

    /// Null if its switches cannot sum.
    virtual detail::AggregatorPool* GetAggregators() const
    {
        return nullptr;
    }

    /// For the trainings that share its hosts.
    detail::GpuSeats& GetGpuSeats()
    {
        return m_gpuSeats;
    }

  protected:
    /// @param fabric As GetFabric().
    explicit Transport(const Ptr<Fabric>& fabric = nullptr);

    void DoDispose() override;

    TracedCallback<const ConnectionSpec&, double> m_rateTrace;
    TracedCallback<const ConnectionSpec&, uint64_t> m_windowTrace;

  private:
    /// From one NIC to one NIC, which ConnectionSpec::stripe picks.
    virtual Ptr<Connection> ConnectHosts(const ConnectionSpec& spec) = 0;
    Ptr<Connection> ConnectStripes(const ConnectionSpec& spec);
    void FollowFault(const LinkFault& fault);
    void FollowLinks();

    TracedCallback<const MessageRecord&> m_messageTrace;
    TracedCallback<const Ptr<Connection>&> m_connectTrace;
    std::vector<Ptr<detail::StripedConnection>> m_striped;
    detail::GpuSeats m_gpuSeats;
    size_t m_stripedAfterSweep = 0;
    uint64_t m_connectionsMade = 0;
    bool m_isLive = true;
};

} // namespace ns3::dml

#endif // DML_TRANSPORT_H
