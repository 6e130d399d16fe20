// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_RESOURCE_SHARES_H
#define DML_RESOURCE_SHARES_H

#include "ns3/dml-job-size.h"

#include <array>

namespace ns3::dml::detail
{

/// GPUs, CPUs, memory and bandwidth.
using ResourceVector = std::array<double, 4>;

bool IsNothing(const Resources& resources);
ResourceVector ToResourceVector(const Resources& resources);
/// Adds @p part to @p sum so many times.
void AddResourceVector(ResourceVector& sum, const Resources& part, double times = 1);
/// Of all hosts.
ResourceVector SumCapacity(const ClusterView& view);
/// Of each resource. Zero where @p whole has none.
ResourceVector DivideResources(const ResourceVector& part, const ResourceVector& whole);

/// The share of each resource that so many of the job's tasks take.
ResourceVector GetShares(const JobSpec& job, TaskCounts tasks, const ResourceVector& capacity);
/// The largest of those.
double GetDominantShare(const JobSpec& job, TaskCounts tasks, const ResourceVector& capacity);

/// Tetris's score: free resources times demand, both as shares of the host's.
double GetAlignment(const ResourceVector& free, const Resources& need, const Resources& capacity);

} // namespace ns3::dml::detail

#endif // DML_RESOURCE_SHARES_H
