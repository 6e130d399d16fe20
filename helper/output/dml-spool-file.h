// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_SPOOL_FILE_H
#define DML_SPOOL_FILE_H

#include <filesystem>
#include <memory>
#include <vector>

namespace ns3::dml::detail
{

/// A hidden file that a recording grows in during the run. It lasts as long as this object.
class SpoolFile
{
  public:
    /// Creates it empty, or throws Error. @param name What it is to be published as.
    SpoolFile(const std::filesystem::path& folder, std::string name);
    ~SpoolFile();
    SpoolFile(const SpoolFile&) = delete;
    SpoolFile& operator=(const SpoolFile&) = delete;

    const std::string& GetName() const;
    const std::filesystem::path& GetPath() const;

  private:
    std::string m_name;
    std::filesystem::path m_path;
};

using SpoolFiles = std::vector<std::shared_ptr<const SpoolFile>>;

} // namespace ns3::dml::detail

#endif // DML_SPOOL_FILE_H
