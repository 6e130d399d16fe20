// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_JOB_GROUP_H
#define DML_JOB_GROUP_H

#include "dml-other-traffic.h"
#include "dml-situation-memory.h"

namespace ns3::dml::detail
{

/// Jobs that can affect each other, from one change to the next. It watches them, and skips them
/// together.
class JobGroup
{
  public:
    /// Interrupts the members' skips, and forgets what was seen of them.
    /// @param memory Null if situations are not to be reused.
    JobGroup(std::vector<GroupMember*> members,
             const Transport& transport,
             SituationMemory* memory,
             double tolerance);

    const std::vector<GroupMember*>& GetMembers() const;
    bool UsesNetwork() const;
    /// Whether a job's messages change size, so that its next iteration cannot be foretold.
    bool HasVaryingSizes() const;

    /// Each takes the member's latest iteration end.
    void NoteIteration(GroupMember& member);
    void NoteResumed(GroupMember& member);
    /// Something that will pass has disturbed it.
    void Restart();
    /// Whether there is enough that is new to try a skip.
    bool IsDue() const;
    /// Arms the members' skips if the evidence allows, to end before @p latest.
    void TrySkip(Ticks latest, const OtherTraffic& others);

    /// At its end. Marks the jobs if they have been simulated for long without a skip.
    void Conclude();
    /// The others inherit some of the doubt about when @p member came or went.
    void PassOnError(const GroupMember& member) const;
    /// Rivals that are being skipped send nothing until their iterations end.
    void ChargeAbsence(GroupMember& newcomer) const;

  private:
    /// Counted from the origin.
    double GetNow() const;
    void Record(GroupMember& member) const;
    void BeginStretch();
    /// Marks, pauses and drops on the members' links so far.
    uint64_t CountSignals() const;
    /// What was simulated since the last break is one draw of many, so its noise is error too.
    void ChargeNoise();
    /// How long jobs take to find their rates is chance as well, where marks are drawn at random.
    void ChargeTransient(const Forecast& forecast);
    /// The latest time for the skip to end, counted from the origin.
    double FindLimit(const Forecast& forecast, Ticks latest, const OtherTraffic& others) const;
    void Plan(const Forecast& forecast, double end);
    /// The most that one job's traffic can take of another's time.
    double GetContention(size_t member, const Forecast& forecast) const;

    std::vector<GroupMember*> m_members;
    const Transport& m_transport;
    SituationMemory* m_memory;
    double m_tolerance;
    std::optional<uint64_t> m_situation;
    Evidence m_evidence;
    std::optional<Forecast> m_settled;
    /// Tracks count time from here.
    Ticks m_origin = 0;
    /// Each member's simulated iterations since the last break, and how many all must have.
    std::map<const GroupMember*, uint64_t> m_seen;
    uint64_t m_due = 0;
    uint64_t m_signalsBefore = 0;
    uint64_t m_simulated = 0;
    bool m_hasSkipped = false;
    bool m_isNoiseCharged = true;
};

} // namespace ns3::dml::detail

#endif // DML_JOB_GROUP_H
