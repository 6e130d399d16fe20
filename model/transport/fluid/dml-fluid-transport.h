// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_FLUID_TRANSPORT_H
#define DML_FLUID_TRANSPORT_H

#include "ns3/dml-transport.h"

#include <memory>

namespace ns3::dml
{
namespace detail
{
class FluidConnection;
class FluidNetwork;
struct FluidTotals;
} // namespace detail

/**
 * No packets: connections share a Fabric's links by max-min fairness under strict priority, on the
 * routes and with the headers of RdmaTransport. The trace source Rate reports those shares. It
 * lives until Simulator::Destroy.
 */
class FluidTransport : public Transport
{
  public:
    static TypeId GetTypeId();

    /// Throws Error if the fabric has what only packets can model.
    explicit FluidTransport(const Ptr<Fabric>& fabric);
    ~FluidTransport() override;

    const Topology& GetTopology() const override;
    Ptr<Fabric> GetFabric() const override;
    Ptr<Node> GetNode(NodeId host) const override;
    uint32_t GetClassCount() const override;
    TransportStats GetStats() const override;
    LinkStats GetLinkStats(LinkId link) const override;
    std::string DescribeStall() const override;
    bool HoldsMessages() const override;

  private:
    Ptr<Connection> ConnectHosts(const ConnectionSpec& spec) override;
    void DoDispose() override;
    void WarnOfIgnored(const std::string& congestionControl);
    void ForgetClosed();
    void FollowFault(const LinkFault& fault);
    void Reroute();
    const detail::FluidTotals& GetTotals() const;

    Ptr<Fabric> m_fabric;
    Ptr<detail::FluidNetwork> m_network;
    std::vector<Ptr<detail::FluidConnection>> m_connections;
    size_t m_connectionsAfterSweep = 0;
    uint64_t m_flowsMade = 0;
    /// NEVER under any other routing.
    detail::Ticks m_flowletGap = detail::NEVER;
    bool m_hasWarned = false;
    /// Of forgotten connections and old routes.
    std::unique_ptr<detail::FluidTotals> m_past;
    /// With the rest, as of one event, so that reading every link takes one pass.
    std::unique_ptr<detail::FluidTotals> m_totals;
    mutable std::optional<uint64_t> m_totalsEvent;
};

namespace detail
{

/// Throws Error if the network has what only packets can model.
void CheckFluid(const Topology& topology, const NetworkConfig& config);

} // namespace detail

} // namespace ns3::dml

#endif // DML_FLUID_TRANSPORT_H
