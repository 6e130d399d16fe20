// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_TEXT_TABLE_H
#define DML_TEXT_TABLE_H

#include "ns3/nstime.h"

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

namespace ns3::dml::detail
{

using TextRow = std::vector<std::string>;

/// Prints rows in aligned columns: the first @p textColumns to the left, the rest to the right.
void PrintTable(std::ostream& stream, const std::vector<TextRow>& rows, size_t textColumns);

/// @name Rounded, for people to read.
/// @{
std::string ShowTime(const std::optional<Time>& time);
std::string ShowBytes(uint64_t bytes);
std::string ShowCount(uint64_t count);
/// @}

} // namespace ns3::dml::detail

#endif // DML_TEXT_TABLE_H
