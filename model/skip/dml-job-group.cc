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

GroupMember::GroupMember(JobState& state, const Ptr<Training>& itsTraining, SkipLedger& ledger)
    : job(state),
      training(itsTraining),
      skipper(state, itsTraining, ledger, [this] { group->NoteResumed(*this); })
{
    constexpr uint32_t MOST_WATCHED = 8;
    if (!job.linkBytes.empty() && (job.spec.sync == "ps-async" || job.spec.options->staleness > 0))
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
      m_evidence(PrepareEvidence(m_members, transport, tolerance))
{
    Restart();
}

const std::vector<GroupMember*>&
JobGroup::GetMembers() const
{
    return m_members;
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
    ChargeNoise();
    for (GroupMember* member : m_members)
    {
        member->skipper.Interrupt();
        member->track.Clear();
    }
    m_origin = Simulator::Now().GetTimeStep();
    m_evidence.unbrokenSince = 0;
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
JobGroup::NoteIteration(GroupMember& member)
{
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
JobGroup::NoteResumed(GroupMember& member)
{
    if (member.track.IsEmpty())
    {
        // The skip was from before the last change, so what the others did meanwhile is no
        // evidence.
        Restart();
        return;
    }
    Record(member);
    m_evidence.unbrokenSince = member.track.GetLast().time + 1;
    BeginStretch();
}

void
JobGroup::BeginStretch()
{
    m_isNoiseCharged = false;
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
            signals += stats.marks + stats.pauses + stats.drops;
        }
    }
    return signals;
}

bool
JobGroup::IsDue() const
{
    return std::all_of(m_seen.begin(), m_seen.end(), [this](const auto& entry) {
        return entry.second >= m_due && !entry.first->skipper.IsBusy();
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
    // Looking seldom keeps it cheap, and gives chance fewer tries to pass for a settled rate.
    m_due += m_due / 4 + 1;
    m_evidence.isCongested = CountSignals() > m_signalsBefore;
    const std::optional<Forecast> forecast =
        m_settled ? m_settled : MakeForecast(m_evidence, m_tolerance);
    if (!forecast)
    {
        return;
    }
    const double end = FindLimit(*forecast, latest, others);
    if (end - GetNow() > forecast->validity)
    {
        return;
    }
    if (std::isinf(forecast->horizon) && std::isinf(forecast->validity))
    {
        m_settled = forecast;
        if (m_situation && forecast->isFreeOfPhase)
        {
            m_memory->emplace(*m_situation, *forecast);
        }
    }
    Plan(*forecast, end);
}

double
JobGroup::FindLimit(const Forecast& forecast, Ticks latest, const OtherTraffic& others) const
{
    double end = GetNow() + forecast.horizon;
    for (size_t i = 0; i < m_members.size(); ++i)
    {
        const auto skippable =
            static_cast<double>(m_members[i]->training->GetEngine().CountSkippable());
        end = std::min(end, m_members[i]->track.GetLast().time + skippable * forecast.periods[i]);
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
             slowest * GetContention(i, forecast)});
    }
    m_hasSkipped = true;
    if (m_evidence.isCongested && m_evidence.unbrokenSince == 0)
    {
        ChargeTransient(forecast);
    }
    ChargeNoise();
}

void
JobGroup::ChargeTransient(const Forecast& forecast)
{
    for (size_t i = 0; i < m_members.size(); ++i)
    {
        const ProgressTrack::Point& first = m_members[i]->track.GetFirst();
        const ProgressTrack::Point& last = m_members[i]->track.GetLast();
        const double cost =
            last.time - first.time - (last.count - first.count) * forecast.periods[i];
        m_members[i]->job.skippingError += TimeStep(std::llround(std::abs(cost)));
    }
}

void
JobGroup::ChargeNoise()
{
    const auto isUnseen = [](const GroupMember* member) { return member->track.IsEmpty(); };
    if (std::exchange(m_isNoiseCharged, true) ||
        std::any_of(m_members.begin(), m_members.end(), isUnseen))
    {
        return;
    }
    const std::vector<double> noise = MeasureNoise(m_evidence);
    const double length = GetNow() - m_evidence.unbrokenSince;
    for (size_t i = 0; i < m_members.size(); ++i)
    {
        m_members[i]->job.skippingError += TimeStep(std::llround(noise[i] * length));
    }
}

double
JobGroup::GetContention(size_t member, const Forecast& forecast) const
{
    double share = 0;
    for (const Evidence::Contact& contact : m_evidence.contacts)
    {
        share +=
            contact.first == member ? contact.secondBusy / forecast.periods[contact.second] : 0;
        share += contact.second == member ? contact.firstBusy / forecast.periods[contact.first] : 0;
    }
    return std::min(1.0, share);
}

void
JobGroup::Conclude()
{
    ChargeNoise();
    constexpr uint64_t LONG = 100;
    for (GroupMember* member : m_members)
    {
        member->job.didNotSettle =
            member->job.didNotSettle || (!m_hasSkipped && m_simulated >= LONG * m_members.size());
    }
}

void
JobGroup::ChargeAbsence(GroupMember& newcomer) const
{
    constexpr double MOST_SHARE = 0.99;
    for (const Evidence::Contact& contact : m_evidence.contacts)
    {
        const bool isFirst = m_members[contact.first] == &newcomer;
        const GroupMember& rival = *m_members[isFirst ? contact.second : contact.first];
        if ((isFirst || m_members[contact.second] == &newcomer) && rival.skipper.IsBusy())
        {
            const double share = std::min(MOST_SHARE,
                                          (isFirst ? contact.secondBusy : contact.firstBusy) /
                                              rival.job.idealIteration.GetDouble());
            const bool hasPriority = rival.job.trafficClass < newcomer.job.trafficClass;
            newcomer.job.skippingError +=
                TimeStep(std::llround(static_cast<double>(rival.skipper.GetTimeLeft()) *
                                      (hasPriority ? share / (1 - share) : share)));
        }
    }
}

void
JobGroup::PassOnError(const GroupMember& member) const
{
    // A rival costs a job at most half of its speed, unless it has priority.
    const Time error = member.job.GetTimeError();
    for (GroupMember* other : m_members)
    {
        if (other != &member)
        {
            other->job.inheritedError =
                std::max(other->job.inheritedError,
                         member.job.trafficClass < other->job.trafficClass ? error : error / 2);
        }
    }
}

} // namespace ns3::dml::detail
