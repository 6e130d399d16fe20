// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_SCENARIO_INPUTS_H
#define DML_SCENARIO_INPUTS_H

#include "dml-section.h"

#include <filesystem>
#include <map>

namespace ns3::dml::detail
{

/// The files that a scenario read, as they were then, so that its result folder can run by itself.
class ScenarioInputs
{
  public:
    /// Where the copies are, within a result folder.
    static constexpr const char* FOLDER = "scenario-inputs";
    static constexpr uint64_t MOST_BYTES_OF_ONE = uint64_t{16} << 20;
    static constexpr uint64_t MOST_BYTES = uint64_t{64} << 20;

    /// What a result folder holds of a scenario.
    struct Saved
    {
        /// Empty if the scenario names no file, and so is saved as it is.
        std::string yaml;
        /// By the path within the folder.
        std::map<std::string, std::string_view> copies;
    };

    /// Starts on the scenario at @p path, to which NotePluginFile then applies.
    static std::shared_ptr<ScenarioInputs> Begin(const std::string& path);
    /// For a module or data that a plugin reads from its own folder, at any time.
    static void NotePluginFile(const std::string& plugin, const std::string& file);

    /// Takes the files that loading has read, and the document that names them by their paths.
    /// @return Their absolute paths. Links are not followed, so that a path shows when one is
    /// pointed elsewhere.
    std::vector<std::string> Take(const ScenarioLog& log, Document resolved);
    /// Fails if one of them differs from its entry in the scenario's `checksums`.
    void Verify(const Section& scenario) const;

    /// Empty if the scenario did not come from a regular file.
    const std::filesystem::path& GetScenarioFile() const;
    Saved Save() const;

  private:
    struct File
    {
        /// The path by which it was read, without links.
        std::filesystem::path original;
        std::string checksum;
        /// Empty if it is too large.
        std::optional<std::string> content;
    };

    /// A file that the scenario names, and those that it leads to, by where it looks for them.
    using Group = std::map<std::filesystem::path, File>;

    File& Add(const std::string& named,
              const std::filesystem::path& place,
              const std::string& path);

    std::filesystem::path m_scenarioFile;
    Document m_resolved;
    /// By the path in m_resolved.
    std::map<std::string, Group> m_groups;
    uint64_t m_bytes = 0;
};

} // namespace ns3::dml::detail

#endif // DML_SCENARIO_INPUTS_H
