// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_FCT_FILE_H
#define DML_FCT_FILE_H

#include "dml-staged-file.h"

#include "ns3/dml-network-config.h"
#include "ns3/dml-topology.h"

#include <memory>
#include <optional>

namespace ns3::dml::detail
{

struct Work;

constexpr const char* FCT_FILE_NAME = "fct.txt";
/// The packets of HPCC's simulator, for which the ideal column is defined.
constexpr uint32_t FCT_PAYLOAD_BYTES = 1000;
constexpr uint32_t FCT_HEADER_BYTES = 48;

/**
 * Writes the flows' completion times as HPCC's simulator does, to the sender's last ACK. A run ends
 * when the receivers have all, so if @p work is done this simulates on until those ACKs are back.
 * @param folder By default the system's temporary one.
 */
std::shared_ptr<const StagedFile> StageFctFile(const Work& work,
                                               const Topology& topology,
                                               const NetworkConfig& network,
                                               const std::optional<std::string>& folder);

} // namespace ns3::dml::detail

#endif // DML_FCT_FILE_H
