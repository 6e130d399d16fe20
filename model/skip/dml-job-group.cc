// SPDX-License-Identifier: GPL-2.0-only

#include "dml-job-group.h"

#include "dml-group-evidence.h"

#include "ns3/dml-training-engine.h"
#include "ns3/simulator.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ns3::dml::detail
{

GroupMember::GroupMember(JobState& state,
                         const Ptr<Training>& itsTraining,
                         const ErrorBudget& itsBudget,
                         SkipLedger& ledger)
    : job(state),
      training(itsTraining),
      budget(itsBudget),
      skipper(state, itsTraining, budget, ledger, [this](Ticks length, uint64_t count) {
          group->NoteResumed(*this, {static_cast<double>(length), static_cast<double>(count)});
      })
{
    constexpr uint32_t MOST_WATCHED = 8;
    if (!job.linkBytes.empty() && !job.spec.IsInLockstep())
    {
        workerTracks.resize(std::min(job.spec.workers, MOST_WATCHED));
    }
}

JobGroup::JobGroup(std::vector<GroupMember*> members,
                   const Transport& transport,
                   SituationMemory* memory,
                   double tolerance)
    : m_members(std::move(members)),
      m_transport(transport),
      m_memory(memory),
      m_tolerance(tolerance),
      m_situation(memory == nullptr ? std::nullopt : IdentifySituation(m_members, transport)),
      m_evidence(PrepareEvidence(m_members, transport, tolerance)),
      m_errors(m_members, m_evidence),
      m_formed(Simulator::Now().GetTimeStep())
{
    BeginWatching();
}

const std::vector<GroupMember*>&
JobGroup::GetMembers() const
{
    return m_members;
}

const GroupErrors&
JobGroup::GetErrors() const
{
    return m_errors;
}

bool
JobGroup::UsesNetwork() const
{
    return !m_members.front()->resources.empty();
}

bool
JobGroup::HasVaryingSizes() const
{
    return std::any_of(m_members.begin(), m_members.end(), [](const GroupMember* member) {
        return member->training->GetEngine().HasVaryingSizes();
    });
}

void
JobGroup::Restart()
{
    for (GroupMember* member : m_members)
    {
        member->pace = {};
    }
    BeginWatching();
}

void
JobGroup::BeginWatching()
{
    m_errors.ChargeNoise(GetNow());
    for (GroupMember* member : m_members)
    {
        member->skipper.Interrupt();
        member->isFromBefore = member->skipper.IsBusy();
        member->track.Clear();
    }
    m_origin = Simulator::Now().GetTimeStep();
    m_evidence.unbrokenSince = 0;
    m_paused = 0;
    BeginStretch();
    const auto known = m_situation ? m_memory->find(*m_situation) : SituationMemory::iterator();
    m_settled =
        m_situation && known != m_memory->end() ? std::optional(known->second) : std::nullopt;
}

double
JobGroup::GetNow() const
{
    return static_cast<double>(Simulator::Now().GetTimeStep() - m_origin);
}

void
JobGroup::Record(GroupMember& member) const
{
    member.track.Add({GetNow(), static_cast<double>(member.job.iterationsDone)});
}

void
JobGroup::NoteIteration(GroupMember& member, Time duration)
{
    member.pace.NoteIteration(duration.GetDouble());
    if (!std::exchange(member.isAnnounced, true))
    {
        m_errors.ShakeRivals(member);
    }
    Record(member);
    for (TaskId worker = 0; worker < member.workerTracks.size(); ++worker)
    {
        const auto [rounds, time] = member.training->GetEngine().GetLatestRound(worker);
        if (const auto since = static_cast<double>(time - m_origin);
            since >= m_evidence.unbrokenSince)
        {
            member.workerTracks[worker].Add({since, static_cast<double>(rounds)});
        }
    }
    ++m_seen[&member];
    ++m_simulated;
}

void
JobGroup::NoteResumed(GroupMember& member, const ProgressTrack::Point& skipped)
{
    member.pace.NotePause(skipped.time);
    if (std::exchange(member.isFromBefore, false))
    {
        // The skip was from before the last change, so what the others did meanwhile is no
        // evidence.
        if (std::none_of(m_members.begin(), m_members.end(), [](const GroupMember* other) {
                return other->skipper.IsBusy();
            }))
        {
            BeginWatching();
        }
        return;
    }
    if (m_isPause)
    {
        member.track.Shift(skipped);
        for (ProgressTrack& track : member.workerTracks)
        {
            track.Shift({skipped.time, 0});
        }
        if (m_evidence.unbrokenSince == 0)
        {
            return;
        }
    }
    Record(member);
    m_evidence.unbrokenSince = member.track.GetLast().time + 1;
    BeginStretch();
}

void
JobGroup::BeginStretch()
{
    m_errors.BeginStretch();
    m_signalsBefore = CountSignals();
    m_due = 1;
    for (GroupMember* member : m_members)
    {
        m_seen[member] = 0;
        for (ProgressTrack& track : member->workerTracks)
        {
            track.Clear();
        }
    }
}

uint64_t
JobGroup::CountSignals() const
{
    uint64_t signals = 0;
    for (const GroupMember* member : m_members)
    {
        for (const auto& [link, bytes] : member->job.linkBytes)
        {
            const LinkStats stats = m_transport.GetLinkStats(link);
            signals += stats.marks + stats.pauses + stats.drops + stats.trims;
        }
    }
    return signals;
}

bool
JobGroup::IsDue() const
{
    return std::all_of(m_seen.begin(), m_seen.end(), [this](const auto& entry) {
        return entry.second >= (m_settled ? 1 : m_due) && !entry.first->skipper.IsBusy();
    });
}

void
JobGroup::TrySkip(Ticks latest, const OtherTraffic& others)
{
    if (!std::all_of(m_members.begin(), m_members.end(), [](const GroupMember* member) {
            return member->skipper.KnowsCompute();
        }))
    {
        return;
    }
    m_evidence.outlook = FindOutlook(latest, others);
    if (m_settled && GetAffordableLength(*m_settled) < m_evidence.outlook / 4)
    {
        m_settled.reset();
        if (!IsDue())
        {
            return;
        }
    }
    std::optional<Forecast> forecast = m_settled ? m_settled : Examine();
    if (!forecast)
    {
        return;
    }
    const bool isLasting = std::isinf(forecast->horizon) && std::isinf(forecast->validity);
    const Forecast whole = *forecast;
    forecast->horizon = std::min(forecast->horizon, GetAffordableLength(*forecast));
    const double end = FindLimit(*forecast, latest, others);
    if (end - GetNow() > forecast->validity)
    {
        return;
    }
    if (isLasting)
    {
        m_settled = whole;
        if (m_situation && forecast->isFreeOfPhase && !forecast->isRough)
        {
            m_memory->emplace(*m_situation, whole);
        }
    }
    Plan(*forecast, end);
}

void
JobGroup::TryToRecall(Ticks latest, const OtherTraffic& others)
{
    // A small group is cheap to watch. Messages that ran on during so frequent pauses would bias
    // it.
    constexpr size_t LEAST_MEMBERS = 8;
    if (m_members.size() < LEAST_MEMBERS || !m_transport.HoldsMessages() || m_settled ||
        m_simulated % m_members.size() != 0)
    {
        return;
    }
    Forecast forecast;
    forecast.isRough = forecast.isRecalled = true;
    const double outlook = FindOutlook(latest, others);
    for (size_t i = 0; i < m_members.size(); ++i)
    {
        const GroupMember& member = *m_members[i];
        if (member.skipper.IsBusy() || !member.skipper.KnowsCompute() ||
            m_evidence.jobs[i].hasRareEvents || !member.workerTracks.empty() ||
            member.pace.GetError() > GetFunds(i).GetAllowedError(member.pace.GetPaused() + outlook))
        {
            return;
        }
        forecast.periods.push_back(member.pace.GetPeriod());
        forecast.errors.push_back(member.pace.GetError());
    }
    forecast.horizon = GetAffordableLength(forecast);
    Plan(forecast, FindLimit(forecast, latest, others));
}

std::optional<Forecast>
JobGroup::Examine()
{
    // Looking seldom keeps it cheap, and gives chance fewer tries to pass for a settled rate.
    m_due += m_due / 4 + 1;
    m_evidence.isCongested = CountSignals() > m_signalsBefore;
    constexpr uint64_t ENOUGH_IF_STEADY = 10;
    const bool maySoonBeExact = m_members.size() == 1 && m_simulated < ENOUGH_IF_STEADY;
    for (size_t i = 0; i < m_members.size(); ++i)
    {
        m_evidence.jobs[i].allowedError =
            maySoonBeExact ? 0 : GetFunds(i).GetAllowedError(m_paused + m_evidence.outlook);
    }
    return MakeForecast(m_evidence, m_tolerance);
}

ErrorBudget::Funds
JobGroup::GetFunds(size_t member) const
{
    // A job that is alone is cheap to observe, so its iteration time keeps the tolerance as well.
    return m_members[member]->budget.GetFunds(m_members.size() > 1);
}

double
JobGroup::GetAffordableLength(const Forecast& forecast) const
{
    double length = INFINITY;
    for (size_t i = 0; i < m_members.size(); ++i)
    {
        length =
            std::min(length,
                     GetFunds(i).GetAllowedLength(forecast.errors[i]) - GetPaused(i, forecast));
    }
    return length;
}

double
JobGroup::GetPaused(size_t member, const Forecast& forecast) const
{
    return forecast.isRecalled ? m_members[member]->pace.GetPaused() : m_paused;
}

double
JobGroup::FindOutlook(Ticks latest, const OtherTraffic& others) const
{
    const Ticks now = Simulator::Now().GetTimeStep();
    auto certain = static_cast<double>(latest - now);
    double likely = UsesNetwork() ? static_cast<double>(others.GetNextJob(now) - now) : INFINITY;
    for (const GroupMember* member : m_members)
    {
        const double period = member->GetPeriod();
        const auto left = static_cast<double>(member->training->GetEngine().CountSkippable());
        certain = std::min(certain, left * period);
        constexpr uint32_t ENOUGH_SITUATIONS = 3;
        if (member->situations >= ENOUGH_SITUATIONS)
        {
            likely = std::min(likely, 2 * member->meanSituation);
        }
    }
    // A situation that has outlasted the guess is given ever longer, and better, forecasts.
    return std::min(certain, std::max(likely, 3 * static_cast<double>(now - m_formed)));
}

double
JobGroup::FindLimit(const Forecast& forecast, Ticks latest, const OtherTraffic& others) const
{
    double end = GetNow() + forecast.horizon;
    for (size_t i = 0; i < m_members.size(); ++i)
    {
        const auto skippable =
            static_cast<double>(m_members[i]->training->GetEngine().CountSkippable());
        const auto lastEnd =
            static_cast<double>(m_members[i]->job.lastIterationEnd.GetTimeStep() - m_origin);
        end = std::min(end, lastEnd + skippable * forecast.periods[i]);
    }
    const double slowest = forecast.GetLongestPeriod();
    if (UsesNetwork())
    {
        // A job that comes in mid-skip is without its rivals for up to an iteration of theirs.
        const auto until =
            static_cast<Ticks>(std::min(end + 2 * slowest, static_cast<double>(latest - m_origin)));
        latest = others
                     .FindShortJob(Simulator::Now().GetTimeStep(),
                                   m_origin + until,
                                   slowest / m_tolerance)
                     .value_or(latest);
    }
    return std::min(end, static_cast<double>(latest - m_origin) - 2 * slowest);
}

void
JobGroup::Plan(const Forecast& forecast, double end)
{
    const double slowest = forecast.GetLongestPeriod();
    // Each job goes on at its first iteration end from some time on, and none may pass `end`.
    end -= m_members.size() > 1 ? slowest : 0;
    if (end < GetNow() + 2 * slowest)
    {
        return;
    }
    m_isPause = forecast.isRough || (m_members.size() > 1 && std::isinf(forecast.horizon) &&
                                     m_transport.HoldsMessages());
    m_isPause ? ArmPause(forecast, end - GetNow()) : ArmSkip(forecast, end);
    m_hasSkipped = true;
    m_errors.ChargeTransient(forecast);
    m_errors.ChargeNoise(GetNow());
}

void
JobGroup::ArmPause(const Forecast& forecast, double mostLength)
{
    const Ticks now = Simulator::Now().GetTimeStep();
    const double slowest = forecast.GetLongestPeriod();
    const double length = std::floor(mostLength / slowest) * slowest;
    // If the messages stand still too, all can stop in the same instant, and nothing is disturbed.
    const bool isAtOnce = m_transport.HoldsMessages();
    for (size_t i = 0; i < m_members.size(); ++i)
    {
        Skipper& skipper = m_members[i]->skipper;
        const double noise = forecast.isRough ? forecast.errors[i] : 0;
        skipper.Arm({now + std::llround(length),
                     0,
                     forecast.periods[i],
                     forecast.errors[i] - noise,
                     isAtOnce ? 0 : m_errors.GetEdgeError(i, forecast),
                     {{now,
                       isAtOnce ? 1 : std::llround(2 * slowest),
                       slowest,
                       noise,
                       GetPaused(i, forecast)}}});
        if (isAtOnce)
        {
            skipper.Begin(m_transport);
        }
    }
    m_paused += forecast.isRecalled ? 0 : length;
}

void
JobGroup::ArmSkip(const Forecast& forecast, double end)
{
    // Rounding must not cost a whole iteration.
    constexpr double SLACK = 1e-6;
    const auto countUntil = [&](size_t i, double time) {
        return (time - m_members[i]->track.GetLast().time) / forecast.periods[i];
    };
    const auto timeAfter = [&](size_t i, double count) {
        return m_members[i]->track.GetLast().time + count * forecast.periods[i];
    };
    // The time is chosen so that they go on close together, and no transfer lacks its rival.
    double shortestSpan = INFINITY;
    double first = end;
    for (size_t leader = 0; leader < m_members.size(); ++leader)
    {
        const double start = timeAfter(leader, std::floor(countUntil(leader, end) + SLACK));
        double span = 0;
        for (size_t i = 0; i < m_members.size(); ++i)
        {
            span = std::max(span, timeAfter(i, std::ceil(countUntil(i, start) - SLACK)) - start);
        }
        if (span < shortestSpan)
        {
            shortestSpan = span;
            first = start;
        }
    }

    for (size_t i = 0; i < m_members.size(); ++i)
    {
        const double count = std::ceil(countUntil(i, first) - SLACK);
        m_members[i]->skipper.Arm(
            {m_origin + std::llround(timeAfter(i, count)),
             static_cast<uint64_t>(m_members[i]->track.GetLast().count + count),
             forecast.periods[i],
             forecast.errors[i] + forecast.driftError,
             m_errors.GetEdgeError(i, forecast)});
    }
}

void
JobGroup::Conclude()
{
    m_errors.ChargeNoise(GetNow());
    constexpr uint64_t LONG = 100;
    const auto length = static_cast<double>(Simulator::Now().GetTimeStep() - m_formed);
    if (std::exchange(m_isConcluded, true))
    {
        return;
    }
    m_errors.ChargePatterns(length);
    if (m_transport.HoldsMessages())
    {
        m_errors.ChargeEqualPeriods(length);
    }
    for (GroupMember* member : m_members)
    {
        // Changes that come together are one change.
        if (m_simulated > 0)
        {
            constexpr uint32_t MEMORY = 16;
            member->situations = std::min(member->situations + 1, MEMORY);
            member->meanSituation += (length - member->meanSituation) / member->situations;
        }
        member->job.didNotSettle =
            member->job.didNotSettle || (!m_hasSkipped && m_simulated >= LONG * m_members.size());
    }
}

} // namespace ns3::dml::detail
