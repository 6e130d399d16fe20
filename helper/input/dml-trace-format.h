// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_TRACE_FORMAT_H
#define DML_TRACE_FORMAT_H

#include "dml-csv-reader.h"

#include <map>

namespace ns3::dml::detail
{

/// What a column of a published trace says.
enum class TraceField : uint8_t
{
    Id,
    Submitted,
    State,
    Model,
    /// Of each instance, if there are several. It may then be a share of one.
    Gpus,
    Instances,
    /// Thousandths of a GPU, for a job that has one.
    GpuShare,
    /// Slurm's list of resources.
    Tres,
    Iterations,
    /// Iterations summed over the job's GPUs.
    TotalSteps,
    /// With the application, it gives the iterations of a job of Pollux's.
    BatchSize,
    Duration,
    /// These two stand in for a missing duration.
    Started,
    Ended,
    /// On the clock of the submissions.
    DueAt,
    /// From the submission. Of several that dashes join, the first counts.
    DueAfter,
    /// 1 if the deadline is void.
    BestEffort,
    IterationTime,
    GpuTime,
    NetworkTime,
};

/// Lists of names are parted by blanks, and any one of a list will do.
struct TraceFormat
{
    /// As the key `format` spells it.
    std::string name;
    /// The header has a column of each of these lists.
    std::vector<std::string> marks;
    std::map<TraceField, std::string> columns;
    /// For the note on how the file was read.
    std::string remark{};
    /// For a file without a header, the names that stand for one.
    std::string fields{};

    /// Whether it is our own, whose columns are a scenario's job keys.
    bool HasJobKeys() const;
    bool HasDates() const;
};

/**
 * Finds the table's beginning, and its format unless @p given names one. "acme" leaves the choice
 * between Kalos and Seren to the content.
 */
const TraceFormat& FindTraceFormat(CsvReader& csv,
                                   const std::string& path,
                                   const std::string& given);

} // namespace ns3::dml::detail

#endif // DML_TRACE_FORMAT_H
