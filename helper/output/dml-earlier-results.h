// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_EARLIER_RESULTS_H
#define DML_EARLIER_RESULTS_H

#include "dml-run-manifest.h"

namespace ns3::dml::detail
{

/// Throws Error if a result's name in @p folder is taken by a file that no run wrote.
void RefuseForeignFiles(const std::filesystem::path& folder);
/// Throws Error if the user has edited the scenario.yaml that a run wrote there.
void RefuseEditedScenario(const std::filesystem::path& folder);

/**
 * Makes way for the run @p next: removes the summary, the report and the copies of inputs. First it
 * keeps everything in a new folder `earlier-N`, unless @p next only repeats what is there.
 */
void RetireEarlierResults(const std::filesystem::path& folder,
                          const RunManifest& next,
                          bool isCutShort);

} // namespace ns3::dml::detail

#endif // DML_EARLIER_RESULTS_H
