// SPDX-License-Identifier: GPL-2.0-only

#include "dml-scenario-inputs.h"

#include "ns3/dml-checksum.h"
#include "ns3/dml-csv-reader.h"
#include "ns3/dml-text-file.h"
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

void
ScenarioInputs::Take(const std::set<std::string>& read, Document resolved)
{
    if (read.empty())
    {
        return;
    }
    m_resolved = std::move(resolved);
    std::set<std::string> named;
    ForEachScalar(m_resolved, [&named](const std::string& text) {
        if (text.rfind('/', 0) == 0)
        {
            named.insert(text);
        }
    });
    std::vector<std::string> unnamed;
    for (const std::string& path : read)
    {
        if (const std::string file = FindRegularFile(path); named.count(file) != 0)
        {
            Add(file, file, file);
        }
        else if (!file.empty())
        {
            unnamed.push_back(path);
        }
    }
    if (!unnamed.empty())
    {
        TakeTraceFiles(read, unnamed);
    }
}

/// A job table's cells name files too, relative to the table or by absolute paths.
void
ScenarioInputs::TakeTraceFiles(const std::set<std::string>& read,
                               const std::vector<std::string>& unnamed)
{
    const Document* section = m_resolved.Find("trace");
    const std::string trace = section != nullptr ? section->Find("file")->text : "";
    const auto opened = std::find_if(read.begin(), read.end(), [&trace](const std::string& path) {
        return FindRegularFile(path) == trace;
    });
    const std::string folder =
        opened == read.end() ? "" : (std::filesystem::path(*opened).parent_path() / "").string();
    const bool namesFolder =
        folder.empty() ||
        ReadTextFile(trace, CsvReader::MAX_BYTES).find(folder) != std::string::npos;
    for (const std::string& path : unnamed)
    {
        if (!folder.empty() && path.rfind(folder, 0) == 0)
        {
            const auto place =
                std::filesystem::path(trace).parent_path() / path.substr(folder.size());
            Add(trace, place, path).followsCopy = !namesFolder;
        }
        else
        {
            Add(path, path, path).content.reset();
        }
    }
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
            if (!isCopied || !file.followsCopy)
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
            if (file.content)
            {
                saved.copies[nameCopy(place)] = *file.content;
            }
        }
    }
    Document document = m_resolved;
    ForEachScalar(document, [&](std::string& text) {
        text = copied.count(text) != 0 ? nameCopy(text) : text;
    });
    if (!checksums.empty())
    {
        Document& section =
            document.children.emplace_back(Document{Document::Kind::Map, CHECKSUMS_KEY, "", {}, 0});
        for (const auto& [path, checksum] : checksums)
        {
            section.children.push_back({Document::Kind::Scalar, path, checksum, {}, 0});
        }
    }
    saved.yaml = FormatDocument(document);
    return saved;
}

} // namespace ns3::dml::detail
