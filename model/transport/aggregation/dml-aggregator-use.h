// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_AGGREGATOR_USE_H
#define DML_AGGREGATOR_USE_H

#include "ns3/dml-topology.h"

#include <cstdint>
#include <map>

namespace ns3::dml
{

/// What a job with `sync: in-network` needs and has of the switches' memory, in bytes.
struct AggregatorUse
{
    /// To run at line rate, by switch.
    std::map<NodeId, uint64_t> wanted;
    /// The part of that which it has, in all of them. The rest of its gradient goes to its servers.
    double share = 0;
};

} // namespace ns3::dml

#endif // DML_AGGREGATOR_USE_H
