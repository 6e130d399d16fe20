// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_POLLUX_APPLICATIONS_H
#define DML_POLLUX_APPLICATIONS_H

#include <cstdint>
#include <string>

namespace ns3::dml::detail
{

/**
 * The iterations that one of Pollux's six applications needs at a global batch size. Its traces and
 * Sia's leave them out. Throws Error for another application, or a size that was not measured.
 */
uint64_t CountPolluxIterations(const std::string& application, uint64_t batchSize);

} // namespace ns3::dml::detail

#endif // DML_POLLUX_APPLICATIONS_H
