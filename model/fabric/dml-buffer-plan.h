// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_BUFFER_PLAN_H
#define DML_BUFFER_PLAN_H

#include "dml-network-config.h"

#include "ns3/dml-topology.h"

namespace ns3::dml::detail
{

/// The most that one class can still receive over @p link after the switch has decided to pause it.
uint64_t GetClassHeadroom(const LinkSpec& link, const NetworkConfig& config);

struct BufferPlan
{
    uint64_t buffer;
    /// What it would be if its default took no notice of rates.
    uint64_t unscaledBuffer;
    uint64_t headroom;
};

/// The rate of the slowest link of any host.
double GetSlowestNicRate(const Topology& topology);

/// Throws Error if the configured buffer cannot hold the switch's headroom.
BufferPlan PlanBuffer(const Topology& topology, NodeId node, const NetworkConfig& config);

/// Throws Error unless a fabric can be built from the two.
void CheckFabric(const Topology& topology, const NetworkConfig& config);

} // namespace ns3::dml::detail

#endif // DML_BUFFER_PLAN_H
