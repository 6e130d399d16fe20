// SPDX-License-Identifier: GPL-2.0-only

#include "dml-result-directory.h"

#include "dml-folder-lock.h"
#include "dml-recording-update.h"
#include "dml-result-formats.h"
#include "dml-staged-file.h"

#include "ns3/dml-error.h"
#include "ns3/dml-scenario-inputs.h"
#include "ns3/dml-signals.h"
#include "ns3/dml-text.h"

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <list>
#include <set>
#include <zlib.h>

namespace ns3::dml::detail
{
namespace
{

constexpr const char* REPORT_FOLDER = "report";
constexpr const char* REPORT_LIST = ".dml-report";
constexpr const char* MANIFEST_FILE = ".dml-run";

/// What a run wrote to a folder, from which the next one knows whether it may replace that.
struct RunManifest
{
    /// By the file's path within the folder.
    using Checksums = std::map<std::string, std::string>;

    /// Relative to the folder, so that the two can move together. Empty if there was no file.
    std::string scenarioFile;
    std::string outcome;
    /// Without the recordings, which recordings.csv lists.
    Checksums files;
};

/// Empty if it is missing or damaged.
std::optional<RunManifest>
ReadManifest(const std::filesystem::path& folder)
{
    std::ifstream stream(folder / MANIFEST_FILE);
    RunManifest manifest;
    stream >> std::quoted(manifest.scenarioFile) >> manifest.outcome;
    for (std::string name, checksum; stream >> std::quoted(name) >> std::quoted(checksum);)
    {
        manifest.files[name] = checksum;
    }
    return manifest.files.empty() ? std::nullopt : std::optional(manifest);
}

void
WriteManifest(std::ostream& stream, const RunManifest& manifest)
{
    stream << std::quoted(manifest.scenarioFile) << ' ' << manifest.outcome << '\n';
    for (const auto& [name, checksum] : manifest.files)
    {
        stream << std::quoted(name) << ' ' << std::quoted(checksum) << '\n';
    }
}

RunManifest::Checksums
SurveyResults(const std::filesystem::path& folder)
{
    RunManifest::Checksums files;
    for (const ResultFormat& format : GetResultFormats())
    {
        if (IsNameTaken(folder / format.fileName))
        {
            files[format.fileName] = ChecksumFile(folder / format.fileName);
        }
    }
    std::error_code ignored;
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(folder / ScenarioInputs::FOLDER, ignored))
    {
        if (entry.is_symlink() || !entry.is_directory())
        {
            files[entry.path().lexically_relative(folder)] = ChecksumFile(entry);
        }
    }
    return files;
}

bool
HoldsReport(const std::filesystem::path& folder)
{
    return IsNameTaken(folder / REPORT_FOLDER / REPORT_LIST);
}

/// A report writes its list last, with a line "HASH  NAME" for each file.
bool
IsReportEdited(const std::filesystem::path& report)
{
    std::set<std::string> listed{REPORT_LIST};
    std::ifstream list(report / REPORT_LIST);
    for (std::string hash, name; list >> hash >> name;)
    {
        listed.insert(name);
    }
    const auto written = std::filesystem::last_write_time(report / REPORT_LIST);
    return std::any_of(std::filesystem::directory_iterator(report), {}, [&](const auto& entry) {
        return listed.count(entry.path().filename()) == 0 || entry.last_write_time() > written;
    });
}

bool
IsSameScenario(const RunManifest& earlier, const RunManifest& next)
{
    const auto isShared = [&](const RunManifest::Checksums::value_type& file) {
        const bool isInput =
            file.first == SCENARIO_FILE || file.first.rfind(ScenarioInputs::FOLDER, 0) == 0;
        const auto found = earlier.files.find(file.first);
        return !isInput || (found != earlier.files.end() && *found == file);
    };
    return earlier.scenarioFile == next.scenarioFile ||
           std::all_of(next.files.begin(), next.files.end(), isShared);
}

/// Empty if nothing is lost by replacing them.
std::string
FindReasonToKeep(const std::filesystem::path& folder, const RunManifest& next, bool isCutShort)
{
    const RunManifest::Checksums present = SurveyResults(folder);
    const std::optional<RunManifest> earlier = ReadManifest(folder);
    if (HoldsReport(folder) && IsReportEdited(folder / REPORT_FOLDER))
    {
        return "the earlier results' report was edited";
    }
    if (present.empty())
    {
        return "";
    }
    if (!earlier || !IsSameScenario(*earlier, next))
    {
        return earlier ? "the earlier results are of another scenario"
                       : "the earlier results may be of another scenario";
    }
    if (!std::includes(earlier->files.begin(),
                       earlier->files.end(),
                       present.begin(),
                       present.end()))
    {
        return "the earlier results were edited";
    }
    return isCutShort && earlier->outcome != next.outcome ? "this run was cut short" : "";
}

/// Gives the results a second home, so that they are whole in one place at every moment.
std::filesystem::path
CopyResultsAside(const std::filesystem::path& folder)
{
    namespace fs = std::filesystem;
    std::vector<std::string> names = RecordingUpdate::ListEarlier(folder);
    names.insert(names.end(), {MANIFEST_FILE, ScenarioInputs::FOLDER});
    if (HoldsReport(folder))
    {
        names.emplace_back(REPORT_FOLDER);
    }
    for (const ResultFormat& format : GetResultFormats())
    {
        names.emplace_back(format.fileName);
    }
    fs::path aside = folder / "earlier-1";
    for (uint64_t number = 2; IsNameTaken(aside); ++number)
    {
        aside = folder / Concat("earlier-", number);
    }
    CreateFolder(aside);
    constexpr auto WHOLE = fs::copy_options::recursive | fs::copy_options::copy_symlinks;
    for (const std::string& name : names)
    {
        std::error_code failure;
        fs::copy(folder / name, aside / name, WHOLE | fs::copy_options::create_hard_links, failure);
        if (failure)
        {
            fs::copy(folder / name, aside / name, WHOLE | fs::copy_options::skip_existing, failure);
        }
        if (failure && IsNameTaken(folder / name))
        {
            const std::string reason = failure.message();
            fs::remove_all(aside, failure);
            throw Error("cannot write " + Quote((aside / name).string()) + ": " + reason);
        }
    }
    return aside;
}

/// Throws Error if a result's name in @p folder is taken by a file that no run wrote.
void
RefuseForeignFiles(const std::filesystem::path& folder)
{
    for (const ResultFormat& format : GetResultFormats())
    {
        RequireEarlierResult(folder / format.fileName, format.signature);
    }
    // Without a run's other files, it is a copy that the user works on.
    if (IsNameTaken(folder / SCENARIO_FILE) && !IsNameTaken(folder / "jobs.csv") &&
        !IsNameTaken(folder / SUMMARY_FILE))
    {
        RefuseToOverwrite(folder / SCENARIO_FILE);
    }
}

void
RefuseEditedScenario(const std::filesystem::path& folder)
{
    const std::filesystem::path file = folder / SCENARIO_FILE;
    // Without the summary, a run was killed among its renames and the manifest may not be its own.
    if (std::optional<RunManifest> earlier = ReadManifest(folder);
        earlier && IsNameTaken(file) && IsNameTaken(folder / SUMMARY_FILE) &&
        earlier->files[SUMMARY_FILE] == ChecksumFile(folder / SUMMARY_FILE) &&
        earlier->files[SCENARIO_FILE] != ChecksumFile(file))
    {
        throw Error(Quote(file.string()) + " has been edited and would be overwritten; rename it, "
                                           "or choose another folder for the results");
    }
}

/// Makes way for the run @p next: removes the summary, the report and the copies of inputs.
void
RetireEarlierResults(const std::filesystem::path& folder, const RunManifest& next, bool isCutShort)
{
    if (const std::string reason = FindReasonToKeep(folder, next, isCutShort); !reason.empty())
    {
        Warn(reason + ", so what the folder held is kept in " +
             Quote(CopyResultsAside(folder).string()));
    }
    // The summary goes first and comes back last: with it, the files are of one run.
    std::filesystem::remove(folder / SUMMARY_FILE);
    std::filesystem::remove_all(folder / ScenarioInputs::FOLDER);
    if (std::error_code ignored; HoldsReport(folder))
    {
        std::filesystem::remove_all(folder / REPORT_FOLDER, ignored);
    }
}

void
WriteResultFiles(const Results& results, const std::filesystem::path& folder)
{
    RunManifest manifest{"", GetOutcomeName(results.outcome), {}};
    // All are written before any is published, so that a full disk leaves earlier results as they
    // were.
    std::list<std::pair<std::string, StagedFile>> files;
    const auto stage = [&](const std::string& name, const std::string& stagedName, auto write) {
        files.emplace_back(std::piecewise_construct,
                           std::tuple(name),
                           std::tuple(folder / stagedName, write));
        manifest.files[name] = ChecksumFile(files.back().second.GetPath());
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
                  Concat("input-", files.size(), ".copy"),
                  [&copy](std::ostream& stream) { stream << copy.second; });
        }
    }
    for (const ResultFormat& format : GetResultFormats())
    {
        stage(format.fileName, format.fileName, [&](std::ostream& stream) {
            stream << format.signature;
            format.write(stream, results);
        });
    }
    StagedFile list(folder / "manifest.txt",
                    [&](std::ostream& stream) { WriteManifest(stream, manifest); });
    RecordingUpdate update(folder, results.recordings);

    RetireEarlierResults(folder,
                         manifest,
                         results.outcome == Outcome::Interrupted ||
                             results.outcome == Outcome::Failed);
    update.Publish();
    list.PublishAs(folder / MANIFEST_FILE);
    for (auto& [name, file] : files)
    {
        file.PublishAs(folder / name);
    }
}

} // namespace

