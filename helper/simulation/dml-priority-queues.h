// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_PRIORITY_QUEUES_H
#define DML_PRIORITY_QUEUES_H

#include "ns3/dml-channel-graph.h"

namespace ns3::dml::detail
{

/**
 * Replaces each device's queue disc with strict priority by DSCP, where each class marks at a step
 * as the fabric does. Throws Error, and changes nothing, if some device cannot have one.
 */
void InstallPriorityQueues(const ChannelGraph& graph, uint32_t classes);

} // namespace ns3::dml::detail

#endif // DML_PRIORITY_QUEUES_H
