// SPDX-License-Identifier: GPL-2.0-only

#include "dml-commands.h"

#include "ns3/dml-error.h"
#include "ns3/dml-text.h"
#include "ns3/dml-version.h"

#include <algorithm>
#include <iostream>

namespace ns3::dml::command
{
namespace
{

constexpr const char* USAGE = R"(Usage:
  dml run SCENARIO.yaml [-o DIR] [--set key.path=value]... [--estimate]
      Simulates a scenario and writes its results to DIR (default: results/SCENARIO).
  dml compare SCENARIO.yaml [--vary key.path=a,b]... [--seeds N] [-o DIR] [--dask ADDRESS]
      Runs a grid of settings and seeds, and prints means with confidence intervals.
  dml reproduce NAME|FOLDER|SWEEP.yaml [-o DIR] [--quick|--full] [--seeds N] [--only SWEEP]...
      Runs a paper's experiment, and gives tables and plots with the paper's figures beside ours.
  dml train harmony [SCENARIO.yaml]... [-o DIR] [--rounds N] [--seed N] [--without PART]...
      Learns a placement policy, with PyTorch. It resumes from DIR (default: results/harmony-policy).
  dml report DIR
      Draws the results of a run or a comparison, as one HTML page and as figures for a paper.
  dml examples [DIR]
      Copies the example scenarios and plugins to DIR (default: dml-examples).
  dml list [KIND] [--plugin FILE]...
      Shows the models, topologies, algorithms and policies with their defaults, and trace sources.
  dml check CC [--plugin FILE]... [--transport rdma|tcp] [--rate RATE] [--set Type::Attribute=value]... [-o DIR]
      Plots a congestion control's rate, queue and fairness in six trials.
  dml plugin FILE.cc [COMPILER OPTION]...
      Builds your own algorithm or policy as libFILE.so.
  dml bench [--k N] [--cc NAME]... [--size BYTES] [--stock-size BYTES] [--rounds N]
      Measures data packets per CPU second beside stock ns-3 TCP.
  dml bench --scale [--k N]... [--cc NAME] [--size BYTES] [--rounds N]
      Measures time and memory on fat trees of several sizes (default: k = 8, 16 and 32).
  dml test [CTEST OPTION]...
      Builds and runs the tests (in a checkout).
  dml manual [SPHINX OPTION]...
      Builds the manual as HTML, in build/manual (in a checkout).
  dml python [ARGUMENT]...
      Runs a Python that can import ns3dml (in a checkout).
  dml --version

Exit status: 0 done or stopped, 1 failed in mid-run, 2 bad input or unwritable output, 3 stuck, 130 interrupted.
)";

} // namespace

int
Dispatch(const Arguments& words)
{
    const auto asksForHelp = [](const std::string& word) {
        return word == "--help" || word == "-h";
    };
    if (words.empty())
    {
        std::cerr << USAGE;
        return EXIT_BAD_INPUT;
    }
    if (words.front() == "help" || std::any_of(words.begin(), words.end(), asksForHelp))
    {
        std::cout << USAGE;
        return EXIT_SUCCESS;
    }
    if (words.front() == "--version")
    {
        std::cout << "dml " << GetVersion() << " on ns-" << GetNs3Version() << '\n';
        return EXIT_SUCCESS;
    }
    const Arguments rest(words.begin() + 1, words.end());
    if (words.front() == "run")
    {
        return Run(rest);
    }
    if (words.front() == "list")
    {
        return List(rest);
    }
    if (words.front() == "bench")
    {
        return Bench(rest);
    }
    if (words.front() == "check")
    {
        return Check(rest);
    }
    const std::vector<std::string> known{"run",
                                         "compare",
                                         "reproduce",
                                         "train",
                                         "report",
                                         "examples",
                                         "list",
                                         "check",
                                         "plugin",
                                         "bench",
                                         "test",
                                         "manual",
                                         "python"};
    if (std::count(known.begin(), known.end(), words.front()) != 0)
    {
        throw Error("this runs from a checkout, as ./dml " + words.front());
    }
    throw Error(detail::DescribeUnknown("command", words.front(), known));
}

} // namespace ns3::dml::command
