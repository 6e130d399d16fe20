// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_WORKLOAD_FORMATS_H
#define DML_WORKLOAD_FORMATS_H

#include "dml-workload-file.h"

#include "ns3/dml-word-rows.h"

#include <memory>
#include <optional>
#include <string>

namespace ns3::dml::detail
{

/// Whether the file is named PREFIX.RANK.et, or that gzipped.
bool IsNamedAsChakra(const std::string& path);
WorkloadFile ReadChakraTrace(const std::string& path, const WorkloadFileOptions& options);
/// @param text All of the file at @p path.
WorkloadFile ParseGoalSchedule(const std::string& path,
                               std::string text,
                               long double secondsPerUnit);
/// It starts at the current row, which is the header.
WorkloadFile ParseLayerWorkload(WordRows& rows, const WorkloadFileOptions& options);

/// For a file that has each of its ranks. Throws Error, which names @p path, unless they can run.
std::shared_ptr<Workload> MakeFixedWorkload(const std::shared_ptr<const RankPrograms>& programs,
                                            const std::string& path);

} // namespace ns3::dml::detail

#endif // DML_WORKLOAD_FORMATS_H