std::string
ChecksumFile(const std::filesystem::path& file)
{
    if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored))
    {
        return "";
    }
    std::ifstream stream(file, std::ios::binary);
    std::vector<char> block(1 << 16);
    uint64_t bytes = 0;
    uLong crc = 0;
    while (stream.read(block.data(), static_cast<std::streamsize>(block.size())).gcount() > 0)
    {
        bytes += stream.gcount();
        crc = crc32(crc, reinterpret_cast<const Bytef*>(block.data()), stream.gcount());
    }
    return stream.eof()
               ? Concat(bytes, " bytes, CRC-32 ", std::hex, std::setfill('0'), std::setw(8), crc)
               : "";
}

void
CreateFolder(const std::string& directory)
{
    std::error_code failure;
    std::filesystem::create_directories(directory, failure);
    if (failure)
    {
        throw Error("cannot create the folder " + Quote(directory) + ": " + failure.message());
    }
}

void
RequireEarlierResult(const std::string& file, std::string_view signature)
{
    std::string beginning(signature.size(), '\0');
    if (std::error_code ignored; std::filesystem::is_regular_file(file, ignored))
    {
        std::ifstream(file, std::ios::binary)
            .read(beginning.data(), static_cast<std::streamsize>(beginning.size()));
    }
    if (IsNameTaken(file) && beginning != signature)
    {
        RefuseToOverwrite(file);
    }
}

