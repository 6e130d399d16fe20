// SPDX-License-Identifier: GPL-2.0-only

#include "dml-fluid-connection.h"

#include "ns3/dml-compat.h"
#include "ns3/dml-forwarding.h"
#include "ns3/dml-path-timing.h"
#include "ns3/simulator.h"

#include <algorithm>
#include <utility>

namespace ns3::dml::detail
{

FluidConnection::FluidConnection(const ConnectionSpec& spec,
                                 uint64_t id,
                                 const Ptr<FluidNetwork>& network,
                                 FluidTotals& past,
                                 Ticks flowletGap)
    : Connection(spec, network->GetFabric().GetConfig().classes),
      FluidFlow(id),
      m_network(network),
      m_config(network->GetFabric().GetConfig()),
      m_past(past),
      m_flowletGap(flowletGap),
      m_forward(network->GetFabric(),
                spec.source,
                spec.destination,
                GetConnectionKey(network->GetFabric(), spec),
                !network->GetFabric().GetForwarding().IsPerFlow()),
      m_back(network->GetFabric(),
             spec.destination,
             spec.source,
             GetConnectionKey(network->GetFabric(), spec, true),
             false),
      m_returnPath(m_back.GetPath()),
      m_links(FindLinks()),
      m_deliveryTimer(network->GetLane(), m_back.GetNic().context, [this](Ticks now) {
          Deliver(now);
      })
{
    trafficClass = spec.trafficClass;
    SetLinks(m_links);
}

LinkShares
FluidConnection::FindLinks() const
{
    if (m_flowletGap == NEVER)
    {
        return m_forward.GetLinks();
    }
    LinkShares links;
    for (const LinkId link : m_forward.GetPath())
    {
        links[link] = 1;
    }
    return links;
}

bool
FluidConnection::HasUnsent() const
{
    return m_underWay < m_messages.size();
}

void
FluidConnection::DoSend(uint64_t bytes, Callback onDelivered, Callback onAcknowledged)
{
    const bool wasIdle = !HasUnsent();
    if (wasIdle && m_network->GetLane().Now() - m_lastDeparture >= m_flowletGap)
    {
        m_forward.Choose(++m_flowlets);
        Reroute();
    }
    m_messages.Push({bytes, std::move(onDelivered), std::move(onAcknowledged), NEVER});
    if (wasIdle)
    {
        Load(BeginMessage());
        StartIfAble();
    }
}

void
FluidConnection::StartIfAble()
{
    if (HasUnsent() && !m_forward.IsCut() && !m_isHeld)
    {
        m_network->Start(*this);
    }
}

void
FluidConnection::HoldControl(bool isHeld)
{
    if (std::exchange(m_isHeld, isHeld) != isHeld)
    {
        isHeld ? m_network->Stop(*this) : StartIfAble();
    }
}

double
FluidConnection::BeginMessage()
{
    if (const uint64_t bytes = m_messages[m_underWay].bytes; bytes != m_shape.bytes)
    {
        const uint64_t packets = (bytes - 1) / m_config.payload + 1;
        const double wireBytes =
            static_cast<double>(bytes) + static_cast<double>(packets) * m_config.overhead;
        m_shape = {bytes, packets, (packets - 1) / m_config.ackEvery + 1, 8 * wireBytes, {}};
    }
    MarkWatched();
    return m_shape.wireBits;
}

void
FluidConnection::MarkWatched()
{
    // A byte further, so that rounding cannot leave the count short.
    const uint64_t end = m_sent.payload + m_shape.bytes;
    const uint64_t left = end - std::min(end - 1, GetWatched()) - 1;
    Mark(m_shape.wireBits * static_cast<double>(left) / static_cast<double>(m_shape.bytes));
}

void
FluidConnection::DoWatchSent()
{
    if (HasUnsent())
    {
        MarkWatched();
        m_network->FollowMark(*this);
    }
}

void
FluidConnection::PassMark()
{
    EndWatch();
}

double
FluidConnection::MeasureLatency() const
{
    // What a lone message takes beyond the time that it needs on the slowest link.
    const Topology& topology = m_network->GetFabric().GetTopologyNow();
    double slowest = std::numeric_limits<double>::infinity();
    for (const LinkId link : m_forward.GetPath())
    {
        slowest = std::min(slowest, topology.GetLinks()[link].rate);
    }
    const Time alone = GetLoneTransferTime(topology, m_forward.GetPath(), m_shape.bytes, m_config);
    return alone.GetDouble() - m_shape.wireBits / (slowest / TicksPerSecond());
}

double
FluidConnection::FinishMessage(Ticks now, double fraction)
{
    m_sent.payload += m_shape.bytes;
    m_sent.packets += m_shape.packets;
    m_sent.acks += m_shape.acks;
    m_lastDeparture = now;
    NoteBytesSent(m_sent.payload);
    if (!m_shape.latency)
    {
        m_shape.latency = MeasureLatency();
    }
    // A short message has less latency, but cannot overtake.
    m_lastArrival = std::max({m_lastArrival, now, now + RoundToTicks(fraction + *m_shape.latency)});
    m_messages[m_underWay].arrival = m_lastArrival;
    if (m_underWay++ == 0)
    {
        m_deliveryTimer.Set(m_lastArrival);
    }
    return HasUnsent() ? BeginMessage() : 0;
}

void
FluidConnection::Deliver(Ticks now)
{
    // The callback may close this connection, and the transport then forget it.
    const Ptr<FluidConnection> self(this);
    Message message = std::move(m_messages.front());
    m_messages.pop_front();
    if (--m_underWay > 0)
    {
        m_deliveryTimer.Set(m_messages.front().arrival);
    }
    if (message.onAcknowledged)
    {
        ScheduleAcknowledgement(std::move(message.onAcknowledged), now);
    }
    if (message.onDelivered)
    {
        message.onDelivered();
    }
}

void
FluidConnection::ScheduleAcknowledgement(Callback onAcknowledged, Ticks now)
{
    const double bitTicks = 8 * TicksPerSecond() * (m_config.overhead + ACK_HEADER_BYTES);
    Ticks arrival = now;
    for (const LinkId id : m_returnPath)
    {
        const LinkSpec& link = m_network->GetFabric().GetTopologyNow().GetLinks()[id];
        arrival += link.delay.GetTimeStep() + RoundToTicks(bitTicks / link.rate);
    }
    m_lastAcknowledgement = std::max(m_lastAcknowledgement, arrival);
    ScheduleActionOn(m_forward.GetNic().context,
                     TimeStep(m_lastAcknowledgement - now),
                     [self = Ptr<Connection>(this), callback = std::move(onAcknowledged)] {
                         if (!self->IsClosed())
                         {
                             callback();
                         }
                     });
}

void
FluidConnection::DoSetClass(uint32_t newClass)
{
    trafficClass = newClass;
    m_network->Reconsider(*this);
}

void
FluidConnection::DoSetRateLimit(double bitsPerSecond)
{
    limit = bitsPerSecond;
    m_network->Reconsider(*this);
}

void
FluidConnection::DoClose()
{
    m_sent = Count();
    m_network->Stop(*this);
    m_deliveryTimer.Cancel();
    m_underWay = 0;
    // The callbacks go last, since they may hold what holds this connection.
    CompactQueue<Message>().swap(m_messages);
}

void
FluidConnection::SetRoute(uint32_t route)
{
    m_forward.Choose(route);
    if (!IsClosed())
    {
        Reroute();
    }
}

LinkShares
FluidConnection::GetRouteLinks(uint32_t route) const
{
    return m_forward.GetLinks(route);
}

void
FluidConnection::Reroute()
{
    AddTo(m_past);
    m_sentByOldRoutes = Count();
    m_network->Stop(*this);
    m_forward.Update();
    m_back.Update();
    m_returnPath = m_back.GetPath();
    m_links = FindLinks();
    SetLinks(m_links);
    m_shape.latency.reset();
    StartIfAble();
}

bool
FluidConnection::IsStranded() const
{
    return HasUnsent() && m_forward.IsCut();
}

FluidConnection::Tally
FluidConnection::Count() const
{
    if (!HasUnsent())
    {
        return m_sent;
    }
    const double bitsSent = m_shape.wireBits - GetBitsLeft(m_network->GetLane().Now());
    const auto takeSent = [&](uint64_t whole) {
        const double part = static_cast<double>(whole) * std::max(0.0, bitsSent) / m_shape.wireBits;
        return part < static_cast<double>(whole) ? static_cast<uint64_t>(part) : whole;
    };
    return {m_sent.payload + takeSent(m_shape.bytes),
            m_sent.packets + takeSent(m_shape.packets),
            m_sent.acks + takeSent(m_shape.acks)};
}

void
FluidConnection::AddTo(FluidTotals& totals) const
{
    const Tally sent = Count();
    // Signed, since rounding can take a byte back.
    const auto payload = static_cast<int64_t>(sent.payload - m_sentByOldRoutes.payload);
    const auto packets = static_cast<int64_t>(sent.packets - m_sentByOldRoutes.packets);
    const auto acks = static_cast<int64_t>(sent.acks - m_sentByOldRoutes.acks);
    totals.transport.payloadBytes += payload;
    totals.transport.dataPackets += packets;
    for (const auto& [link, share] : m_links)
    {
        totals.linkBytes[link] +=
            share * static_cast<double>(payload + packets * m_config.overhead);
    }
    for (const LinkId link : m_returnPath)
    {
        totals.linkBytes[link] +=
            static_cast<double>(acks) * (m_config.overhead + ACK_HEADER_BYTES);
    }
}

const Path&
FluidConnection::GetReturnPath() const
{
    return m_returnPath;
}

const ConnectionSpec&
FluidConnection::GetTracedSpec() const
{
    return GetSpec();
}

LinkShares
FluidConnection::GetLinks() const
{
    return m_flowletGap == NEVER ? m_links : m_forward.GetLinks();
}

LinkShares
FluidConnection::GetAckLinks() const
{
    return m_network->DoAcksTakeCapacity() ? m_back.GetLinks() : LinkShares();
}

uint64_t
FluidConnection::GetBytesSent() const
{
    return Count().payload;
}

Time
FluidConnection::GetIdealTime(uint64_t bytes) const
{
    return GetLoneTransferTime(m_network->GetFabric().GetTopologyNow(),
                               m_forward.GetIdealPath(),
                               bytes,
                               m_config);
}

} // namespace ns3::dml::detail
