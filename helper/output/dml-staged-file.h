// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_STAGED_FILE_H
#define DML_STAGED_FILE_H

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <memory>
#include <vector>

namespace ns3::dml::detail
{

/// A file that is written under a hidden name, and takes its own only when it is whole and on disk.
/// Until then it lasts as long as this object. Every method throws Error if it cannot write.
class StagedFile
{
  public:
    /// Empty, for a recording to grow in. A StagedFile that is made from it can be published.
    explicit StagedFile(std::filesystem::path destination);
    StagedFile(std::filesystem::path destination, const std::function<void(std::ostream&)>& write);
    StagedFile(std::filesystem::path destination, const StagedFile& content);
    ~StagedFile();
    StagedFile(const StagedFile&) = delete;
    StagedFile& operator=(const StagedFile&) = delete;

    /// The one that it is to take.
    std::string GetName() const;
    /// Where the content waits.
    const std::filesystem::path& GetPath() const;
    void Publish();
    /// Under another name, whose folder is created if need be.
    void PublishAs(std::filesystem::path destination);
    [[noreturn]] void Fail(const std::string& reason) const;

  private:
    void FlushToDisk() const;

    std::filesystem::path m_destination;
    std::filesystem::path m_staged;
};

using StagedFiles = std::vector<std::shared_ptr<const StagedFile>>;

/// Removes the hidden files that a killed process has left in @p folder.
void RemoveAbandonedFiles(const std::filesystem::path& folder);

} // namespace ns3::dml::detail

#endif // DML_STAGED_FILE_H
