// SPDX-License-Identifier: GPL-2.0-only

#include "dml-queue-pair.h"

#include "ns3/dml-forwarding.h"
#include "ns3/dml-path-timing.h"
#include "ns3/dml-switch-port.h"

namespace ns3::dml::detail
{

QueuePair::QueuePair(const ConnectionSpec& spec,
                     const Ptr<QueuePairCommons>& shared,
                     const Ptr<CongestionControl>& control)
    : Connection(spec, shared->fabric->GetConfig().classes),
      commons(shared),
      m_fabric(shared->fabric->GetCommons()),
      m_control(control),
      m_forward(*shared->fabric,
                spec.source,
                spec.destination,
                GetConnectionKey(*shared->fabric, spec),
                !m_fabric.forwarding->IsPerFlow()),
      m_back(*shared->fabric,
             spec.destination,
             spec.source,
             GetConnectionKey(*shared->fabric, spec, true),
             false),
      m_receiver(*this, m_back, *control),
      m_sender(*this, m_forward, *control, DescribeOwnPath()),
      m_id(shared->pairsMade++)
{
    dataSource = spec.source;
    dataDestination = spec.destination;
    flowHash = m_forward.GetHash();
    nics = m_forward.GetNics();
    AssessRisk();
    ecn = control->GetEcnProfile();
    (*commons->rateTrace)(GetSpec(), control->GetRate());
    if (commons->makeWatcher)
    {
        watcher = commons->makeWatcher(*this);
    }
}

void
QueuePair::DoSend(uint64_t bytes, Callback onDelivered, Callback onAcknowledged)
{
    m_receiver.Post(bytes, std::move(onDelivered));
    m_sender.Post(bytes, std::move(onAcknowledged));
}

PathInfo
QueuePair::DescribeOwnPath() const
{
    PathInfo path = DescribePath(commons->fabric->GetTopology(),
                                 m_forward.GetNominalPath(),
                                 m_back.GetNominalPath(),
                                 m_fabric.config);
    path.networkRtt = std::max(path.baseRtt, commons->scale.rtt);
    path.hasTrimming = m_fabric.config.trimming && !m_fabric.config.pfc;
    return path;
}

void
QueuePair::Deliver(Frame* frame, Ticks now)
{
    if (IsClosed())
    {
        Release(frame);
        return;
    }
    switch (frame->kind)
    {
    case FrameKind::Data:
        m_receiver.Receive(frame, now);
        return;
    case FrameKind::Trimmed:
        m_receiver.ReceiveHeader(frame, now);
        return;
    case FrameKind::Request:
        m_receiver.ReceiveRequest(*frame);
        break;
    case FrameKind::Feedback:
        m_control->OnFeedback(PacketField(*frame, m_fabric.frames));
        break;
    case FrameKind::Nack:
        m_sender.ReceiveNack(*frame, now);
        break;
    case FrameKind::Credit:
        m_sender.ReceiveCredit(*frame, now);
        break;
    default:
        m_sender.ReceiveAck(*frame, now);
    }
    // The frame counts as in flight until the end, so that a callback cannot free this object.
    Release(frame);
}

void
QueuePair::SendControl(FrameKind kind, int64_t total, const PairRoute& route, bool requestsAnswer)
{
    Frame* frame = TakeFrame();
    frame->route = route.GetSwitchPorts();
    frame->sequence = total;
    frame->wireBytes = m_fabric.config.overhead + ACK_HEADER_BYTES;
    frame->kind = kind;
    frame->queue = CONTROL_QUEUE;
    frame->hooked = false;
    frame->requestsAck = requestsAnswer;
    route.GetNic().SendControl(frame, m_fabric.lane.Now());
}

Frame*
QueuePair::MakeCopy(Frame& data)
{
    Frame* frame = TakeFrame();
    m_fabric.frames.Copy(data, *frame);
    return frame;
}

void
QueuePair::PrefetchFor(const Frame& frame) const
{
    if (frame.kind == FrameKind::Data)
    {
        Prefetch(this);
        Prefetch(&m_framesInFlight);
        Prefetch(&m_back);
        Prefetch(&m_receiver, sizeof(m_receiver));
        Prefetch(PeekPointer(m_control));
        Prefetch(m_back.GetPorts());
    }
    else
    {
        m_sender.PrefetchForAck();
    }
    if (frame.route == nullptr || frame.hasSack)
    {
        m_fabric.frames.PrefetchSack(frame);
    }
}

void
QueuePair::Discard(Frame* frame, DropReason /*reason*/, Ticks /*now*/)
{
    Release(frame);
}

Frame*
QueuePair::MakeFeedback(Frame& data)
{
    Frame* frame = TakeFrame();
    frame->route = nullptr;
    frame->sequence = data.sequence;
    frame->wireBytes = data.wireBytes - data.payloadBytes + ACK_HEADER_BYTES;
    frame->kind = FrameKind::Feedback;
    frame->queue = CONTROL_QUEUE;
    frame->hooked = false;
    frame->requestsAck = false;
    m_fabric.frames.GetExtras(*frame).field = m_fabric.frames.GetExtras(data).field;
    return frame;
}

void
QueuePair::Describe(Frame& frame, FrameInfo& info) const
{
    info.connection = m_id;
    if (frame.kind != FrameKind::Request && frame.kind != FrameKind::Credit)
    {
        m_sender.GetMessages().Locate(frame.sequence, m_fabric.config.payload, info);
    }
}

void
QueuePair::DoSetClass(uint32_t trafficClass)
{
    const uint8_t before = m_sender.GetQueue();
    latestQueue = FIRST_DATA_QUEUE + trafficClass;
    // Packets left behind in the old class could starve there, and the message with them.
    if (latestQueue < before && HasFramesInFlight())
    {
        for (const auto& [link, share] : GetLinks())
        {
            if (auto* port = dynamic_cast<SwitchPort*>(&m_fabric.forwarding->GetPort(link)))
            {
                port->Promote(*this, m_fabric.lane.Now());
            }
        }
    }
    m_sender.SetQueue(latestQueue);
    Tell(&PairWatcher::OnSteer);
}

void
QueuePair::DoSetRateLimit(double bitsPerSecond)
{
    const bool isNew = bitsPerSecond != m_sender.GetRateLimit();
    m_sender.SetRateLimit(bitsPerSecond);
    if (isNew)
    {
        Tell(&PairWatcher::OnSteer);
    }
}

void
QueuePair::DoSetWeight(double weight)
{
    if (std::exchange(m_weight, weight) != weight)
    {
        Tell(&PairWatcher::OnSteer);
    }
}

void
QueuePair::DoWatchSent()
{
    Tell(&PairWatcher::OnWatch);
}

void
QueuePair::Tell(void (PairWatcher::*news)()) const
{
    if (watcher)
    {
        (*watcher.*news)();
    }
}

void
QueuePair::DoClose()
{
    Tell(&PairWatcher::OnClose);
    m_sender.Close();
    m_receiver.Close();
}

void
QueuePair::Reroute()
{
    Tell(&PairWatcher::OnNetworkChange);
    m_sender.Reroute(m_back.Update());
    m_receiver.FollowNic();
    NoteNetworkChange();
}

void
QueuePair::NoteNetworkChange()
{
    AssessRisk();
    Tell(&PairWatcher::OnNetworkChange);
}

void
QueuePair::AssessRisk()
{
    if (!m_fabric.hasRiskyLink)
    {
        return;
    }
    LinkRisk risk = LinkRisk::None;
    for (const LinkShares& links : {GetLinks(), GetAckLinks()})
    {
        for (const auto& [link, share] : links)
        {
            risk = std::max(risk, m_fabric.forwarding->GetPort(link).GetPeer().GetRisk());
        }
    }
    m_sender.SetRisk(risk);
}

void
QueuePair::HoldControl(bool isHeld)
{
    m_sender.HoldControl(isHeld);
}

uint64_t
QueuePair::GetBytesSent() const
{
    return std::max(m_sender.GetBytesSent(), watcher ? watcher->GetBytesSent() : 0);
}

SkipError
QueuePair::GetSkipError() const
{
    return watcher ? watcher->GetError() : SkipError();
}

std::string
QueuePair::DescribeStall() const
{
    return m_sender.DescribeStall();
}

Time
QueuePair::GetIdealTime(uint64_t bytes) const
{
    return GetLoneTransferTime(commons->fabric->GetTopologyNow(),
                               m_forward.GetIdealPath(),
                               bytes,
                               m_fabric.config);
}

Frame*
QueuePair::TakeFrame()
{
    ++m_framesInFlight;
    Frame* frame = m_fabric.frames.Take();
    frame->owner = this;
    frame->marked = false;
    return frame;
}

void
QueuePair::Release(Frame* frame)
{
    m_fabric.frames.Give(frame);
    --m_framesInFlight;
}

LinkShares
QueuePair::GetLinks() const
{
    return m_forward.GetLinks();
}

LinkShares
QueuePair::GetAckLinks() const
{
    return m_back.GetLinks();
}

bool
QueuePair::HasFramesInFlight() const
{
    return m_framesInFlight > 0;
}

void
QueuePair::SetRoute(uint32_t route)
{
    m_forward.Choose(route);
    if (!IsClosed())
    {
        Reroute();
    }
}

LinkShares
QueuePair::GetRouteLinks(uint32_t route) const
{
    return m_forward.GetLinks(route);
}

bool
QueuePair::AllowsReuse() const
{
    return m_control->AllowsReuse();
}

} // namespace ns3::dml::detail
