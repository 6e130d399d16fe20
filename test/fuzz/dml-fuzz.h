// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_FUZZ_H
#define DML_FUZZ_H

#include <string>
#include <string_view>

namespace ns3::dml::fuzz
{

/// @name The targets. Each may throw Error; any other exception, or a failed Require, is a finding.
/// @{
void CsvTarget(std::string_view input);
void DatesTarget(std::string_view input);
void FlowFileTarget(std::string_view input);
void FlowSizesTarget(std::string_view input);
void JobTraceTarget(std::string_view input);
void LossFileTarget(std::string_view input);
void ModelFileTarget(std::string_view input);
void ScenarioTarget(std::string_view input);
void SlowdownFileTarget(std::string_view input);
void TopologyFileTarget(std::string_view input);
void UnitsTarget(std::string_view input);
void WorkloadFileTarget(std::string_view input);
/// @}

/// The path of a file in memory that holds @p content until the next call.
std::string StoreAsFile(std::string_view content);

/// Aborts unless @p holds.
void Require(bool holds, const char* claim);
/// Aborts unless @p message is one short line that is safe in a terminal.
void RequireFitToShow(const std::string& message);

} // namespace ns3::dml::fuzz

#endif // DML_FUZZ_H
