// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_NETWORK_NEEDS_H
#define DML_NETWORK_NEEDS_H

#include "ns3/dml-network-config.h"
#include "ns3/dml-topology.h"

namespace ns3::dml::detail
{

/// With the settings that its congestion control needs in place of defaults, and no PFC if it
/// trims.
NetworkConfig MeetNetworkNeeds(NetworkConfig config, const Topology& topology);

} // namespace ns3::dml::detail

#endif // DML_NETWORK_NEEDS_H
