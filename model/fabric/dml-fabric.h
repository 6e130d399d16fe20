// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_FABRIC_H
#define DML_FABRIC_H

#include "dml-fabric-channel.h"
#include "dml-fabric-device.h"
#include "dml-network-config.h"

#include "ns3/dml-router.h"
#include "ns3/dml-topology.h"
#include "ns3/node-container.h"
#include "ns3/traced-callback.h"

#include <memory>

namespace ns3::dml
{
namespace detail
{
struct PortCommons;
class Forwarding;
} // namespace detail

/// A change to a cable, in both directions. The trace source Fault reports all that the cable then
/// is.
struct LinkFault
{
    Time time;
    LinkId link = 0;
    /// True brings a failed link up, unless there is a rate: then only the rate changes.
    bool isUp = true;
    /// At most the rate that it was built with. Empty to keep the rate that it has.
    std::optional<double> rate;
};

/// A topology made real: devices, channels and switches on ns-3 nodes. It lives until
/// Simulator::Destroy.
class Fabric : public Object
{
  public:
    static TypeId GetTypeId();

    using FaultCallback = void (*)(const LinkFault& fault);
    using RerouteCallback = void (*)();

    /// @param nodes One for each of the topology's hosts and switches, in its order.
    Fabric(Topology topology, const NodeContainer& nodes, const NetworkConfig& config);
    ~Fabric() override;

    /// As it was built.
    const Topology& GetTopology() const;
    /// With each link's present rate and state.
    const Topology& GetTopologyNow() const;
    /// The mean rate of @p link between two times so far. It has none while it is down.
    double GetMeanRate(LinkId link, Time begin, Time end) const;
    const NetworkConfig& GetConfig() const;
    const NodeContainer& GetNodes() const;
    /// The device that sends on @p link.
    Ptr<FabricDevice> GetDevice(LinkId link) const;
    Ptr<FabricChannel> GetChannel(LinkId link) const;

    /// A link fails, slows down or recovers. Routes follow after the attribute RerouteDelay.
    void Schedule(const LinkFault& fault);

    /// @name For transports.
    /// @{
    /// @param stripe Which of a connection's queue pairs. Both directions get the same NICs.
    detail::FlowKey GetFlowKey(NodeId source,
                               NodeId destination,
                               uint64_t label,
                               uint32_t stripe = 0,
                               std::optional<detail::NicPair> nics = {});
    /// It ignores failures.
    detail::Router& GetNominalRouter();
    /// It knows of a fault at once, where Forwarding's waits for RerouteDelay.
    detail::Router& GetRouterNow();
    bool HasHadFaults() const;
    detail::Forwarding& GetForwarding() const;
    detail::PortCommons& GetCommons() const;
    /// @}

  private:
    Ptr<FabricDevice> AddDevice(LinkId link);
    void Apply(const LinkFault& fault);
    void Reroute();

    Topology m_topology;
    NodeContainer m_nodes;
    detail::Router m_router;
    Topology m_topologyNow;
    detail::Router m_routerNow;
    /// For each link that has had faults: their times, and the rate that each left it with.
    std::map<LinkId, std::vector<std::pair<Time, double>>> m_rateChanges;
    uint64_t m_routingSalt;
    std::unique_ptr<detail::PortCommons> m_commons;
    std::unique_ptr<detail::Forwarding> m_forwarding;
    std::vector<Ptr<FabricDevice>> m_devices;
    Time m_rerouteDelay;
    TracedCallback<const LinkFault&> m_faultTrace;
    TracedCallback<> m_rerouteTrace;
};

namespace detail
{

/// Throws Error unless the fault can happen in @p topology.
void CheckFault(const LinkFault& fault, const Topology& topology);

} // namespace detail

} // namespace ns3::dml

#endif // DML_FABRIC_H
