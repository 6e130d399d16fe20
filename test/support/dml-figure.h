// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_FIGURE_H
#define DML_FIGURE_H

#include "ns3/dml-text.h"

#include <iostream>

namespace ns3::dml::test
{

/// Prints a figure of doc/evidence/ beside its reference, and returns it.
inline double
ReportFigure(const std::string& what, double value, double reference)
{
    std::cout << "figure: " << what << ": " << value << " against " << reference << " ("
              << (value < reference ? "" : "+")
              << detail::FormatFixed(100 * (value / reference - 1), 2) << "%)\n";
    return value;
}

} // namespace ns3::dml::test

#endif // DML_FIGURE_H
