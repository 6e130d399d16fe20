// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_PATH_SCALE_H
#define DML_PATH_SCALE_H

#include "ns3/dml-congestion-control.h"

namespace ns3::dml
{

/// @name What defaults are made from, so that they follow the path. Too slow for every packet.
/// @{

/// Of a full packet on the slowest link.
Time GetPacketTime(const PathInfo& path);

/**
 * The base RTT when data also flows the other way, so that an ACK waits for a full packet on each
 * link. On slow links that is up to twice the base RTT.
 */
Time GetTwoWayRtt(const PathInfo& path);

/// The bytes that the line rate sends in GetTwoWayRtt: the window that fills the path.
double GetFullWindow(const PathInfo& path);

/// The line rate over 100 Gb/s, and at least 1. Most published defaults were tried up to there.
double GetSpeedFactor(const PathInfo& path);

/// @}

} // namespace ns3::dml

#endif // DML_PATH_SCALE_H
