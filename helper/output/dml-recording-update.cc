// SPDX-License-Identifier: GPL-2.0-only

#include "dml-recording-update.h"

#include "dml-csv-writer.h"
#include "dml-result-directory.h"

#include "ns3/dml-error.h"
#include "ns3/dml-text.h"

#include <fstream>
#include <map>

namespace ns3::dml::detail
{
namespace
{

constexpr const char* RECORDING_LIST = "recordings.csv";
constexpr const char* RECORDING_LIST_HEADER = "recording,bytes";

/// For each listed file that exists, and for the list itself, whether it is as it was written.
std::map<std::string, bool>
FindEarlierRecordings(const std::filesystem::path& folder)
{
    std::map<std::string, bool> files;
    std::error_code failure;
    if (!std::filesystem::is_regular_file(folder / RECORDING_LIST, failure))
    {
        return files;
    }
    std::ifstream list(folder / RECORDING_LIST);
    std::string row;
    if (!std::getline(list, row) || row != RECORDING_LIST_HEADER)
    {
        return files;
    }
    while (std::getline(list, row))
    {
        const std::string name = row.substr(0, row.find(','));
        const uintmax_t bytes = std::filesystem::file_size(folder / name, failure);
        if (!failure && name.find('/') == std::string::npos)
        {
            files[name] = row == Concat(name, ',', bytes);
        }
    }
    files[RECORDING_LIST] = true;
    return files;
}

void
RemoveRecording(const std::filesystem::path& file)
{
    std::error_code failure;
    std::filesystem::remove(file, failure);
    if (failure)
    {
        throw Error("cannot remove the earlier " + Quote(file.string()) + ": " + failure.message());
    }
}

} // namespace

void
RecordingUpdate::Check(const std::filesystem::path& folder, const std::vector<std::string>& names)
{
    if (names.empty())
    {
        return;
    }
    std::map<std::string, bool> isOurs = FindEarlierRecordings(folder);
    const auto check = [&](const std::string& name) {
        if (IsNameTaken(folder / name) && !isOurs[name])
        {
            RefuseToOverwrite((folder / name).string());
        }
    };
    check(RECORDING_LIST);
    for (const std::string& name : names)
    {
        check(name);
    }
}

std::vector<std::string>
RecordingUpdate::ListEarlier(const std::filesystem::path& folder)
{
    std::vector<std::string> names;
    for (const auto& [name, isUnchanged] : FindEarlierRecordings(folder))
    {
        if (isUnchanged)
        {
            names.push_back(name);
        }
    }
    return names;
}

RecordingUpdate::RecordingUpdate(std::filesystem::path folder, const StagedFiles& files)
    : m_folder(std::move(folder))
{
    if (files.empty())
    {
        return;
    }
    std::vector<std::string> names;
    for (const auto& file : files)
    {
        names.push_back(file->GetName());
    }
    Check(m_folder, names);
    for (const auto& file : files)
    {
        m_files.emplace_back(m_folder / file->GetName(), *file);
    }
    // The list is published first, so that a crash leaves no recording unlisted.
    m_files.emplace_front(m_folder / RECORDING_LIST, [&files](std::ostream& stream) {
        stream << RECORDING_LIST_HEADER << '\n';
        for (const auto& file : files)
        {
            CsvWriter(stream).WriteRow(
                file->GetName(),
                static_cast<uint64_t>(std::filesystem::file_size(file->GetPath())));
        }
    });
}

void
RecordingUpdate::Publish()
{
    std::map<std::string, bool> earlier = FindEarlierRecordings(m_folder);
    const bool hasList = earlier.erase(RECORDING_LIST) != 0;
    for (const auto& [name, isUnchanged] : earlier)
    {
        if (isUnchanged)
        {
            RemoveRecording(m_folder / name);
        }
        else
        {
            Warn(Quote((m_folder / name).string()) +
                 " is not of this run; it is kept because it was changed after an earlier one");
        }
    }
    if (hasList)
    {
        RemoveRecording(m_folder / RECORDING_LIST);
    }
    for (StagedFile& file : m_files)
    {
        file.Publish();
    }
}

} // namespace ns3::dml::detail
