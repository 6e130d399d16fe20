// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_STAGED_FILE_H
#define DML_STAGED_FILE_H

#include "dml-spool-file.h"

#include <filesystem>
#include <functional>
#include <iosfwd>

namespace ns3::dml::detail
{

/// A file that is written under a hidden name, and takes its own only when it is whole and on disk.
class StagedFile
{
  public:
    /// Throws Error if the content cannot be written in full.
    StagedFile(std::filesystem::path destination, const std::function<void(std::ostream&)>& write);
    StagedFile(std::filesystem::path destination, const SpoolFile& content);
    /// Removes the content, unless it was published.
    ~StagedFile();
    StagedFile(const StagedFile&) = delete;
    StagedFile& operator=(const StagedFile&) = delete;

    /// Where the content waits to be published.
    const std::filesystem::path& GetPath() const;
    void Publish();
    /// Under another name, whose folder is created if need be.
    void PublishAs(std::filesystem::path destination);

  private:
    explicit StagedFile(std::filesystem::path destination);

    void Discard() const;

    std::filesystem::path m_destination;
    std::filesystem::path m_staged;
};

/// Removes the hidden files that a StagedFile or SpoolFile of a killed process left in @p folder.
void RemoveAbandonedFiles(const std::filesystem::path& folder);

} // namespace ns3::dml::detail

#endif // DML_STAGED_FILE_H
