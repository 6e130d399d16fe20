// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_BACKLOG_H
#define DML_BACKLOG_H

#include "ns3/dml-policies.h"

#include <queue>
#include <set>
#include <tuple>

namespace ns3::dml::detail
{

/**
 * The waiting jobs in a queue's order, in groups of one shape: jobs of a shape fit in the same
 * places. Where one does not fit, a Walk passes over all the others at no cost, so a decision takes
 * time for each shape and not for each job.
 */
class Backlog
{
  public:
    /// Jobs go by rising key, which is the offset plus what the amount weighs, and then by tie.
    struct Score
    {
        double offset = 0;
        double amount = 0;
    };

    /// Whether it waited when it was ranked, its arrival, and its id.
    using Tie = std::tuple<bool, int64_t, JobId>;

    class Group
    {
      public:
        Resources workerNeed;
        size_t count = 0;
        long double totalAmount = 0;

      private:
        friend class Backlog;

        /// The least of each member, among the jobs below a node of the tree.
        struct Least
        {
            Score score;
            Tie tie;
        };

        /// Empty takes the job out.
        void Set(JobId job, const std::optional<Least>& value);
        void Update(size_t node);

        /// Node n has the children 2n and 2n + 1. Jobs get the leaves in the order that they come.
        std::vector<std::optional<Least>> m_tree = std::vector<std::optional<Least>>(2);
        std::map<JobId, size_t> m_leaves;
    };

    /// What decides where a job fits.
    using Shape = std::pair<std::vector<uint64_t>, std::string>;
    /// It must not fall as the amount rises. Without one, amounts weigh nothing.
    using Weigh = std::function<double(const Group&, double amount)>;

    /// Goes through the jobs in order. The backlog must not change meanwhile.
    class Walk
    {
      public:
        explicit Walk(const Backlog& backlog, Weigh weigh = {});

        /// Adds a job that does not wait, with the offset for its key. Before the first Next.
        void Include(JobId job);
        std::optional<JobId> Next();
        /// Passes over the other jobs of the last one's shape, for good or until Resume.
        void SkipAlike(bool isForGood);
        void Resume();

      private:
        /// A job, or a subtree whose jobs all come at or after its place.
        struct Step
        {
            std::pair<double, Tie> place;
            const Group* group = nullptr;
            size_t node = 0;

            bool operator<(const Step& other) const
            {
                return other.place < place;
            }
        };

        void Push(const Group& group, size_t node);

        const Backlog* m_backlog;
        Weigh m_weigh;
        std::priority_queue<Step> m_ahead;
        std::optional<Step> m_last;
        std::set<const Group*> m_dropped;
        std::set<const Group*> m_paused;
        std::vector<Step> m_held;
    };

    struct News
    {
        /// The running or waiting jobs that have changed; all of them if the links have.
        std::set<JobId> jobs;
        /// Whether a job has come or gone, or the links have changed.
        bool isMajor = false;
    };

    /// Brings it up to date. A job keeps its rank while it runs or waits. New ones go by arrival.
    News Follow(const ClusterView& view);
    void Rank(JobId job, Score score, Tie tie);
    /// Takes a job out, so that its leaving is no news.
    void Forget(JobId job);

    bool Knows(JobId job) const;
    /// For running jobs.
    std::pair<double, Tie> GetPlace(JobId job) const;
    const std::map<Shape, Group>& GetGroups() const;

    /// Tries the jobs in order, and passes over those that cannot be placed.
    QueueDecision Backfill(const ClusterView& view) const;

  private:
    struct Entry
    {
        Score score;
        Tie tie;
        /// While it waits.
        std::optional<std::map<Shape, Group>::iterator> group{};
    };

    void Join(const JobState& job, Entry& entry);
    void Leave(JobId job, Entry& entry);

    std::map<Shape, Group> m_groups;
    /// Of the running and the waiting jobs.
    std::map<JobId, Entry> m_entries;
    uint64_t m_mark = 0;
    uint64_t m_linkChanges = 0;
};

/// Puts them in the order of their arrivals.
void SortByArrival(std::vector<JobId>& jobs, const ClusterView& view);

} // namespace ns3::dml::detail

#endif // DML_BACKLOG_H
