// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_JOB_CHECK_H
#define DML_JOB_CHECK_H

#include "dml-resource-ledger.h"

#include "ns3/dml-reach.h"

namespace ns3::dml::detail
{

/// Throws Error unless the job makes sense and what it asks for by hand exists on such a network.
void CheckJob(const JobSpec& job, const Topology& topology, const Reach& reach, uint32_t classes);

/// Why the job could not run even if nothing else did. Empty if it might.
std::string FindObstacle(const JobSpec& job,
                         const Topology& topology,
                         const ResourceLedger& ledger,
                         const Reach& reach);

/// Throws Error unless a job could run with the size and the hosts that it has been changed to.
void CheckShape(const JobSpec& job, const Topology& topology, const ResourceLedger& ledger);

/// Throws Error if the job would be changed before it arrives.
void CheckArrival(const JobSpec& job, Time arrival);

/// The numbers of tasks that a change asks for, also by listing hosts. Zero keeps a number.
std::pair<uint32_t, uint32_t> GetNewSize(const JobChange& change);

} // namespace ns3::dml::detail

#endif // DML_JOB_CHECK_H
