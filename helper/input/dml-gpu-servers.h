// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_GPU_SERVERS_H
#define DML_GPU_SERVERS_H

#include "ns3/dml-topology.h"

#include <cstdint>

namespace ns3::dml::detail
{

/// Makes one host of each @p gpusEach consecutive hosts, with their NICs, and with the rate to
/// their NVSwitches as its internal rate. Servers are numbered from 0, and switches keep their
/// numbers.
Topology JoinGpusIntoServers(const Topology& gpus, uint32_t gpusEach, const GpuSpec& gpu);

} // namespace ns3::dml::detail

#endif // DML_GPU_SERVERS_H
