// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_PATH_TIMING_H
#define DML_PATH_TIMING_H

#include "ns3/dml-congestion-control.h"
#include "ns3/dml-fabric.h"
#include "ns3/dml-network-config.h"
#include "ns3/dml-router.h"

namespace ns3::dml::detail
{

/// What an ACK adds to the per-packet overhead: RoCEv2's acknowledgement header.
constexpr uint32_t ACK_HEADER_BYTES = 4;

/// Of the connection's data, or with @p isBack of its ACKs.
FlowKey GetConnectionKey(Fabric& fabric, const ConnectionSpec& spec, bool isBack = false);

PathInfo DescribePath(const Topology& topology,
                      const Path& forward,
                      const Path& back,
                      const NetworkConfig& config);

/// When the last byte of a lone message arrives, through store-and-forward switches.
Time GetLoneTransferTime(const Topology& topology,
                         const Path& path,
                         uint64_t bytes,
                         const NetworkConfig& config);

} // namespace ns3::dml::detail

#endif // DML_PATH_TIMING_H
