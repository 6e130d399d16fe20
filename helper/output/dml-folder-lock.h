// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_FOLDER_LOCK_H
#define DML_FOLDER_LOCK_H

#include <filesystem>
#include <memory>
#include <sys/types.h>

namespace ns3::dml::detail
{

/// Keeps other processes' runs out of a result folder. It ends with its process, however that does.
class FolderLock
{
  public:
    /// Shares the lock that this process has already. Throws Error if another has it.
    static std::shared_ptr<const FolderLock> Acquire(const std::filesystem::path& folder);

    /// Opens the file, and does not lock it yet.
    explicit FolderLock(const std::filesystem::path& folder);
    ~FolderLock();
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;

  private:
    /// False once the open file has been removed, with its folder or by its last holder.
    bool IsInPlace() const;

    /// Not the folder itself, which NFS would lock on this machine only.
    std::filesystem::path m_path;
    int m_file;
    pid_t m_holder = 0;
};

} // namespace ns3::dml::detail

#endif // DML_FOLDER_LOCK_H
