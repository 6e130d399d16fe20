// SPDX-License-Identifier: GPL-2.0-only

#include "dml-rdma-transport.h"

#include "dml-queue-pair.h"

#include "ns3/dml-aggregator-pool.h"
#include "ns3/dml-error.h"
#include "ns3/dml-forwarding.h"
#include "ns3/dml-pause-cycle.h"
#include "ns3/dml-switch-port.h"
#include "ns3/simulator.h"
#include "ns3/uinteger.h"

#include <algorithm>
#include <utility>

namespace ns3::dml
{

NS_OBJECT_ENSURE_REGISTERED(RdmaTransport);

TypeId
RdmaTransport::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::RdmaTransport")
            .SetParent<Transport>()
            .SetGroupName("Dml")
            .AddAttribute("MinTimeout",
                          "The least time before a retransmission; four RTTs if that is longer.",
                          TimeValue(MilliSeconds(1)),
                          MakeTimeAccessor(&RdmaTransport::m_leastTimeout),
                          MakeTimeChecker(MicroSeconds(1), Seconds(100)))
            .AddAttribute("RetryLimit",
                          "Timeouts in a row, on a link that loses most packets, after which a "
                          "sender gives up.",
                          UintegerValue(100),
                          MakeUintegerAccessor(&RdmaTransport::m_retryLimit),
                          MakeUintegerChecker<uint32_t>(0, 1'000'000));
    return tid;
}

RdmaTransport::RdmaTransport(const Ptr<Fabric>& fabric)
    : Transport(fabric),
      m_commons(Create<detail::QueuePairCommons>())
{
    m_commons->fabric = fabric;
    m_commons->scale = NetworkScale(fabric->GetTopology(), fabric->GetConfig());
    m_aggregators =
        std::make_unique<detail::AggregatorPool>(fabric, m_commons->scale.rtt, m_commons->stats);
    ResolveControl("");
    fabric->TraceConnectWithoutContext("Reroute", MakeCallback(&RdmaTransport::Reroute, this));
    fabric->GetCommons().onChange = [this] {
        TellOpenPairs(&detail::QueuePair::NoteNetworkChange);
    };
    fabric->TraceConnectWithoutContext("Fault", MakeCallback(&RdmaTransport::NoteFault, this));
    m_commons->rateTrace = &m_rateTrace;
    m_commons->windowTrace = &m_windowTrace;
    // Frames point to the queue pairs, whether or not the user still holds the transport.
    Simulator::ScheduleDestroy(&RdmaTransport::Dispose, Ptr<RdmaTransport>(this));
}

RdmaTransport::~RdmaTransport() = default;

void
RdmaTransport::DoDispose()
{
    for (const Ptr<detail::QueuePair>& pair : m_pairs)
    {
        pair->Close();
    }
    detail::Forwarding& forwarding = m_commons->fabric->GetForwarding();
    for (LinkId link = 0; link < GetTopology().GetLinks().size(); ++link)
    {
        if (auto* port = dynamic_cast<detail::SwitchPort*>(&forwarding.GetPort(link)))
        {
            port->ClearHooks();
        }
    }
    m_pairs.clear();
    m_commons->receiverHooks.clear();
    m_aggregators->Close();
    m_commons->makeWatcher = nullptr;
    m_commons->fabric->GetCommons().onChange = nullptr;
    Transport::DoDispose();
}

TypeId
RdmaTransport::ResolveControl(const std::string& name) const
{
    const std::string& chosen =
        name.empty() ? m_commons->fabric->GetConfig().congestionControl : name;
    return detail::Resolve<CongestionControl>(chosen.empty() ? DEFAULT_CONGESTION_CONTROL : chosen,
                                              "cc");
}

Ptr<Connection>
RdmaTransport::ConnectHosts(const ConnectionSpec& spec)
{
    const NetworkConfig& config = m_commons->fabric->GetConfig();
    const TypeId control = ResolveControl(spec.congestionControl);
    m_commons->retransmit = {m_leastTimeout.GetTimeStep(),
                             m_retryLimit,
                             config.pfc || (config.trimming && config.IsSelective())};
    ForgetClosedPairs();
    // That many take about a megabyte, which fills the cache of one core.
    constexpr size_t MOST_CACHED_PAIRS = 512;
    m_commons->fabric->GetCommons().lane.SetDeepFetch(m_pairs.size() > MOST_CACHED_PAIRS);

    return m_pairs.emplace_back(
        Create<detail::QueuePair>(spec,
                                  m_commons,
                                  detail::Instantiate<CongestionControl>(control)));
}

void
RdmaTransport::Reroute()
{
    TellOpenPairs(&detail::QueuePair::Reroute);
    m_aggregators->Reroute();
}

detail::AggregatorPool*
RdmaTransport::GetAggregators() const
{
    return m_aggregators.get();
}

void
RdmaTransport::NoteFault(const LinkFault& /*fault*/)
{
    TellOpenPairs(&detail::QueuePair::NoteNetworkChange);
}

detail::QueuePairCommons&
RdmaTransport::GetCommons() const
{
    return *m_commons;
}

void
RdmaTransport::TellOpenPairs(void (detail::QueuePair::*news)())
{
    for (const Ptr<detail::QueuePair>& pair : m_pairs)
    {
        if (!pair->IsClosed())
        {
            (*pair.*news)();
        }
    }
}

void
RdmaTransport::ForgetClosedPairs()
{
    // Only each time that their number has doubled, so that connecting takes constant time.
    if (m_pairs.size() > 2 * m_pairsAfterSweep)
    {
        const auto isGone = [](const Ptr<detail::QueuePair>& pair) {
            return pair->IsClosed() && !pair->HasFramesInFlight();
        };
        m_pairs.erase(std::remove_if(m_pairs.begin(), m_pairs.end(), isGone), m_pairs.end());
        m_pairsAfterSweep = m_pairs.size();
    }
}

std::string
RdmaTransport::DescribeStall() const
{
    for (const Ptr<detail::QueuePair>& pair : m_pairs)
    {
        if (std::string stall = pair->DescribeStall(); !stall.empty())
        {
            return stall;
        }
    }
    const std::string stall = m_aggregators->DescribeStall();
    return stall.empty() ? detail::DescribePauseCycle(*m_commons->fabric) : stall;
}

Ptr<Fabric>
RdmaTransport::GetFabric() const
{
    return m_commons->fabric;
}

const Topology&
RdmaTransport::GetTopology() const
{
    return m_commons->fabric->GetTopology();
}

Ptr<Node>
RdmaTransport::GetNode(NodeId host) const
{
    GetTopology().RequireHost(host, "host");
    return m_commons->fabric->GetNodes().Get(host);
}

uint32_t
RdmaTransport::GetClassCount() const
{
    return m_commons->fabric->GetConfig().classes;
}

TransportStats
RdmaTransport::GetStats() const
{
    return m_commons->stats;
}

LinkStats
RdmaTransport::GetLinkStats(LinkId link) const
{
    return m_commons->fabric->GetDevice(link)->GetStats();
}

} // namespace ns3::dml
