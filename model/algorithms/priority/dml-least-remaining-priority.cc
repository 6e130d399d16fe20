// SPDX-License-Identifier: GPL-2.0-only

#include "dml-link-ranking.h"

#include "ns3/dml-policies.h"

#include <algorithm>

namespace ns3::dml
{
namespace
{

/**
 * `least-remaining`: the job with the least time left goes first. It is an oracle in that it knows
 * how many iterations each job will run.
 *
 * Classes are few, so a job is put behind only those shorter jobs that it shares a link with.
 */
class LeastRemainingPriority : public PriorityPolicy
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid = TypeId("ns3::dml::LeastRemainingPriority")
                                      .SetParent<PriorityPolicy>()
                                      .SetGroupName("Dml")
                                      .AddConstructor<LeastRemainingPriority>();
        return tid;
    }

    std::vector<PriorityDecision> Prioritize(const ClusterView& view) override
    {
        std::vector<std::pair<double, JobId>> ranking;
        for (const JobId id : view.GetRunning())
        {
            if (const JobState& job = view.GetJob(id); !job.spec.priority)
            {
                // Not by measured times, which depend on the class that this is to decide.
                const auto iterationsLeft =
                    static_cast<double>(job.spec.iterations - job.iterationsDone);
                ranking.emplace_back(iterationsLeft * job.idealIteration.GetSeconds(), id);
            }
        }
        std::sort(ranking.begin(), ranking.end());

        std::vector<PriorityDecision> decisions;
        detail::LinkRanking classes;
        for (const auto& [secondsLeft, id] : ranking)
        {
            const uint32_t rank = classes.Add(view.GetJob(id).linkBytes);
            decisions.push_back({id, std::min(rank, view.GetClassCount() - 1)});
        }
        return decisions;
    }
};

DML_REGISTER(PriorityPolicy, LeastRemainingPriority, "least-remaining");

} // namespace
} // namespace ns3::dml
