// SPDX-License-Identifier: GPL-2.0-only

#include "dml-ranked-queue.h"

#include "ns3/double.h"
#include "ns3/simulator.h"

#include <algorithm>

namespace ns3::dml
{
namespace
{

/// `tiresias` (Gu et al., NSDI 2019): least attained service first, in three queues.
class TiresiasQueue : public detail::RankedQueue
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid =
            TypeId("ns3::dml::TiresiasQueue")
                .SetParent<QueuePolicy>()
                .SetGroupName("Dml")
                .AddConstructor<TiresiasQueue>()
                .AddAttribute("FirstThreshold",
                              "The GPU-seconds after which a job drops a queue.",
                              DoubleValue(3250),
                              MakeDoubleAccessor(&TiresiasQueue::m_firstThreshold),
                              MakeDoubleChecker<double>(0, 1e9))
                .AddAttribute("SecondThreshold",
                              "The GPU-seconds, from its start, after which it drops another.",
                              DoubleValue(7200),
                              MakeDoubleAccessor(&TiresiasQueue::m_secondThreshold),
                              MakeDoubleChecker<double>(0, 1e9));
        return tid;
    }

    QueueDecision Admit(const ClusterView& view) override
    {
        const Time now = Simulator::Now();
        // If the placement policy takes none of the jobs, the timer must end.
        const bool isRefused =
            now == m_wakeTime &&
            std::all_of(m_holders.begin(), m_holders.end(), [&](const auto& held) {
                return view.GetJob(held.first).status == JobStatus::Waiting;
            });
        CountService(view);
        QueueDecision decision = RankedQueue::Admit(view);

        m_holders.clear();
        const auto hold = [&](JobId id) {
            const JobSpec& job = view.GetJob(id).spec;
            m_holders[id] = static_cast<double>(job.workers) * job.gpusPerWorker;
        };
        std::for_each(view.GetRunning().begin(), view.GetRunning().end(), hold);
        for (const JobId id : decision.preempt)
        {
            m_holders.erase(id);
        }
        std::for_each(decision.start.begin(), decision.start.end(), hold);

        // A job that drops a queue matters only to one that waits.
        if (view.GetWaiting().empty() || isRefused)
        {
            return decision;
        }
        for (const auto& [id, gpus] : m_holders)
        {
            for (const double threshold : {m_firstThreshold, m_secondThreshold})
            {
                if (const std::optional<double> service = GetServiceToGo(id, threshold))
                {
                    const double seconds = GetRestartSeconds(view.GetJob(id)) + *service / gpus;
                    const Time time = now + std::max(TimeStep(1), detail::RoundToTime(seconds));
                    decision.wakeAt = std::min(time, decision.wakeAt.value_or(time));
                }
            }
        }
        m_wakeTime = decision.wakeAt;
        return decision;
    }

  private:
    Scores Rank(const std::vector<JobId>& jobs, const ClusterView& /*view*/) override
    {
        Scores scores;
        for (const JobId id : jobs)
        {
            scores[id].offset = -CountThresholdsAhead(id);
        }
        return scores;
    }

    void CountService(const ClusterView& view)
    {
        const Time now = Simulator::Now();
        for (const auto& [id, gpus] : m_holders)
        {
            // One that waits was never placed. Restarts do not count, or they could use up a turn.
            if (const JobState& job = view.GetJob(id);
                job.status != JobStatus::Waiting && job.start)
            {
                const int before = CountThresholdsAhead(id);
                const Time served = now - std::max(m_countedUntil, job.readyAt);
                m_service.resize(std::max<size_t>(m_service.size(), id + 1));
                m_service[id] += gpus * std::max(0.0, served.GetSeconds());
                if (CountThresholdsAhead(id) != before)
                {
                    RankAgain();
                }
            }
        }
        m_countedUntil = now;
    }

    /// The GPU-seconds that the job has to go to a threshold. Empty if it has reached it.
    std::optional<double> GetServiceToGo(JobId job, double threshold) const
    {
        const double service = job < m_service.size() ? m_service[job] : 0;
        // The sum's rounding must not put off a drop that is due.
        return service < threshold * (1 - 1e-12) ? std::optional(threshold - service)
                                                 : std::nullopt;
    }

    int CountThresholdsAhead(JobId job) const
    {
        return (GetServiceToGo(job, m_firstThreshold) ? 1 : 0) +
               (GetServiceToGo(job, m_secondThreshold) ? 1 : 0);
    }

    double m_firstThreshold = 0;
    double m_secondThreshold = 0;
    /// By job: GPU-seconds, up to m_countedUntil.
    std::vector<double> m_service;
    Time m_countedUntil;
    std::optional<Time> m_wakeTime;
    /// The GPUs of the jobs that the last decision left running, or tried to start.
    std::map<JobId, double> m_holders;
};

DML_REGISTER(QueuePolicy, TiresiasQueue, "tiresias");

} // namespace
} // namespace ns3::dml
