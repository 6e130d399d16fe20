// SPDX-License-Identifier: GPL-2.0-only

#include "../check/dml-trial-files.h"
#include "dml-commands.h"
#include "dml-options.h"

#include "ns3/dml-attribute-defaults.h"
#include "ns3/dml-fabric-helper.h"
#include "ns3/dml-plugin.h"
#include "ns3/dml-text-table.h"
#include "ns3/dml-text.h"

#include <iostream>

namespace ns3::dml::command
{
namespace
{

check::TrialSettings
ReadTrialSettings(CommandLineWords& words)
{
    check::TrialSettings settings;
    settings.network.transport = words.GetLast("transport", settings.network.transport);
    settings.network.congestionControl = words.operands.front();
    settings.rate = ParseRate(words.GetLast("rate", "100Gbps"));
    detail::CheckRate(settings.rate, "--rate");
    for (const std::string& assignment : words.values["set"])
    {
        const size_t equals = assignment.find('=');
        if (equals == std::string::npos)
        {
            throw Error("--set",
                        "expected Type::Attribute=value, not " + detail::Quote(assignment));
        }
        const auto& [name, value] = settings.attributes.emplace_back(assignment.substr(0, equals),
                                                                     assignment.substr(equals + 1));
        // It throws now, before the folder is made.
        [[maybe_unused]] const detail::AttributeDefault checked(name, value);
    }
    detail::RequirePackets(settings.network, "--transport", "congestion control to check");
    detail::CheckCongestionControl(settings.network.congestionControl, settings.network);
    return settings;
}

detail::TextRow
DescribeTrial(const check::Trial& trial)
{
    double fairness = 0;
    double rated = 0;
    uint64_t peakQueue = 0;
    for (const check::Sample& sample : trial.samples)
    {
        fairness += sample.fairness.value_or(0);
        rated += sample.fairness ? 1 : 0;
        peakQueue = std::max(peakQueue, sample.peakQueueBytes);
    }
    const LinkStats totals = trial.results.GetLinkTotals();
    const std::optional<Time> end = trial.results.GetMakespan();
    return {trial.name,
            end ? detail::ShowTime(end) : "unfinished",
            detail::ShowBytes(peakQueue),
            rated > 0 ? detail::FormatFixed(fairness / rated, 3) : "-",
            detail::ShowCount(totals.marks),
            detail::ShowCount(totals.pauses),
            detail::ShowCount(totals.drops),
            detail::ShowCount(totals.trims)};
}

} // namespace

int
Check(const Arguments& arguments)
{
    CommandLineWords words = ParseOptions(arguments,
                                          {{"output", 'o', true},
                                           {"plugin", 0, true},
                                           {"rate", 0, true},
                                           {"transport", 0, true},
                                           {"set", 0, true}});
    if (words.operands.size() != 1 || words.operands.front().empty())
    {
        throw Error("check takes the name of one congestion control; see dml --help");
    }
    std::for_each(words.values["plugin"].begin(), words.values["plugin"].end(), LoadPlugin);
    const check::TrialSettings settings = ReadTrialSettings(words);
    const std::filesystem::path folder =
        words.GetLast("output", "results/check-" + words.operands.front());
    check::PrepareTrialFolder(folder);

    const std::vector<check::Trial> trials = check::RunTrials(settings);
    std::vector<detail::TextRow> rows{
        {"trial", "ends", "peak queue", "mean fairness", "marks", "pauses", "drops", "trims"}};
    std::transform(trials.begin(), trials.end(), std::back_inserter(rows), DescribeTrial);
    detail::PrintTable(std::cout, rows, 1);
    if (check::WriteTrials(trials, settings.rate, folder))
    {
        std::cout << "\nFigure: " << (folder / "check.png").string() << '\n';
    }
    else
    {
        std::cout << "\nSamples: " << (folder / "check.csv").string() << '\n';
        detail::Warn("the figure needs Python; for it, use ./dml or the ns3dml package");
    }
    for (const check::Trial& trial : trials)
    {
        if (trial.results.outcome != Outcome::Finished)
        {
            std::cerr << "dml: " << trial.name << ": " << trial.results.unfinished << '\n';
            return EXIT_STUCK;
        }
    }
    return EXIT_SUCCESS;
}

} // namespace ns3::dml::command
