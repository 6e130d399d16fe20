// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_CHECKSUM_H
#define DML_CHECKSUM_H

#include <filesystem>
#include <string>

namespace ns3::dml::detail
{

/// As "9 bytes, CRC-32 cbf43926". It shows a change, but not one that is made to go unseen.
/// Empty for what is no regular file, or cannot be read.
std::string ChecksumFile(const std::filesystem::path& file);

} // namespace ns3::dml::detail

#endif // DML_CHECKSUM_H
