// SPDX-License-Identifier: GPL-2.0-only

#include "dml-packet-flow.h"

#include "dml-forwarding.h"
#include "dml-internet.h"
#include "dml-switch-port.h"

#include <algorithm>
#include <utility>

namespace ns3::dml::detail
{

constexpr double MARK_REFERENCE_RATE = 10e9;

double
ScaleMarkThreshold(double bytesAt10Gbps, double rate)
{
    return bytesAt10Gbps * std::max(1.0, rate / MARK_REFERENCE_RATE);
}

PacketFlow::PacketFlow(PacketCommons& commons,
                       NodeId source,
                       NodeId destination,
                       FlowKey key,
                       uint64_t number)
    : m_commons(commons),
      m_ports(commons.fabric->GetCommons()),
      m_number(number)
{
    dataSource = source;
    dataDestination = destination;
    flowHash = key.hash;
    if (!std::exchange(m_ports.hasPacketFlows, true))
    {
        m_ports.NoteChange();
    }
    if (key.nics)
    {
        m_route.emplace(*commons.fabric,
                        source,
                        destination,
                        key,
                        !m_ports.forwarding->IsPerFlow());
    }
    Reroute();
}

void
PacketFlow::Reroute()
{
    if (m_route)
    {
        m_route->Update();
        nics = m_route->GetNics();
        MoveTo(m_route->GetNic(), m_queue);
    }
}

void
PacketFlow::MoveTo(HostPort& nic, uint8_t queue)
{
    if (&nic == m_nic && queue == m_queue)
    {
        return;
    }
    if (m_nic != nullptr)
    {
        m_nic->Withdraw(*this);
        *m_backlog -= m_waitingBytes;
    }
    m_nic = &nic;
    m_queue = queue;
    m_backlog = &m_commons.backlogs[{nic.GetLink(), queue}];
    *m_backlog += m_waitingBytes;
    if (!m_waiting.IsEmpty())
    {
        nic.Offer(*this, queue, m_ports.lane.Now());
    }
}

void
PacketFlow::SetClass(uint32_t trafficClass)
{
    const auto queue = static_cast<uint8_t>(FIRST_DATA_QUEUE + trafficClass);
    if (m_nic == nullptr || queue == latestQueue)
    {
        return;
    }
    const bool overtakes = queue < std::exchange(latestQueue, queue) && m_dataFrames > 0;
    MoveTo(*m_nic, queue);
    if (overtakes)
    {
        Forwarding& forwarding = *m_ports.forwarding;
        for (const auto& used : forwarding.GetRouter().Spread(nics))
        {
            if (auto* port = dynamic_cast<SwitchPort*>(&forwarding.GetPort(used.first)))
            {
                port->Promote(*this, m_ports.lane.Now());
            }
        }
    }
}

bool
PacketFlow::Send(const Ptr<Packet>& packet, const PacketSummary& summary)
{
    if (m_nic == nullptr)
    {
        return false;
    }
    const Ticks now = m_ports.lane.Now();
    // An ACK must not overtake its own flow's data: ns-3 discards a segment whose ACK is old.
    if (summary.isBareAck && m_dataFrames == 0)
    {
        m_nic->SendControl(MakeFrame(packet, summary, CONTROL_QUEUE), now);
        return true;
    }
    if (!summary.isBareAck)
    {
        SetClass(GetClassOfDscp(summary.dscp, m_ports.config.classes));
    }
    if (summary.ecnCapable && !ecn)
    {
        const double step = m_commons.markThreshold;
        ecn = EcnProfile{step, step, 1, MARK_REFERENCE_RATE};
    }
    Frame* frame = MakeFrame(packet, summary, m_queue);
    if (m_waitingBytes + frame->wireBytes > m_commons.nicBuffer)
    {
        m_nic->Drop(frame, DropReason::BufferFull, now);
        return false;
    }
    m_waiting.Push(frame);
    ++m_waitingFrames;
    m_waitingBytes += frame->wireBytes;
    *m_backlog += frame->wireBytes;
    if (!IsOffered())
    {
        m_nic->OfferAtOnce(*this, m_queue, now);
    }
    return true;
}

Frame*
PacketFlow::MakeFrame(const Ptr<Packet>& packet, const PacketSummary& summary, uint8_t queue)
{
    Frame* frame = m_ports.frames.Take();
    m_ports.frames.GetExtras(*frame).packet = packet;
    frame->route = m_route->GetSwitchPorts();
    frame->owner = this;
    frame->sequence = summary.sequence;
    frame->sentAt = m_ports.lane.Now();
    frame->wireBytes =
        std::max(packet->GetSize() + m_ports.config.overhead, TCP_IP_HEADER_BYTES + 1) -
        TCP_IP_HEADER_BYTES;
    frame->payloadBytes = summary.payloadBytes;
    frame->kind = FrameKind::Packet;
    frame->queue = queue;
    frame->hooked = false;
    frame->marked = false;
    frame->requestsAck = false;
    frame->startsRun = false;
    frame->hasSack = false;
    frame->path = 0;
    ++(queue == CONTROL_QUEUE ? m_controlFrames : m_dataFrames);
    return frame;
}

Ptr<Packet>
PacketFlow::Release(Frame* frame)
{
    --(frame->queue == CONTROL_QUEUE ? m_controlFrames : m_dataFrames);
    Ptr<Packet> packet = std::exchange(m_ports.frames.GetExtras(*frame).packet, nullptr);
    m_ports.frames.Give(frame);
    return packet;
}

void
PacketFlow::TakeTurn(Ticks now)
{
    Frame* frame = m_waiting.Pop();
    --m_waitingFrames;
    m_waitingBytes -= frame->wireBytes;
    *m_backlog -= frame->wireBytes;
    frame->queue = m_queue;
    frame->route = m_route->GetSwitchPorts();
    // Nothing else would stop the window of an unlimited flow whose own NIC is its bottleneck.
    frame->marked = ecn && !m_onRoom &&
                    static_cast<double>(*m_backlog) >
                        ScaleMarkThreshold(m_commons.markThreshold, m_nic->GetRate());
    if (frame->marked)
    {
        m_nic->CountMark(*frame);
    }
    m_nic->Transmit(frame, now);
    if (!m_waiting.IsEmpty() && !IsOffered())
    {
        m_nic->Offer(*this, m_queue, now);
    }
    if (m_onRoom && m_waitingFrames == m_frameLimit / 2)
    {
        m_onRoom();
    }
}

void
PacketFlow::LimitBacklog(uint32_t frames, std::function<void()> onRoom)
{
    m_frameLimit = frames;
    m_onRoom = std::move(onRoom);
}

void
PacketFlow::DropBacklog()
{
    if (!m_waiting.IsEmpty())
    {
        m_nic->Withdraw(*this);
        *m_backlog -= std::exchange(m_waitingBytes, 0);
    }
    while (!m_waiting.IsEmpty())
    {
        Release(m_waiting.Pop());
    }
    m_waitingFrames = 0;
}

bool
PacketFlow::HasFrames() const
{
    return m_dataFrames + m_controlFrames > 0;
}

void
PacketFlow::Deliver(Frame* frame, Ticks /*now*/)
{
    const LinkId link = static_cast<Port*>(frame->handler)->GetLink();
    const bool marked = frame->marked;
    const Ptr<Packet> packet = Release(frame);
    const Fabric& fabric = *m_commons.fabric;
    // Last, since a reply may have this flow swept away.
    fabric.GetDevice(link)->Receive(marked ? CopyWithMark(*packet) : packet,
                                    fabric.GetDevice(Topology::Reverse(link))->GetAddress());
}

void
PacketFlow::Discard(Frame* frame, DropReason /*reason*/, Ticks /*now*/)
{
    Release(frame);
}

void
PacketFlow::Describe(Frame& frame, FrameInfo& info) const
{
    const Ptr<Packet>& packet = m_ports.frames.GetExtras(frame).packet;
    info.connection = m_number;
    info.packet = frame.marked ? CopyWithMark(*packet) : packet;
    info.ecnCapable = Summarize(*packet).value_or(PacketSummary()).ecnCapable;
}

Frame*
PacketFlow::MakeFeedback(Frame& /*data*/)
{
    return nullptr;
}

} // namespace ns3::dml::detail
