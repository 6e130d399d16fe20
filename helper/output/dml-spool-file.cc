// SPDX-License-Identifier: GPL-2.0-only

#include "dml-spool-file.h"

#include "ns3/dml-error.h"
#include "ns3/dml-text.h"

#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <unistd.h>

namespace ns3::dml::detail
{

SpoolFile::SpoolFile(const std::filesystem::path& folder, std::string name)
    : m_name(std::move(name))
{
    // Not mkstemp, whose files only their owner may read.
    int file = -1;
    for (uint64_t attempt = 0; file < 0; ++attempt)
    {
        m_path = std::filesystem::absolute(
            folder / Concat('.', m_name, '.', getpid(), '.', attempt, ".partial"));
        file = open(m_path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file < 0 && errno != EEXIST)
        {
            const std::string reason = std::strerror(errno);
            throw Error("cannot write " + Quote((folder / m_name).string()) + ": " + reason);
        }
    }
    close(file);
}

SpoolFile::~SpoolFile()
{
    std::error_code ignored;
    std::filesystem::remove(m_path, ignored);
}

const std::string&
SpoolFile::GetName() const
{
    return m_name;
}

const std::filesystem::path&
SpoolFile::GetPath() const
{
    return m_path;
}

} // namespace ns3::dml::detail
