// SPDX-License-Identifier: GPL-2.0-only

#include "dml-folder-lock.h"

#include "ns3/dml-error.h"
#include "ns3/dml-text.h"

#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <map>
#include <mutex>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ns3::dml::detail
{

std::shared_ptr<const FolderLock>
FolderLock::Acquire(const std::filesystem::path& folder)
{
    static std::mutex mutex;
    static std::map<std::filesystem::path, std::weak_ptr<const FolderLock>> held;
    const std::lock_guard<std::mutex> turn(mutex);
    for (auto entry = held.begin(); entry != held.end();)
    {
        entry = entry->second.expired() ? held.erase(entry) : std::next(entry);
    }
    std::weak_ptr<const FolderLock>& known = held[std::filesystem::canonical(folder)];
    if (auto lock = known.lock(); lock && lock->m_holder == getpid() && lock->IsInPlace())
    {
        return lock;
    }
    while (true)
    {
        const auto lock = std::make_shared<FolderLock>(folder);
        // Any other failure is of a file system without locks, which must still take results.
        if (flock(lock->m_file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        {
            throw Error("another run is writing to " + Quote(folder.string()) +
                        "; wait for it, or choose another folder for the results");
        }
        if (lock->IsInPlace())
        {
            lock->m_holder = getpid();
            known = lock;
            return lock;
        }
    }
}

FolderLock::FolderLock(const std::filesystem::path& folder)
    : m_path(std::filesystem::absolute(folder / ".dml-lock")),
      m_file(open(m_path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666))
{
    if (m_file < 0)
    {
        const std::string reason = std::strerror(errno);
        throw Error("cannot write " + Quote(folder.string()) + ": " + reason);
    }
}

FolderLock::~FolderLock()
{
    if (m_holder == getpid() && IsInPlace())
    {
        unlink(m_path.c_str());
    }
    close(m_file);
}

bool
FolderLock::IsInPlace() const
{
    struct stat opened = {};
    struct stat named = {};
    return fstat(m_file, &opened) == 0 && stat(m_path.c_str(), &named) == 0 &&
           opened.st_ino == named.st_ino;
}

} // namespace ns3::dml::detail
