// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_FLOW_FILE_H
#define DML_FLOW_FILE_H

#include "ns3/dml-job.h"

#include <optional>
#include <string>
#include <vector>

namespace ns3::dml
{

struct FlowFileOptions
{
    /// "hpcc", "conweave", "ns3-rdma" or "htsim". With "auto" the content tells.
    std::string format = "auto";
    /// "s", "ms", "us", "ns" or "ps". By default picoseconds for htsim, and otherwise seconds.
    std::optional<std::string> startUnit{};
    /// For every flow, in place of the file's.
    std::optional<uint32_t> priority{};
    /// The payload of a packet, for ns3-rdma's lists, which count packets.
    uint32_t packetBytes = 1000;
};

struct FlowFile
{
    static constexpr size_t MAX_BYTES = size_t{512} << 20;
    static constexpr size_t MAX_FLOWS = 10'000'000;

    /// In the file's order. Their labels do not depend on it, and so neither do their results.
    std::vector<FlowSpec> flows;
    /// Of each flow.
    std::vector<uint32_t> lines;
    std::string format;
    std::string startUnit;
    /// How the file was read, for the user.
    std::string description;
};

/// Reads a flow list of HPCC, ConWeave, ns3-rdma or htsim. An Error names the file and the line.
FlowFile ReadFlowFile(const std::string& path, const FlowFileOptions& options = {});

} // namespace ns3::dml

#endif // DML_FLOW_FILE_H
