// SPDX-License-Identifier: GPL-2.0-only

#include "dml-congestion-control.h"

#include "ns3/dml-error.h"

#include <algorithm>
#include <cmath>

namespace ns3::dml
{

NS_OBJECT_ENSURE_REGISTERED(CongestionControl);

TypeId
CongestionControl::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::CongestionControl").SetParent<Object>().SetGroupName("Dml");
    return tid;
}

void
CongestionControl::Attach(detail::Steerable& sender, const PathInfo& path)
{
    m_sender = &sender;
    m_path = path;
    m_rate = path.lineRate;
    m_isStarting = true;
    OnStart();
    m_isStarting = false;
}

void
CongestionControl::DeclareField(const std::type_info& type,
                                uint32_t memoryBytes,
                                uint32_t wireBytes)
{
    if (!m_isStarting || wireBytes > detail::MAX_FIELD_BYTES)
    {
        throw Error(detail::Concat(GetInstanceTypeId().GetName(),
                                   " must call UseField in OnStart, for at most ",
                                   detail::MAX_FIELD_BYTES,
                                   " bytes"));
    }
    m_path.wireBytes += wireBytes;
    m_sender->DeclareField(type, memoryBytes, wireBytes);
}

void
CongestionControl::DeclareSwitchHook(TypeId type)
{
    if (!m_isStarting || !type.HasConstructor())
    {
        throw Error(
            GetInstanceTypeId().GetName() +
            " must call UseSwitchHook in OnStart, for a hook whose own TypeId has AddConstructor");
    }
    m_sender->DeclareSwitchHook(type);
}

void
CongestionControl::DeclareCredit(TypeId hook, double window)
{
    if (!m_isStarting || !hook.HasConstructor() || !(window >= 1))
    {
        throw Error(GetInstanceTypeId().GetName() +
                    " must call UseCredit in OnStart, with a window above zero, for a hook whose "
                    "own TypeId has AddConstructor");
    }
    m_sender->DeclareCredit(hook, std::llround(std::min(window, 1e17)));
}

void
CongestionControl::SetCredit(double bytes)
{
    if (std::isnan(bytes))
    {
        throw Error(GetInstanceTypeId().GetName() + " set a credit that is not a number");
    }
    GetSender().SteerCredit(std::llround(std::clamp(bytes, -1e17, 1e17)));
}

double
CongestionControl::GetCredit() const
{
    return static_cast<double>(GetSender().GetCredit());
}

void
CongestionControl::Resend(uint64_t sequence)
{
    GetSender().Resend(sequence);
}

uint64_t
CongestionControl::GetBytesInFlight() const
{
    return GetSender().GetBytesInFlight();
}

NetworkNeeds
CongestionControl::GetNetworkNeeds(const NetworkScale& /*scale*/) const
{
    return {};
}

void
CongestionControl::OnNack(const Nack& /*nack*/)
{
    OnLoss(LossSignal::Nak);
}

void
CongestionControl::OnCredit(uint64_t /*bytes*/)
{
}

std::optional<EcnProfile>
CongestionControl::GetEcnProfile() const
{
    return std::nullopt;
}

std::optional<uint32_t>
CongestionControl::GetAckMargin() const
{
    return std::nullopt;
}

bool
CongestionControl::AllowsReuse() const
{
    return GetInstanceTypeId().GetGroupName() == "Dml";
}

void
CongestionControl::OnStart()
{
}

void
CongestionControl::OnSend(DataPacket& /*packet*/)
{
}

void
CongestionControl::OnReceive(DataPacket& packet)
{
    if (packet.IsMarked())
    {
        packet.RequestAck();
    }
}

void
CongestionControl::OnAck(const Ack& /*ack*/)
{
}

void
CongestionControl::OnFeedback(const PacketField& /*feedback*/)
{
}

void
CongestionControl::OnLoss(LossSignal /*signal*/)
{
}

void
CongestionControl::OnTimer(uint32_t /*timer*/)
{
}

void
CongestionControl::OnIdle()
{
}

void
CongestionControl::OnResume(Time /*idleFor*/)
{
}

double
CongestionControl::GetRate() const
{
    return m_rate;
}

uint64_t
CongestionControl::GetWindow() const
{
    return m_window;
}

const PathInfo&
CongestionControl::GetPath() const
{
    return m_path;
}

detail::Steerable&
CongestionControl::GetSender() const
{
    if (m_sender == nullptr)
    {
        throw Error("a congestion control cannot act before OnStart");
    }
    return *m_sender;
}

const FlowContext&
CongestionControl::GetContext() const
{
    return GetSender().GetFlowContext();
}

uint64_t
CongestionControl::GetNextSequence() const
{
    return GetSender().GetNextSequence();
}

void
CongestionControl::SetRate(double bitsPerSecond)
{
    if (std::isnan(bitsPerSecond))
    {
        throw Error(GetInstanceTypeId().GetName() + " set a rate that is not a number");
    }
    const double rate = std::min(std::max(bitsPerSecond, 1e3), m_path.lineRate);
    if (rate != m_rate)
    {
        m_rate = rate;
        GetSender().SteerRate(rate);
    }
}

void
CongestionControl::SetWindow(double bytes)
{
    if (std::isnan(bytes))
    {
        throw Error(GetInstanceTypeId().GetName() + " set a window that is not a number");
    }
    const uint64_t window =
        bytes >= 0x1p63 ? NO_WINDOW : static_cast<uint64_t>(std::max(bytes, 0.0));
    if (window != m_window)
    {
        m_window = window;
        GetSender().SteerWindow(window);
    }
}

void
CongestionControl::SetClass(uint32_t trafficClass)
{
    GetSender().SteerClass(trafficClass);
}

void
CongestionControl::StartTimer(uint32_t timer, Time delay)
{
    if (timer >= MAX_TIMERS || delay.IsStrictlyNegative() ||
        delay.GetTimeStep() > detail::LONGEST_TIME)
    {
        throw Error(detail::Concat(GetInstanceTypeId().GetName(),
                                   " started timer ",
                                   timer,
                                   " with a delay of ",
                                   detail::FormatTime(delay),
                                   "; timers are numbered below ",
                                   MAX_TIMERS,
                                   " and lie ahead"));
    }
    GetSender().SetTimer(timer, delay);
}

void
CongestionControl::StopTimer(uint32_t timer)
{
    GetSender().SetTimer(timer, std::nullopt);
}

std::optional<Time>
CongestionControl::GetSettlingTime() const
{
    return std::nullopt;
}

bool
CongestionControl::ConvergesToEqualShares() const
{
    return false;
}

bool
CongestionControl::IsSteadyAlone() const
{
    return false;
}

std::optional<Time>
CongestionControl::GetMarkInterval() const
{
    return std::nullopt;
}

void
CongestionControl::OnMark(Time /*now*/)
{
}

void
CongestionControl::OnSkip(Time /*length*/)
{
}

} // namespace ns3::dml
