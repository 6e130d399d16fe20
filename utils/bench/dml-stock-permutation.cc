// SPDX-License-Identifier: GPL-2.0-only

#include "dml-permutation.h"

#include "ns3/boolean.h"
#include "ns3/bulk-send-helper.h"
#include "ns3/dml-attribute-defaults.h"
#include "ns3/dml-error.h"
#include "ns3/dml-router.h"
#include "ns3/inet-socket-address.h"
#include "ns3/internet-stack-helper.h"
#include "ns3/ipv4-address-generator.h"
#include "ns3/ipv4-address-helper.h"
#include "ns3/ipv4-static-routing-helper.h"
#include "ns3/packet-sink-helper.h"
#include "ns3/packet-sink.h"
#include "ns3/point-to-point-helper.h"
#include "ns3/simulator.h"
#include "ns3/string.h"
#include "ns3/traffic-control-helper.h"
#include "ns3/uinteger.h"

namespace ns3::dml::bench
{
namespace
{

/// Data-centre settings. RED marks at a step of 300 packets and is too deep to drop.
std::vector<detail::AttributeDefault>
GetStockDefaults()
{
    return {{"ns3::TcpL4Protocol::SocketType", "ns3::TcpDctcp"},
            {"ns3::TcpSocket::SegmentSize", std::to_string(Permutation::PAYLOAD)},
            {"ns3::TcpSocket::DelAckCount", "1"},
            {"ns3::TcpSocket::SndBufSize", "4MiB"},
            {"ns3::TcpSocket::RcvBufSize", "4MiB"},
            {"ns3::RedQueueDisc::UseEcn", "true"},
            {"ns3::RedQueueDisc::UseHardDrop", "false"},
            {"ns3::RedQueueDisc::MaxSize", "30000p"},
            {"ns3::RedQueueDisc::QW", "1"},
            {"ns3::RedQueueDisc::MinTh", "300"},
            {"ns3::RedQueueDisc::MaxTh", "300"}};
}

class StockNetwork
{
  public:
    explicit StockNetwork(const Topology& topology)
        : m_topology(topology),
          m_router(topology)
    {
        nodes.Create(topology.GetNodeCount());
        InternetStackHelper stack;
        stack.SetIpv6StackInstall(false);
        stack.SetRoutingHelper(Ipv4StaticRoutingHelper());
        stack.Install(nodes);

        PointToPointHelper cable;
        cable.SetQueue("ns3::DropTailQueue", "MaxSize", StringValue("1p"));
        TrafficControlHelper red;
        red.SetRootQueueDisc("ns3::RedQueueDisc");
        Ipv4AddressGenerator::Reset();
        Ipv4AddressHelper addresses("10.0.0.0", "255.255.255.252");
        for (LinkId id = 0; id < topology.GetLinks().size(); id += 2)
        {
            const LinkSpec& link = topology.GetLinks()[id];
            cable.SetDeviceAttribute("DataRate", DataRateValue(static_cast<uint64_t>(link.rate)));
            cable.SetChannelAttribute("Delay", TimeValue(link.delay));
            const NetDeviceContainer devices =
                cable.Install(nodes.Get(link.from), nodes.Get(link.to));
            red.Install(devices);
            m_senders.Add(addresses.Assign(devices));
            addresses.NewNetwork();
        }
    }

    Ipv4Address GetAddress(NodeId host) const
    {
        return m_senders.GetAddress(m_topology.GetLinksFrom(host).front());
    }

    /// Along one ECMP path only. Static routing scans its table, so short tables favour it.
    void AddRoute(NodeId source, NodeId destination)
    {
        for (const LinkId link : m_router.GetPath(source, destination, source))
        {
            const auto [ipv4, interface] = m_senders.Get(link);
            Ipv4StaticRoutingHelper().GetStaticRouting(ipv4)->AddHostRouteTo(
                GetAddress(destination),
                m_senders.GetAddress(Topology::Reverse(link)),
                interface);
        }
    }

    NodeContainer nodes;

  private:
    const Topology& m_topology;
    detail::Router m_router;
    /// By LinkId.
    Ipv4InterfaceContainer m_senders;
};

} // namespace

Measurement
MeasureStock(const Permutation& work)
{
    constexpr uint16_t PORT = 5000;
    const double begin = GetCpuSeconds();
    const detail::ScopedDefaults defaults(GetStockDefaults());
    const Topology topology = work.BuildTopology();
    StockNetwork network(topology);
    ApplicationContainer sinks;
    for (const NodeId host : topology.GetHosts())
    {
        // The pattern is symmetric, so this also routes the ACKs of the opposite flow.
        const NodeId peer = Permutation::GetDestination(topology, host);
        network.AddRoute(host, peer);
        const InetSocketAddress address(network.GetAddress(peer), PORT);
        sinks.Add(
            PacketSinkHelper("ns3::TcpSocketFactory", address).Install(network.nodes.Get(peer)));
        BulkSendHelper sender("ns3::TcpSocketFactory", address);
        sender.SetAttribute("MaxBytes", UintegerValue(work.flowBytes));
        sender.SetAttribute("SendSize", UintegerValue(64 * Permutation::PAYLOAD));
        sender.Install(network.nodes.Get(host));
    }
    const double ready = GetCpuSeconds();
    const uint64_t memory = GetPeakMemory();
    Simulator::Run();
    const double end = GetCpuSeconds();

    uint64_t packets = 0;
    for (uint32_t i = 0; i < sinks.GetN(); ++i)
    {
        if (DynamicCast<PacketSink>(sinks.Get(i))->GetTotalRx() != work.flowBytes)
        {
            throw Error("a stock TCP flow of the benchmark did not finish");
        }
        packets += (work.flowBytes + Permutation::PAYLOAD - 1) / Permutation::PAYLOAD;
    }
    Simulator::Destroy();
    return {packets, ready - begin, memory, end - ready};
}

} // namespace ns3::dml::bench
