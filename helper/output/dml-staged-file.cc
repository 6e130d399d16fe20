// SPDX-License-Identifier: GPL-2.0-only

#include "dml-staged-file.h"

#include "ns3/dml-error.h"
#include "ns3/dml-text.h"

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <regex>
#include <unistd.h>

namespace ns3::dml::detail
{

void
RemoveAbandonedFiles(const std::filesystem::path& folder)
{
    // .NAME.PID.NUMBER.partial. The Python package's files have no number.
    static const std::regex staged(R"(\..*\.[a-z-]+\.([1-9]\d{0,8})(\.\d+)?\.partial)");
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder, ignored))
    {
        const std::string name = entry.path().filename();
        if (std::smatch parts; std::regex_match(name, parts, staged) &&
                               kill(std::stoi(parts[1]), 0) != 0 && errno == ESRCH)
        {
            unlink(entry.path().c_str());
        }
    }
}

StagedFile::StagedFile(std::filesystem::path destination)
    : m_destination(std::move(destination))
{
    static std::atomic<uint64_t> number{0};
    // Not mkstemp, whose files only their owner may read.
    int file = -1;
    while (file < 0)
    {
        m_staged =
            std::filesystem::absolute(m_destination)
                .replace_filename(Concat('.', GetName(), '.', getpid(), '.', number++, ".partial"));
        file = open(m_staged.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file < 0 && errno != EEXIST)
        {
            Fail(std::strerror(errno));
        }
    }
    close(file);
}

// These two delegate, so the destructor cleans up when they throw.
StagedFile::StagedFile(std::filesystem::path destination,
                       const std::function<void(std::ostream&)>& write)
    : StagedFile(std::move(destination))
{
    std::ofstream stream(m_staged, std::ios::binary);
    stream.imbue(std::locale::classic());
    write(stream);
    stream.close();
    if (!stream)
    {
        Fail(std::strerror(errno));
    }
    FlushToDisk();
}

StagedFile::StagedFile(std::filesystem::path destination, const StagedFile& content)
    : StagedFile(std::move(destination))
{
    namespace fs = std::filesystem;
    std::error_code failure;
    fs::remove(m_staged, failure);
    // A link spares the copy of a large file, but two folders' files must not share their content.
    if (!fs::equivalent(content.m_staged.parent_path(), m_staged.parent_path(), failure) ||
        link(content.m_staged.c_str(), m_staged.c_str()) != 0)
    {
        fs::copy_file(content.m_staged, m_staged, failure);
    }
    if (failure)
    {
        Fail(failure.message());
    }
    FlushToDisk();
}

StagedFile::~StagedFile()
{
    unlink(m_staged.c_str());
}

void
StagedFile::FlushToDisk() const
{
    const int file = open(m_staged.c_str(), O_WRONLY | O_CLOEXEC);
    const bool isFlushed = file >= 0 && fsync(file) == 0;
    if (file < 0 || close(file) != 0 || !isFlushed)
    {
        Fail(std::strerror(errno));
    }
}

std::string
StagedFile::GetName() const
{
    return m_destination.filename();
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
    if (std::rename(m_staged.c_str(), m_destination.c_str()) != 0)
    {
        Fail(std::strerror(errno));
    }
}

void
StagedFile::Fail(const std::string& reason) const
{
    throw Error("cannot write " + Quote(m_destination.string()) + ": " + reason);
}

} // namespace ns3::dml::detail
