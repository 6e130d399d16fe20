// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_TOPOLOGY_FILE_H
#define DML_TOPOLOGY_FILE_H

#include "ns3/dml-topology.h"

#include <string>

namespace ns3::dml
{

struct TopologyFile
{
    static constexpr size_t MAX_BYTES = size_t{64} << 20;

    /// Its nodes have the file's ids, except for servers that were joined.
    Topology topology;
    /// "hpcc", "ns3-datacenter", "simai" or "htsim".
    std::string format;
    /// How the file was read, for the user.
    std::string description;
};

/**
 * Reads a topology of HPCC's simulator, of one of its descendants, or of htsim. An Error names the
 * file and the line.
 * @param format With "auto" the header tells.
 * @param joinsServers Whether the GPUs of each of SimAI's servers become one host.
 */
TopologyFile ReadTopologyFile(const std::string& path,
                              const std::string& format = "auto",
                              bool joinsServers = true);

} // namespace ns3::dml

#endif // DML_TOPOLOGY_FILE_H
