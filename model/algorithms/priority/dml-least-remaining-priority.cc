// SPDX-License-Identifier: GPL-2.0-only

#include "dml-least-remaining-priority.h"

#include "dml-link-ranking.h"

#include <algorithm>

namespace ns3::dml
{

DML_REGISTER(PriorityPolicy, LeastRemainingPriority, "least-remaining");

TypeId
LeastRemainingPriority::GetTypeId()
{
    static const TypeId tid = TypeId("ns3::dml::LeastRemainingPriority")
                                  .SetParent<PriorityPolicy>()
                                  .SetGroupName("Dml")
                                  .AddConstructor<LeastRemainingPriority>();
    return tid;
}

std::vector<PriorityDecision>
LeastRemainingPriority::Prioritize(const ClusterView& view)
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

} // namespace ns3::dml
