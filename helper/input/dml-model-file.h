// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_MODEL_FILE_H
#define DML_MODEL_FILE_H

#include "ns3/dml-model-profile.h"

#include <filesystem>

namespace ns3::dml
{

struct ModelFileOptions
{
    /// "pipedream" or "astra-sim". Empty to tell from the content.
    std::string format{};
    /// Of an ASTRA-sim file: "ns", "us" or "ms". Empty for "ns".
    std::string timeUnit{};
};

struct ModelFile
{
    static constexpr size_t MAX_BYTES = size_t{64} << 20;

    ModelProfile profile;
    /// The collective that the file names, as a job's `sync`. Empty for an all-reduce or none.
    std::string sync{};
    /// Whether the sizes are those of one worker's piece, as in ASTRA-sim's all-gather.
    bool sizesArePieces = false;
    /// The options in force, with nothing left to a default.
    ModelFileOptions taken{};
    /// Which format and units were taken, and what was left out.
    std::string description{};
};

/// Reads a PipeDream graph or an ASTRA-sim workload. An Error names the file and the line.
ModelFile ReadModelFile(const std::filesystem::path& path, const ModelFileOptions& options = {});

} // namespace ns3::dml

#endif // DML_MODEL_FILE_H
