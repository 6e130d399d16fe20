// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_RESULT_FORMATS_H
#define DML_RESULT_FORMATS_H

#include "dml-results.h"

#include <string_view>

namespace ns3::dml::detail
{

constexpr const char* SCENARIO_FILE = "scenario.yaml";
constexpr const char* SUMMARY_FILE = "summary.json";

struct ResultFormat
{
    const char* fileName;
    /// How every release's file of this name begins, by which an earlier result is recognised.
    std::string_view signature;
    /// Writes all that follows the signature.
    void (*write)(std::ostream& stream, const Results& results);
};

/// Every result file. The summary comes last.
const std::vector<ResultFormat>& GetResultFormats();

} // namespace ns3::dml::detail

#endif // DML_RESULT_FORMATS_H
