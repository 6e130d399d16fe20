// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_WORKLOAD_FILE_H
#define DML_WORKLOAD_FILE_H

#include "ns3/dml-model-profile.h"

#include <cstdint>
#include <string>
#include <vector>

namespace ns3::dml
{

struct WorkloadFileOptions
{
    /// "chakra", "goal", "astra-sim" or "simai". Empty to tell from the content.
    std::string format{};
    /// Of the text formats: "ns", "us" or "ms".
    std::string timeUnit = "ns";
    /// For Chakra: a JSON file with each process group's ranks.
    std::string groups{};
    /// For Chakra: whether every worker runs the trace of rank 0.
    bool replicates = false;
    /// The ranks in the first of two dimensions of ASTRA-sim's network. For its text, zero stands
    /// for a host's GPUs.
    uint32_t firstDimension = 0;
};

struct WorkloadFile
{
    /// Of each file, unpacked.
    static constexpr size_t MAX_BYTES = size_t{1} << 30;

    /// For a Job.
    ModelProfile model;
    std::string format;
    /// How the file was read, for the user.
    std::string description;
    /// The files of a Chakra trace's ranks, or the one file.
    std::vector<std::string> paths;
};

/// The file that stands for a workload: @p path, or rank 0's if that is a Chakra trace's prefix.
std::string FindWorkloadFile(const std::string& path);

/// Reads a Chakra trace, a GOAL schedule, or the text of ASTRA-sim, SimAI or AICB. An Error names
/// the file, and the line or the operation.
WorkloadFile ReadWorkloadFile(const std::string& path, const WorkloadFileOptions& options = {});

} // namespace ns3::dml

#endif // DML_WORKLOAD_FILE_H
