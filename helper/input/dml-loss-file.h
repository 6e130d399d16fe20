// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_LOSS_FILE_H
#define DML_LOSS_FILE_H

#include "ns3/dml-loss-curve.h"

#include <filesystem>

namespace ns3::dml
{

/// Reads a table with the columns `epoch` and `loss`. The lowest epoch, 0 or 1, is the job's first.
/// An Error names the file, the line and the column.
LossCurve ReadLossCurve(const std::filesystem::path& path);

} // namespace ns3::dml

#endif // DML_LOSS_FILE_H
