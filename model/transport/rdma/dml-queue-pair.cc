// SPDX-License-Identifier: GPL-2.0-only

#include "dml-queue-pair.h"

#include "ns3/dml-error.h"
#include "ns3/dml-forwarding.h"
#include "ns3/dml-path-timing.h"
#include "ns3/dml-switch-port.h"

#include <cstring>
#include <utility>

namespace ns3::dml::detail
{

QueuePair::QueuePair(const ConnectionSpec& spec,
                     const Ptr<QueuePairCommons>& commons,
                     const Ptr<CongestionControl>& control)
    : Connection(spec, commons->fabric->GetConfig().classes),
      m_commons(commons),
      m_fabric(commons->fabric->GetCommons()),
      m_control(control),
      m_overhead(m_fabric.config.overhead),
      m_queue(FIRST_DATA_QUEUE + spec.trafficClass),
      m_scoreboard(m_fabric.config.IsSelective() ? std::make_unique<Scoreboard>() : nullptr),
      m_forward(*commons->fabric,
                spec.source,
                spec.destination,
                commons->fabric->GetFlowKey(spec.source, spec.destination, spec.label, spec.stripe),
                !m_fabric.forwarding->IsPerFlow()),
      m_back(*commons->fabric,
             spec.destination,
             spec.source,
             commons->fabric->GetFlowKey(spec.destination, spec.source, spec.label, spec.stripe),
             false),
      m_pathInfo(DescribePath(commons->fabric->GetTopology(),
                              m_forward.GetNominalPath(),
                              m_back.GetNominalPath(),
                              m_fabric.config)),
      m_pacer(m_pathInfo.lineRate, m_pathInfo.wireBytes),
      m_paceTimer(m_fabric.lane,
                  m_forward.GetNic().context,
                  [this](Ticks now) { m_forward.GetNic().OfferAtOnce(*this, m_queue, now); }),
      m_retransmitTimer(m_fabric.lane,
                        m_forward.GetNic().context,
                        commons->retransmit,
                        m_pathInfo.baseRtt.GetTimeStep(),
                        [this](Ticks now) {
                            Recover(LossSignal::Timeout);
                            Proceed(now);
                        }),
      m_receiver(m_scoreboard != nullptr),
      m_id(commons->pairsMade++)
{
    dataSource = spec.source;
    dataDestination = spec.destination;
    flowHash = m_forward.GetHash();
    nics = m_forward.GetNics();
    m_control->Attach(*this, m_pathInfo);
    ecn = m_control->GetEcnProfile();
    (*m_commons->rateTrace)(GetSpec(), m_control->GetRate());
}

void
QueuePair::DoSend(uint64_t bytes, Callback onDelivered, Callback onAcknowledged)
{
    const Ticks now = m_fabric.lane.Now();
    m_messages.Push(bytes,
                    m_fabric.config.payload,
                    std::move(onDelivered),
                    std::move(onAcknowledged));
    if (m_next + bytes == GetBytesQueued())
    {
        m_pacer.NoteResumed(now);
    }
    if (m_controlTimers)
    {
        m_controlTimers->NoteActivity();
    }
    if (m_idleSince != NEVER)
    {
        m_control->OnResume(TimeStep(now - std::exchange(m_idleSince, NEVER)));
    }
    Proceed(now);
}

ControlTimers&
QueuePair::MakeControlTimers()
{
    if (!m_controlTimers)
    {
        m_controlTimers =
            std::make_unique<ControlTimers>(m_fabric.lane,
                                            m_forward.GetNic().context,
                                            [this](uint32_t timer) { m_control->OnTimer(timer); });
    }
    return *m_controlTimers;
}

uint64_t
QueuePair::GetInFlight() const
{
    return m_scoreboard ? m_scoreboard->GetInFlight(m_next) : m_next - m_acknowledged;
}

bool
QueuePair::MaySend() const
{
    if (IsClosed() || m_forward.IsCut() ||
        (m_next == GetBytesQueued() && !(m_scoreboard && m_scoreboard->HasLost())))
    {
        return false;
    }
    // With no ACK on its way, nothing would ever reopen a window that has shrunk.
    return GetInFlight() < std::min(m_window, m_probeWindow) || m_requestedEnd <= m_acknowledged ||
           GetInFlight() == 0;
}

void
QueuePair::Proceed(Ticks now)
{
    if (IsOffered() || !MaySend())
    {
        return;
    }
    if (m_pacer.GetNextTime() <= std::max(now, m_forward.GetNic().GetFreeTime()))
    {
        m_paceTimer.Cancel();
        m_forward.GetNic().Offer(*this, m_queue, now);
    }
    else
    {
        m_paceTimer.Set(m_pacer.GetNextTime());
    }
}

void
QueuePair::TakeTurn(Ticks now)
{
    if (MaySend() && m_pacer.GetNextTime() <= now)
    {
        Frame* frame = MakeDataFrame(now);
        DataPacket packet(*frame, m_fabric.frames);
        m_control->OnSend(packet);
        NoteSent(*frame, now);
        m_forward.GetNic().Transmit(frame, now);
    }
    Proceed(now);
}

Frame*
QueuePair::MakeDataFrame(Ticks now)
{
    const NetworkConfig& config = m_fabric.config;
    // While probing, the packets that ask for an ACK could otherwise be the ones lost, every time.
    const bool couldStall =
        m_probeWindow != CongestionControl::NO_WINDOW ||
        GetInFlight() + (config.ackEvery + uint64_t{1}) * config.payload >= m_window;
    const bool isRepair = m_scoreboard && m_scoreboard->HasLost();
    if (!isRepair && m_next >= m_messageEnd)
    {
        m_messageEnd = m_messages.FindEnd(m_next);
    }
    const Range range = isRepair ? m_scoreboard->TakeLost()
                                 : Range{m_next, std::min(m_next + config.payload, m_messageEnd)};

    Frame* frame = TakeFrame();
    frame->route = m_forward.GetSwitchPorts();
    frame->sequence = range.begin;
    frame->sentAt = now;
    frame->payloadBytes = range.end - range.begin;
    frame->wireBytes = frame->payloadBytes + m_overhead;
    frame->kind = FrameKind::Data;
    frame->queue = m_queue;
    frame->hooked = m_isHooked;
    frame->requestsAck = ++m_packetsSinceRequest >= config.ackEvery || range.end == m_messageEnd ||
                         couldStall || isRepair;
    frame->startsRun = std::exchange(m_startsRun, false);
    if (m_fieldMemoryBytes > 0)
    {
        std::memset(m_fabric.frames.GetExtras(*frame).field.data(), 0, m_fieldMemoryBytes);
    }
    return frame;
}

void
QueuePair::NoteSent(const Frame& frame, Ticks now)
{
    const uint64_t end = frame.sequence + frame.payloadBytes;
    TransportStats& stats = m_commons->stats;
    ++stats.dataPackets;
    m_next = std::max(m_next, end);
    if (end > m_sentEnd)
    {
        m_sentEnd = end;
        stats.payloadBytes += frame.payloadBytes;
        NoteBytesSent(end);
    }
    else
    {
        ++stats.retransmissions;
    }
    if (m_scoreboard)
    {
        m_scoreboard->NoteSent({frame.sequence, end}, now);
    }
    if (frame.requestsAck)
    {
        m_packetsSinceRequest = 0;
        m_requestedEnd = std::max(m_requestedEnd, end);
        m_retransmitTimer.NoteAckRequested(now);
    }
    m_pacer.NoteSent(now, frame.wireBytes);
}

void
QueuePair::Deliver(Frame* frame, Ticks now)
{
    // The frame counts as in flight until the end, so that a callback cannot free this object.
    if (!IsClosed() && frame->kind == FrameKind::Data)
    {
        ReceiveData(frame, now);
        return;
    }
    if (!IsClosed() && frame->kind == FrameKind::Feedback)
    {
        m_control->OnFeedback(PacketField(*frame, m_fabric.frames));
    }
    else if (!IsClosed())
    {
        ReceiveAck(*frame, now);
    }
    Release(frame);
}

void
QueuePair::ReceiveData(Frame* frame, Ticks now)
{
    if (frame->sentAt <= m_lastDetour)
    {
        frame->startsRun = true;
    }
    m_receiver.Receive(*frame);
    DataPacket packet(*frame, m_fabric.frames);
    m_control->OnReceive(packet);
    if (packet.WantsFeedback())
    {
        m_back.GetNic().SendControl(MakeFeedback(*frame), now);
    }
    const bool answers = frame->requestsAck;
    if (answers)
    {
        m_receiver.MakeAck(*frame, m_fabric.frames, m_overhead + ACK_HEADER_BYTES);
        frame->route = m_back.GetSwitchPorts();
        m_back.GetNic().SendControl(frame, now);
    }
    m_messages.DeliverUpTo(m_receiver.GetExpected());
    if (!answers)
    {
        Release(frame);
    }
}

void
QueuePair::ReceiveAck(Frame& frame, Ticks now)
{
    if (m_fieldMemoryBytes > 0)
    {
        m_fabric.frames.PrefetchField(frame);
    }
    const uint64_t advance = frame.sequence - std::min(frame.sequence, m_acknowledged);
    const uint64_t newBytes = m_scoreboard ? ReadSack(frame) : advance;
    const Ticks rtt = now - frame.sentAt;
    m_acknowledged += advance;
    m_next = std::max(m_next, m_acknowledged);
    if (newBytes > 0)
    {
        m_probeWindow = CongestionControl::NO_WINDOW;
        m_retransmitTimer.NoteProgress(now, rtt, m_acknowledged, m_requestedEnd > m_acknowledged);
    }
    if (m_controlTimers)
    {
        m_controlTimers->NoteActivity();
    }
    m_control->OnAck({PacketField(frame, m_fabric.frames),
                      TimeStep(now),
                      TimeStep(rtt),
                      m_acknowledged,
                      newBytes,
                      frame.payloadBytes});
    DetectLoss(frame, now);
    if (advance > 0 && m_acknowledged == GetBytesQueued())
    {
        m_idleSince = now;
        m_control->OnIdle();
    }
    Proceed(now);
    m_messages.AcknowledgeUpTo(m_acknowledged);
}

Frame*
QueuePair::MakeFeedback(Frame& data)
{
    Frame* frame = TakeFrame();
    frame->route = nullptr;
    frame->sequence = data.sequence;
    frame->wireBytes = m_overhead + ACK_HEADER_BYTES;
    frame->kind = FrameKind::Feedback;
    frame->queue = CONTROL_QUEUE;
    frame->hooked = false;
    frame->requestsAck = false;
    m_fabric.frames.GetExtras(*frame).field = m_fabric.frames.GetExtras(data).field;
    return frame;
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

void
QueuePair::Describe(Frame& frame, FrameInfo& info) const
{
    info.connection = m_id;
    m_messages.Locate(frame.sequence, m_fabric.config.payload, info);
}

void
QueuePair::DoSetClass(uint32_t trafficClass)
{
    latestQueue = FIRST_DATA_QUEUE + trafficClass;
    const bool isPromotion = std::exchange(m_queue, latestQueue) > latestQueue;
    m_startsRun = true;
    m_lastDetour = m_fabric.lane.Now();
    // Packets left behind in the old class could starve there, and the message with them.
    if (isPromotion && HasFramesInFlight())
    {
        for (const auto& [link, share] : GetLinks())
        {
            if (auto* port = dynamic_cast<SwitchPort*>(&m_fabric.forwarding->GetPort(link)))
            {
                port->Promote(*this, m_lastDetour);
            }
        }
    }
    m_forward.GetNic().Withdraw(*this);
    Proceed(m_lastDetour);
}

void
QueuePair::DoSetRateLimit(double bitsPerSecond)
{
    m_pacer.SetLimit(bitsPerSecond);
    Proceed(m_fabric.lane.Now());
}

void
QueuePair::DoClose()
{
    m_forward.GetNic().Withdraw(*this);
    m_paceTimer.Cancel();
    m_retransmitTimer.Stop();
    if (m_controlTimers)
    {
        m_controlTimers->StopAll();
    }
    m_messages.Clear();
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

uint64_t
QueuePair::GetBytesSent() const
{
    return m_sentEnd;
}

Time
QueuePair::GetIdealTime(uint64_t bytes) const
{
    return m_forward.GetIdealTime(bytes, m_fabric.config);
}

bool
QueuePair::HasFramesInFlight() const
{
    return m_framesInFlight > 0;
}

} // namespace ns3::dml::detail
