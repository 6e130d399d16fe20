// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_TRIAL_FILES_H
#define DML_TRIAL_FILES_H

#include "dml-trials.h"

#include <filesystem>

namespace ns3::dml::check
{

/// Turns a table such as check.csv into the content of a PNG file.
using TrialPainter = std::string (*)(const std::filesystem::path& table, double linkRate);

/// The Python package sets it when it is loaded.
void SetTrialPainter(TrialPainter painter);

/// Throws Error unless WriteTrials could write to @p folder and replace only files of its own.
void PrepareTrialFolder(const std::filesystem::path& folder);

/// Writes check.csv, and check.png if there is a painter. @return Whether there is one.
bool WriteTrials(const std::vector<Trial>& trials,
                 double linkRate,
                 const std::filesystem::path& folder);

} // namespace ns3::dml::check

#endif // DML_TRIAL_FILES_H
