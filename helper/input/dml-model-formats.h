// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_MODEL_FORMATS_H
#define DML_MODEL_FORMATS_H

#include "dml-model-file.h"
#include "dml-word-rows.h"

namespace ns3::dml::detail
{

/// @name Whether a file of the kind can begin with the current row.
/// @{
bool BeginsPipeDreamGraph(const WordRows& rows);
bool BeginsAstraSimWorkload(const WordRows& rows);
/// @}

/// @name Each starts at the current row. A plain Error is about the row that is current then.
/// @{
ModelFile ParsePipeDreamGraph(WordRows& rows);
ModelFile ParseAstraSimWorkload(WordRows& lines, const std::string& timeUnit);
/// @}

} // namespace ns3::dml::detail

#endif // DML_MODEL_FORMATS_H
