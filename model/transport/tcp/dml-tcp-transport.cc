// SPDX-License-Identifier: GPL-2.0-only

#include "dml-tcp-transport.h"

#include "dml-tcp-algorithms.h"
#include "dml-tcp-connection.h"
#include "dml-tcp-fabric-network.h"

#include "ns3/boolean.h"
#include "ns3/dml-path-timing.h"
#include "ns3/dml-pause-cycle.h"
#include "ns3/simulator.h"
#include "ns3/uinteger.h"

#include <algorithm>
#include <utility>

namespace ns3::dml
{

/// Well short of the half of TCP's sequence space within which its comparisons hold.
constexpr uint32_t MOST_TCP_BUFFER = 1 << 28;

NS_OBJECT_ENSURE_REGISTERED(TcpTransport);

TypeId
TcpTransport::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::TcpTransport")
            .SetParent<Transport>()
            .SetGroupName("Dml")
            .AddAttribute("MinTimeout",
                          "The least time before a retransmission; four RTTs if that is longer.",
                          TimeValue(MilliSeconds(5)),
                          MakeTimeAccessor(&TcpTransport::m_leastTimeout),
                          MakeTimeChecker(MicroSeconds(1), Seconds(60)))
            .AddAttribute("RetryLimit",
                          "Timeouts in a row, each twice as long, after which a sender gives up.",
                          UintegerValue(20),
                          MakeUintegerAccessor(&TcpTransport::m_retryLimit),
                          MakeUintegerChecker<uint32_t>(1, 24))
            .AddAttribute("InitialWindow",
                          "In segments.",
                          UintegerValue(10),
                          MakeUintegerAccessor(&TcpTransport::m_initialSegments),
                          MakeUintegerChecker<uint32_t>(1, 4096))
            .AddAttribute("BufferSize",
                          "Of each socket, in bytes, which bounds the window. 0 for four "
                          "bandwidth-delay products, and at least 4 MiB.",
                          UintegerValue(0),
                          MakeUintegerAccessor(&TcpTransport::m_bufferBytes),
                          MakeUintegerChecker<uint32_t>(0, MOST_TCP_BUFFER))
            .AddAttribute("SmallQueue",
                          "On the fabric, the most segments of a connection that wait at its NIC. "
                          "With 0 the whole window may wait there, and is marked as in a switch.",
                          UintegerValue(4),
                          MakeUintegerAccessor(&TcpTransport::m_smallQueue),
                          MakeUintegerChecker<uint32_t>(0, 4096))
            .AddAttribute("SlowStartAfterIdle",
                          "Whether the window halves for each retransmission timeout of idleness, "
                          "down to the initial one, as under Linux's tcp_slow_start_after_idle.",
                          BooleanValue(true),
                          MakeBooleanAccessor(&TcpTransport::m_restartsAfterIdle),
                          MakeBooleanChecker())
            .AddAttribute("UseEcn",
                          "Whether algorithms that react to loss, such as Reno and CUBIC, react to "
                          "marks in the same way. DCTCP always uses ECN.",
                          BooleanValue(true),
                          MakeBooleanAccessor(&TcpTransport::m_useEcn),
                          MakeBooleanChecker());
    return tid;
}

TcpTransport::TcpTransport(const Ptr<Fabric>& fabric)
    : TcpTransport(std::make_unique<detail::TcpFabricNetwork>(fabric),
                   fabric->GetConfig().congestionControl)
{
}

TcpTransport::TcpTransport(std::unique_ptr<detail::TcpNetwork> network,
                           const std::string& congestionControl)
    : Transport(network->GetFabric()),
      m_algorithm(detail::ResolveTcpAlgorithm(congestionControl.empty() ? DEFAULT_CONGESTION_CONTROL
                                                                        : congestionControl)),
      m_commons(Create<detail::TcpCommons>())
{
    m_commons->network = std::move(network);
    m_commons->rateTrace = &m_rateTrace;
    m_commons->windowTrace = &m_windowTrace;
    // Sockets call back into the connections, whether or not the user still holds the transport.
    Simulator::ScheduleDestroy(&TcpTransport::Dispose, Ptr<TcpTransport>(this));
}

