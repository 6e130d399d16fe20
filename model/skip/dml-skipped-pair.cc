// SPDX-License-Identifier: GPL-2.0-only

#include "dml-skipped-pair.h"

#include "dml-packet-skipping.h"
#include "dml-steady-group.h"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <cmath>

namespace ns3::dml::detail
{

/// No congestion control acts on a queue this short.
constexpr double HARMLESS_QUEUE_PACKETS = 6;
/// Of the time in contention, within one settling time. It is fitted to random scenarios.
constexpr double CONTENTION_NOISE = 0.12;

SkippedPair::SkippedPair(QueuePair& pair, std::shared_ptr<PacketSkipping> all)
    : m_pair(pair),
      m_sender(pair.GetSender()),
      m_all(std::move(all)),
      m_baseRtt(pair.GetControl().GetPath().baseRtt.GetTimeStep()),
      m_carrier(pair, [this](Ticks ago) { NoteArrival(static_cast<double>(GetNow() - ago)); }),
      m_links(*this, pair, *m_all),
      m_overflow(m_all->fabric.lane, pair.GetRoute().GetNic().context, [this](Ticks) {
          FindRate();
          m_hasOverflowed = GetBacklogRoom() <= 0;
          if (m_hasOverflowed)
          {
              Wake();
          }
      })
{
    if (const std::optional<Time> time = pair.GetControl().GetSettlingTime();
        time && pair.AllowsReuse())
    {
        m_settlingTime = std::max(time->GetTimeStep(), 16 * m_baseRtt);
    }
    else
    {
        m_all->NoteUnskippable(pair.GetControl().GetInstanceTypeId());
    }
}

Ticks
SkippedPair::GetNow() const
{
    return m_all->fabric.lane.Now();
}

std::optional<Ticks>
SkippedPair::GetSettlingTime() const
{
    return m_links.HasPlainLinks() ? m_settlingTime : std::nullopt;
}

void
SkippedPair::OnPost()
{
    if (GetUses().empty())
    {
        m_links.FindLinks();
    }
    const uint64_t begin = m_pair.GetIterationSpan().first;
    const bool isNewIteration = std::exchange(m_iterationBegin, begin) != begin;
    // With a measured rate of zero it has not been seen sending.
    if (!m_links.IsMember() || isNewIteration ||
        (m_mode == Mode::Measured && !m_isBusy && m_measuredRate == 0))
    {
        m_memberSince = GetNow();
        m_links.SetMember(true);
    }
    const uint64_t before = std::exchange(m_queued, m_pair.GetBytesQueued());
    m_readySince = before == m_sender.GetBytesSent() ? GetNow() : m_readySince;
    const bool wasBusy = m_isBusy;
    if (wasBusy)
    {
        m_busyTime.NoteLatePost(before, GetNow());
    }
    SetBusy(true);
    if (m_mode == Mode::Packets)
    {
        TryToGoFree();
    }
    else if (m_mode == Mode::Free && !wasBusy && !ChooseFreeWay())
    {
        Wake();
    }
    if (m_carrier.IsOn())
    {
        m_carrier.Update(FindRate());
        ShareNic();
    }
    else if (m_mode == Mode::Packets && !wasBusy)
    {
        WakeNeighbours();
    }
}

void
SkippedPair::OnAck(Ticks now, Ticks rtt)
{
    if (m_carrier.IsOn() || !m_isBusy)
    {
        return;
    }
    m_acks.Count();
    if (m_mode != Mode::Packets && m_sender.IsDrained())
    {
        // Had it gone on, its next packet would have left just behind the one that is acknowledged.
        const double rate = FindRate();
        const double gap = 8 * TicksPerSecond() * m_pair.GetControl().GetPath().wireBytes / rate;
        const Ticks wait =
            m_mode == Mode::Measured && m_keepsQueue ? std::max<Ticks>(rtt - m_baseRtt, 0) : 0;
        const Ticks since = now - m_baseRtt - wait + static_cast<Ticks>(std::min(gap, 1e15));
        m_carrier.Start(std::max(since, m_readySince), rate, wait);
        ShareNic();
    }
    NoteArrival(static_cast<double>(now - m_baseRtt));
    if (m_isBusy && m_mode == Mode::Packets && m_acks.GetInterval(now) >= 4 * m_baseRtt)
    {
        Poll(now);
    }
}

void
SkippedPair::Poll(Ticks now)
{
    m_contendedTicks += m_links.IsShared() ? static_cast<double>(m_acks.GetInterval(now)) : 0;
    m_acks.Poll(now, m_sender.GetAcknowledged(), m_pair.GetControl().GetPath().payloadBytes);
    if (const double booked = m_links.GetLoad().ackRate;
        std::abs(GetAckRate() - booked) > 0.1 * booked)
    {
        Book();
        RerateAckVictims();
    }
    TryToGoFree();
    if (m_mode == Mode::Packets && !group && now >= nextGroupTry && m_all->AllowsGroups())
    {
        SteadyGroup::TryToForm(*this, *m_all);
    }
}

void
SkippedPair::NoteArrival(double left)
{
    const uint64_t arrived = m_sender.GetAcknowledged();
    const double done = left + 8 * TicksPerSecond() * m_pair.GetControl().GetPath().wireBytes /
                                   m_links.GetLoad().highestRate;
    m_busyTime.NoteArrival(arrived, done);
    if (arrived < m_queued)
    {
        return;
    }
    m_busyTime.End(done);
    ChargeFreeError();
    SetBusy(false);
    // A stripe's part of an iteration is only an estimate.
    const auto [begin, end] = m_pair.GetIterationSpan();
    if (m_queued + (end - begin) / 1000 >= end)
    {
        m_links.SetMember(false);
    }
}

void
SkippedPair::SetBusy(bool isBusy)
{
    if (m_isBusy == isBusy)
    {
        return;
    }
    m_backlogUpdated = GetNow();
    m_busyTime.Begin(GetNow());
    m_acks.Restart(GetNow(), m_sender.GetAcknowledged());
    m_backlogBytes = m_backlogGrowth = 0;
    m_hasOverflowed = false;
    m_overflow.Cancel();
    m_isBusy = isBusy;
    Book();
    RerateAckVictims();
}

void
SkippedPair::SetMode(Mode mode)
{
    if ((m_mode == Mode::Measured) != (mode == Mode::Measured))
    {
        m_sender.HoldControl(mode == Mode::Measured);
    }
    m_overflow.Cancel();
    m_backlogGrowth = 0;
    asCarried.unlink();
    if (mode != Mode::Packets)
    {
        m_all->carried.push_back(*this);
    }
    m_mode = mode;
    Book();
}

double
SkippedPair::GetHighestRate() const
{
    return std::min(m_pair.GetRoute().GetNic().GetRate(), m_sender.GetRateLimit());
}

double
SkippedPair::GetAckRate() const
{
    const PathInfo& path = m_pair.GetControl().GetPath();
    const double ackBytes = m_carrier.GetAckBytes();
    if (m_mode == Mode::Packets && m_acks.perTick > 0)
    {
        return 8 * ackBytes * m_acks.perTick * TicksPerSecond();
    }
    const double rate = m_mode == Mode::Measured
                            ? m_measuredRate
                            : std::min(GetHighestRate(), m_pair.GetControl().GetRate());
    return rate * m_carrier.ackShare * ackBytes / path.wireBytes;
}

void
SkippedPair::Book()
{
    if (!m_isBusy)
    {
        m_links.ClearLoad();
        return;
    }
    m_carrier.ackShare =
        m_mode == Mode::Free || m_acks.perPacket == 0 ? m_sender.GetAckShare() : m_acks.perPacket;
    m_links.SetLoad(
        {GetHighestRate(),
         GetAckRate(),
         m_carrier.ackShare * m_carrier.GetAckBytes() / m_pair.GetControl().GetPath().wireBytes,
         m_mode != Mode::Packets,
         m_mode == Mode::Free});
}

void
SkippedPair::ChargeFreeError()
{
    // Of its time, against packets.
    constexpr double FREE_ERROR = 0.002;
    m_errorTicks +=
        m_mode == Mode::Free && m_isBusy ? FREE_ERROR * m_busyTime.GetOpenTicks(GetNow()) : 0;
}

void
SkippedPair::RerateAckVictims()
{
    for (const LinkUsers* link : m_links.GetAckLinks())
    {
        for (const LinkUse& use : link->free)
        {
            use.pair->Rerate();
        }
    }
}

bool
SkippedPair::MeetsNobody() const
{
    return GetSettlingTime() && !m_hasOverflowed && m_pair.GetControl().IsSteadyAlone() &&
           m_links.HasRoom();
}

bool
SkippedPair::FitsQueueModel() const
{
    // More would soon be paused, and their changes would cost as much as packets.
    constexpr uint32_t MOST_ON_LINK = 16;
    // Its bias can be a few percent of the time in contention.
    constexpr double LEAST_TOLERANCE = 0.01;
    if (!m_pair.GetSpec().isBursty || m_all->tolerance < LEAST_TOLERANCE || !GetSettlingTime() ||
        m_hasOverflowed || !m_pair.ecn || !m_pair.GetControl().GetMarkInterval() ||
        m_pair.GetRoute().GetSwitchPorts() == nullptr)
    {
        return false;
    }
    return std::all_of(GetUses().begin(), GetUses().end(), [this](const LinkUse& use) {
        const auto isAlike = [this](const LinkUse& other) {
            return other.pair != this && other.pair->m_flow &&
                   other.pair->m_sender.GetQueue() == m_sender.GetQueue();
        };
        return use.link->busy <= MOST_ON_LINK &&
               use.link->busy ==
                   1 + std::count_if(use.link->free.begin(), use.link->free.end(), isAlike);
    });
}

bool
SkippedPair::ChooseFreeWay()
{
    if (!FitsQueueModel())
    {
        LeaveQueueModel();
        return MeetsNobody();
    }
    if (!m_flow)
    {
        m_flow = std::make_unique<ModelledFlow>(m_all->queues, m_pair, [this] {
            m_hasOverflowed = true;
            Wake();
        });
        m_carrier.listWaits = [this] { return m_flow->ListWaits(); };
        m_carrier.onDeparture = [this] { ShareNic(); };
    }
    return true;
}

void
SkippedPair::LeaveQueueModel(bool keepsWaits)
{
    if (m_flow)
    {
        m_carrier.SetWaits(keepsWaits ? m_flow->ListWaits()
                                      : std::vector<double>(GetUses().size()));
        m_carrier.listWaits = nullptr;
        m_contendedTicks += m_flow->contendedTicks;
        m_flow.reset();
    }
}

void
SkippedPair::ShareNic()
{
    if (!m_flow)
    {
        return;
    }
    // The NIC serves them in turn, so those that want least get all that they want.
    const LinkUsers& nic = *GetUses().front().link;
    boost::container::small_vector<std::pair<double, SkippedPair*>, 4> demands;
    for (const LinkUse& use : nic.free)
    {
        if (SkippedPair& other = *use.pair; other.m_flow)
        {
            // Its message may have ended in this very tick.
            other.m_carrier.Update();
            const double demand = other.m_carrier.IsSending() ? other.FindRate() : 0;
            const auto isLarger = [demand](const auto& entry) { return entry.first > demand; };
            demands.emplace(std::find_if(demands.begin(), demands.end(), isLarger), demand, &other);
        }
    }
    double room = nic.GetDataRate();
    auto left = static_cast<double>(demands.size());
    for (const auto& [demand, other] : demands)
    {
        const double rate = std::min(demand, room / left--);
        room -= rate;
        if (rate > 0)
        {
            other->m_carrier.SetRate(rate);
        }
        other->m_flow->SetRate(rate);
    }
}

void
SkippedPair::TryToGoFree()
{
    const PathInfo& path = m_pair.GetControl().GetPath();
    const double ticksPerByte = 8 * TicksPerSecond() / path.bottleneckRate;
    const uint64_t sent = m_sender.GetBytesSent();
    // Draining takes a round trip, in which no message should end.
    const auto isLong = [&] {
        const uint64_t end = m_sender.GetMessages().FindEnd(std::min(sent, m_queued - 1));
        return static_cast<double>(end - sent) * ticksPerByte > 2 * static_cast<double>(m_baseRtt);
    };
    // With more than the path holds, some are lost, and draining would wait for their repair.
    const auto inFlight = static_cast<double>(sent - m_sender.GetAcknowledged());
    const double pathBytes = 2 * static_cast<double>(m_baseRtt) / ticksPerByte +
                             (m_all->fabric.config.ackEvery + 1.0) * path.payloadBytes;
    // At full rate a queue would stay, and hold up whoever comes next.
    if ((inFlight == 0 || (inFlight < pathBytes && !m_links.HasQueue() && isLong())) &&
        ChooseFreeWay())
    {
        SetMode(Mode::Free);
        Drain();
    }
}

void
SkippedPair::Drain()
{
    const uint64_t sent = m_sender.GetBytesSent();
    m_sender.Hold(m_sender.GetAcknowledged() < sent && sent < m_queued);
    if (m_sender.IsDrained())
    {
        m_carrier.Start(std::max(GetNow(), m_sender.GetNextTime()), FindRate());
        ShareNic();
    }
}

void
SkippedPair::Wake()
{
    if (m_mode == Mode::Packets)
    {
        return;
    }
    ChargeFreeError();
    // A measured rate is a share of the path, and not the sender's pace.
    const bool wasPaced = m_mode == Mode::Free;
    LeaveQueueModel(true);
    SetMode(Mode::Packets);
    const Ticks due = m_carrier.Stop();
    m_sender.Resume(wasPaced ? due : 0);
    m_acks.Restart(GetNow(), m_sender.GetAcknowledged());
    if (m_isBusy)
    {
        WakeNeighbours();
    }
}

void
SkippedPair::WakeNeighbours()
{
    for (const LinkUse& use : GetUses())
    {
        while (!use.link->free.empty())
        {
            use.link->free.front().pair->Wake();
        }
    }
}

double
SkippedPair::GetBacklogRoom() const
{
    const double few = HARMLESS_QUEUE_PACKETS * m_pair.GetControl().GetPath().wireBytes;
    return std::max(few, m_pair.ecn ? m_links.GetUnmarkedBytes(*m_pair.ecn) / 2 : 0) -
           m_backlogBytes;
}

double
SkippedPair::FindRate()
{
    if (m_mode == Mode::Measured)
    {
        return m_measuredRate;
    }
    const auto getRoom = [](const LinkUse& use) { return use.link->GetDataRate() / use.share; };
    const double sent = std::min(
        {m_pair.GetControl().GetRate(), m_sender.GetRateLimit(), getRoom(GetUses().front())});
    if (m_flow)
    {
        return sent;
    }
    double rate = sent;
    for (const LinkUse& use : GetUses())
    {
        rate = std::min(rate, getRoom(use));
    }
    const Ticks now = GetNow();
    m_backlogBytes +=
        m_backlogGrowth * static_cast<double>(now - std::exchange(m_backlogUpdated, now));
    m_backlogGrowth =
        sent > rate * (1 + 1e-9) && m_isBusy ? (sent - rate) / 8 / TicksPerSecond() : 0;
    m_overflow.Cancel();
    if (m_backlogGrowth > 0)
    {
        const double ticks =
            std::clamp(GetBacklogRoom() / m_backlogGrowth, 0.0, 0.01 * TicksPerSecond());
        m_overflow.Set(now + 1 + static_cast<Ticks>(ticks));
    }
    return rate;
}

void
SkippedPair::Rerate()
{
    if (m_flow)
    {
        ShareNic();
    }
    else if (m_carrier.IsOn())
    {
        m_carrier.SetRate(FindRate());
    }
}

void
SkippedPair::OnRate()
{
    if (m_mode == Mode::Free && m_isBusy)
    {
        Rerate();
    }
}

void
SkippedPair::OnSteer()
{
    if (m_links.IsMember())
    {
        m_links.NoteChange();
    }
    if (m_isBusy)
    {
        Book();
        (m_mode == Mode::Free && (m_flow ? FitsQueueModel() : MeetsNobody())) ? Rerate() : Wake();
    }
}

void
SkippedPair::OnNetworkChange()
{
    if (GetUses().empty())
    {
        return;
    }
    m_links.NoteChange();
    Wake();
    m_links.ClearLoad();
    m_links.FindLinks();
    m_links.SetMember(m_links.IsMember());
    if (m_isBusy)
    {
        Book();
        WakeNeighbours();
    }
}

void
SkippedPair::OnWatch()
{
    if (m_carrier.IsOn())
    {
        m_carrier.Update();
    }
}

void
SkippedPair::OnClose()
{
    m_carrier.Close();
    ShareNic();
    LeaveQueueModel();
    SetBusy(false);
    m_links.Close();
    asCarried.unlink();
}

void
SkippedPair::CatchUp()
{
    m_carrier.CatchUp();
}

uint64_t
SkippedPair::GetBytesSent() const
{
    return m_carrier.GetBytesSent();
}

SkipError
SkippedPair::GetError() const
{
    // Rates wander for about a settling time, and their deviations then add up as a random walk.
    const double contended = m_contendedTicks + (m_flow ? m_flow->contendedTicks : 0);
    const double memory =
        std::min(contended, static_cast<double>(m_settlingTime.value_or(LONGEST_TIME)));
    return {Time(m_errorTicks), Time(CONTENTION_NOISE * std::sqrt(contended * memory))};
}

uint64_t
SkippedPair::HashCircumstances() const
{
    const CongestionControl& control = m_pair.GetControl();
    uint64_t hash = HashPair(control.GetInstanceTypeId().GetUid(), m_pair.GetSpec().trafficClass);
    for (const double value :
         {static_cast<double>(m_baseRtt), GetHighestRate(), m_pair.GetContext().weight})
    {
        hash = HashPair(hash, std::hash<double>()(value));
    }
    for (const LinkUse& use : GetUses())
    {
        const bool isShared = &use.link->members.front() != &use.link->members.back();
        hash += isShared ? HashPair(use.link->port->GetLink(), 0) : 0;
    }
    return hash;
}

Ticks
SkippedPair::GetAge() const
{
    return GetNow() - m_memberSince;
}

double
SkippedPair::GetBytesLeft() const
{
    return static_cast<double>(std::max(m_pair.GetIterationSpan().second, m_queued) -
                               m_sender.GetAcknowledged());
}

SkippedPair::Sample
SkippedPair::Measure()
{
    CatchUp();
    const uint64_t acknowledged = m_sender.GetAcknowledged();
    return {static_cast<double>(acknowledged),
            m_busyTime.GetClosedTicks() + (m_isBusy ? m_busyTime.GetOpenTicks(GetNow()) : 0),
            m_busyTime.CountPauses(),
            static_cast<double>(m_sender.GetBytesSent() - acknowledged)};
}

void
SkippedPair::CarryAt(double bytesPerTick, bool isUnbroken)
{
    m_keepsQueue = isUnbroken && m_pair.GetRoute().GetPorts()[1] != nullptr;
    m_carrier.SurveyQueues();
    const PathInfo& path = m_pair.GetControl().GetPath();
    m_measuredRate =
        std::min(GetHighestRate(),
                 8 * TicksPerSecond() * bytesPerTick * path.wireBytes / path.payloadBytes);
    const bool wasPackets = m_mode == Mode::Packets;
    LeaveQueueModel();
    SetMode(Mode::Measured);
    wasPackets ? Drain() : Rerate();
}

void
SkippedPair::Release(double error)
{
    m_errorTicks += error;
    if (m_mode == Mode::Measured)
    {
        Wake();
    }
}

} // namespace ns3::dml::detail
