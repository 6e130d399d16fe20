// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_HTSIM_TOPOLOGY_H
#define DML_HTSIM_TOPOLOGY_H

#include "dml-topology-file.h"
#include "dml-word-rows.h"

namespace ns3::dml::detail
{

/// Looks at the rows to come, and leaves them unread.
bool IsHtsimTopology(WordRows& rows);

/// Builds the fat tree of two or three tiers that a `.topo` file describes.
TopologyFile ReadHtsimTopology(WordRows& rows);

} // namespace ns3::dml::detail

#endif // DML_HTSIM_TOPOLOGY_H
