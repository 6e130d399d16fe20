// SPDX-License-Identifier: GPL-2.0-only

#include "dml-resource-shares.h"

#include "ns3/dml-resource-ledger.h"

#include <algorithm>
#include <numeric>

namespace ns3::dml::detail
{

bool
IsNothing(const Resources& resources)
{
    return ToResourceVector(resources) == ResourceVector{};
}

ResourceVector
ToResourceVector(const Resources& resources)
{
    return {static_cast<double>(resources.gpus),
            static_cast<double>(resources.cpus),
            static_cast<double>(resources.memory),
            static_cast<double>(resources.bandwidth)};
}

void
AddResourceVector(ResourceVector& sum, const Resources& part, double times)
{
    const ResourceVector amounts = ToResourceVector(part);
    for (size_t i = 0; i < sum.size(); ++i)
    {
        sum[i] += times * amounts[i];
    }
}

ResourceVector
SumCapacity(const ClusterView& view)
{
    ResourceVector sum{};
    for (const NodeId host : view.GetTopology().GetHosts())
    {
        AddResourceVector(sum, view.GetCapacity(host));
    }
    return sum;
}

ResourceVector
DivideResources(const ResourceVector& part, const ResourceVector& whole)
{
    ResourceVector shares{};
    for (size_t i = 0; i < shares.size(); ++i)
    {
        shares[i] = whole[i] > 0 ? part[i] / whole[i] : 0;
    }
    return shares;
}

ResourceVector
GetShares(const JobSpec& job, TaskCounts tasks, const ResourceVector& capacity)
{
    ResourceVector need{};
    AddResourceVector(need, GetWorkerNeed(job), tasks.workers);
    AddResourceVector(need, GetServerNeed(job), tasks.servers);
    return DivideResources(need, capacity);
}

double
GetDominantShare(const JobSpec& job, TaskCounts tasks, const ResourceVector& capacity)
{
    const ResourceVector shares = GetShares(job, tasks, capacity);
    return *std::max_element(shares.begin(), shares.end());
}

double
GetAlignment(const ResourceVector& free, const Resources& need, const Resources& capacity)
{
    const ResourceVector whole = ToResourceVector(capacity);
    const ResourceVector offered = DivideResources(free, whole);
    const ResourceVector wanted = DivideResources(ToResourceVector(need), whole);
    return std::inner_product(offered.begin(), offered.end(), wanted.begin(), 0.0);
}

} // namespace ns3::dml::detail
