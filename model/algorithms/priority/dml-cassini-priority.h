// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_CASSINI_PRIORITY_H
#define DML_CASSINI_PRIORITY_H

#include "dml-cassini-group.h"

#include "ns3/dml-policies.h"

namespace ns3::dml
{

/**
 * `cassini`: delays jobs that share links so that their exchanges take turns (Rajasekaran, Ghobadi
 * and Akella, arXiv:2308.00852). It chooses no placements and changes no class. It is an oracle
 * only in that it does not delay a job that is about to end.
 */
class CassiniPriority : public PriorityPolicy
{
  public:
    static TypeId GetTypeId();

    TrafficDecision PlanTraffic(const ClusterView& view) override;
    std::vector<PriorityDecision> Prioritize(const ClusterView& view) override;

  private:
    /// Where a job was left on the circle.
    struct Mark
    {
        uint64_t iterations;
        double phase;
    };

    /// What is remembered of a group. Times are in seconds.
    struct Watch
    {
        std::vector<Mark> marks;
        double markedAt = 0;
        double perimeter = 0;
        std::optional<double> blurredSince;
        /// Whether delays were given whose outcome has not been seen.
        bool isOnTrial = false;
        /// Whether the jobs have drifted without meeting, so that they may meet at any time.
        bool isLoose = false;
        /// It doubles when delays miss their aim, and halves when they meet it.
        double distrust = 1;
        double restsUntil = 0;
    };

    /// Brings m_jobs up to date. @return Those that a delay could help.
    std::vector<detail::CassiniJob*> ListPeriodicJobs(const ClusterView& view,
                                                      TrafficDecision& decision);
    /// Forgets what was learnt of the job, if the links have changed its phases.
    void FollowLinks(detail::CassiniJob& job, const ClusterView& view);
    /// @return The seconds after which to look again.
    double Follow(const detail::CassiniGroup& group, Watch& watch, TrafficDecision& decision) const;
    /// How far the jobs have moved against each other since they were marked, in shortest periods.
    static double MeasureDrift(const detail::CassiniGroup& group, const Watch& watch);
    void EndTrial(const detail::CassiniGroup& group, Watch& watch) const;
    void Adjust(const detail::CassiniGroup& group, Watch& watch, TrafficDecision& decision) const;

    /// Shortens the job's coming delay by as much as its present iteration runs late.
    void KeepSlot(detail::CassiniJob& job, TrafficDecision& decision) const;

    double m_drift = 0;
    double m_precision = 0;
    uint32_t m_maxTurns = 0;
    uint64_t m_linkChanges = 0;
    std::map<JobId, detail::CassiniJob> m_jobs;
    /// By each member's id and restarts.
    std::map<std::vector<std::pair<JobId, uint32_t>>, Watch> m_watches;
};

} // namespace ns3::dml

#endif // DML_CASSINI_PRIORITY_H
