// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_JOINED_TASKS_H
#define DML_JOINED_TASKS_H

#include "ns3/dml-job.h"
#include "ns3/dml-reach.h"

#include <map>

namespace ns3::dml::detail
{

/// For each host, how many of a job's workers it may get.
using WorkerRooms = std::map<NodeId, uint32_t>;

/// The hosts of two tasks that exchange messages though no route joins them, if there are any.
/// The job is taken to have as many tasks as @p placement.
std::optional<std::pair<NodeId, NodeId>> FindMissingRoute(const JobSpec& job,
                                                          const Placement& placement,
                                                          const Reach& reach);

/**
 * Hosts for so many workers of a job without servers, in an order in which its collective lacks no
 * route. Empty if there are none. For a ring that is a Hamiltonian cycle, so the search gives up
 * after a number of steps.
 */
std::vector<NodeId> SearchJoinedWorkers(const JobSpec& job,
                                        uint32_t workers,
                                        const WorkerRooms& rooms,
                                        const Reach& reach);

} // namespace ns3::dml::detail

#endif // DML_JOINED_TASKS_H
