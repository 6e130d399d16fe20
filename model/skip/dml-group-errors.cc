// SPDX-License-Identifier: GPL-2.0-only

#include "dml-group-errors.h"

#include "ns3/dml-training-engine.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ns3::dml::detail
{

GroupErrors::GroupErrors(const std::vector<GroupMember*>& members, const Evidence& evidence)
    : m_members(members),
      m_evidence(evidence)
{
}

void
GroupErrors::BeginStretch()
{
    m_isNoiseCharged = false;
}

void
GroupErrors::ChargeTransient(const Forecast& forecast) const
{
    if (forecast.isRecalled || !m_evidence.isCongested || m_evidence.unbrokenSince != 0 ||
        m_isNoiseCharged)
    {
        return;
    }
    for (size_t i = 0; i < m_members.size(); ++i)
    {
        const ProgressTrack::Point& first = m_members[i]->track.GetFirst();
        const ProgressTrack::Point& last = m_members[i]->track.GetLast();
        const double cost =
            last.time - first.time - (last.count - first.count) * forecast.periods[i];
        m_members[i]->budget.ChargeBias(std::abs(cost));
    }
}

void
GroupErrors::ChargeNoise(double now)
{
    const auto isUnseen = [](const GroupMember* member) { return member->track.IsEmpty(); };
    if (std::exchange(m_isNoiseCharged, true) ||
        std::any_of(m_members.begin(), m_members.end(), isUnseen))
    {
        return;
    }
    const std::vector<double> noise = MeasureNoise(m_evidence);
    const double length = now - m_evidence.unbrokenSince;
    for (size_t i = 0; i < m_members.size(); ++i)
    {
        m_members[i]->budget.ChargeBias(noise[i] * length);
    }
}

double
GroupErrors::GetEdgeError(size_t member, const Forecast& forecast) const
{
    double share = 0;
    for (const Evidence::Contact& contact : m_evidence.contacts)
    {
        share +=
            contact.first == member ? contact.secondBusy / forecast.periods[contact.second] : 0;
        share += contact.second == member ? contact.firstBusy / forecast.periods[contact.first] : 0;
    }
    return std::min(1.0, share) * forecast.GetLongestPeriod();
}

void
GroupErrors::ChargePatterns(double length) const
{
    for (GroupMember* member : m_members)
    {
        const JobSpec& spec = member->job.spec;
        // Jitter moves the workers from one pattern to another, which averages them.
        if (member->workerTracks.empty() || spec.options->jitter > 0)
        {
            continue;
        }
        // Each can wait for all the others, when it pushes and when it pulls. Rivals often mix the
        // patterns too.
        const Time busiest = member->training->GetEngine().GetBusiestLinkTime(0, spec.workers);
        const double most =
            2 * (1 - 1.0 / spec.workers) * busiest.GetDouble() / member->GetPeriod();
        const double share = std::min(1.0, most) * (m_members.size() > 1 ? 0.5 : 1);
        member->budget.NoteChance(member->isShaken ? share * length : 0);
    }
}

void
GroupErrors::ChargeEqualPeriods(double length) const
{
    const auto areEqual = [](double a, double b) { return std::abs(a / b - 1) < 1e-4; };
    // An unequal job mixes the others' phases, unless they are seen to keep in step.
    const bool areAllEqual =
        std::all_of(m_members.begin(), m_members.end(), [&](const GroupMember* member) {
            return areEqual(member->job.idealIteration.GetDouble(),
                            m_members.front()->job.idealIteration.GetDouble());
        });
    std::vector<double> squares(m_members.size());
    for (const Evidence::Contact& contact : m_evidence.contacts)
    {
        const GroupMember& first = *m_members[contact.first];
        const GroupMember& second = *m_members[contact.second];
        if ((areAllEqual || areEqual(first.GetPeriod(), second.GetPeriod())) &&
            first.job.spec.options->jitter == 0 && second.job.spec.options->jitter == 0)
        {
            // They may lose anything from nothing to the whole of the shorter transfer.
            const double share =
                std::min(contact.firstBusy, contact.secondBusy) / 2 / first.GetPeriod();
            squares[contact.first] += share * share;
            squares[contact.second] += share * share;
        }
    }
    for (size_t i = 0; i < m_members.size(); ++i)
    {
        m_members[i]->budget.NoteChance(m_members[i]->isShaken ? std::sqrt(squares[i]) * length
                                                               : 0);
    }
}

void
GroupErrors::ChargeAbsence(GroupMember& newcomer) const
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
            newcomer.budget.ChargeBias(static_cast<double>(rival.skipper.GetTimeLeft()) *
                                       (hasPriority ? share / (1 - share) : share));
        }
    }
}

void
GroupErrors::ShakeRivals(const GroupMember& member) const
{
    const double period = member.GetPeriod();
    for (const Evidence::Contact& contact : m_evidence.contacts)
    {
        if (m_members[contact.first] == &member)
        {
            m_members[contact.second]->pace.NoteRival(contact.firstBusy / period);
        }
        if (m_members[contact.second] == &member)
        {
            m_members[contact.first]->pace.NoteRival(contact.secondBusy / period);
        }
    }
}

void
GroupErrors::PassOnError(GroupMember& member) const
{
    // A rival costs a job at most half of its speed, unless it has priority.
    const Time error = member.job.GetTimeError();
    for (GroupMember* other : m_members)
    {
        if (other != &member)
        {
            // Either's place in its iteration is now chance.
            other->isShaken = member.isShaken = other->isShaken || member.isShaken ||
                                                error.IsStrictlyPositive() ||
                                                other->job.skippingError.IsStrictlyPositive() ||
                                                (m_members.size() > 2 && other->skipper.IsBusy());
            other->job.inheritedError =
                std::max(other->job.inheritedError,
                         member.job.trafficClass < other->job.trafficClass ? error : error / 2);
        }
    }
}

} // namespace ns3::dml::detail
