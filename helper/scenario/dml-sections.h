// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_SECTIONS_H
#define DML_SECTIONS_H

#include "dml-section.h"

#include "ns3/dml-simulation.h"
#include "ns3/dml-trace-jobs.h"

// The readers of a scenario's parts. `scenario` is its top level.

namespace ns3::dml::detail
{

/// `topology` and `hosts`.
Topology ReadTopology(Section& scenario);
/// Gives the hosts what `hosts` says.
void ReadHosts(Section& scenario, Topology& topology);
void ReadInterference(Section& scenario, Simulation& simulation);
void ReadNetwork(Section& scenario, Simulation& simulation);
void ReadFaults(Section& scenario, Simulation& simulation);
/// Each link from the first of @p ends to the second, which were read at @p key.
std::vector<LinkId> FindCables(const Section& section,
                               const std::string& key,
                               const std::vector<std::string>& ends,
                               const Topology& topology);
void ReadRecord(Section& scenario, Simulation& simulation);

/// Rewrites `scheduler: fifo` as `scheduler: {base: fifo}`, which overrides can add to.
void ExpandSchedulerName(Document& scenario);
/// What `scheduler.base` stands for. It records nothing.
NamedScheduler PeekAtScheduler(const Section& scenario);
void ReadScheduler(Section& scenario, Simulation& simulation);
/// Such a scenario is read so that it runs as it did under version 0.1.0.
bool IsSavedByFirstRelease(const Section& scenario);
void ReadAttributes(Section& scenario, Simulation& simulation);

/// @name Each returns how many jobs or flows it added.
/// @{
size_t ReadJobs(Section& scenario, Simulation& simulation);
size_t ReadArrivals(Section& scenario, Simulation& simulation);
size_t ReadTrace(Section& scenario, Simulation& simulation);
/// `flows` and `background`. @param hasEnd Whether other work or `stop` ends the run.
size_t ReadTraffic(Section& scenario, Simulation& simulation, bool hasEnd);
/// @}

/// Fails for any key that is neither a job's nor one of @p keys.
void AllowJobKeys(const Section& section, std::vector<std::string> keys);
/// All but the model. What is missing stays empty or zero.
JobSpec ReadJobKeys(Section& section);

/// `parallel`, `batch` and `recompute`. Empty if the job has none of them.
std::optional<Recipe> ReadRecipe(Section& job, const std::optional<Recipe>& usual = {});
ModelProfile ReadTransformer(Section section);
/// A job's `workload`.
ModelProfile ReadWorkload(Section section);

struct NamedModel
{
    ModelProfile profile;
    /// The collective that the model's file names, if it is not an all-reduce. Otherwise empty.
    std::string sync;
};

/// The model that @p job gives under @p key.
NamedModel ReadModel(Section& job, const std::string& key);
/// As ReadModel, but fails if the model's file names a collective and @p job gives no `sync`.
ModelProfile ReadTraceModel(Section& holder, const std::string& key, const Section& job);

/**
 * Reads the rows of a table of job keys as if each were an item of a scenario's `jobs`. Throws
 * Error for a column that is no job key.
 * @param defaults The job keys that apply where a cell is blank.
 */
KeyedJobReader OpenJobTable(const Section& section, const TraceRows& trace, Document defaults);

} // namespace ns3::dml::detail

#endif // DML_SECTIONS_H
