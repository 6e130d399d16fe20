// SPDX-License-Identifier: GPL-2.0-only

#include "dml-gradient-buckets.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace ns3::dml::detail
{
namespace
{

bool
Overlaps(const JobSpec& job)
{
    return job.options->overlap && job.model.gradientBytes > 0 && job.workers + job.servers > 1;
}

/// Each layer's server: the largest layers first, each to the server that has least.
std::vector<uint32_t>
DealLayers(const std::vector<Layer>& layers, uint32_t servers)
{
    std::vector<size_t> order(layers.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) {
        return layers[a].gradientBytes > layers[b].gradientBytes;
    });
    std::set<std::pair<uint64_t, uint32_t>> loads;
    for (uint32_t server = 0; server < servers; ++server)
    {
        loads.emplace(0, server);
    }
    std::vector<uint32_t> owners(layers.size());
    for (const size_t layer : order)
    {
        const auto [load, server] = loads.extract(loads.begin()).value();
        owners[layer] = server;
        loads.emplace(load + layers[layer].gradientBytes, server);
    }
    return owners;
}

} // namespace

bool
IsOrderedByLayer(const JobSpec& job)
{
    return Overlaps(job) && job.options->overlap->order == Overlap::Order::ByLayer;
}

std::vector<Bucket>
CutIntoBuckets(const JobSpec& job)
{
    const Sharding& sharding = job.options->sharding;
    const bool byTensor = sharding.byTensor && job.servers > 0;
    const std::vector<Layer> layers =
        Overlaps(job) || byTensor
            ? job.model.GetLayers()
            : std::vector<Layer>{{"", job.model.gradientBytes, job.model.compute, Time(0)}};
    const std::vector<uint32_t> owners =
        byTensor ? DealLayers(layers, job.servers) : std::vector<uint32_t>();
    const uint64_t full =
        Overlaps(job) ? std::max<uint64_t>(1, job.options->overlap->bucketBytes) : UINT64_MAX;

    std::vector<Bucket> buckets;
    for (size_t index = layers.size(); index-- > 0;)
    {
        if (buckets.empty() || buckets.back().bytes >= full)
        {
            buckets.emplace_back().shards.resize(job.servers);
        }
        Bucket& bucket = buckets.back();
        bucket.bytes += layers[index].gradientBytes;
        bucket.forward += layers[index].forward;
        bucket.backward += layers[index].backward;
        if (byTensor)
        {
            bucket.shards[owners[index]] += layers[index].gradientBytes;
        }
    }

    for (Bucket& bucket : buckets)
    {
        if (job.servers > 0 && !byTensor)
        {
            bucket.shards = Apportion(bucket.bytes,
                                      sharding.shares.empty() ? std::vector<double>(job.servers)
                                                              : sharding.shares);
        }
        if (bucket.bytes == 0)
        {
            // An empty gradient still keeps the workers in step.
            bucket.parts = buckets.size() == 1 ? 1 : 0;
        }
        else if (IsOrderedByLayer(job))
        {
            bucket.parts = (bucket.bytes - 1) / job.options->overlap->partBytes + 1;
        }
    }
    return buckets;
}

} // namespace ns3::dml::detail
