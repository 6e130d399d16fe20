// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_SACCT_H
#define DML_SACCT_H

#include <cstdint>
#include <string>
#include <string_view>

namespace ns3::dml::detail
{

/// What to run for a file that has the columns which a trace needs.
constexpr const char* SACCT_COMMAND = "`sacct -a -X -P -o JobID,Submit,Elapsed,AllocTRES,State`";

/**
 * Turns a table of fixed widths, whose header is underlined with a run of dashes for each column,
 * into CSV on the same lines. Any other text only loses its no-break spaces.
 */
std::string UnfoldFixedWidths(std::string text);

/// In a list such as "cpu=8,gres/gpu=2,mem=64G". Throws Error if sacct has cut the number off.
uint64_t CountTresGpus(std::string_view resources);

/// "cancelled" for "CANCELLED by 1001", and for "CANCELLED+", which is that cut short.
std::string SimplifySlurmState(std::string_view state);

} // namespace ns3::dml::detail

#endif // DML_SACCT_H
