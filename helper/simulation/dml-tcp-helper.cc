// SPDX-License-Identifier: GPL-2.0-only

#include "dml-tcp-helper.h"

#include "dml-priority-queues.h"

#include "ns3/dml-error.h"
#include "ns3/dml-tcp-algorithms.h"
#include "ns3/dml-tcp-own-network.h"
#include "ns3/ipv4.h"
#include "ns3/tcp-l4-protocol.h"

namespace ns3::dml
{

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
