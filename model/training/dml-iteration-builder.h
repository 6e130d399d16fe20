// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_ITERATION_BUILDER_H
#define DML_ITERATION_BUILDER_H

#include "dml-iteration-graph.h"

#include "ns3/dml-job.h"

namespace ns3::dml::detail
{

IterationGraph BuildIteration(const JobSpec& job, const std::vector<NodeId>& workerHosts);

/// Throws Error unless the job's sync and compression exist, with valid settings.
void CheckExchange(const JobSpec& job);
/// Throws Error if the job needs switches that sum, and the transport has none.
void RequireAggregators(const JobSpec& job, bool hasAggregators);

/// An upper bound on the messages and other steps of an iteration, without building it.
double CountIterationSteps(const JobSpec& job);

/// Throws Error, without building it, if the job's iteration would have too many messages.
void CheckIterationSize(const JobSpec& job);

/// Every value that `sync` may have.
std::vector<std::string> ListSyncs();

} // namespace ns3::dml::detail

#endif // DML_ITERATION_BUILDER_H
