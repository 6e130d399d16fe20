// SPDX-License-Identifier: GPL-2.0-only

#include "dml-result-directory.h"

#include "dml-checksum.h"
#include "dml-earlier-results.h"
#include "dml-folder-lock.h"
#include "dml-recording-update.h"
#include "dml-result-formats.h"
#include "dml-staged-file.h"

#include "ns3/dml-error.h"
#include "ns3/dml-scenario-inputs.h"
#include "ns3/dml-signals.h"
#include "ns3/dml-text.h"

#include <fstream>
#include <list>

namespace ns3::dml
{
namespace
{

bool
BeginsWith(const std::filesystem::path& file, std::string_view signature)
{
    std::string beginning(signature.size(), '\0');
    std::error_code failure;
    return std::filesystem::is_regular_file(file, failure) &&
           std::ifstream(file, std::ios::binary)
               .read(beginning.data(), static_cast<std::streamsize>(beginning.size())) &&
           beginning == signature;
}

void
WriteResultFiles(const Results& results, const std::filesystem::path& folder)
{
    using detail::StagedFile;
    detail::RunManifest manifest{"", detail::GetOutcomeName(results.outcome), {}};
    // All are written before any is published, so that a full disk leaves earlier results as they
    // were.
    std::list<std::pair<std::string, StagedFile>> files;
    const auto stage = [&](const std::string& name, const std::string& stagedName, auto write) {
        files.emplace_back(std::piecewise_construct,
                           std::tuple(name),
                           std::tuple(folder / stagedName, write));
        manifest.files[name] = detail::ChecksumFile(files.back().second.GetPath());
    };
    if (results.inputs)
    {
        if (const std::filesystem::path& file = results.inputs->GetScenarioFile(); !file.empty())
        {
            manifest.scenarioFile = file.lexically_relative(std::filesystem::canonical(folder));
        }
        for (const auto& copy : results.inputs->Save().copies)
        {
            stage(copy.first,
                  detail::Concat("input-", files.size(), ".copy"),
                  [&copy](std::ostream& stream) { stream << copy.second; });
        }
    }
    for (const detail::ResultFormat& format : detail::GetResultFormats())
    {
        stage(format.fileName, format.fileName, [&](std::ostream& stream) {
            stream << format.signature;
            format.write(stream, results);
        });
    }
    StagedFile list(folder / "manifest.txt", [&](std::ostream& stream) { manifest.Write(stream); });
    detail::RecordingUpdate update(folder, results.recordings);

    detail::RetireEarlierResults(folder,
                                 manifest,
                                 results.outcome == Outcome::Interrupted ||
                                     results.outcome == Outcome::Failed);
    update.Publish();
    list.PublishAs(folder / detail::RunManifest::FILE_NAME);
    for (auto& [name, file] : files)
    {
        file.PublishAs(folder / name);
    }
}

} // namespace

void
detail::CreateFolder(const std::string& directory)
{
    std::error_code failure;
    std::filesystem::create_directories(directory, failure);
    if (failure)
    {
        throw Error("cannot create the folder " + Quote(directory) + ": " + failure.message());
    }
}

void
detail::RequireEarlierResult(const std::string& file, std::string_view signature)
{
    if (IsNameTaken(file) && !BeginsWith(file, signature))
    {
        RefuseToOverwrite(file);
    }
}

bool
detail::IsNameTaken(const std::string& file)
{
    std::error_code ignored;
    return std::filesystem::exists(std::filesystem::symlink_status(file, ignored));
}

void
detail::RefuseToOverwrite(const std::string& file)
{
    throw Error(Quote(file) + " is not an earlier result and would be overwritten; choose another "
                              "folder for the results");
}

std::shared_ptr<const detail::FolderLock>
detail::ReserveResultDirectory(const std::string& directory)
{
    CreateFolder(directory);
    const std::filesystem::path folder(directory);
    auto lock = FolderLock::Acquire(folder);
    RefuseForeignFiles(folder);
    RefuseEditedScenario(folder);
    RemoveAbandonedFiles(folder);
    const StagedFile trial(folder / SUMMARY_FILE, [](std::ostream& stream) { stream << '\n'; });
    return lock;
}

void
PrepareResultDirectory(const std::string& directory)
{
    detail::ReserveResultDirectory(directory);
}

void
Results::Write(const std::string& directory) const
{
    const detail::HeldSignals signals;
    detail::CreateFolder(directory);
    try
    {
        const auto lock = detail::FolderLock::Acquire(directory);
        // What has appeared in a folder since it was reserved is set aside, and costs no run.
        if (lock.use_count() == 1)
        {
            detail::RefuseForeignFiles(directory);
            detail::RemoveAbandonedFiles(directory);
        }
        WriteResultFiles(*this, directory);
    }
    catch (const std::filesystem::filesystem_error& error)
    {
        throw Error("cannot write " + detail::Quote(error.path1().string()) + ": " +
                    error.code().message());
    }
}

} // namespace ns3::dml
