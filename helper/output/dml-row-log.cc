// SPDX-License-Identifier: GPL-2.0-only

#include "dml-row-log.h"

#include "ns3/dml-error.h"

#include <algorithm>
#include <filesystem>
#include <unistd.h>

namespace ns3::dml::detail
{
namespace
{

constexpr uint64_t ROWS_PER_BLOCK = 4096;
constexpr ssize_t BLOCK_BYTES = ROWS_PER_BLOCK * sizeof(RowCells);

/// Not std::tmpfile, which ignores TMPDIR.
std::shared_ptr<std::FILE>
OpenNamelessFile()
{
    std::error_code ignored;
    std::string path = (std::filesystem::temp_directory_path(ignored) / "dml-rows-XXXXXX").string();
    const int descriptor = mkstemp(path.data());
    if (descriptor < 0)
    {
        return nullptr;
    }
    unlink(path.c_str());
    std::FILE* const file = fdopen(descriptor, "w+");
    return file == nullptr
               ? nullptr
               : std::shared_ptr<std::FILE>(file, [](std::FILE* open) { std::fclose(open); });
}

} // namespace

void
RowStore::Append(const RowCells& row)
{
    m_latest.push_back(row);
    if (m_canSpill && m_latest.size() == ROWS_PER_BLOCK)
    {
        Spill();
    }
}

void
RowStore::Spill()
{
    m_file = m_file ? m_file : OpenNamelessFile();
    m_canSpill = m_file && write(fileno(m_file.get()), m_latest.data(), BLOCK_BYTES) == BLOCK_BYTES;
    if (m_canSpill)
    {
        m_rowsInFile += m_latest.size();
        m_latest.clear();
    }
}

uint64_t
RowStore::GetSize() const
{
    return m_rowsInFile + m_latest.size();
}

RowCells
RowStore::Get(uint64_t index) const
{
    if (index >= m_rowsInFile)
    {
        return m_latest.at(index - m_rowsInFile);
    }
    if (const uint64_t first = index - index % ROWS_PER_BLOCK;
        m_cache.empty() || first != m_firstCached)
    {
        m_cache.resize(ROWS_PER_BLOCK);
        m_firstCached = first;
        if (pread(fileno(m_file.get()),
                  m_cache.data(),
                  BLOCK_BYTES,
                  static_cast<off_t>(first * sizeof(RowCells))) != BLOCK_BYTES)
        {
            m_cache.clear();
            throw Error("cannot read results back from their temporary file");
        }
    }
    return m_cache[index - m_firstCached];
}

} // namespace ns3::dml::detail
