// SPDX-License-Identifier: GPL-2.0-only

#include "dml-run-manifest.h"

#include <fstream>
#include <iomanip>

namespace ns3::dml::detail
{

std::optional<RunManifest>
RunManifest::Read(const std::filesystem::path& folder)
{
    std::ifstream stream(folder / FILE_NAME);
    RunManifest manifest;
    stream >> std::quoted(manifest.scenarioFile) >> manifest.outcome;
    for (std::string name, checksum; stream >> std::quoted(name) >> std::quoted(checksum);)
    {
        manifest.files[name] = checksum;
    }
    return manifest.files.empty() ? std::nullopt : std::optional(manifest);
}

void
RunManifest::Write(std::ostream& stream) const
{
    stream << std::quoted(scenarioFile) << ' ' << outcome << '\n';
    for (const auto& [name, checksum] : files)
    {
        stream << std::quoted(name) << ' ' << std::quoted(checksum) << '\n';
    }
}

} // namespace ns3::dml::detail
