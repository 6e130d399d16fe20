// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_RESULT_DIRECTORY_H
#define DML_RESULT_DIRECTORY_H

#include <memory>
#include <string>
#include <string_view>

namespace ns3::dml
{

/**
 * Creates @p directory if need be, and throws Error unless Results::Write could write there without
 * replacing anything but earlier results. Call it before a long run.
 */
void PrepareResultDirectory(const std::string& directory);

namespace detail
{

class FolderLock;

/// PrepareResultDirectory, which also keeps other processes' runs out while the lock lasts.
std::shared_ptr<const FolderLock> ReserveResultDirectory(const std::string& directory);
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
