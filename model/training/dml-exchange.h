// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_EXCHANGE_H
#define DML_EXCHANGE_H

#include "dml-collective.h"
#include "dml-compressor.h"
#include "dml-gradient-buckets.h"
#include "dml-iteration-graph.h"

#include <memory>

namespace ns3::dml::detail
{

/// One piece of a bucket, on its way through an exchange.
struct BucketPart
{
    const Bucket& bucket;
    uint64_t index;
    /// Lower goes first, where parts wait for credit.
    uint64_t place;
    /// For each worker, the step that produces it.
    const std::vector<StepId>& ready;
};

/// Adds the messages by which a job's workers share their gradients to a graph.
class Exchange
{
  public:
    virtual ~Exchange() = default;
    /// @return For each worker, the step after which it has the result.
    virtual std::vector<StepId> Add(const BucketPart& part) = 0;
};

/// Workers, of which the first speaks to the servers for all.
using Team = std::vector<TaskId>;

/// @name The arguments must outlive the exchange. The compressor may be null.
/// @{
std::unique_ptr<Exchange> MakeCollectiveExchange(IterationGraph& graph,
                                                 const JobSpec& job,
                                                 const std::vector<NodeId>& workerHosts,
                                                 const Ptr<Compressor>& compressor);
std::unique_ptr<Exchange> MakeParameterExchange(IterationGraph& graph,
                                                const JobSpec& job,
                                                const std::vector<Team>& teams,
                                                const Ptr<Compressor>& compressor);
/// @}

/// Throws Error for an unknown name.
Ptr<Collective> CreateCollective(const std::string& sync);

} // namespace ns3::dml::detail

#endif // DML_EXCHANGE_H
