// SPDX-License-Identifier: GPL-2.0-only

// How a QueuePair obeys its congestion control.

#include "dml-queue-pair.h"

namespace ns3::dml::detail
{

void
QueuePair::SteerRate(double bitsPerSecond)
{
    m_pacer.SetRate(bitsPerSecond);
    (*m_commons->rateTrace)(GetSpec(), bitsPerSecond);
    Proceed(m_fabric.lane.Now());
}

void
QueuePair::SteerWindow(uint64_t bytes)
{
    m_window = bytes;
    (*m_commons->windowTrace)(GetSpec(), bytes);
    Proceed(m_fabric.lane.Now());
}

void
QueuePair::SteerClass(uint32_t trafficClass)
{
    SetClass(trafficClass);
}

void
QueuePair::HoldControl(bool isHeld)
{
    MakeControlTimers().Hold(isHeld);
}

bool
QueuePair::AllowsReuse() const
{
    return m_control->AllowsReuse();
}

void
QueuePair::SetTimer(uint32_t timer, std::optional<Time> delay)
{
    if (delay || m_controlTimers)
    {
        MakeControlTimers().Set(timer, IsClosed() ? std::nullopt : delay);
    }
}

void
QueuePair::DeclareField(const std::type_info& type, uint32_t memoryBytes, uint32_t wireBytes)
{
    fieldType = &type;
    m_fieldMemoryBytes = memoryBytes;
    m_overhead = m_fabric.config.overhead + wireBytes;
}

void
QueuePair::DeclareSwitchHook(TypeId type)
{
    switchHook = type;
    m_isHooked = true;
}

const FlowContext&
QueuePair::GetFlowContext()
{
    return GetContext();
}

uint64_t
QueuePair::GetNextSequence() const
{
    return m_next;
}

} // namespace ns3::dml::detail
