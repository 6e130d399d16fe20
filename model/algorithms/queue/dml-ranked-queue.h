// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_RANKED_QUEUE_H
#define DML_RANKED_QUEUE_H

#include "dml-backlog.h"
#include "dml-room-plan.h"

namespace ns3::dml::detail
{

/**
 * A queue that runs jobs in an order, at their own sizes, and passes over those that do not fit. It
 * pre-empts only where that makes room for a job ahead, and then as few as it can, the last first.
 */
class RankedQueue : public QueuePolicy
{
  public:
    QueueDecision Admit(const ClusterView& view) override;

  protected:
    using Scores = std::map<JobId, Backlog::Score>;

    /**
     * Called when a job has come or gone or the links have changed, and after RankAgain.
     * @param jobs By arrival: those that run, and those that wait and may have changed.
     * @return A score for each, and for any other job whose score has changed. The lowest goes
     * first, and of equals the one that runs. A waiting job of @p jobs without one is rejected.
     */
    virtual Scores Rank(const std::vector<JobId>& jobs, const ClusterView& view) = 0;
    /// Called after Rank. With it, the order of all waiting jobs can change at once.
    virtual Backlog::Weigh MakeWeigh(const Backlog& backlog, const ClusterView& view);
    virtual bool IsPreemptive() const;

    void RankAgain();
    /// Seconds of work left if it ran alone and did not converge early.
    static double GetSecondsLeft(const JobState& job, const ClusterView& view);
    /// Seconds that it would idle before it goes on, if it is or stays placed.
    static double GetRestartSeconds(const JobState& job);
    /// To add to a job's time left, so that a swap is made only if it repays the restart.
    static double GetSwapSeconds(const JobState& job);

  private:
    /// A job that the placement policy did not place after others had made room for it.
    struct Refusal
    {
        uint32_t count = 0;
        /// The first ranking in which it may pre-empt again.
        uint64_t until = 0;
    };

    /// @return The jobs to reject.
    std::vector<JobId> Reorder(const ClusterView& view);
    QueueDecision Fill(const ClusterView& view, bool mayPreempt);
    /// Adds @p job in place of some of @p behind, which run and are given from the last in the
    /// order, unless even all of them would not do.
    static bool Displace(const JobState& job,
                         const std::vector<const JobState*>& behind,
                         RoomPlan& plan);
    void NoteRefusals(const ClusterView& view);

    Backlog m_backlog;
    Backlog::Weigh m_weigh;
    /// They have changed since the last ranking.
    std::set<JobId> m_changed;
    uint64_t m_rankings = 0;
    bool m_isStale = false;
    /// The jobs for which the last decision pre-empted others.
    std::vector<JobId> m_favoured;
    std::map<JobId, Refusal> m_refusals;
};

} // namespace ns3::dml::detail

#endif // DML_RANKED_QUEUE_H
