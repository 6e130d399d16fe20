// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_RUN_MANIFEST_H
#define DML_RUN_MANIFEST_H

#include <filesystem>
#include <iosfwd>
#include <map>
#include <optional>
#include <string>

namespace ns3::dml::detail
{

/// What a run wrote to a folder, from which the next one knows whether it may replace that.
struct RunManifest
{
    static constexpr const char* FILE_NAME = ".dml-run";

    /// By the file's path within the folder.
    using Checksums = std::map<std::string, std::string>;

    /// Relative to the folder, so that the two can move together. Empty if there was no file.
    std::string scenarioFile;
    std::string outcome;
    /// Without the recordings, which recordings.csv lists.
    Checksums files;

    /// Empty if it is missing or damaged.
    static std::optional<RunManifest> Read(const std::filesystem::path& folder);
    void Write(std::ostream& stream) const;
};

} // namespace ns3::dml::detail

#endif // DML_RUN_MANIFEST_H
