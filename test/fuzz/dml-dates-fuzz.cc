// SPDX-License-Identifier: GPL-2.0-only

#include "dml-fuzz.h"

#include "ns3/dml-date-reader.h"

#include <cmath>
#include <sstream>

namespace ns3::dml::fuzz
{

/// Each line is a date of one file.
void
DatesTarget(std::string_view input)
{
    detail::DateReader dates;
    std::istringstream lines{std::string(input)};
    for (std::string line; std::getline(lines, line);)
    {
        if (const std::optional<long double> seconds = dates.TryRead(line))
        {
            RequireFitToShow(dates.Describe());
            const long double again = detail::DateReader().Read(dates.Format(*seconds));
            Require(std::abs(again - *seconds) <= 1, "a date reads back");
        }
    }
}

} // namespace ns3::dml::fuzz
