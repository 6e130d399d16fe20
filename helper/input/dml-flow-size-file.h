// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_FLOW_SIZE_FILE_H
#define DML_FLOW_SIZE_FILE_H

#include "ns3/dml-flow-sizes.h"
#include "ns3/dml-units.h"

#include <optional>
#include <string>

namespace ns3::dml
{

struct FlowSizeFile
{
    FlowSizes sizes;
    /// The bytes that a size of 1 in the file stands for.
    uint64_t unit;
    /// How the file was read, for the user.
    std::string description;
};

/**
 * Reads rows of `size cumulative`, or ns-2's `size count cumulative`. An Error names the file and
 * the line.
 * @param unit By default a byte, and for ns-2's form a packet of 1460 B.
 */
FlowSizeFile ReadFlowSizeFile(const std::string& path, std::optional<ByteCount> unit = {});

/// Only the sizes of ReadFlowSizeFile.
FlowSizes ReadFlowSizes(const std::string& path, std::optional<ByteCount> unit = {});

} // namespace ns3::dml

#endif // DML_FLOW_SIZE_FILE_H
