// SPDX-License-Identifier: GPL-2.0-only

#include "dml-carrier.h"

#include "ns3/dml-forwarding.h"
#include "ns3/dml-path-timing.h"
#include "ns3/dml-switch-port.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ns3::dml::detail
{

namespace
{

/// @param first Null-terminated.
double
SumTransits(Port* const* first, double wireBytes)
{
    double ticks = 0;
    for (; *first != nullptr; ++first)
    {
        ticks += (*first)->GetTransitTicks(wireBytes);
    }
    return ticks;
}

} // namespace

Carrier::Carrier(QueuePair& pair, std::function<void(Ticks)> onArrival)
    : m_pair(pair),
      m_fabric(pair.commons->fabric->GetCommons()),
      m_onArrival(std::move(onArrival)),
      m_payload(pair.GetControl().GetPath().payloadBytes),
      m_packetBytes(pair.GetControl().GetPath().wireBytes),
      m_timer(m_fabric.lane, pair.GetAckRoute().GetNic().context, [this](Ticks now) { Ring(now); })
{
}

void
Carrier::SurveyQueues()
{
    m_waitShares = {0};
    for (Port* const* port = m_pair.GetRoute().GetPorts() + 1; *port != nullptr; ++port)
    {
        // With none anywhere, the wait is put at the last port.
        const double bytes =
            static_cast<double>(static_cast<const SwitchPort*>(*port)->GetWaitingBytes()) +
            (port[1] == nullptr ? 1 : 0);
        m_waitShares.push_back(bytes / (*port)->GetRate());
    }
    const double sum = std::accumulate(m_waitShares.begin(), m_waitShares.end(), 0.0);
    for (double& share : m_waitShares)
    {
        share = sum > 0 ? share / sum : 0;
    }
}

void
Carrier::Start(Ticks since, double bitsPerSecond, Ticks wait)
{
    m_wait = static_cast<double>(wait);
    m_isOn = true;
    m_links = m_pair.GetLinks();
    m_ackLinks = m_pair.GetAckLinks();
    m_nicTicksPerByte = 8 * TicksPerSecond() / m_pair.GetRoute().GetNic().GetRate();
    m_ticksPerByte = 8 * TicksPerSecond() / bitsPerSecond;
    m_current.begin = m_current.end = m_pair.GetSender().GetBytesSent();
    m_queued = m_pair.GetBytesQueued();
    m_started = m_updated = std::min(since, m_fabric.lane.Now());
    m_progress = static_cast<double>(m_updated - since) / m_ticksPerByte;
    Update();
}

void
Carrier::SetWaits(std::vector<double> ticks)
{
    m_wait = std::accumulate(ticks.begin(), ticks.end(), 0.0);
    m_waitShares = std::move(ticks);
    for (double& share : m_waitShares)
    {
        share = m_wait > 0 ? share / m_wait : 0;
    }
}

void
Carrier::SetRate(double bitsPerSecond)
{
    if (8 * TicksPerSecond() / bitsPerSecond != m_ticksPerByte)
    {
        Update(bitsPerSecond);
    }
}

double
Carrier::GetAckBytes() const
{
    return m_packetBytes - m_payload + ACK_HEADER_BYTES;
}

void
Carrier::Update(std::optional<double> bitsPerSecond)
{
    Advance();
    if (bitsPerSecond)
    {
        m_ticksPerByte = 8 * TicksPerSecond() / *bitsPerSecond;
        Advance();
    }
    if (std::exchange(m_queued, m_pair.GetBytesQueued()) != m_pair.GetBytesQueued())
    {
        Advance();
    }
    Schedule();
}

uint64_t
Carrier::CountPackets(uint64_t bytes) const
{
    const auto payload = static_cast<uint64_t>(m_payload);
    return (bytes + payload - 1) / payload;
}

double
Carrier::GetLastPacketBytes(const Piece& piece) const
{
    const uint64_t bytes = piece.end - piece.begin;
    return static_cast<double>((bytes - 1) % static_cast<uint64_t>(m_payload) + 1) + m_packetBytes -
           m_payload;
}

double
Carrier::GetGoal() const
{
    const auto full = static_cast<double>(CountPackets(m_current.end - m_current.begin) - 1);
    return full * m_packetBytes +
           GetLastPacketBytes(m_current) * m_nicTicksPerByte / m_ticksPerByte;
}

double
Carrier::GetLatency(const Piece& piece) const
{
    Port* const* ports = m_pair.GetRoute().GetPorts();
    double latency = SumTransits(ports + 1, GetLastPacketBytes(piece));
    if (CountPackets(piece.end - piece.begin) > 1)
    {
        // A short last packet catches up with the full one before it, and then waits at each
        // switch.
        const double lead = m_packetBytes * (m_ticksPerByte - m_nicTicksPerByte);
        latency = std::max(latency, SumTransits(ports + 1, m_packetBytes) - lead);
    }
    return ports[0]->GetTransitTicks(0) + latency + m_wait;
}

void
Carrier::Advance()
{
    const Ticks now = m_fabric.lane.Now();
    m_progress += static_cast<double>(now - std::exchange(m_updated, now)) / m_ticksPerByte;
    while (m_current.begin < m_queued)
    {
        if (m_current.begin == m_current.end)
        {
            m_current.end = m_pair.GetSender().GetMessages().FindEnd(m_current.begin);
        }
        const double surplus = m_progress - GetGoal();
        if (surplus < 0 || std::isinf(m_ticksPerByte))
        {
            return;
        }
        if (listWaits)
        {
            SetWaits(listWaits());
        }
        const double ago = surplus * m_ticksPerByte;
        const double last = GetLastPacketBytes(m_current);
        m_current.lastLeft = now - std::llround(ago + last * m_nicTicksPerByte);
        m_lastArrival =
            std::max({m_lastArrival,
                      now,
                      now + static_cast<Ticks>(std::llround(GetLatency(m_current) - ago))});
        m_current.arrival = m_lastArrival;
        m_underWay.Push(Piece(m_current));
        m_progress = surplus - last * (1 - m_nicTicksPerByte / m_ticksPerByte);
        m_current.begin = m_current.end;
    }
    m_progress = std::min(m_progress, 0.0);
}

uint64_t
Carrier::CountStarted(double wireBytes) const
{
    return std::min(CountPackets(m_current.end - m_current.begin),
                    static_cast<uint64_t>(std::max(0.0, std::ceil(wireBytes / m_packetBytes))));
}

uint64_t
Carrier::GetBytesSent() const
{
    if (!m_isOn)
    {
        return 0;
    }
    const double progress =
        m_progress + static_cast<double>(m_fabric.lane.Now() - m_updated) / m_ticksPerByte;
    const double bytes = std::max(0.0, std::ceil(progress / m_packetBytes)) * m_payload;
    return m_current.begin +
           static_cast<uint64_t>(std::min(bytes, static_cast<double>(m_queued - m_current.begin)));
}

void
Carrier::Schedule()
{
    const Ticks now = m_fabric.lane.Now();
    Ticks next = m_acks.empty() ? NEVER : m_acks.front().second;
    const auto after = [&](double ticks) {
        // A timer cannot be taken back, and a run that gets stuck would end only at its time.
        const double horizon =
            std::max(1e-3 * TicksPerSecond(), static_cast<double>(now - m_started) / 32);
        if (ticks < static_cast<double>(LONGEST_TIME - now))
        {
            next = std::min(next, now + std::max<Ticks>(1, std::llround(std::min(ticks, horizon))));
        }
    };
    if (!m_underWay.empty())
    {
        next = std::min(next, m_underWay.front().arrival);
    }
    else if (m_isOn && m_current.begin < m_current.end)
    {
        after((GetGoal() - m_progress) * m_ticksPerByte + GetLatency(m_current));
    }
    if (listWaits && m_isOn && m_current.begin < m_current.end)
    {
        after((GetGoal() - m_progress) * m_ticksPerByte + 1);
    }
    if (const uint64_t watched = m_pair.GetWatched(); m_isOn && watched <= m_queued)
    {
        const uint64_t packets = CountPackets(watched - std::min(watched, m_current.begin));
        after(((static_cast<double>(packets) - 1) * m_packetBytes - m_progress) * m_ticksPerByte +
              1);
    }
    next == NEVER ? m_timer.Cancel() : m_timer.Set(next);
}

void
Carrier::Ring(Ticks now)
{
    // A callback may close the pair, and drop the last other reference.
    const Ptr<QueuePair> pair(&m_pair);
    std::optional<Ticks> lastLeft;
    if (m_isOn)
    {
        Advance();
        pair->NoteBytesSent(GetBytesSent());
    }
    for (; !m_underWay.empty() && m_underWay.front().arrival <= now; m_underWay.pop_front())
    {
        const double back = SumTransits(pair->GetAckRoute().GetPorts(), GetAckBytes());
        Credit(m_underWay.front().end);
        m_acks.Push({m_underWay.front().end, now + std::llround(back)});
        lastLeft = m_underWay.front().lastLeft;
    }
    uint64_t acknowledged = 0;
    for (; !m_acks.empty() && m_acks.front().second <= now; m_acks.pop_front())
    {
        acknowledged = m_acks.front().first;
    }
    Schedule();
    if (listWaits)
    {
        onDeparture();
    }
    if (lastLeft)
    {
        m_onArrival(now - *lastLeft);
        pair->GetReceiver().DeliverMessages();
    }
    if (acknowledged > 0 && !pair->IsClosed())
    {
        pair->GetSender().AcknowledgeSkipped(acknowledged);
    }
}

void
Carrier::Credit(uint64_t end)
{
    RdmaSender& sender = m_pair.GetSender();
    if (end <= sender.GetBytesSent())
    {
        return;
    }
    const uint64_t bytes = end - sender.GetBytesSent();
    const auto packets = static_cast<double>(CountPackets(bytes));
    const double overhead = m_packetBytes - m_payload;
    for (const auto& [links, wireBytes] :
         {std::pair(&m_links, static_cast<double>(bytes) + packets * overhead),
          std::pair(&m_ackLinks, std::ceil(packets * ackShare) * GetAckBytes())})
    {
        for (const auto& [link, share] : *links)
        {
            m_fabric.forwarding->GetPort(link).CreditBytes(std::llround(share * wireBytes));
        }
    }
    m_pair.commons->stats.skippedPackets += CountPackets(bytes);
    sender.SkipTo(end);
    m_pair.GetReceiver().SkipTo(end);
}

void
Carrier::CatchUp()
{
    if (!m_isOn)
    {
        return;
    }
    Update();
    const bool isLeaving = m_underWay.empty();
    const Piece& piece = isLeaving ? m_current : m_underWay.front();
    if (piece.begin < piece.end && isLeaving)
    {
        const double underWay =
            (GetLatency(piece) + m_packetBytes * m_nicTicksPerByte) / m_ticksPerByte;
        const uint64_t arrived = std::min(CountStarted(m_progress - underWay),
                                          CountPackets(piece.end - piece.begin) - 1);
        Credit(piece.begin + arrived * static_cast<uint64_t>(m_payload));
    }
    else if (piece.begin < piece.end)
    {
        const double left =
            static_cast<double>(piece.arrival - m_updated) / (m_packetBytes * m_ticksPerByte);
        const uint64_t packets = CountPackets(piece.end - piece.begin);
        const uint64_t arrived = packets - std::min(packets, static_cast<uint64_t>(left) + 1);
        Credit(piece.begin + arrived * static_cast<uint64_t>(m_payload));
    }
}

Ticks
Carrier::Stop()
{
    if (!m_isOn)
    {
        return 0;
    }
    CatchUp();
    m_isOn = false;
    bool isWhole = true;
    for (; !m_underWay.empty(); m_underWay.pop_front())
    {
        const Piece& piece = m_underWay.front();
        isWhole = isWhole && Materialize(piece,
                                         CountPackets(piece.end - piece.begin),
                                         static_cast<double>(m_updated - piece.lastLeft));
    }
    if (const uint64_t started = CountStarted(m_progress); started > 0 && isWhole)
    {
        const double beyond = m_progress - static_cast<double>(started - 1) * m_packetBytes;
        Materialize(m_current, started, beyond * m_ticksPerByte);
    }
    Schedule();
    const double bytes = static_cast<double>(CountStarted(m_progress)) * m_packetBytes - m_progress;
    return bytes > 0 ? m_updated + static_cast<Ticks>(std::min(bytes * m_ticksPerByte, 1e15)) : 0;
}

bool
Carrier::Materialize(const Piece& piece, uint64_t count, double lastLeftAgo)
{
    const uint64_t credited = m_pair.GetSender().GetBytesSent() - piece.begin;
    for (uint64_t packet = CountPackets(credited); packet < count; ++packet)
    {
        const auto later = static_cast<double>(count - 1 - packet);
        if (!Inject(lastLeftAgo + (later > 0 ? later * m_packetBytes * m_ticksPerByte : 0)))
        {
            return false;
        }
    }
    return true;
}

bool
Carrier::Inject(double age)
{
    Port* const* ports = m_pair.GetRoute().GetPorts();
    const Ticks now = m_fabric.lane.Now();
    age = std::min(age, SumTransits(ports, m_packetBytes) + m_wait);
    // It is on the wire of this hop, or has crossed it and waits for the next.
    size_t hop = 0;
    double onWire = age;
    bool isWaiting = false;
    while (!isWaiting && ports[hop + 1] != nullptr &&
           onWire >= ports[hop]->GetTransitTicks(m_packetBytes))
    {
        onWire -= ports[hop]->GetTransitTicks(m_packetBytes) +
                  (m_wait > 0 ? m_wait * m_waitShares[hop + 1] : 0);
        isWaiting = onWire < 0;
        hop += isWaiting ? 0 : 1;
    }
    // A burst that took no notice of a pause could overrun the headroom.
    Port& port = *ports[hop];
    if (isWaiting && static_cast<SwitchPort&>(port.GetPeer()).IsPausing())
    {
        return false;
    }
    Frame* frame = m_pair.GetSender().MakePacket(now - static_cast<Ticks>(age));
    std::for_each(ports, ports + hop + (isWaiting ? 1 : 0), [frame](Port* passed) {
        passed->CreditBytes(frame->wireBytes);
    });
    frame->route = frame->route != nullptr ? ports + hop + 1 : nullptr;
    if (isWaiting)
    {
        frame->handler = &port.GetPeer();
        frame->handler->Handle(frame, now);
    }
    else
    {
        // It must not arrive in the past.
        onWire = std::min(onWire, port.GetTransitTicks(frame->wireBytes) - 2);
        port.Transmit(frame, now - static_cast<Ticks>(std::max(onWire, 0.0)));
    }
    return true;
}

void
Carrier::Close()
{
    CatchUp();
    m_isOn = false;
    m_underWay.clear();
    m_acks.clear();
    m_timer.Cancel();
}

} // namespace ns3::dml::detail