bool
IsNameTaken(const std::string& file)
{
    std::error_code ignored;
    return std::filesystem::exists(std::filesystem::symlink_status(file, ignored));
}

void
RefuseToOverwrite(const std::string& file)
{
    throw Error(Quote(file) + " is not an earlier result and would be overwritten; choose another "
                              "folder for the results");
}

std::shared_ptr<const FolderLock>
ReserveResultDirectory(const std::filesystem::path& folder)
{
    CreateFolder(folder);
    auto lock = FolderLock::Acquire(folder);
    RefuseForeignFiles(folder);
    RefuseEditedScenario(folder);
    RemoveAbandonedFiles(folder);
    const StagedFile trial(folder / SUMMARY_FILE, [](std::ostream& stream) { stream << '\n'; });
    return lock;
}

void
WriteResultDirectory(const Results& results, const std::filesystem::path& folder)
{
    const HeldSignals signals;
    CreateFolder(folder);
    try
    {
        const auto lock = FolderLock::Acquire(folder);
        // What has appeared in a folder since it was reserved is set aside, and costs no run.
        if (lock.use_count() == 1)
        {
            RefuseForeignFiles(folder);
            RemoveAbandonedFiles(folder);
        }
        WriteResultFiles(results, folder);
    }
    catch (const std::filesystem::filesystem_error& error)
    {
        throw Error("cannot write " + Quote(error.path1().string()) + ": " +
                    error.code().message());
    }
}

} // namespace ns3::dml::detail
