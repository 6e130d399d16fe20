// SPDX-License-Identifier: GPL-2.0-only

#include "dml-commands.h"
#include "dml-options.h"
#include "dml-progress-line.h"

#include "ns3/dml-scenario.h"
#include "ns3/dml-signals.h"
#include "ns3/dml-text-table.h"
#include "ns3/dml-text.h"

#include <csignal>
#include <ctime>
#include <filesystem>
#include <iostream>
#include <sys/resource.h>

namespace ns3::dml::command
{
namespace
{

void
PrintWarning(const std::string& message)
{
    std::cerr << "dml: warning: " << message << '\n';
}

Results
RunWithProgress(Simulation& simulation)
{
    ProgressLine line;
    SetWarningHandler([&line](const std::string& message) {
        line.Clear();
        PrintWarning(message);
    });
    simulation.SetProgressCallback([&line](const Progress& progress) {
        line.Show(progress);
        return true;
    });
    // A closed pipe must not cost the results.
    std::signal(SIGPIPE, SIG_IGN);
    detail::HeldSignals::HoldForever();
    // What building the nodes finds is still bad input.
    simulation.GetTransport();
    try
    {
        Results results = simulation.Run();
        SetWarningHandler(PrintWarning);
        return results;
    }
    catch (const std::bad_alloc&)
    {
        throw RunFailure("out of memory");
    }
    catch (const std::exception& error)
    {
        std::throw_with_nested(RunFailure(error.what()));
    }
}

/// Simulates the beginning, and scales what that cost by the share of the work that it was.
void
PrintEstimate(Simulation& simulation)
{
    constexpr double TRIAL_SECONDS = 4;
    const auto getCpuSeconds = [] { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; };
    simulation.GetTransport();
    const double setUp = getCpuSeconds();
    double fraction = 0;
    simulation.SetProgressCallback([&](const Progress& progress) {
        fraction = progress.fraction;
        return getCpuSeconds() < setUp + TRIAL_SECONDS;
    });
    const Results results = simulation.Run();
    fraction = results.outcome == Outcome::Interrupted ? fraction : 1;
    if (fraction == 0)
    {
        throw RunFailure("the first seconds did too little of the work to estimate the rest");
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::cout << "Simulated " << detail::FormatFixed(100 * fraction, 2)
              << "% of the work. The run needs at least "
              << detail::ShowBytes(1024 * static_cast<uint64_t>(usage.ru_maxrss)) << " of memory.\n"
              << "estimate: "
              << detail::FormatFixed(static_cast<double>(results.transport.dataPackets) / fraction,
                                     0)
              << " packets, " << detail::FormatFixed(setUp + results.cpuSeconds / fraction, 2)
              << " CPU s\n";
}

} // namespace

int
Run(const Arguments& arguments)
{
    CommandLineWords words =
        ParseOptions(arguments, {{"output", 'o', true}, {"set", 0, true}, {"estimate", 0, false}});
    if (words.operands.size() != 1)
    {
        throw Error("run takes one scenario file: dml run SCENARIO.yaml [-o DIR] [--set "
                    "key.path=value]...");
    }
    const std::filesystem::path file = words.operands.front();
    const std::string directory = words.GetLast("output", "results" / file.stem());

    // Held back, so that bad input gets its one message and no other.
    std::vector<std::string> warnings;
    SetWarningHandler([&warnings](const std::string& message) { warnings.push_back(message); });
    Scenario scenario = LoadScenario(file, words.values["set"]);
    if (!words.Has("estimate"))
    {
        scenario.simulation.PrepareResults(directory);
    }
    for (const std::string& note : scenario.notes)
    {
        std::cerr << "dml: " << note << '\n';
    }
    std::for_each(warnings.begin(), warnings.end(), PrintWarning);

    if (words.Has("estimate"))
    {
        SetWarningHandler(PrintWarning);
        PrintEstimate(scenario.simulation);
        return EXIT_SUCCESS;
    }
    const Results results = RunWithProgress(scenario.simulation);
    // The table comes first, in case the files fail.
    std::cout << results << std::flush;
    results.Write(directory);
    std::cout << "Results: " << directory << '\n';
    if (results.outcome == Outcome::Stuck || results.outcome == Outcome::Interrupted)
    {
        std::cerr << "dml: " << results.unfinished << '\n';
        return results.outcome == Outcome::Stuck ? EXIT_STUCK : EXIT_INTERRUPTED;
    }
    return EXIT_SUCCESS;
}

} // namespace ns3::dml::command
