// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_ITERATION_ESTIMATE_H
#define DML_ITERATION_ESTIMATE_H

#include "ns3/dml-job.h"
#include "ns3/dml-network-config.h"

namespace ns3::dml::detail
{

/**
 * About how long an iteration takes when the job is alone, as LonePlacement has it. There are no
 * delays, no uneven compute and no bottleneck but the hosts' own links. It builds the iteration's
 * graph, so remember the answer for jobs that are alike.
 */
Time EstimateIterationAlone(const JobSpec& job,
                            const Topology& topology,
                            const NetworkConfig& network);

} // namespace ns3::dml::detail

#endif // DML_ITERATION_ESTIMATE_H
