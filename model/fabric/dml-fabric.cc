// SPDX-License-Identifier: GPL-2.0-only

#include "dml-fabric.h"

#include "dml-buffer-plan.h"
#include "dml-forwarding.h"
#include "dml-host-port.h"
#include "dml-switch-port.h"

#include "ns3/dml-error.h"
#include "ns3/simulator.h"

#include <algorithm>

namespace ns3::dml
{

NS_OBJECT_ENSURE_REGISTERED(Fabric);

TypeId
Fabric::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::Fabric")
            .SetParent<Object>()
            .SetGroupName("Dml")
            .AddAttribute("RerouteDelay",
                          "From a link's failure or recovery until every route has followed.",
                          TimeValue(MicroSeconds(100)),
                          MakeTimeAccessor(&Fabric::m_rerouteDelay),
                          MakeTimeChecker(Time(0), Seconds(1000)))
            .AddTraceSource("Fault",
                            "A link has failed, slowed down or recovered.",
                            MakeTraceSourceAccessor(&Fabric::m_faultTrace),
                            "ns3::dml::Fabric::FaultCallback")
            .AddTraceSource("Reroute",
                            "The routes have changed.",
                            MakeTraceSourceAccessor(&Fabric::m_rerouteTrace),
                            "ns3::dml::Fabric::RerouteCallback");
    return tid;
}

Fabric::Fabric(Topology topology, const NodeContainer& nodes, const NetworkConfig& config)
    : m_topology(std::move(topology)),
      m_nodes(nodes),
      m_router(m_topology),
      m_topologyNow(m_topology),
      m_routerNow(m_topologyNow),
      m_routingSalt(detail::RandomStream(detail::RandomUse::Routing).Below(uint64_t{1} << 32)),
      m_commons(std::make_unique<detail::PortCommons>())
{
    detail::CheckFabric(m_topology, config);
    if (nodes.GetN() != m_topology.GetNodeCount())
    {
        throw Error(detail::Concat("the topology has ",
                                   m_topology.GetNodeCount(),
                                   " hosts and switches, but ",
                                   nodes.GetN(),
                                   " nodes were given"));
    }
    if (config.buffer && *config.buffer < config.payload && !config.IsFluid())
    {
        detail::Warn(detail::Concat("a switch's buffer of ",
                                    *config.buffer,
                                    " bytes holds no full packet; a bare number is bytes"));
    }
    m_forwarding =
        std::make_unique<detail::Forwarding>(m_topology,
                                             detail::Resolve<LoadBalancer>(config.routing));
    m_commons->forwarding = m_forwarding.get();
    m_commons->config = config;
    const double nicRate = detail::GetSlowestNicRate(m_topology);
    for (NodeId node = 0; node < nodes.GetN(); ++node)
    {
        if (m_topology.IsHost(node))
        {
            continue;
        }
        if (nodes.Get(node)->GetObject<Switch>())
        {
            throw Error(detail::Concat("node ", nodes.Get(node)->GetId(), " is a switch already"));
        }
        const auto created = CreateObject<Switch>();
        created->Configure(detail::PlanBuffer(m_topology, node, config), nicRate);
        nodes.Get(node)->AggregateObject(created);
    }
    for (LinkId link = 0; link < m_topology.GetLinks().size(); link += 2)
    {
        const Ptr<FabricDevice> near = AddDevice(link);
        const Ptr<FabricDevice> far = AddDevice(Topology::Reverse(link));
        CreateObject<FabricChannel>(near, far, m_topology.GetLinks()[link]);
    }
    // Pending events point into the fabric, whether or not the user still holds it.
    Simulator::ScheduleDestroy(&Fabric::Dispose, Ptr<Fabric>(this));
}

Fabric::~Fabric() = default;

Ptr<FabricDevice>
Fabric::AddDevice(LinkId link)
{
    const LinkSpec& spec = m_topology.GetLinks()[link];
    const Ptr<Node> node = m_nodes.Get(spec.from);
    std::unique_ptr<detail::Port> port;
    if (m_topology.IsHost(spec.from))
    {
        port = std::make_unique<detail::HostPort>(*m_commons, link, spec);
    }
    else
    {
        port = std::make_unique<detail::SwitchPort>(*m_commons,
                                                    link,
                                                    spec,
                                                    *node->GetObject<Switch>(),
                                                    m_topology.IsHost(spec.to));
    }
    m_forwarding->AddPort(*port);
    // Room for IPv4 and TCP headers, with options.
    const auto mtu =
        static_cast<uint16_t>(std::min<uint32_t>(GetConfig().payload + 80, UINT16_MAX));
    node->AddDevice(m_devices.emplace_back(CreateObject<FabricDevice>(std::move(port), mtu)));
    return m_devices.back();
}

