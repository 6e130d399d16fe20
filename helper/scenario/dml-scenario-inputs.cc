// SPDX-License-Identifier: GPL-2.0-only

#include "dml-scenario-inputs.h"

#include "ns3/dml-result-directory.h"
#include "ns3/dml-text.h"

#include <algorithm>
#include <fstream>

namespace ns3::dml::detail
{
namespace
{

constexpr const char* CHECKSUMS_KEY = "checksums";

std::weak_ptr<ScenarioInputs> g_latestInputs;

/// Empty for a pipe.
std::filesystem::path
FindRegularFile(const std::filesystem::path& path)
{
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored)
               ? std::filesystem::canonical(path, ignored)
               : std::filesystem::path();
}

template <typename Visit>
void
ForEachScalar(Document& value, const Visit& visit)
{
    if (value.kind == Document::Kind::Scalar)
    {
        visit(value.text);
    }
    for (Document& child : value.children)
    {
        ForEachScalar(child, visit);
    }
}

/// The innermost folder that holds all of @p files with as much of their paths as they need.
std::filesystem::path
FindCommonFolder(const std::vector<std::filesystem::path>& files)
{
    std::filesystem::path common;
    for (const std::filesystem::path& file : files)
    {
        // PipeDream's graph.txt names its model after its folder.
        const bool needsFolder = file.filename().string().rfind("graph", 0) == 0;
        const auto folder = needsFolder ? file.parent_path().parent_path() : file.parent_path();
        common = common.empty() ? folder : common;
        while (*folder.lexically_relative(common).begin() == "..")
        {
            common = common.parent_path();
        }
    }
    return common;
}

} // namespace

std::shared_ptr<ScenarioInputs>
ScenarioInputs::Begin(const std::string& path)
{
    auto inputs = std::make_shared<ScenarioInputs>();
    inputs->m_scenarioFile = FindRegularFile(path);
    g_latestInputs = inputs;
    return inputs;
}

void
ScenarioInputs::NotePluginFile(const std::string& plugin, const std::string& file)
{
    if (const auto inputs = g_latestInputs.lock(); inputs && !FindRegularFile(file).empty())
    {
        inputs->Add(plugin, file, file);
    }
}

ScenarioInputs::File&
ScenarioInputs::Add(const std::string& named,
                    const std::filesystem::path& place,
                    const std::string& path)
{
    const auto [entry, isNew] = m_groups[named].try_emplace(place.lexically_normal());
    File& file = entry->second;
    if (!isNew)
    {
        return file;
    }
    file.original = FindRegularFile(path);
    file.checksum = ChecksumFile(path);
    std::error_code failure;
    if (const uint64_t bytes = std::filesystem::file_size(path, failure);
        !failure && bytes <= MOST_BYTES_OF_ONE && m_bytes + bytes <= MOST_BYTES)
    {
        std::string content(bytes, '\0');
        if (std::ifstream(path, std::ios::binary)
                .read(content.data(), static_cast<std::streamsize>(bytes)))
        {
            m_bytes += bytes;
            file.content = std::move(content);
        }
    }
    return file;
}

std::vector<std::string>
ScenarioInputs::Take(const ScenarioLog& log, Document resolved)
{
    std::set<std::string> read;
    for (const auto& [table, paths] : log.paths)
    {
        const std::filesystem::path tableFile = FindRegularFile(table);
        for (const auto& [given, path] : paths)
        {
            read.insert(std::filesystem::absolute(path));
            const std::filesystem::path file = FindRegularFile(path);
            if (file.empty())
            {
                continue;
            }
            if (table.empty())
            {
                Add(file, file, file);
            }
            else if (!tableFile.empty() && std::filesystem::path(given).is_relative())
            {
                Add(tableFile, tableFile.parent_path() / given, file);
            }
            else if (m_groups.count(file) == 0)
            {
                // A copy of the table would still lead to the original.
                Add(file, file, file).content.reset();
            }
        }
    }
    if (!read.empty())
    {
        m_resolved = std::move(resolved);
    }
    return {read.begin(), read.end()};
}

void
ScenarioInputs::Verify(const Section& scenario) const
{
    Document scrap;
    Section checksums = scenario.RecordingInto(scrap).GetSection(CHECKSUMS_KEY);
    for (const auto& [named, group] : m_groups)
    {
        for (const auto& [place, file] : group)
        {
            if (const std::optional<std::string> was = checksums.Find(file.original, TEXT);
                was && *was != file.checksum)
            {
                checksums.Fail(file.original,
                               "the file has changed since this scenario was saved, from " +
                                   Quote(*was) + " to " + Quote(file.checksum) +
                                   "; restore it, or use it as it is with --set checksums=null");
            }
        }
    }
}

const std::filesystem::path&
ScenarioInputs::GetScenarioFile() const
{
    return m_scenarioFile;
}

ScenarioInputs::Saved
ScenarioInputs::Save() const
{
    if (m_groups.empty())
    {
        return {};
    }
    std::set<std::string> copied;
    std::vector<std::filesystem::path> places;
    std::map<std::string, std::string> checksums;
    for (const auto& [named, group] : m_groups)
    {
        const bool isCopied = std::all_of(group.begin(), group.end(), [](const auto& entry) {
            return entry.second.content.has_value();
        });
        for (const auto& [place, file] : group)
        {
            if (isCopied)
            {
                copied.insert(named);
                places.push_back(place);
            }
            else
            {
                checksums[file.original] = file.checksum;
            }
        }
    }
    const auto nameCopy = [root = FindCommonFolder(places)](const std::filesystem::path& place) {
        return (FOLDER / place.lexically_relative(root)).string();
    };
    Saved saved;
    for (const std::string& named : copied)
    {
        for (const auto& [place, file] : m_groups.at(named))
        {
            saved.copies[nameCopy(place)] = file.content.value();
        }
    }
    Document document = m_resolved;
    ForEachScalar(document, [&](std::string& text) {
        text = copied.count(text) != 0 ? nameCopy(text) : text;
    });
    for (const auto& [path, checksum] : checksums)
    {
        document.GetOrAdd(CHECKSUMS_KEY).GetOrAdd(path) = {Document::Kind::Scalar,
                                                           path,
                                                           checksum,
                                                           {}};
    }
    saved.yaml = FormatDocument(document);
    return saved;
}

} // namespace ns3::dml::detail
