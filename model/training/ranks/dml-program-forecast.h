// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_PROGRAM_FORECAST_H
#define DML_PROGRAM_FORECAST_H

#include "dml-transfer-planner.h"

#include "ns3/dml-job-spec.h"

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

namespace ns3::dml::detail
{

/// How an iteration would go if transfers met only at NICs. Each program's first rank stands for
/// the rest.
struct ProgramForecast
{
    /// In seconds from the iteration's start.
    struct Transfer
    {
        double start;
        double end;
        /// Of its buffer.
        double bytes;
    };

    ProgramForecast(const RankPrograms& programs,
                    const std::vector<Seat>& seats,
                    TransferPlanner& planner);

    double seconds = 0;
    /// By program and kind, those that cross the network, in the order of their starts.
    std::map<std::pair<uint32_t, TrafficKind>, std::vector<Transfer>> transfers;
};

/// On the job's given hosts, or packed on as many of the usual ones as it needs.
Time EstimateProgramsAlone(const JobSpec& job,
                           const Topology& topology,
                           const NetworkConfig& network);

} // namespace ns3::dml::detail

#endif // DML_PROGRAM_FORECAST_H
