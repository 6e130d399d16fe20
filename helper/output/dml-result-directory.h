// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_RESULT_DIRECTORY_H
#define DML_RESULT_DIRECTORY_H

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace ns3::dml
{

struct Results;

namespace detail
{

class FolderLock;

/// Creates @p folder if need be, and keeps other processes' runs out while the lock lasts. Throws
/// Error unless results could be written there without replacing anything but earlier results.
std::shared_ptr<const FolderLock> ReserveResultDirectory(const std::filesystem::path& folder);
/// Results::Write. Earlier results that it would be a loss to replace move to a folder `earlier-N`.
void WriteResultDirectory(const Results& results, const std::filesystem::path& folder);

/// As "9 bytes, CRC-32 cbf43926". It shows a change, but not one that is made to go unseen.
/// Empty for what is no regular file, or cannot be read.
std::string ChecksumFile(const std::filesystem::path& file);
/// Throws Error if it is missing and cannot be created.
void CreateFolder(const std::string& directory);
/// Throws Error if @p file exists and is not a regular file that begins with @p signature.
void RequireEarlierResult(const std::string& file, std::string_view signature);
/// Also by a link that leads nowhere.
bool IsNameTaken(const std::string& file);
[[noreturn]] void RefuseToOverwrite(const std::string& file);

} // namespace detail
} // namespace ns3::dml

#endif // DML_RESULT_DIRECTORY_H
