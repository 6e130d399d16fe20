// SPDX-License-Identifier: GPL-2.0-only

#include "dml-rdma-receiver.h"

#include "dml-queue-pair.h"

#include "ns3/dml-error.h"
#include "ns3/dml-path-timing.h"

#include <algorithm>
#include <utility>

namespace ns3::dml::detail
{

constexpr uint32_t SACK_BLOCK_BYTES = 8;

RdmaReceiver::RdmaReceiver(QueuePair& pair, const PairRoute& route, CongestionControl& control)
    : m_pair(pair),
      m_frames(pair.commons->fabric->GetCommons().frames),
      m_route(route),
      m_control(control),
      m_selective(pair.commons->fabric->GetConfig().IsSelective())
{
}

void
RdmaReceiver::Post(uint64_t bytes, Connection::Callback onDelivered)
{
    m_messages.Push(bytes, m_pair.commons->fabric->GetConfig().payload, std::move(onDelivered));
}

void
RdmaReceiver::Close()
{
    m_messages.Clear();
    if (m_flow)
    {
        m_flow->m_pair = nullptr;
    }
}

void
RdmaReceiver::UseHook(TypeId hook)
{
    Ptr<ReceiverHook>& shared = m_pair.commons->receiverHooks[{m_route.GetNic().GetLink(), hook}];
    if (!shared)
    {
        shared = Instantiate<ReceiverHook>(hook);
        shared->Attach(m_route.GetNic(),
                       m_pair.commons->fabric->GetCommons().lane,
                       m_pair.commons->scale);
    }
    if (m_flow && &m_flow->m_hook == PeekPointer(shared))
    {
        return;
    }
    if (const Ptr<InboundFlow> old = std::exchange(m_flow, Create<InboundFlow>(m_pair, *shared)))
    {
        m_flow->m_demand = old->m_demand;
        m_flow->m_nacked = old->m_nacked;
        m_flow->m_granted = old->m_granted;
        old->m_pair = nullptr;
        SuspendCredit(old->m_isSuspended);
    }
}

void
RdmaReceiver::FollowNic()
{
    if (m_flow && !m_route.IsCut())
    {
        UseHook(m_flow->m_hook.GetInstanceTypeId());
    }
}

void
RdmaReceiver::SuspendCredit(bool isSuspended)
{
    if (m_flow)
    {
        m_flow->m_isSuspended = isSuspended;
        m_flow->Review();
    }
}

void
RdmaReceiver::ShowToHook(DataPacket& packet, Frame& frame)
{
    m_flow->m_demand = std::max(m_flow->m_demand, m_frames.GetExtras(frame).demand);
    m_flow->m_hook.OnPacket(*m_flow, packet);
    m_flow->Review();
}

void
RdmaReceiver::ReceiveRequest(const Frame& frame)
{
    m_flow->m_demand = std::max(m_flow->m_demand, static_cast<int64_t>(frame.sequence));
    if (frame.requestsAck)
    {
        m_flow->SendTotal();
    }
    m_flow->Review();
}

void
RdmaReceiver::ReceiveHeader(Frame* frame, Ticks now)
{
    DataPacket packet(*frame, m_frames);
    if (m_flow)
    {
        ShowToHook(packet, *frame);
    }
    // Go-back-N learns of the gap from the next packet.
    m_selective ? SendNack(frame, now) : m_pair.Release(frame);
}

void
RdmaReceiver::SendNack(Frame* frame, Ticks now)
{
    if (!m_selective)
    {
        throw Error("a receiver can refuse a packet only under selective recovery");
    }
    const PathInfo& path = m_control.GetPath();
    const uint32_t overhead = path.wireBytes - path.payloadBytes;
    const uint32_t wireBytes = frame->payloadBytes + overhead;
    frame->wasTrimmedLast = frame->kind == FrameKind::Trimmed && frame->wasTrimmedLast;
    frame->kind = FrameKind::Nack;
    frame->route = m_route.GetSwitchPorts();
    frame->queue = CONTROL_QUEUE;
    frame->hooked = false;
    frame->wireBytes = overhead + ACK_HEADER_BYTES;
    if (m_flow)
    {
        m_frames.GetExtras(*frame).demand = m_flow->m_nacked += wireBytes;
    }
    m_route.GetNic().SendControl(frame, now);
    if (m_flow)
    {
        m_flow->Review();
    }
}

void
RdmaReceiver::Receive(Frame* frame, Ticks now)
{
    DataPacket packet(*frame, m_frames);
    const bool wasMarked = frame->marked;
    m_control.OnReceive(packet);
    if (m_flow)
    {
        ShowToHook(packet, *frame);
    }
    if (packet.IsRefused())
    {
        SendNack(frame, now);
        return;
    }
    m_markedBytes += wasMarked ? frame->payloadBytes : 0;
    if (frame->sequence == GetExpected() && !m_received.HasGaps())
    {
        m_received.Add({frame->sequence, frame->sequence + frame->payloadBytes});
    }
    else
    {
        ReceiveOutOfOrder(*frame);
    }
    if (packet.WantsFeedback())
    {
        m_route.GetNic().SendControl(m_pair.MakeFeedback(*frame), now);
    }
    const bool answers = frame->requestsAck;
    if (answers)
    {
        TurnIntoAck(*frame);
        m_route.GetNic().SendControl(frame, now);
    }
    m_messages.CompleteUpTo(GetExpected());
    // The frame counts as in flight until the end, so that a callback cannot free this object.
    if (!answers)
    {
        m_pair.Release(frame);
    }
}

void
RdmaReceiver::TurnIntoAck(Frame& frame)
{
    frame.kind = std::exchange(m_hasNewGap, false) ? FrameKind::Nak : FrameKind::Ack;
    frame.route = m_route.GetSwitchPorts();
    frame.queue = CONTROL_QUEUE;
    frame.hooked = false;
    frame.sequence = GetExpected();
    frame.wireBytes = frame.wireBytes - frame.payloadBytes + ACK_HEADER_BYTES;
    frame.payloadBytes = std::min<uint64_t>(std::exchange(m_markedBytes, 0), UINT32_MAX);
    frame.marked = frame.payloadBytes > 0;
    frame.hasSack = false;
    if (!m_unreported.empty())
    {
        AddSack(frame);
    }
}

void
RdmaReceiver::ReceiveOutOfOrder(Frame& frame)
{
    const Range range{frame.sequence, frame.sequence + frame.payloadBytes};
    if (!m_selective && !frame.startsRun && range.begin > m_received.FindRunBefore(range.begin).end)
    {
        m_hasNewGap = std::exchange(m_reportedGap, GetExpected()) != GetExpected();
        frame.requestsAck = frame.requestsAck || m_hasNewGap;
        return;
    }
    m_received.Add(range);
    if (range.end > GetExpected())
    {
        if (frame.requestsAck)
        {
            m_ackOwedAt = m_ackOwedAt == NONE ? range.end : std::max(m_ackOwedAt, range.end);
        }
        if (m_selective)
        {
            NoteUnreported(range.begin);
            frame.requestsAck = frame.requestsAck ||
                                m_unreported.size() == decltype(FrameExtras::sack)::static_capacity;
        }
    }
    else if (GetExpected() >= m_ackOwedAt)
    {
        m_ackOwedAt = NONE;
        frame.requestsAck = true;
    }
}

void
RdmaReceiver::NoteUnreported(uint64_t offset)
{
    const Range run = m_received.FindRunBefore(offset);
    const auto isCovered = [&](uint64_t other) {
        return other < GetExpected() || (other >= run.begin && other < run.end);
    };
    m_unreported.erase(std::remove_if(m_unreported.begin(), m_unreported.end(), isCovered),
                       m_unreported.end());
    m_unreported.push_back(offset);
}

void
RdmaReceiver::AddSack(Frame& frame)
{
    auto& blocks = m_frames.GetExtras(frame).sack;
    blocks.clear();
    for (const uint64_t offset : m_unreported)
    {
        if (offset >= GetExpected())
        {
            blocks.push_back(m_received.FindRunBefore(offset));
        }
    }
    m_unreported.clear();
    frame.hasSack = true;
    frame.wireBytes += SACK_BLOCK_BYTES * blocks.size();
}

void
RdmaReceiver::SkipTo(uint64_t end)
{
    m_received.Add({GetExpected(), end});
}

void
RdmaReceiver::DeliverMessages()
{
    m_messages.CompleteUpTo(GetExpected());
}

} // namespace ns3::dml::detail
