// SPDX-License-Identifier: GPL-2.0-only

#include "dml-drf-queue.h"

#include <set>

namespace ns3::dml
{

DML_REGISTER(QueuePolicy, DrfQueue, "drf");

TypeId
DrfQueue::GetTypeId()
{
    static const TypeId tid = TypeId("ns3::dml::DrfQueue")
                                  .SetParent<QueuePolicy>()
                                  .SetGroupName("Dml")
                                  .AddConstructor<DrfQueue>();
    return tid;
}

DrfQueue::Sizes
DrfQueue::Allocate(const Jobs& jobs, detail::RoomPlan plan, const ClusterView& view)
{
    const detail::ResourceVector capacity = detail::SumCapacity(view);
    Sizes sizes;
    // By dominant share, then by arrival.
    std::set<std::pair<double, size_t>> wanting;
    for (size_t index = 0; index < jobs.size(); ++index)
    {
        wanting.emplace(0, index);
    }
    while (!wanting.empty())
    {
        const size_t index = wanting.extract(wanting.begin()).value().second;
        const JobState& job = *jobs[index];
        detail::TaskCounts& size = sizes[job.id];
        const detail::TaskCounts next{size.workers + 1, CountServers(job, size.workers + 1, {})};
        if (next.workers <= job.GetMaxWorkers() && plan.Resize(job, next))
        {
            size = next;
            wanting.emplace(detail::GetDominantShare(job.spec, size, capacity), index);
        }
    }
    return sizes;
}

uint32_t
DrfQueue::CountServers(const JobState& job, uint32_t workers, detail::TaskCounts /*goal*/) const
{
    return detail::CountServersFor(job, workers);
}

} // namespace ns3::dml
