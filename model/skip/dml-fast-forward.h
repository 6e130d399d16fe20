// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_FAST_FORWARD_H
#define DML_FAST_FORWARD_H

#include "ns3/dml-cluster.h"

namespace ns3::dml
{

struct FastForwardConfig
{
    /// The relative error that a job's or a flow's completion time may have, 19 times in 20.
    double tolerance = 0.01;
    /// Only over the transport rdma.
    bool skipsPackets = true;
    bool skipsIterations = true;

    /// Throws Error for a value out of range.
    void Check() const;
};

/// For a cluster that you installed yourself, before any job starts and before any connection is
/// made. Simulation has a method of this name.
/// @param stop If you will stop the run early, so that the tolerance holds for the part that runs.
void EnableFastForward(const Ptr<Cluster>& cluster,
                       const FastForwardConfig& config = {},
                       std::optional<Time> stop = {});

} // namespace ns3::dml

#endif // DML_FAST_FORWARD_H
