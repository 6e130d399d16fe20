// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_CASSINI_GROUP_H
#define DML_CASSINI_GROUP_H

#include "dml-cassini-circle.h"

#include "ns3/dml-cluster-view.h"

#include <array>

namespace ns3::dml::detail
{

/// A job's periodic demand: it computes, pushes, then pulls. Times are in seconds.
struct CassiniJob
{
    /// A collective only pushes.
    struct Phase
    {
        /// On its busiest link, without headers.
        double length = 0;
        /// Meanwhile, as a share of each link's capacity.
        LinkShares demands;

        bool operator==(const Phase& other) const
        {
            return length == other.length && demands == other.demands;
        }
    };

    /// When an iteration is to begin.
    struct Slot
    {
        /// The count of iterations before it.
        uint64_t iteration = 0;
        Time start;
        /// Whether its delay has been cut, since the iteration before it is late.
        bool isRevised = false;
    };

    CassiniJob(const JobState& job, const ClusterView& view);

    double GetPeriod() const;
    double GetExchange() const;
    /// When its present iteration began, after any delay, from now.
    double GetIterationStart() const;
    /// The same, but moved by the delay that is still to come.
    double GetPhase() const;
    bool IsSlotAhead() const;
    /// At most: it may converge earlier.
    double GetTimeLeft() const;

    /// As of the present decision.
    const JobState* state;
    uint32_t restarts;
    std::array<Phase, 2> phases;
    /// If its ranks have programs: what it sends in place of those two, by the time into its
    /// iteration.
    std::vector<std::pair<double, Phase>> timedPhases;
    /// Whether it has run clear of its group, so that its shortest iteration is its own.
    bool hasRunClear = false;
    /// Whether it was placed in the present decision, so that a delay takes effect at once.
    bool isFresh = false;
    /// The last that it was given.
    std::optional<Slot> slot;
};

/// Jobs that are joined by shared links, and whose periods fit one circle.
struct CassiniGroup
{
    double GetPeriod(size_t job) const;
    double GetShortestPeriod() const;
    double GetLongestPeriod() const;
    /// For how long a rotation can be of use: until a job ends, or rounding has undone it.
    double GetHorizon() const;
    /// Whether a job has yet to show the time that it lost to another, which has shown its own.
    bool IsBlurred() const;
    /// The time that @p job is likely to lose to the others in the iteration that is under way.
    double GetImminentLoss(size_t job) const;
    /// Adds the same to each of @p delays, so that no job's imminent loss is more than its delay.
    std::vector<double> AddSlack(std::vector<double> delays) const;
    /// With the jobs' present phases. Time zero is now.
    CassiniCircle MakeCircle(double gap) const;

    /// In the order of the walk.
    std::vector<CassiniJob*> jobs;
    std::vector<uint32_t> turns;
    double perimeter = 0;
};

/// Walks the graph of jobs and links breadth first. A job that shares no link is in no group.
std::vector<CassiniGroup> FindCassiniGroups(const std::vector<CassiniJob*>& jobs,
                                            double precision,
                                            uint32_t mostTurns);

} // namespace ns3::dml::detail

#endif // DML_CASSINI_GROUP_H
