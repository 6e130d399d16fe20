// SPDX-License-Identifier: GPL-2.0-only

#include "dml-staged-file.h"

#include "ns3/dml-error.h"
#include "ns3/dml-text.h"

#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <unistd.h>

namespace ns3::dml::detail
{
namespace
{

bool
FlushToDisk(const std::filesystem::path& path)
{
    const int file = open(path.c_str(), O_WRONLY | O_CLOEXEC);
    const bool flushed = file >= 0 && fsync(file) == 0;
    return file >= 0 && close(file) == 0 && flushed;
}

/// Takes a last extension that is a number off @p name. @return The number, or -1.
pid_t
TakeNumberedExtension(std::filesystem::path& name)
{
    const std::string extension = name.extension().string();
    const char* const end = extension.data() + extension.size();
    pid_t number = -1;
    if (extension.empty() || std::from_chars(extension.data() + 1, end, number).ptr != end ||
        number < 0)
    {
        return -1;
    }
    name = name.stem();
    return number;
}

/// Whether it is .NAME.PID.partial or .NAME.PID.ATTEMPT.partial, of a process that is gone.
bool
IsAbandonedFile(const std::filesystem::path& file)
{
    if (file.extension() != ".partial" || file.filename().string().front() != '.')
    {
        return false;
    }
    std::filesystem::path name = file.stem();
    const pid_t last = TakeNumberedExtension(name);
    const pid_t previous = TakeNumberedExtension(name);
    const pid_t writer = previous < 0 ? last : previous;
    return name.has_extension() && writer > 0 && kill(writer, 0) != 0 && errno == ESRCH;
}

} // namespace

void
RemoveAbandonedFiles(const std::filesystem::path& folder)
{
    std::error_code failure;
    for (std::filesystem::directory_iterator entry(folder, failure), end; entry != end;
         entry.increment(failure))
    {
        if (IsAbandonedFile(entry->path()))
        {
            unlink(entry->path().c_str());
        }
    }
}

StagedFile::StagedFile(std::filesystem::path destination)
    : m_destination(std::move(destination)),
      m_staged(m_destination.parent_path() /
               Concat('.', m_destination.filename().string(), '.', getpid(), ".partial"))
{
    Discard();
}

// These two delegate, so the destructor cleans up when they throw.
StagedFile::StagedFile(std::filesystem::path destination,
                       const std::function<void(std::ostream&)>& write)
    : StagedFile(std::move(destination))
{
    std::ofstream stream(m_staged, std::ios::binary);
    stream.imbue(std::locale::classic());
    if (stream)
    {
        write(stream);
        stream.close();
    }
    if (!stream || !FlushToDisk(m_staged))
    {
        const std::string reason = std::strerror(errno);
        throw Error("cannot write " + Quote(m_destination.string()) + ": " + reason);
    }
}

StagedFile::StagedFile(std::filesystem::path destination, const SpoolFile& content)
    : StagedFile(std::move(destination))
{
    namespace fs = std::filesystem;
    // A link spares the copy of a large file, but two folders' files must not share their content.
    std::error_code failure;
    const bool isInPlace = fs::equivalent(content.GetPath().parent_path(),
                                          fs::absolute(m_staged).parent_path(),
                                          failure);
    if (isInPlace)
    {
        fs::create_hard_link(content.GetPath(), m_staged, failure);
    }
    if (!isInPlace || failure)
    {
        fs::copy_file(content.GetPath(), m_staged, failure);
    }
    if (failure || !FlushToDisk(m_staged))
    {
        const std::string reason = failure ? failure.message() : std::strerror(errno);
        throw Error("cannot write " + Quote(m_destination.string()) + ": " + reason);
    }
}

StagedFile::~StagedFile()
{
    Discard();
}

void
StagedFile::Discard() const
{
    std::error_code ignored;
    std::filesystem::remove(m_staged, ignored);
}

const std::filesystem::path&
StagedFile::GetPath() const
{
    return m_staged;
}

void
StagedFile::PublishAs(std::filesystem::path destination)
{
    m_destination = std::move(destination);
    std::error_code ignored;
    std::filesystem::create_directories(m_destination.parent_path(), ignored);
    Publish();
}

void
StagedFile::Publish()
{
    std::error_code failure;
    std::filesystem::rename(m_staged, m_destination, failure);
    if (failure)
    {
        throw Error("cannot write " + Quote(m_destination.string()) + ": " + failure.message());
    }
}

} // namespace ns3::dml::detail