const Topology&
Fabric::GetTopology() const
{
    return m_topology;
}

const Topology&
Fabric::GetTopologyNow() const
{
    return m_topologyNow;
}

double
Fabric::GetMeanRate(LinkId link, Time begin, Time end) const
{
    double rate = m_topology.GetLinks().at(link).rate;
    const auto changes = m_rateChanges.find(link);
    if (changes == m_rateChanges.end() || end <= begin)
    {
        return rate;
    }
    double mean = rate;
    for (const auto& [time, next] : changes->second)
    {
        const double left = (end - std::clamp(time, begin, end)).GetDouble();
        mean += (next - rate) * left / (end - begin).GetDouble();
        rate = next;
    }
    return std::max(0.0, mean);
}

const NetworkConfig&
Fabric::GetConfig() const
{
    return m_commons->config;
}

const NodeContainer&
Fabric::GetNodes() const
{
    return m_nodes;
}

Ptr<FabricDevice>
Fabric::GetDevice(LinkId link) const
{
    return m_devices.at(link);
}

Ptr<FabricChannel>
Fabric::GetChannel(LinkId link) const
{
    return DynamicCast<FabricChannel>(GetDevice(link)->GetChannel());
}

void
detail::CheckFault(const LinkFault& fault, const Topology& topology)
{
    if (fault.link >= topology.GetLinks().size())
    {
        throw Error("link", Concat("there is no link ", fault.link));
    }
    const double built = topology.GetLinks()[fault.link].rate;
    CheckRate(fault.rate.value_or(built), "rate");
    // The switches' headroom is sized for the built rate.
    if (fault.rate > built)
    {
        throw Error("rate", "a link cannot be faster than it was built, " + FormatRate(built));
    }
}

void
Fabric::Schedule(const LinkFault& fault)
{
    detail::CheckFault(fault, m_topology);
    Simulator::Schedule(detail::GetDelayUntil(fault.time, "at"), &Fabric::Apply, this, fault);
}

void
Fabric::Apply(const LinkFault& fault)
{
    const LinkSpec before = m_topologyNow.GetLinks()[fault.link];
    const bool isUp = fault.isUp && (before.isUp || !fault.rate);
    const double rate = fault.rate.value_or(before.rate);
    m_topologyNow.SetLinkState(fault.link, rate, isUp);
    m_routerNow.Forget();
    for (const LinkId link : {fault.link, Topology::Reverse(fault.link)})
    {
        m_forwarding->GetPort(link).SetRate(rate);
        m_rateChanges[link].emplace_back(Simulator::Now(), isUp ? rate : 0);
        if (isUp != before.isUp)
        {
            m_devices[link]->SetLinkUp(isUp);
        }
    }
    if (isUp != before.isUp)
    {
        Simulator::Schedule(m_rerouteDelay, &Fabric::Reroute, this);
    }
    m_faultTrace({fault.time, fault.link, isUp, rate});
}

void
Fabric::Reroute()
{
    m_forwarding->Reroute(m_topologyNow);
    m_rerouteTrace();
}

detail::FlowKey
Fabric::GetFlowKey(NodeId source,
                   NodeId destination,
                   uint64_t label,
                   uint32_t stripe,
                   std::optional<detail::NicPair> nics)
{
    using detail::HashPair;
    const uint64_t bothWays =
        HashPair(HashPair(HashPair(m_routingSalt, std::min(source, destination)),
                          std::max(source, destination)),
                 label);
    detail::FlowKey key{HashPair(HashPair(bothWays, source), stripe),
                        nics,
                        static_cast<uint32_t>(HashPair(bothWays, stripe))};
    if (nics)
    {
        return key;
    }
    if (const auto stripes = m_router.PairNics(source, destination); !stripes.empty())
    {
        const size_t first = detail::DrawStripe(stripes, static_cast<uint32_t>(bothWays));
        key.nics = stripes[(first + stripe) % stripes.size()].nics;
    }
    return key;
}

detail::Router&
Fabric::GetNominalRouter()
{
    return m_router;
}

detail::Router&
Fabric::GetRouterNow()
{
    return m_routerNow;
}

bool
Fabric::HasHadFaults() const
{
    return !m_rateChanges.empty();
}

detail::Forwarding&
Fabric::GetForwarding() const
{
    return *m_forwarding;
}

detail::PortCommons&
Fabric::GetCommons() const
{
    return *m_commons;
}

} // namespace ns3::dml
