// SPDX-License-Identifier: GPL-2.0-only

#include "dml-rdma-sender.h"

#include "dml-queue-pair.h"

#include "ns3/dml-error.h"
#include "ns3/dml-forwarding.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace ns3::dml::detail
{

RdmaSender::RdmaSender(QueuePair& pair,
                       PairRoute& route,
                       CongestionControl& control,
                       const PathInfo& path)
    : m_pair(pair),
      m_fabric(pair.commons->fabric->GetCommons()),
      m_route(route),
      m_control(control),
      m_overhead(m_fabric.config.overhead),
      m_queue(FIRST_DATA_QUEUE + pair.GetSpec().trafficClass),
      m_paths(m_fabric.forwarding->MakePathSelector()),
      m_pacer(path.lineRate, path.wireBytes),
      m_paceTimer(
          m_fabric.lane,
          route.GetNic().context,
          [this](Ticks now) { m_route.GetNic().OfferAtOnce(*this, m_queue, now); },
          this),
      m_recovery(m_fabric.config.IsSelective(),
                 m_fabric.lane,
                 route.GetNic().context,
                 pair.commons->retransmit,
                 path.baseRtt.GetTimeStep(),
                 [this](Ticks now) {
                     if (m_paths)
                     {
                         m_paths->OnSignal(0, PathSignal::Timeout);
                     }
                     m_control.OnLoss(LossSignal::Timeout);
                     StartOver();
                     Proceed(now);
                 }),
      m_pathBytes(static_cast<uint64_t>(path.baseRtt.GetSeconds() * path.bottleneckRate / 8))
{
    if (m_paths)
    {
        m_paths->Attach(route.GetHash(), m_fabric.config);
    }
    control.Attach(*this, path);
    m_ackMargin = std::max<uint64_t>(control.GetAckMargin().value_or(
                                         std::min(m_fabric.config.ackEvery, UINT32_MAX - 1) + 1),
                                     1) *
                  m_fabric.config.payload;
}

void
RdmaSender::Post(uint64_t bytes, Connection::Callback onAcknowledged)
{
    const Ticks now = m_fabric.lane.Now();
    m_messages.Push(bytes, m_fabric.config.payload, std::move(onAcknowledged));
    if (m_recovery.GetNext() + bytes == m_pair.GetBytesQueued())
    {
        m_pacer.NoteResumed(now);
    }
    if (m_controlTimers)
    {
        m_controlTimers->NoteActivity();
    }
    if (m_idleSince != NEVER)
    {
        m_control.OnResume(TimeStep(now - std::exchange(m_idleSince, NEVER)));
    }
    if (m_pair.watcher)
    {
        m_pair.watcher->OnPost();
    }
    Proceed(now);
}

bool
RdmaSender::MaySend() const
{
    if (m_pair.IsClosed() || m_route.IsCut() ||
        (m_recovery.GetNext() >= std::min(m_pair.GetBytesQueued(), m_heldAt) &&
         !m_recovery.HasRepair()))
    {
        return false;
    }
    // With no ACK on its way, nothing would ever reopen a window that has shrunk.
    const uint64_t inFlight = m_recovery.GetInFlight();
    return inFlight < std::min(m_window, m_recovery.GetProbeWindow()) || !m_recovery.AwaitsAck() ||
           inFlight == 0 || m_recovery.IsRepairOverdue();
}

void
RdmaSender::Proceed(Ticks now)
{
    if (IsOffered() || !MaySend())
    {
        return;
    }
    if (LacksCredit())
    {
        if (!HasGivenUpOnCredit())
        {
            m_credit->Await(CountBacklog(m_recovery.GetNext()),
                            m_recovery.timer.MayHaveLost(),
                            now);
        }
        return;
    }
    if (m_pacer.GetNextTime() <= std::max(now, m_route.GetNic().GetFreeTime()))
    {
        m_paceTimer.Cancel();
        m_route.GetNic().Offer(*this, m_queue, now);
    }
    else
    {
        m_paceTimer.Set(m_pacer.GetNextTime());
    }
}

void
RdmaSender::TakeTurn(Ticks now)
{
    if (MaySend() && !LacksCredit() && m_pacer.GetNextTime() <= now)
    {
        m_route.GetNic().Transmit(MakePacket(now), now);
    }
    Proceed(now);
}

void
RdmaSender::PrefetchSelf() const
{
    Prefetch(this, sizeof(*this));
    Prefetch(&m_pair);
    Prefetch(&m_pair.commons);
    Prefetch(&m_route);
    // An algorithm's size is unknown here. This covers what the built-in ones read most.
    Prefetch(&m_control, 6 * CACHE_LINE_BYTES);
}

void
RdmaSender::PrefetchState() const
{
    PrefetchSelf();
    Prefetch(m_route.GetPorts());
    Prefetch(&m_route.GetNic(), 2 * CACHE_LINE_BYTES);
}

void
RdmaSender::PrefetchForAck() const
{
    PrefetchSelf();
    if (m_controlTimers)
    {
        Prefetch(m_controlTimers.get(), 4 * CACHE_LINE_BYTES);
    }
}

Frame*
RdmaSender::MakePacket(Ticks time)
{
    Frame* frame = MakeDataFrame(time);
    frame->path = m_paths ? m_paths->ChoosePath() % MAX_PATHS : 0;
    if (m_credit)
    {
        PayCredit(*frame);
    }
    DataPacket packet(*frame, m_fabric.frames);
    m_control.OnSend(packet);
    if (!m_paths && frame->path != 0)
    {
        throw Error(m_control.GetInstanceTypeId().GetName() +
                    " chose a packet's path, which needs a routing such as reps");
    }
    NoteSent(*frame, time);
    return frame;
}

int64_t
RdmaSender::CountBacklog(uint64_t next) const
{
    const uint64_t payload = m_fabric.config.payload;
    const uint64_t bytes = m_pair.GetBytesQueued() - next + m_recovery.GetRepairBytes();
    return static_cast<int64_t>(bytes + (bytes + payload - 1) / payload * m_overhead);
}

void
RdmaSender::PayCredit(Frame& frame)
{
    m_credit->balance -= frame.wireBytes;
    const uint64_t next = std::max(m_recovery.GetNext(), frame.sequence + frame.payloadBytes);
    m_fabric.frames.GetExtras(frame).demand = m_credit->Announce(CountBacklog(next));
    // Only a packet that asks for an ACK starts the timer.
    frame.requestsAck = frame.requestsAck || m_credit->balance <= 0;
}

bool
RdmaSender::HasGivenUpOnCredit() const
{
    return m_credit && m_recovery.timer.HasHeavyLoss() &&
           m_credit->CountTimeouts() > m_pair.commons->retransmit.retryLimit;
}

void
RdmaSender::ReceiveCredit(const Frame& frame, Ticks now)
{
    if (const int64_t added = m_credit->NoteGrant(static_cast<int64_t>(frame.sequence)); added > 0)
    {
        m_credit->StopWaiting();
        m_control.OnCredit(added);
        Proceed(now);
    }
}

void
RdmaSender::ReceiveNack(Frame& frame, Ticks now)
{
    if (m_credit)
    {
        m_credit->NoteNack(m_fabric.frames.GetExtras(frame).demand);
    }
    if (m_paths)
    {
        const PathSignal atEnd = frame.marked ? PathSignal::Marked : PathSignal::Clear;
        m_paths->OnSignal(frame.path, frame.wasTrimmedLast ? atEnd : PathSignal::Trimmed);
    }
    m_recovery.DeclareLost(frame.sequence, frame.sentAt);
    m_recovery.NoteAnswer(frame.sentAt);
    m_control.OnNack({PacketField(frame, m_fabric.frames),
                      TimeStep(now),
                      frame.sequence,
                      frame.payloadBytes,
                      frame.path,
                      frame.wasTrimmedLast});
    Proceed(now);
}

Frame*
RdmaSender::MakeDataFrame(Ticks now)
{
    const NetworkConfig& config = m_fabric.config;
    // While probing, the packets that ask for an ACK could otherwise be the ones lost, every time.
    const bool couldStall = m_recovery.GetProbeWindow() != LossRecovery::NOT_PROBING ||
                            m_recovery.GetInFlight() + m_ackMargin >= m_window;
    const bool isRepair = m_recovery.HasRepair();
    const uint64_t offset = m_recovery.GetNext();
    if (!isRepair && offset >= m_messageEnd)
    {
        m_messageEnd = m_messages.FindEnd(offset);
    }
    const Range range = isRepair ? m_recovery.TakeRepair()
                                 : Range{offset, std::min(offset + config.payload, m_messageEnd)};

    Frame* frame = m_pair.TakeFrame();
    frame->route = m_route.GetSwitchPorts();
    frame->sequence = range.begin;
    frame->sentAt = now;
    frame->payloadBytes = range.end - range.begin;
    frame->wireBytes = frame->payloadBytes + m_overhead;
    frame->kind = FrameKind::Data;
    frame->queue = m_queue;
    frame->hooked = m_isHooked;
    frame->requestsAck = ++m_packetsSinceRequest >= config.ackEvery || range.end == m_messageEnd ||
                         range.end >= m_heldAt || couldStall || isRepair;
    frame->startsRun = std::exchange(m_startsRun, false);
    if (m_fieldMemoryBytes > 0)
    {
        std::memset(m_fabric.frames.GetExtras(*frame).field.data(), 0, m_fieldMemoryBytes);
    }
    return frame;
}

void
RdmaSender::NoteSent(const Frame& frame, Ticks now)
{
    TransportStats& stats = m_pair.commons->stats;
    ++stats.dataPackets;
    if (const uint64_t end = frame.sequence + frame.payloadBytes; end > m_sentEnd)
    {
        m_sentEnd = end;
        stats.payloadBytes += frame.payloadBytes;
        m_pair.NoteBytesSent(end);
    }
    else
    {
        ++stats.retransmissions;
    }
    m_packetsSinceRequest = frame.requestsAck ? 0 : m_packetsSinceRequest;
    m_recovery.NoteSent(frame, now);
    m_pacer.NoteSent(now, frame.wireBytes);
}

void
RdmaSender::ReceiveAck(Frame& frame, Ticks now)
{
    if (m_fieldMemoryBytes > 0)
    {
        m_fabric.frames.PrefetchField(frame);
    }
    const bool advances = frame.sequence > m_recovery.GetAcknowledged();
    const uint64_t newBytes = m_recovery.ReadAck(frame, m_fabric.frames, now);
    const uint64_t acknowledged = m_recovery.GetAcknowledged();
    const Ticks rtt = now - frame.sentAt;
    if (m_controlTimers)
    {
        m_controlTimers->NoteActivity();
    }
    if (m_paths)
    {
        m_paths->OnSignal(frame.path, frame.marked ? PathSignal::Marked : PathSignal::Clear);
    }
    m_control.OnAck({PacketField(frame, m_fabric.frames),
                     TimeStep(now),
                     TimeStep(rtt),
                     acknowledged,
                     newBytes,
                     frame.payloadBytes,
                     frame.path});
    const bool mayReorder = m_route.GetSwitchPorts() == nullptr ||
                            (m_lastDetour >= 0 && frame.sentAt - rtt < m_lastDetour);
    if (m_recovery.RevealsLoss(frame, mayReorder, now))
    {
        m_control.OnLoss(LossSignal::Nak);
        if (!m_recovery.IsSelective())
        {
            StartOver();
        }
    }
    if (advances && acknowledged == m_pair.GetBytesQueued())
    {
        NoteIdle(now);
    }
    Proceed(now);
    if (m_pair.watcher)
    {
        m_pair.watcher->OnAck(now, rtt);
    }
    m_messages.CompleteUpTo(acknowledged);
}

void
RdmaSender::NoteIdle(Ticks now)
{
    m_idleSince = now;
    m_control.OnIdle();
}

void
RdmaSender::StartOver()
{
    // Senders that went on at full rate would keep the queue that dropped them full of packets
    // that are of no use, and an incast would hardly end.
    m_recovery.StartOver(m_pathBytes);
    m_messageEnd = 0;
}

void
RdmaSender::SetRisk(LinkRisk risk)
{
    // The link in question may be one that it has just left.
    if (GetAcknowledged() < m_routeBegin)
    {
        m_recovery.timer.SetRisk(LinkRisk::Failure, m_sentEnd, m_fabric.lane.Now());
    }
    m_recovery.timer.SetRisk(risk, m_sentEnd, m_fabric.lane.Now());
    if (m_credit)
    {
        Proceed(m_fabric.lane.Now());
    }
}

void
RdmaSender::NoteDetour()
{
    m_startsRun = true;
    m_lastDetour = m_fabric.lane.Now();
}

void
RdmaSender::SetQueue(uint8_t queue)
{
    m_queue = queue;
    NoteDetour();
    m_route.GetNic().Withdraw(*this);
    Proceed(m_fabric.lane.Now());
}

void
RdmaSender::Reroute(bool haveAcksMoved)
{
    m_route.GetNic().Withdraw(*this);
    const bool hasMoved = m_route.Update();
    m_routeBegin = hasMoved || haveAcksMoved ? m_sentEnd : m_routeBegin;
    if (hasMoved)
    {
        m_pair.nics = m_route.GetNics();
        NoteDetour();
    }
    Proceed(m_fabric.lane.Now());
}

void
RdmaSender::SetRateLimit(double bitsPerSecond)
{
    m_pacer.SetLimit(bitsPerSecond);
    Proceed(m_fabric.lane.Now());
}

void
RdmaSender::Close()
{
    m_route.GetNic().Withdraw(*this);
    m_paceTimer.Cancel();
    m_recovery.timer.Stop();
    if (m_credit)
    {
        m_credit->StopWaiting();
    }
    if (m_controlTimers)
    {
        m_controlTimers->StopAll();
    }
    m_messages.Clear();
}

std::string
RdmaSender::DescribeStall() const
{
    if (m_pair.IsClosed() || m_recovery.GetAcknowledged() == m_pair.GetBytesQueued())
    {
        return "";
    }
    if (m_route.IsCut())
    {
        return Concat("failed links have cut host ",
                      m_pair.dataSource,
                      " off from host ",
                      m_pair.dataDestination);
    }
    return m_recovery.timer.HasGivenUp() || HasGivenUpOnCredit()
               ? Concat("host ",
                        m_pair.dataSource,
                        " gave up on reaching host ",
                        m_pair.dataDestination,
                        " after ",
                        m_pair.commons->retransmit.retryLimit,
                        " retries were lost")
               : "";
}

ControlTimers&
RdmaSender::MakeControlTimers()
{
    if (!m_controlTimers)
    {
        m_controlTimers =
            std::make_unique<ControlTimers>(m_fabric.lane,
                                            m_route.GetNic().context,
                                            [this](uint32_t timer) { m_control.OnTimer(timer); });
    }
    return *m_controlTimers;
}

void
RdmaSender::SteerRate(double bitsPerSecond)
{
    m_pacer.SetRate(bitsPerSecond);
    (*m_pair.commons->rateTrace)(m_pair.GetSpec(), bitsPerSecond);
    Proceed(m_fabric.lane.Now());
    if (m_pair.watcher)
    {
        m_pair.watcher->OnRate();
    }
}

void
RdmaSender::SteerWindow(uint64_t bytes)
{
    m_window = bytes;
    (*m_pair.commons->windowTrace)(m_pair.GetSpec(), bytes);
    Proceed(m_fabric.lane.Now());
}

void
RdmaSender::SteerClass(uint32_t trafficClass)
{
    m_pair.SetClass(trafficClass);
}

void
RdmaSender::HoldControl(bool isHeld)
{
    // Skips of packets and of iterations can overlap.
    if (isHeld ? m_controlHolds++ > 0 : --m_controlHolds > 0)
    {
        return;
    }
    MakeControlTimers().Hold(isHeld);
    const Ticks now = m_fabric.lane.Now();
    if (const Ticks since = std::exchange(m_controlHeldSince, now); !isHeld)
    {
        m_control.OnSkip(TimeStep(now - since));
    }
}

void
RdmaSender::SetTimer(uint32_t timer, std::optional<Time> delay)
{
    if (delay || m_controlTimers)
    {
        MakeControlTimers().Set(timer, m_pair.IsClosed() ? std::nullopt : delay);
    }
}

void
RdmaSender::DeclareField(const std::type_info& type, uint32_t memoryBytes, uint32_t wireBytes)
{
    m_pair.fieldType = &type;
    m_fieldMemoryBytes = memoryBytes;
    m_overhead = m_fabric.config.overhead + wireBytes;
}

void
RdmaSender::DeclareSwitchHook(TypeId type)
{
    m_pair.switchHook = type;
    m_isHooked = true;
    if (!m_fabric.config.pfc)
    {
        m_recovery.timer.ExpectDrops();
    }
}

void
RdmaSender::DeclareCredit(TypeId hook, int64_t window)
{
    m_credit = std::make_unique<CreditRequester>(m_pair,
                                                 m_fabric.lane,
                                                 m_route.GetNic().context,
                                                 [this](Ticks now) { Proceed(now); });
    m_credit->window = window;
    m_pair.GetReceiver().UseHook(hook);
}

void
RdmaSender::SteerCredit(int64_t bytes)
{
    GetCredit();
    m_credit->balance = bytes;
    Proceed(m_fabric.lane.Now());
}

int64_t
RdmaSender::GetCredit() const
{
    if (!m_credit)
    {
        throw Error(m_control.GetInstanceTypeId().GetName() +
                    " has no credit, since it did not call UseCredit in OnStart");
    }
    return m_credit->balance;
}

void
RdmaSender::Resend(uint64_t sequence)
{
    if (m_recovery.IsSelective())
    {
        m_recovery.DeclareLost(sequence, NEVER);
    }
    else if (sequence >= GetAcknowledged() && sequence < m_recovery.GetNext())
    {
        StartOver();
    }
    Proceed(m_fabric.lane.Now());
}

uint64_t
RdmaSender::GetBytesInFlight() const
{
    return m_recovery.GetInFlight();
}

const FlowContext&
RdmaSender::GetFlowContext()
{
    return m_pair.GetContext();
}

uint64_t
RdmaSender::GetNextSequence() const
{
    return m_recovery.GetNext();
}

const MessageQueue&
RdmaSender::GetMessages() const
{
    return m_messages;
}

void
RdmaSender::Hold(bool sendsOneMore)
{
    m_heldAt = m_sentEnd + (sendsOneMore ? 1 : 0);
    m_pair.GetReceiver().SuspendCredit(true);
    if (m_credit)
    {
        // It needs none to drain.
        Proceed(m_fabric.lane.Now());
    }
}

void
RdmaSender::Resume(Ticks notBefore)
{
    m_pacer.WaitUntil(m_fabric.lane.Now(), notBefore);
    m_heldAt = UINT64_MAX;
    m_pair.GetReceiver().SuspendCredit(false);
    m_pacer.NoteResumed(m_fabric.lane.Now());
    Proceed(m_fabric.lane.Now());
}

bool
RdmaSender::IsDrained() const
{
    return GetAcknowledged() == m_sentEnd && m_sentEnd >= m_heldAt;
}

void
RdmaSender::SkipTo(uint64_t end)
{
    m_pair.commons->stats.payloadBytes += end - m_sentEnd;
    m_sentEnd = end;
    m_recovery.SkipTo(end);
    if (m_controlTimers)
    {
        m_controlTimers->NoteActivity();
    }
}

void
RdmaSender::AcknowledgeSkipped(uint64_t end)
{
    if (end == m_pair.GetBytesQueued() && m_idleSince == NEVER)
    {
        NoteIdle(m_fabric.lane.Now());
    }
    m_messages.CompleteUpTo(end);
}

double
RdmaSender::GetAckShare() const
{
    return m_pathBytes + m_ackMargin >= m_window ? 1 : 1.0 / m_fabric.config.ackEvery;
}

} // namespace ns3::dml::detail