TcpTransport::~TcpTransport() = default;

void
TcpTransport::DoDispose()
{
    m_commons->isLive = false;
    for (const Ptr<detail::TcpConnection>& connection : std::exchange(m_connections, {}))
    {
        connection->Close();
    }
    Transport::DoDispose();
}

detail::TcpSettings
TcpTransport::ChooseSettings(const detail::TcpRoute& route) const
{
    detail::Path back;
    for (const LinkId link : route.path)
    {
        back.push_back(Topology::Reverse(link));
    }
    const PathInfo path = detail::DescribePath(GetTopology(), route.path, back, route.framing);
    const double product = path.bottleneckRate / 8 * path.baseRtt.GetSeconds();
    const auto fitting =
        static_cast<uint32_t>(std::clamp<double>(4 * product, 4 << 20, MOST_TCP_BUFFER));

    detail::TcpSettings settings;
    settings.segmentBytes = route.framing.payload;
    settings.bufferBytes =
        std::max(m_bufferBytes > 0 ? m_bufferBytes : fitting, 4 * settings.segmentBytes);
    settings.initialSegments = m_initialSegments;
    settings.retryLimit = m_retryLimit;
    settings.leastTimeout = std::max(m_leastTimeout, path.baseRtt * 4);
    settings.lineRate = path.lineRate;
    settings.useEcn = m_useEcn;
    settings.restartsAfterIdle = m_restartsAfterIdle;
    settings.smallQueue = m_smallQueue;
    return settings;
}

Ptr<Connection>
TcpTransport::ConnectHosts(const ConnectionSpec& spec)
{
    const TypeId algorithm = spec.congestionControl.empty()
                                 ? m_algorithm
                                 : detail::ResolveTcpAlgorithm(spec.congestionControl);
    ForgetClosedConnections();

    const detail::TcpRoute route = m_commons->network->FindRoute(spec);
    const auto connection = Create<detail::TcpConnection>(spec, m_commons, route);
    m_connections.push_back(connection);
    connection->Open(algorithm, ChooseSettings(route));
    return connection;
}

void
TcpTransport::ForgetClosedConnections()
{
    // Only each time that their number has doubled, so that connecting takes constant time.
    if (m_connections.size() > 2 * m_connectionsAfterSweep)
    {
        const auto isClosed = [](const auto& connection) { return connection->IsClosed(); };
        m_connections.erase(std::remove_if(m_connections.begin(), m_connections.end(), isClosed),
                            m_connections.end());
        m_connectionsAfterSweep = m_connections.size();
    }
}

std::string
TcpTransport::DescribeStall() const
{
    // First, since a deadlock makes senders give up too.
    const Ptr<Fabric> fabric = GetFabric();
    std::string stall = fabric ? detail::DescribePauseCycle(*PeekPointer(fabric)) : "";
    for (size_t i = 0; stall.empty() && i < m_connections.size(); ++i)
    {
        stall = m_connections[i]->DescribeStall();
    }
    return stall;
}

const Topology&
TcpTransport::GetTopology() const
{
    return m_commons->network->GetTopology();
}

Ptr<Fabric>
TcpTransport::GetFabric() const
{
    return m_commons->network->GetFabric();
}

Ptr<Node>
TcpTransport::GetNode(NodeId host) const
{
    GetTopology().RequireHost(host, "host");
    return m_commons->network->GetNode(host);
}

uint32_t
TcpTransport::GetClassCount() const
{
    return m_commons->network->GetClassCount();
}

TransportStats
TcpTransport::GetStats() const
{
    return m_commons->stats;
}

LinkStats
TcpTransport::GetLinkStats(LinkId link) const
{
    return m_commons->network->GetLinkStats(link);
}

} // namespace ns3::dml
