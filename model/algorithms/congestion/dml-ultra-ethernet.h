// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_ULTRA_ETHERNET_H
#define DML_ULTRA_ETHERNET_H

#include "ns3/dml-congestion-control.h"

namespace ns3::dml
{

/// @name What the congestion controls of Ultra Ethernet share. README.md gives the sources.
/// @{
/// No PFC, trimming, `reps`, and queues of a BDP.
NetworkNeeds GetUltraEthernetNeeds(const NetworkScale& scale);
EcnProfile GetUltraEthernetMarking(const PathInfo& path);
/// The most bytes on the wire that a sender may have under way.
double GetUltraEthernetWindow(const PathInfo& path);
/// @}

} // namespace ns3::dml

#endif // DML_ULTRA_ETHERNET_H
