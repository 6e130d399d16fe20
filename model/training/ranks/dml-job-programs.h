// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_JOB_PROGRAMS_H
#define DML_JOB_PROGRAMS_H

#include "ns3/dml-job-spec.h"

#include <memory>
#include <string>
#include <vector>

namespace ns3::dml::detail
{

/// Whether the job runs as RankPrograms on such hosts: a transformer, a workload file, or a
/// collective that NCCL runs.
bool RunsAsPrograms(const JobSpec& job, const HostSpec& host);
std::shared_ptr<const RankPrograms> BuildPrograms(const JobSpec& job, const HostSpec& host);

/// Of @p hosts the one with the slowest GPUs, for which the others wait. For none, the usual one.
NodeId FindSlowestHost(const Topology& topology, const std::vector<NodeId>& hosts);

/// Sets the compute time and the gradient of a job that has ranks, for the policies to read.
void DeriveModelTotals(JobSpec& job, const HostSpec& host);
/// What to tell the user if the job would not fit its GPUs' memory. Otherwise empty.
std::string DescribeMemoryLack(const JobSpec& job, const HostSpec& host);

} // namespace ns3::dml::detail

#endif // DML_JOB_PROGRAMS_H
