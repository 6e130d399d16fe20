// SPDX-License-Identifier: GPL-2.0-only

#include "dml-tcp-helper.h"

#include "ns3/boolean.h"
#include "ns3/dml-channel-graph.h"
#include "ns3/dml-error.h"
#include "ns3/dml-internet.h"
#include "ns3/dml-packet-network.h"
#include "ns3/dml-tcp-algorithms.h"
#include "ns3/dml-tcp-own-network.h"
#include "ns3/dml-tcp-socket.h"
#include "ns3/double.h"
#include "ns3/ipv4-packet-filter.h"
#include "ns3/ipv4-queue-disc-item.h"
#include "ns3/ipv4.h"
#include "ns3/net-device-queue-interface.h"
#include "ns3/pointer.h"
#include "ns3/queue.h"
#include "ns3/tcp-l4-protocol.h"
#include "ns3/traffic-control-helper.h"
#include "ns3/traffic-control-layer.h"

#include <algorithm>

namespace ns3::dml
{
namespace detail
{
namespace
{

/// Band 0 is for control, and the classes follow.
class DscpFilter : public Ipv4PacketFilter
{
  public:
    explicit DscpFilter(uint32_t classes)
        : m_classes(classes)
    {
    }

  private:
    int32_t DoClassify(Ptr<QueueDiscItem> item) const override
    {
        const uint8_t dscp = StaticCast<Ipv4QueueDiscItem>(item)->GetHeader().GetTos() >> 2;
        return dscp == CONTROL_DSCP ? 0 : 1 + static_cast<int32_t>(GetClassOfDscp(dscp, m_classes));
    }

    uint32_t m_classes;
};

void
RequireQueueDiscSupport(const Ptr<NetDevice>& device)
{
    const Ptr<Node> node = device->GetNode();
    const auto ipv4 = node->GetObject<Ipv4>();
    const std::string where = Concat("device ", device->GetIfIndex(), " of node ", node->GetId());
    if (!ipv4 || ipv4->GetInterfaceForDevice(device) < 0)
    {
        throw Error("priority", where + " has no IPv4 address, so nothing would pass a queue disc");
    }
    if (!device->GetObject<NetDeviceQueueInterface>())
    {
        throw Error("priority", where + " has no flow control, so a queue disc would stay empty");
    }
    if (node->GetObject<TrafficControlLayer>()->IsInitialized())
    {
        throw Error("priority", "queue discs must be installed before the simulation starts");
    }
}

TrafficControlHelper
DescribeQueueDisc(double rate, uint32_t classes)
{
    const double step = ScaleMarkThreshold(PacketNetwork::DEFAULT_MARK_THRESHOLD, rate);
    const auto capacity = static_cast<uint32_t>(std::clamp(32 * step, 4e6, 1e9));
    const QueueSizeValue size(QueueSize(QueueSizeUnit::BYTES, capacity));
    TrafficControlHelper helper;
    const uint16_t root = helper.SetRootQueueDisc("ns3::PrioQueueDisc");
    const auto bands = helper.AddQueueDiscClasses(root, classes + 1, "ns3::QueueDiscClass");
    helper.AddChildQueueDisc(root, bands[0], "ns3::FifoQueueDisc", "MaxSize", size);
    for (size_t band = 1; band < bands.size(); ++band)
    {
        // clang-format off
        helper.AddChildQueueDisc(root, bands[band], "ns3::RedQueueDisc",
                                 "MaxSize", size,
                                 "MinTh", DoubleValue(step),
                                 "MaxTh", DoubleValue(step),
                                 "QW", DoubleValue(1),
                                 "Gentle", BooleanValue(false),
                                 "UseEcn", BooleanValue(true),
                                 "UseHardDrop", BooleanValue(false));
        // clang-format on
    }
    return helper;
}

/// Replaces each device's queue disc with strict priority by DSCP, where each class marks at a step
/// as the fabric does. Throws Error, and changes nothing, if some device cannot have one.
void
InstallPriorityQueues(const ChannelGraph& graph, uint32_t classes)
{
    for (const Ptr<NetDevice>& device : graph.devices)
    {
        RequireQueueDiscSupport(device);
    }
    for (LinkId link = 0; link < graph.devices.size(); ++link)
    {
        const Ptr<NetDevice>& device = graph.devices[link];
        const auto control = device->GetNode()->GetObject<TrafficControlLayer>();
        if (const Ptr<QueueDisc> old = control->GetRootQueueDiscOnDevice(device))
        {
            control->DeleteRootQueueDiscOnDevice(device);
            old->Dispose();
        }
        DescribeQueueDisc(graph.topology.GetLinks()[link].rate, classes)
            .Install(device)
            .Get(0)
            ->AddPacketFilter(CreateObject<DscpFilter>(classes));
        // What waits in the device's own queue is beyond the reach of priority.
        if (PointerValue queue; device->GetAttributeFailSafe("TxQueue", queue))
        {
            queue.Get<QueueBase>()->SetMaxSize(QueueSize("1p"));
        }
    }
}

} // namespace
} // namespace detail

TcpHelper::TcpHelper(std::string congestionControl)
    : m_congestionControl(std::move(congestionControl))
{
    if (!m_congestionControl.empty())
    {
        detail::ResolveTcpAlgorithm(m_congestionControl);
    }
}

void
TcpHelper::UsePriorityQueues(uint32_t classes)
{
    NetworkConfig config;
    config.classes = classes;
    config.Check();
    m_classes = classes;
}

Ptr<Transport>
TcpHelper::Install(const NodeContainer& hosts, const HostSpec& spec) const
{
    for (uint32_t i = 0; i < hosts.GetN(); ++i)
    {
        if (!hosts.Get(i)->GetObject<Ipv4>() || !hosts.Get(i)->GetObject<TcpL4Protocol>())
        {
            throw Error(detail::Concat("node ",
                                       hosts.Get(i)->GetId(),
                                       " needs the Internet stack before it can be a host"));
        }
    }
    detail::ChannelGraph graph = detail::ReadChannels(hosts, spec);
    if (m_classes)
    {
        detail::InstallPriorityQueues(graph, *m_classes);
    }
    return CreateObject<TcpTransport>(
        std::make_unique<detail::TcpOwnNetwork>(std::move(graph), m_classes.value_or(1)),
        m_congestionControl);
}

} // namespace ns3::dml
