// SPDX-License-Identifier: GPL-2.0-only

#include "dml-receiver-hook.h"

#include "dml-queue-pair.h"

#include "ns3/dml-error.h"

#include <algorithm>
#include <memory>
#include <utility>

namespace ns3::dml
{

InboundFlow::InboundFlow(detail::QueuePair& pair, ReceiverHook& hook)
    : m_pair(&pair),
      m_hook(hook),
      m_packetBytes(pair.GetControl().GetPath().wireBytes)
{
}

uint64_t
InboundFlow::GetWantedBytes() const
{
    return m_pair == nullptr || m_isSuspended
               ? 0
               : std::max<int64_t>(m_demand + m_nacked - m_granted, 0);
}

uint64_t
InboundFlow::Grant(uint64_t bytes)
{
    bytes = std::min(bytes, GetWantedBytes());
    m_granted += static_cast<int64_t>(bytes);
    m_isAwaited = GetWantedBytes() > 0;
    if (bytes > 0)
    {
        SendTotal();
    }
    return bytes;
}

void
InboundFlow::SendTotal() const
{
    m_pair->SendControl(FrameKind::Credit, m_granted, m_pair->GetAckRoute());
}

void
InboundFlow::Review()
{
    if (GetWantedBytes() > 0 && !std::exchange(m_isAwaited, true))
    {
        m_hook.OnDemand(this);
    }
}

uint32_t
InboundFlow::GetRank() const
{
    return m_pair == nullptr || m_pair->commons->fabric->GetConfig().roundRobin
               ? 0
               : m_pair->GetSpec().trafficClass;
}

uint32_t
InboundFlow::GetPacketBytes() const
{
    return m_packetBytes;
}

TypeId
ReceiverHook::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::ReceiverHook").SetParent<Object>().SetGroupName("Dml");
    return tid;
}

void
ReceiverHook::Attach(const detail::Port& nic, detail::EventLane& lane, const NetworkScale& scale)
{
    m_scale = scale;
    m_nic = &nic;
    m_lane = &lane;
    m_timer =
        std::make_unique<detail::Timer>(lane, nic.context, [this](detail::Ticks) { OnTimer(); });
}

void
ReceiverHook::OnPacket(InboundFlow& /*flow*/, DataPacket& /*packet*/)
{
}

void
ReceiverHook::OnTimer()
{
}

double
ReceiverHook::GetRate() const
{
    return m_nic != nullptr ? m_nic->GetRate() : 0;
}

const NetworkScale&
ReceiverHook::GetScale() const
{
    return m_scale;
}

void
ReceiverHook::StartTimer(Time delay)
{
    if (!m_timer || delay.IsStrictlyNegative() || delay.GetTimeStep() > detail::LONGEST_TIME)
    {
        throw Error("a receiver hook's timer starts from its first packet on, and lies ahead");
    }
    m_timer->Set(m_lane->Now() + delay.GetTimeStep());
}

bool
ReceiverHook::IsTimerRunning() const
{
    return m_timer && m_timer->IsSet();
}

} // namespace ns3::dml
