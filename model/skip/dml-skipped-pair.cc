// SPDX-License-Identifier: GPL-2.0-only

#include "dml-skipped-pair.h"

#include "dml-packet-skipping.h"
#include "dml-steady-group.h"

#include "ns3/dml-forwarding.h"
#include "ns3/dml-path-timing.h"
#include "ns3/dml-switch-port.h"

#include <algorithm>
#include <cmath>

namespace ns3::dml::detail
{

/// HPCC slows down at 95%, and random arrivals queue up before that.
constexpr double MOST_LOAD_WITHOUT_QUEUE = 0.9;
/// No congestion control acts on a queue this short.
constexpr double HARMLESS_QUEUE_PACKETS = 6;
/// Of a free pair's time, against packets.
constexpr double FREE_ERROR = 0.002;
/// Of the time in contention, within one settling time. It is fitted to random scenarios.
constexpr double CONTENTION_NOISE = 0.12;

SkippedPair::SkippedPair(QueuePair& pair, std::shared_ptr<PacketSkipping> all)
    : m_pair(pair),
      m_sender(pair.GetSender()),
      m_all(std::move(all)),
      m_baseRtt(pair.GetControl().GetPath().baseRtt.GetTimeStep()),
      m_carrier(pair, [this](Ticks ago) { NoteArrival(static_cast<double>(GetNow() - ago)); }),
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

void
SkippedPair::FindLinks()
{
    const std::optional<FluidRouting>& routing = m_all->fabric.forwarding->GetFluidRouting();
    const bool isSplit = routing && routing->split != FluidRouting::Split::None;
    m_hasPlainLinks = routing && !m_all->fabric.hasPacketFlows && !m_pair.GetRoute().IsCut() &&
                      !m_pair.GetAckRoute().IsCut();
    const auto find = [this](LinkId link) {
        LinkUsers& users = m_all->links[link];
        const Port& peer = users.port->GetPeer();
        m_hasPlainLinks = m_hasPlainLinks && peer.IsUp() && peer.GetRisk() < LinkRisk::Loss &&
                          !peer.IsWatched() && !users.port->IsWatched();
        return &users;
    };
    for (const auto& [link, share] : m_pair.GetLinks())
    {
        // Switches keep a flowlet's path only while its packets come.
        m_hasPlainLinks = m_hasPlainLinks && (isSplit || share > 1 - 1e-9);
        const bool isNic = link == m_pair.GetRoute().GetNic().GetLink();
        m_uses.insert(isNic ? m_uses.begin() : m_uses.end(),
                      {this, find(link), isSplit ? share : 1});
    }
    for (const auto& [link, share] : m_pair.GetAckLinks())
    {
        m_ackLinks.push_back(find(link));
    }
}

std::optional<Ticks>
SkippedPair::GetSettlingTime() const
{
    return m_hasPlainLinks ? m_settlingTime : std::nullopt;
}

void
SkippedPair::OnPost()
{
    if (m_uses.empty())
    {
        FindLinks();
    }
    const uint64_t begin = m_pair.GetIterationSpan().first;
    const bool isNewIteration = std::exchange(m_iterationBegin, begin) != begin;
    // With a measured rate of zero it has not been seen sending.
    if (!m_isMember || isNewIteration ||
        (m_mode == Mode::Measured && !m_isBusy && m_measuredRate == 0))
    {
        SetMember(true);
    }
    const uint64_t before = std::exchange(m_queued, m_pair.GetBytesQueued());
    m_readySince = before == m_sender.GetBytesSent() ? GetNow() : m_readySince;
    const bool wasBusy = m_isBusy;
    if (wasBusy && !m_latePost)
    {
        m_latePost = {before, GetNow()};
    }
    SetBusy(true);
    if (m_mode == Mode::Packets)
    {
        TryToGoFree();
    }
    else if (m_mode == Mode::Free && !wasBusy && !MeetsNobody())
    {
        Wake();
    }
    if (m_carrier.IsOn())
    {
        Rerate();
        m_carrier.Update();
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
    ++m_acksSincePoll;
    if (m_mode != Mode::Packets && m_sender.IsDrained())
    {
        // Had it gone on, its next packet would have left just behind the one that is acknowledged.
        const double rate = FindRate();
        const double gap = 8 * TicksPerSecond() * m_pair.GetControl().GetPath().wireBytes / rate;
        const Ticks wait =
            m_mode == Mode::Measured && m_keepsQueue ? std::max<Ticks>(rtt - m_baseRtt, 0) : 0;
        const Ticks since = now - m_baseRtt - wait + static_cast<Ticks>(std::min(gap, 1e15));
        m_carrier.Start(std::max(since, m_readySince), rate, wait);
    }
    NoteArrival(static_cast<double>(now - m_baseRtt));
    if (m_isBusy && m_mode == Mode::Packets && now >= m_latestPoll + 4 * m_baseRtt)
    {
        Poll(now);
    }
}

void
SkippedPair::Poll(Ticks now)
{
    // An average over about 16 polls, so that the ACKs booked on the links are those really sent.
    const auto blend = [](double& mean, double value) {
        mean = mean == 0 ? value : mean + (value - mean) / 16;
    };
    const auto acks = static_cast<double>(std::exchange(m_acksSincePoll, 0));
    const auto bytes =
        static_cast<double>(m_sender.GetAcknowledged() -
                            std::exchange(m_acknowledgedAtPoll, m_sender.GetAcknowledged()));
    const auto length = static_cast<double>(now - std::exchange(m_latestPoll, now));
    const auto isShared = [](const LinkUse& use) { return use.link->busy > 1; };
    m_contendedTicks += std::any_of(m_uses.begin(), m_uses.end(), isShared) ? length : 0;
    blend(m_ackFrequency, acks / length);
    blend(m_ackShare, acks / std::max(acks, bytes / m_pair.GetControl().GetPath().payloadBytes));
    if (std::abs(GetAckRate() - m_ackRate) > 0.1 * m_ackRate)
    {
        Book(false);
        Book(true);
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
    const double done =
        left + 8 * TicksPerSecond() * m_pair.GetControl().GetPath().wireBytes / m_demand;
    if (m_latePost && arrived >= m_latePost->first)
    {
        const double pause = std::max(0.0, static_cast<double>(m_latePost->second) - done);
        m_busyTicks -= pause;
        m_pauses += pause > 0 ? 1 : 0;
        m_latePost.reset();
    }
    if (arrived < m_queued)
    {
        return;
    }
    ++m_pauses;
    m_busyTicks += std::max(1.0, done - static_cast<double>(m_busySince));
    m_errorTicks +=
        m_mode == Mode::Free ? FREE_ERROR * static_cast<double>(GetNow() - m_busySince) : 0;
    SetBusy(false);
    // A stripe's part of an iteration is only an estimate.
    const auto [begin, end] = m_pair.GetIterationSpan();
    if (m_queued + (end - begin) / 1000 >= end)
    {
        SetMember(false);
    }
}

void
SkippedPair::SetMember(bool isMember)
{
    m_isMember = isMember;
    for (LinkUse& use : m_uses)
    {
        use.asMember.unlink();
        if (isMember)
        {
            use.link->members.push_back(use);
        }
    }
    NoteChange();
}

void
SkippedPair::NoteChange()
{
    for (const LinkUse& use : m_uses)
    {
        use.link->lastChange = GetNow();
        if (use.link->group != nullptr)
        {
            use.link->group->Dissolve();
        }
    }
}

void
SkippedPair::SetBusy(bool isBusy)
{
    if (m_isBusy == isBusy)
    {
        return;
    }
    m_busySince = m_backlogUpdated = m_latestPoll = GetNow();
    m_acksSincePoll = 0;
    m_acknowledgedAtPoll = m_sender.GetAcknowledged();
    m_latePost.reset();
    m_backlogBytes = m_backlogGrowth = 0;
    m_hasOverflowed = false;
    m_overflow.Cancel();
    m_isBusy = isBusy;
    Book(isBusy);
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
    if (!m_isBusy)
    {
        m_mode = mode;
        return;
    }
    Book(false);
    m_mode = mode;
    Book(true);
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
    const double ackBytes = path.wireBytes - path.payloadBytes + ACK_HEADER_BYTES;
    if (m_mode == Mode::Packets && m_ackFrequency > 0)
    {
        return 8 * ackBytes * m_ackFrequency * TicksPerSecond();
    }
    const double rate = m_mode == Mode::Measured
                            ? m_measuredRate
                            : std::min(GetHighestRate(), m_pair.GetControl().GetRate());
    return rate * m_carrier.ackShare * ackBytes / path.wireBytes;
}

void
SkippedPair::Book(bool isIn)
{
    if (isIn)
    {
        m_carrier.ackShare =
            m_mode == Mode::Free || m_ackShare == 0 ? m_sender.GetAckShare() : m_ackShare;
        m_demand = GetHighestRate();
        m_ackRate = GetAckRate();
    }
    const PathInfo& path = m_pair.GetControl().GetPath();
    const double ackRatio = m_carrier.ackShare *
                            (path.wireBytes - path.payloadBytes + ACK_HEADER_BYTES) /
                            path.wireBytes;
    const int sign = isIn ? 1 : -1;
    for (LinkUse& use : m_uses)
    {
        LinkUsers& link = *use.link;
        link.busy += sign;
        link.demand = link.busy == 0 ? 0 : link.demand + sign * use.share * m_demand;
        if (m_mode == Mode::Free)
        {
            link.freeCount += sign;
            isIn ? link.free.push_back(use) : use.asFree.unlink();
        }
    }
    for (LinkUsers* link : m_ackLinks)
    {
        link->ackers += sign;
        const bool isLast = link->ackers == 0;
        link->ackRate = isLast ? 0 : link->ackRate + sign * m_ackRate;
        link->mostAckRatio = isLast ? 0 : std::max(link->mostAckRatio, ackRatio);
        if (m_mode != Mode::Packets || (isLast && link->carriedAckRate != 0))
        {
            link->carriedAckRate = isLast ? 0 : link->carriedAckRate + sign * m_ackRate;
            link->port->Reserve(link->carriedAckRate);
        }
    }
}

void
SkippedPair::RerateAckVictims()
{
    for (const LinkUsers* link : m_ackLinks)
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
    if (!GetSettlingTime() || m_hasOverflowed || !m_pair.GetControl().IsSteadyAlone())
    {
        return false;
    }
    return std::all_of(m_uses.begin(), m_uses.end(), [this](const LinkUse& use) {
        const LinkUsers& link = *use.link;
        const double most = link.busy == 1 ? 1 + 1e-9 : MOST_LOAD_WITHOUT_QUEUE;
        return link.busy == link.freeCount + (m_mode == Mode::Free ? 0 : 1) &&
               link.demand <= most * link.port->GetRate();
    });
}

void
SkippedPair::TryToGoFree()
{
    const PathInfo& path = m_pair.GetControl().GetPath();
    const double ticksPerByte = 8 * TicksPerSecond() / path.bottleneckRate;
    // At full rate a queue would stay, and hold up whoever comes next.
    bool hasQueue = false;
    for (auto use = m_uses.begin() + 1; use != m_uses.end(); ++use)
    {
        hasQueue =
            hasQueue || static_cast<const SwitchPort*>(use->link->port)->GetWaitingBytes() > 0;
    }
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
    if ((inFlight == 0 || (!hasQueue && inFlight < pathBytes && isLong())) && MeetsNobody())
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
    }
}

void
SkippedPair::Wake()
{
    if (m_mode == Mode::Packets)
    {
        return;
    }
    m_errorTicks += m_mode == Mode::Free && m_isBusy
                        ? FREE_ERROR * static_cast<double>(GetNow() - m_busySince)
                        : 0;
    // A measured rate is a share of the path, and not the sender's pace.
    const bool wasPaced = m_mode == Mode::Free;
    SetMode(Mode::Packets);
    const Ticks due = m_carrier.Stop();
    m_sender.Resume(wasPaced ? due : 0);
    m_latestPoll = GetNow();
    m_acksSincePoll = 0;
    m_acknowledgedAtPoll = m_sender.GetAcknowledged();
    if (m_isBusy)
    {
        WakeNeighbours();
    }
}

void
SkippedPair::WakeNeighbours()
{
    for (const LinkUse& use : m_uses)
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
    return HARMLESS_QUEUE_PACKETS * m_pair.GetControl().GetPath().wireBytes - m_backlogBytes;
}

double
SkippedPair::FindRate()
{
    if (m_mode == Mode::Measured)
    {
        return m_measuredRate;
    }
    const auto getRoom = [](const LinkUse& use) {
        const LinkUsers& link = *use.link;
        const double rate = link.port->GetRate();
        return (rate - std::min(link.ackRate, std::min(link.mostAckRatio, 0.5) * rate)) / use.share;
    };
    const double sent =
        std::min({m_pair.GetControl().GetRate(), m_sender.GetRateLimit(), getRoom(m_uses.front())});
    double rate = sent;
    for (const LinkUse& use : m_uses)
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
    if (m_carrier.IsOn())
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
    if (m_isMember)
    {
        NoteChange();
    }
    if (m_isBusy)
    {
        Book(false);
        Book(true);
        m_mode == Mode::Free&& MeetsNobody() ? Rerate() : Wake();
    }
}

void
SkippedPair::OnNetworkChange()
{
    if (m_uses.empty())
    {
        return;
    }
    NoteChange();
    Wake();
    const bool isMember = m_isMember;
    if (m_isBusy)
    {
        Book(false);
    }
    m_uses.clear();
    m_ackLinks.clear();
    FindLinks();
    SetMember(isMember);
    if (m_isBusy)
    {
        Book(true);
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
    SetBusy(false);
    if (m_isMember)
    {
        SetMember(false);
    }
    asCarried.unlink();
    m_uses.clear();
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
    const double memory =
        std::min(m_contendedTicks, static_cast<double>(m_settlingTime.value_or(LONGEST_TIME)));
    return {Time(m_errorTicks), Time(CONTENTION_NOISE * std::sqrt(m_contendedTicks * memory))};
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
    for (const LinkUse& use : m_uses)
    {
        const bool isShared = &use.link->members.front() != &use.link->members.back();
        hash += isShared ? HashPair(use.link->port->GetLink(), 0) : 0;
    }
    return hash;
}

SkippedPair::Sample
SkippedPair::Measure()
{
    CatchUp();
    const uint64_t acknowledged = m_sender.GetAcknowledged();
    return {static_cast<double>(acknowledged),
            m_busyTicks + static_cast<double>(m_isBusy ? GetNow() - m_busySince : 0),
            m_pauses,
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
