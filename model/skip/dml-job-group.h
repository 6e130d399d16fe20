// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_JOB_GROUP_H
#define DML_JOB_GROUP_H

#include "dml-group-errors.h"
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
    JobGroup(const JobGroup&) = delete;
    JobGroup& operator=(const JobGroup&) = delete;

    const std::vector<GroupMember*>& GetMembers() const;
    const GroupErrors& GetErrors() const;
    bool UsesNetwork() const;
    /// Whether a job's messages change size, so that its next iteration cannot be foretold.
    bool HasVaryingSizes() const;

    /// It takes the member's latest iteration end.
    void NoteIteration(GroupMember& member, Time duration);
    void NoteResumed(GroupMember& member, const ProgressTrack::Point& skipped);
    /// Something that will pass has disturbed it.
    void Restart();
    /// Whether there is enough that is new to try a skip.
    bool IsDue() const;
    /// Arms the members' skips if the evidence allows, to end before @p latest.
    void TrySkip(Ticks latest, const OtherTraffic& others);

    /// The same from the jobs' recent paces, which spares a large group a whole new observation.
    void TryToRecall(Ticks latest, const OtherTraffic& others);
    /// At its end. Marks the jobs if they have been simulated for long without a skip.
    void Conclude();

  private:
    /// Counted from the origin.
    double GetNow() const;
    void Record(GroupMember& member) const;
    void BeginWatching();
    void BeginStretch();
    /// Marks, pauses and drops on the members' links so far.
    uint64_t CountSignals() const;
    std::optional<Forecast> Examine();
    ErrorBudget::Funds GetFunds(size_t member) const;
    /// For how many more ticks the jobs' budgets allow its errors.
    double GetAffordableLength(const Forecast& forecast) const;
    /// The ticks that have been skipped on the evidence of @p forecast.
    double GetPaused(size_t member, const Forecast& forecast) const;
    /// For how many ticks the jobs are likely to go on undisturbed.
    double FindOutlook(Ticks latest, const OtherTraffic& others) const;
    /// The latest time for the skip to end, counted from the origin.
    double FindLimit(const Forecast& forecast, Ticks latest, const OtherTraffic& others) const;
    void Plan(const Forecast& forecast, double end);
    /// The jobs move against each other as the forecast says.
    void ArmSkip(const Forecast& forecast, double end);
    /// The jobs keep their phases, since a rough forecast would scatter those that keep in step.
    void ArmPause(const Forecast& forecast, double mostLength);

    std::vector<GroupMember*> m_members;
    const Transport& m_transport;
    SituationMemory* m_memory;
    double m_tolerance;
    std::optional<uint64_t> m_situation;
    Evidence m_evidence;
    GroupErrors m_errors;
    Ticks m_formed;
    std::optional<Forecast> m_settled;
    /// Tracks count time from here.
    Ticks m_origin = 0;
    /// Each member's simulated iterations since the last break, and how many all must have.
    std::map<const GroupMember*, uint64_t> m_seen;
    uint64_t m_due = 0;
    uint64_t m_signalsBefore = 0;
    uint64_t m_simulated = 0;
    bool m_hasSkipped = false;
    /// Whether the latest skip was a pause, and the ticks of all those on the present evidence.
    bool m_isPause = false;
    double m_paused = 0;
    bool m_isConcluded = false;
};

} // namespace ns3::dml::detail

#endif // DML_JOB_GROUP_H
