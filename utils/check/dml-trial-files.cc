// SPDX-License-Identifier: GPL-2.0-only

#include "dml-trial-files.h"

#include "ns3/dml-csv-writer.h"
#include "ns3/dml-result-directory.h"
#include "ns3/dml-staged-file.h"

#include <ostream>

namespace ns3::dml::check
{
namespace
{

namespace fs = std::filesystem;

constexpr const char* SAMPLE_COLUMNS = "trial,time_s,sender,rate_bps,peak_queue_bytes,fairness";

TrialPainter g_trialPainter = nullptr;

void
WriteSamples(std::ostream& stream, const std::vector<Trial>& trials)
{
    stream << SAMPLE_COLUMNS << '\n';
    for (const Trial& trial : trials)
    {
        for (const Sample& sample : trial.samples)
        {
            for (uint64_t sender = 0; sender < sample.rates.size(); ++sender)
            {
                detail::CsvWriter(stream).WriteRow(trial.name,
                                                   Seconds(sample.endSeconds),
                                                   sender,
                                                   static_cast<uint64_t>(sample.rates[sender]),
                                                   sample.peakQueueBytes,
                                                   sample.fairness);
            }
        }
    }
}

} // namespace

void
SetTrialPainter(TrialPainter painter)
{
    g_trialPainter = painter;
}

void
PrepareTrialFolder(const fs::path& folder)
{
    detail::CreateFolder(folder);
    detail::RequireEarlierResult(folder / "check.csv", SAMPLE_COLUMNS);
    // A picture of ours looks like anyone's, so the table vouches for it.
    if (detail::IsNameTaken(folder / "check.png") && !detail::IsNameTaken(folder / "check.csv"))
    {
        detail::RefuseToOverwrite(folder / "check.png");
    }
    detail::RemoveAbandonedFiles(folder);
}

bool
WriteTrials(const std::vector<Trial>& trials, double linkRate, const fs::path& folder)
{
    detail::StagedFile table(folder / "check.csv",
                             [&](std::ostream& stream) { WriteSamples(stream, trials); });
    std::optional<detail::StagedFile> figure;
    if (g_trialPainter != nullptr)
    {
        const std::string picture = g_trialPainter(table.GetPath(), linkRate);
        figure.emplace(folder / "check.png", [&](std::ostream& stream) { stream << picture; });
    }
    // An earlier picture must not pass for that of the new table.
    fs::remove(folder / "check.png");
    table.Publish();
    if (figure)
    {
        figure->Publish();
    }
    return figure.has_value();
}

} // namespace ns3::dml::check
