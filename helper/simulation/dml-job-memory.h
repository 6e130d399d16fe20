// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_JOB_MEMORY_H
#define DML_JOB_MEMORY_H

#include "ns3/dml-job.h"
#include "ns3/dml-network-config.h"
#include "ns3/dml-topology.h"

namespace ns3::dml::detail
{

/// Throws Error if simulating the job would take more memory than the machine has, or than this
/// process may use.
void CheckJobMemory(const JobSpec& job, const Topology& topology, const NetworkConfig& network);

} // namespace ns3::dml::detail

#endif // DML_JOB_MEMORY_H
