// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_NETWORK_SCALE_H
#define DML_NETWORK_SCALE_H

#include "dml-network-config.h"

#include "ns3/dml-topology.h"

namespace ns3::dml
{

/// What settings are made from that must be the same for all of a network's connections.
struct NetworkScale
{
    NetworkScale() = default;
    NetworkScale(const Topology& topology, const NetworkConfig& config);

    /// That of the slowest NIC.
    double rate = 0;
    /// Of a full packet.
    double packetBytes = 0;
    /// Without queues, between two hosts that are as far apart as two searches find. In a tree that
    /// is exact.
    Time rtt;
    /// The hosts' links together, over the thinnest tier of links between switches. At least 1.
    double oversubscription = 1;

    /// The bytes that `rate` sends in `rtt`.
    double GetBdp() const;
};

} // namespace ns3::dml

#endif // DML_NETWORK_SCALE_H
