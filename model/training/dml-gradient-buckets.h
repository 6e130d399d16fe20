// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_GRADIENT_BUCKETS_H
#define DML_GRADIENT_BUCKETS_H

#include "ns3/dml-job.h"

namespace ns3::dml::detail
{

/// Consecutive layers whose gradients are exchanged together.
struct Bucket
{
    uint64_t bytes = 0;
    Time forward;
    Time backward;
    /// Each server's bytes of it.
    std::vector<uint64_t> shards;
    /// How many pieces it goes in. None for first layers that have no parameters.
    uint64_t parts = 1;
};

/// In the order of the backward pass. Without overlap there is one.
std::vector<Bucket> CutIntoBuckets(const JobSpec& job);

/// Whether the job sends the first layers first, and starts the next forward pass layer by layer.
bool IsOrderedByLayer(const JobSpec& job);

} // namespace ns3::dml::detail

#endif // DML_GRADIENT_BUCKETS_H
