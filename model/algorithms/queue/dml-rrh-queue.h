// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_RRH_QUEUE_H
#define DML_RRH_QUEUE_H

#include "dml-ranked-queue.h"

#include <set>

namespace ns3::dml
{

/// `rrh`: a risk-reward heuristic. A job's score is its utility, less what it costs the others.
class RrhQueue : public detail::RankedQueue
{
  public:
    static TypeId GetTypeId();

  private:
    /// A job's prospects if it runs from now on.
    struct Prospect
    {
        const JobState* job;
        /// From its arrival.
        double completion;
        /// What it adds to the others' times while the cluster is full.
        double delay;
        double worth = 0;

        double GetWorthAfter(double wait) const;
        /// Whether its worth can still fall.
        bool IsPerishable() const;
    };

    Scores Rank(const std::vector<JobId>& jobs, const ClusterView& view) override;
    detail::Backlog::Weigh MakeWeigh(const detail::Backlog& backlog,
                                     const ClusterView& view) override;

    /// Of @p jobs and of those that were perishable, by arrival.
    std::vector<Prospect> ListProspects(std::vector<JobId> jobs, const ClusterView& view) const;
    /// Admits those that are new and worth it. @return All of them that are admitted.
    std::vector<Prospect> AdmitArrivals(const std::vector<Prospect>& prospects,
                                        const ClusterView& view);
    /// What @p others, apart from @p cause, lose by a delay.
    static double SumDelayCost(double delay,
                               const JobState* cause,
                               const std::vector<Prospect>& others);

    double m_threshold = 0;
    std::set<JobId> m_admitted;
    /// As of the last ranking. Only these lose by a delay, and only their scores change with time.
    std::vector<Prospect> m_perishable;
    bool m_isFull = false;
};

} // namespace ns3::dml

#endif // DML_RRH_QUEUE_H
