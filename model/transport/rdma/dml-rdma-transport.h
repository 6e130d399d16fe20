// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_RDMA_TRANSPORT_H
#define DML_RDMA_TRANSPORT_H

#include "ns3/dml-transport.h"

namespace ns3::dml
{
namespace detail
{
class AggregatorPool;
class QueuePair;
struct QueuePairCommons;
} // namespace detail

/// RoCEv2-style queue pairs over a Fabric. It lives until Simulator::Destroy.
class RdmaTransport : public Transport
{
  public:
    static TypeId GetTypeId();

    static constexpr const char* DEFAULT_CONGESTION_CONTROL = "dcqcn";

    explicit RdmaTransport(const Ptr<Fabric>& fabric);
    ~RdmaTransport() override;

    const Topology& GetTopology() const override;
    Ptr<Fabric> GetFabric() const override;
    Ptr<Node> GetNode(NodeId host) const override;
    uint32_t GetClassCount() const override;
    TransportStats GetStats() const override;
    LinkStats GetLinkStats(LinkId link) const override;
    std::string DescribeStall() const override;
    detail::AggregatorPool* GetAggregators() const override;
    /// For fast-forward.
    detail::QueuePairCommons& GetCommons() const;

  private:
    Ptr<Connection> ConnectHosts(const ConnectionSpec& spec) override;
    void DoDispose() override;
    void ForgetClosedPairs();
    void Reroute();
    void NoteFault(const LinkFault& fault);
    void TellOpenPairs(void (detail::QueuePair::*news)());
    TypeId ResolveControl(const std::string& name) const;

    Ptr<detail::QueuePairCommons> m_commons;
    std::unique_ptr<detail::AggregatorPool> m_aggregators;
    std::vector<Ptr<detail::QueuePair>> m_pairs;
    size_t m_pairsAfterSweep = 0;
    Time m_leastTimeout;
    uint32_t m_retryLimit = 0;
};

} // namespace ns3::dml

#endif // DML_RDMA_TRANSPORT_H
