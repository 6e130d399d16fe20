// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_GROUP_ERRORS_H
#define DML_GROUP_ERRORS_H

#include "dml-group-member.h"

#include <vector>

namespace ns3::dml::detail
{

/// The terms of a group's error estimates, apart from the errors of its rates.
class GroupErrors
{
  public:
    /// It keeps both references.
    GroupErrors(const std::vector<GroupMember*>& members, const Evidence& evidence);

    void BeginStretch();
    /// How long jobs take to find their rates is chance, where marks are drawn at random.
    void ChargeTransient(const Forecast& forecast) const;
    /// What was simulated in the stretch is one draw of many, so its noise is error too. Only the
    /// first call counts.
    void ChargeNoise(double now);
    /// In ticks, for the iterations next to a skip, whose partners may be missing.
    double GetEdgeError(size_t member, const Forecast& forecast) const;
    /// Stale or asynchronous workers can keep any of several patterns, each with its own rate.
    void ChargePatterns(double length) const;
    /// The same for jobs with equal periods, where no congestion control pushes them apart.
    void ChargeEqualPeriods(double length) const;
    /// Rivals that are being skipped send nothing until their iterations end.
    void ChargeAbsence(GroupMember& newcomer) const;
    /// It has come or gone, so the recent paces of those that share its links are less certain.
    void ShakeRivals(const GroupMember& member) const;
    /// The others inherit some of the doubt about when @p member came or went.
    void PassOnError(GroupMember& member) const;

  private:
    const std::vector<GroupMember*>& m_members;
    const Evidence& m_evidence;
    bool m_isNoiseCharged = true;
};

} // namespace ns3::dml::detail

#endif // DML_GROUP_ERRORS_H
