// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_SITUATION_MEMORY_H
#define DML_SITUATION_MEMORY_H

#include "dml-group-member.h"

#include <unordered_map>

namespace ns3::dml::detail
{

/// Forecasts of groups that have settled, by a hash of all that decides them.
using SituationMemory = std::unordered_map<uint64_t, Forecast>;

/**
 * Hashes the jobs' iterations, their classes and congestion controls, their links' properties and
 * how their routes overlap, but not which hosts and links those are. It sorts the members to match.
 * @return Nothing if a plug-in takes part that has not opted in, or a job whose workers do not wait
 * for each other.
 */
std::optional<uint64_t> IdentifySituation(std::vector<GroupMember*>& members,
                                          const Transport& transport);

} // namespace ns3::dml::detail

#endif // DML_SITUATION_MEMORY_H
