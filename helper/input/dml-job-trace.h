// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_JOB_TRACE_H
#define DML_JOB_TRACE_H

#include "ns3/dml-job.h"
#include "ns3/dml-network-config.h"

namespace ns3::dml
{

struct WeightedModel
{
    ModelProfile model;
    double weight = 1;
    /// For a transformer, in place of the trace's.
    std::optional<Recipe> recipe{};
};

/// The keys of a scenario's `trace`. Texts are spelled as there, and are empty if not given.
struct TraceOptions
{
    std::string format;

    /// @name Which rows become jobs.
    /// @{
    /// Each is a time since the trace's start, or a date.
    std::string from;
    std::string until;
    /// The length of a part of that range, which is drawn by the seed.
    std::optional<Time> window;
    std::optional<uint64_t> limit;
    uint32_t minGpus = 1;
    std::vector<std::string> states;
    /// @}

    /// What the trace does not say of a job. A name here is put before each job's id.
    JobSpec defaults;
    /// For rows whose model is not built in, with a warning, and for rows that name none.
    std::optional<ModelProfile> defaultModel;
    /// The same, but drawn for each row.
    std::vector<WeightedModel> mix;
    /// For the mix and the window. By default, ns-3's run number.
    std::optional<uint64_t> seed;
    std::optional<uint64_t> maxIterations;
    /// Arrival times are divided by this, and then put off by `start`.
    double loadFactor = 1;
    Time start;
    /// Whether compute times come from the trace, where it has them, or from the models.
    bool useTraceCompute = true;
    /// For Muri: whether compute is the GPU's time alone, without the loading of data.
    bool gpuTimeOnly = false;

    /// Where the jobs will run. It is needed to turn durations into iterations or compute times.
    const Topology* topology = nullptr;
    NetworkConfig network;

    /// @name What settles a spelling that has two meanings.
    /// @{
    std::string dateOrder;
    std::string dateUnit;
    std::string timeZone;
    std::string decimalMark;
    /// @}
};

struct JobTrace
{
    /// By arrival.
    std::vector<JobArrival> jobs;
    /// Each job's line in the file.
    std::vector<uint32_t> lines;
    /// Which format and units were taken, and which rows were left out.
    std::string description;
};

/**
 * Reads a trace in a published format of doc/reference/formats.md. A table of job keys needs
 * LoadScenario instead. An Error names the file, the line and the column.
 */
JobTrace ReadJobTrace(const std::string& path, const TraceOptions& options = {});

/// The same for a file's unpacked bytes. @p path only names them in messages.
JobTrace ParseJobTrace(std::string bytes,
                       const std::string& path,
                       const TraceOptions& options = {});

} // namespace ns3::dml

#endif // DML_JOB_TRACE_H
