// SPDX-License-Identifier: GPL-2.0-only

#include "dml-earlier-results.h"

#include "dml-checksum.h"
#include "dml-recording-update.h"
#include "dml-result-directory.h"
#include "dml-result-formats.h"

#include "ns3/dml-error.h"
#include "ns3/dml-scenario-inputs.h"
#include "ns3/dml-text.h"

#include <algorithm>
#include <fstream>
#include <set>

namespace ns3::dml::detail
{
namespace
{

constexpr const char* REPORT_FOLDER = "report";
constexpr const char* REPORT_LIST = ".dml-report";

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
    const std::optional<RunManifest> earlier = RunManifest::Read(folder);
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
    names.insert(names.end(), {RunManifest::FILE_NAME, ScenarioInputs::FOLDER});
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

} // namespace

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
    if (std::optional<RunManifest> earlier = RunManifest::Read(folder);
        earlier && IsNameTaken(file) && IsNameTaken(folder / SUMMARY_FILE) &&
        earlier->files[SUMMARY_FILE] == ChecksumFile(folder / SUMMARY_FILE) &&
        earlier->files[SCENARIO_FILE] != ChecksumFile(file))
    {
        throw Error(Quote(file.string()) + " has been edited and would be overwritten; rename it, "
                                           "or choose another folder for the results");
    }
}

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

} // namespace ns3::dml::detail
