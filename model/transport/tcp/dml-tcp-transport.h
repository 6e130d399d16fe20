// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_TCP_TRANSPORT_H
#define DML_TCP_TRANSPORT_H

#include "ns3/dml-transport.h"

#include <memory>

namespace ns3::dml
{
namespace detail
{
class TcpConnection;
class TcpNetwork;
struct TcpCommons;
struct TcpRoute;
struct TcpSettings;
} // namespace detail

/**
 * ns-3's own TCP, with any TcpCongestionOps. FabricHelper installs it on a fabric, and TcpHelper on
 * any other network. It lives until Simulator::Destroy.
 */
class TcpTransport : public Transport
{
  public:
    static TypeId GetTypeId();

    static constexpr const char* DEFAULT_CONGESTION_CONTROL = "dctcp";

    explicit TcpTransport(const Ptr<Fabric>& fabric);
    TcpTransport(std::unique_ptr<detail::TcpNetwork> network, const std::string& congestionControl);
    ~TcpTransport() override;

    const Topology& GetTopology() const override;
    Ptr<Fabric> GetFabric() const override;
    Ptr<Node> GetNode(NodeId host) const override;
    uint32_t GetClassCount() const override;
    TransportStats GetStats() const override;
    LinkStats GetLinkStats(LinkId link) const override;
    std::string DescribeStall() const override;

  private:
    Ptr<Connection> ConnectHosts(const ConnectionSpec& spec) override;
    void DoDispose() override;
    detail::TcpSettings ChooseSettings(const detail::TcpRoute& route) const;
    void ForgetClosedConnections();

    TypeId m_algorithm;
    Ptr<detail::TcpCommons> m_commons;
    std::vector<Ptr<detail::TcpConnection>> m_connections;
    size_t m_connectionsAfterSweep = 0;
    Time m_leastTimeout;
    uint32_t m_retryLimit = 0;
    uint32_t m_initialSegments = 0;
    uint32_t m_bufferBytes = 0;
    uint32_t m_smallQueue = 0;
    bool m_useEcn = false;
    bool m_restartsAfterIdle = false;
};

} // namespace ns3::dml

#endif // DML_TCP_TRANSPORT_H
