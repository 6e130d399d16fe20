// SPDX-License-Identifier: GPL-2.0-only

#include "dml-progress-line.h"

#include "ns3/dml-error.h"
#include "ns3/dml-text-table.h"

#include <cmath>
#include <iostream>
#include <sys/ioctl.h>
#include <unistd.h>
#include <utility>

namespace ns3::dml::command
{
namespace
{

constexpr const char* ERASE_LINE = "\r\033[K";

std::string
DescribeTimeLeft(double seconds)
{
    if (seconds < 90)
    {
        return detail::Concat(std::ceil(seconds), " s");
    }
    return seconds < 90 * 60 ? detail::Concat(std::round(seconds / 60), " min")
                             : detail::Concat(std::round(seconds / 360) / 10, " h");
}

} // namespace

ProgressLine::ProgressLine()
    : m_isTerminal(isatty(STDERR_FILENO) != 0)
{
}

ProgressLine::~ProgressLine()
{
    Clear();
}

void
ProgressLine::Show(const Progress& progress)
{
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - m_begin;
    SuggestFastForward(progress, spent.count());
    if (!m_isTerminal)
    {
        return;
    }
    std::string line = detail::Concat(std::floor(100 * progress.fraction), "%");
    if (progress.fraction > 0)
    {
        line +=
            ", about " + DescribeTimeLeft(spent.count() * (1 / progress.fraction - 1)) + " left";
    }
    line += ", " + detail::ShowTime(progress.now) + " simulated";
    if (progress.jobs > 0)
    {
        line += detail::Concat(", ", progress.jobsDone, " of ", progress.jobs, " jobs done");
    }
    // A line that wraps could not be erased.
    if (winsize window{}; ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0)
    {
        line.resize(std::min<size_t>(line.size(), window.ws_col - 1));
    }
    std::cerr << ERASE_LINE + line;
    m_isShown = true;
}

void
ProgressLine::SuggestFastForward(const Progress& progress, double secondsSpent)
{
    constexpr double SECONDS_TO_JUDGE = 3;
    constexpr double LONG_RUN_SECONDS = 120;
    if (progress.couldFastForward && secondsSpent > SECONDS_TO_JUDGE &&
        secondsSpent > progress.fraction * LONG_RUN_SECONDS && !std::exchange(m_hasSuggested, true))
    {
        Clear();
        std::cerr << "dml: this run will take long; --set fast_forward=true skips the packets and "
                     "iterations that repeat\n";
    }
}

void
ProgressLine::Clear()
{
    if (std::exchange(m_isShown, false))
    {
        std::cerr << ERASE_LINE;
    }
}

} // namespace ns3::dml::command
