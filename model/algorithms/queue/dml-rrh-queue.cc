// SPDX-License-Identifier: GPL-2.0-only

#include "dml-ranked-queue.h"

#include "ns3/double.h"
#include "ns3/simulator.h"

#include <algorithm>
#include <set>

namespace ns3::dml
{
namespace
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

DML_REGISTER(QueuePolicy, RrhQueue, "rrh");

TypeId
RrhQueue::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::RrhQueue")
            .SetParent<QueuePolicy>()
            .SetGroupName("Dml")
            .AddConstructor<RrhQueue>()
            .AddAttribute("Threshold",
                          "A job is rejected unless its utility, less what the others lose by it, "
                          "is above this.",
                          DoubleValue(0),
                          MakeDoubleAccessor(&RrhQueue::m_threshold),
                          MakeDoubleChecker<double>(-1e18, 1e18));
    return tid;
}

double
RrhQueue::Prospect::GetWorthAfter(double wait) const
{
    // Half the range, so that the utility can subtract its target.
    const double ticks = std::min((completion + wait) * detail::TicksPerSecond(), 0x1p62);
    const std::optional<Utility>& utility = job->spec.options->utility;
    return utility ? utility->GetValue(TimeStep(static_cast<uint64_t>(ticks))) : 0;
}

bool
RrhQueue::Prospect::IsPerishable() const
{
    const std::optional<Utility>& utility = job->spec.options->utility;
    // A sigmoid never reaches zero, and each decision weighs all pairs of perishable jobs.
    return utility && worth > 1e-6 * utility->value && utility->shape != Utility::Shape::Constant;
}

double
RrhQueue::SumDelayCost(double delay, const JobState* cause, const std::vector<Prospect>& others)
{
    double cost = 0;
    for (const Prospect& other : others)
    {
        cost += other.job == cause ? 0 : other.worth - other.GetWorthAfter(delay);
    }
    return cost;
}

std::vector<RrhQueue::Prospect>
RrhQueue::ListProspects(std::vector<JobId> jobs, const ClusterView& view) const
{
    for (const Prospect& prospect : m_perishable)
    {
        if (prospect.job->status == JobStatus::Waiting)
        {
            jobs.push_back(prospect.job->id);
        }
    }
    detail::SortByArrival(jobs, view);
    jobs.erase(std::unique(jobs.begin(), jobs.end()), jobs.end());

    const detail::ResourceVector capacity = detail::SumCapacity(view);
    std::vector<Prospect> prospects;
    for (const JobId id : jobs)
    {
        const JobState& job = view.GetJob(id);
        const double left = GetSecondsLeft(job, view) + GetRestartSeconds(job);
        const double share =
            detail::GetDominantShare(job.spec, detail::GetTaskCounts(job.spec), capacity);
        prospects.push_back(
            {&job, (Simulator::Now() - job.arrival).GetSeconds() + left, share * left});
        prospects.back().worth = prospects.back().GetWorthAfter(0);
    }
    return prospects;
}

std::vector<RrhQueue::Prospect>
RrhQueue::AdmitArrivals(const std::vector<Prospect>& prospects, const ClusterView& view)
{
    detail::RoomPlan plan(view);
    m_isFull = std::any_of(view.GetWaiting().begin(), view.GetWaiting().end(), [&](JobId id) {
        return m_admitted.count(id) != 0 && !plan.Add(view.GetJob(id));
    });
    m_perishable.clear();
    std::vector<Prospect> admitted;
    const auto admit = [&](const Prospect& prospect) {
        admitted.push_back(prospect);
        if (prospect.IsPerishable())
        {
            m_perishable.push_back(prospect);
        }
    };
    std::vector<Prospect> arrived;
    for (const Prospect& prospect : prospects)
    {
        m_admitted.count(prospect.job->id) != 0 ? admit(prospect) : arrived.push_back(prospect);
    }
    for (const Prospect& prospect : arrived)
    {
        const JobState& job = *prospect.job;
        const bool fits = !m_isFull && plan.Add(job);
        if (!job.spec.options->utility ||
            prospect.worth - (fits ? 0 : SumDelayCost(prospect.delay, &job, m_perishable)) >
                m_threshold)
        {
            admit(prospect);
            m_admitted.insert(job.id);
            m_isFull = !fits;
        }
        else
        {
            plan.Remove(job);
        }
    }
    return admitted;
}

RrhQueue::Scores
RrhQueue::Rank(const std::vector<JobId>& jobs, const ClusterView& view)
{
    const std::vector<Prospect> admitted = AdmitArrivals(ListProspects(jobs, view), view);
    double longest = 0;
    for (const Prospect& prospect : admitted)
    {
        longest = std::max(longest, prospect.delay);
    }
    std::vector<Prospect> atRisk;
    std::copy_if(m_perishable.begin(),
                 m_perishable.end(),
                 std::back_inserter(atRisk),
                 [&](const Prospect& other) {
                     return m_isFull && other.GetWorthAfter(longest) < other.worth;
                 });

    Scores scores;
    for (const Prospect& prospect : admitted)
    {
        const JobState& job = *prospect.job;
        const bool isRunning = job.status == JobStatus::Running;
        if (!isRunning && !prospect.IsPerishable())
        {
            // Only the cost of its delay changes while it waits, and MakeWeigh adds that.
            scores[job.id] = {-prospect.worth, prospect.delay};
            continue;
        }
        // To take a running job's place, another must also make up for its restart.
        const double restart = isRunning ? job.spec.options->costs.preempt.GetSeconds() : 0;
        const double saved = prospect.worth - prospect.GetWorthAfter(restart);
        scores[job.id].offset = SumDelayCost(prospect.delay, &job, atRisk) - prospect.worth - saved;
    }
    return scores;
}

detail::Backlog::Weigh
RrhQueue::MakeWeigh(const detail::Backlog& /*backlog*/, const ClusterView& /*view*/)
{
    return [this](const detail::Backlog::Group& /*group*/, double delay) {
        return m_isFull && delay > 0 ? SumDelayCost(delay, nullptr, m_perishable) : 0;
    };
}

} // namespace
} // namespace ns3::dml
