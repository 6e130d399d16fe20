// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_ITERATION_TRAFFIC_H
#define DML_ITERATION_TRAFFIC_H

#include "ns3/dml-training-engine.h"

#include <map>
#include <vector>

namespace ns3::dml::detail
{

/// What a job sends in a mean iteration.
struct IterationTraffic
{
    /// That leaves a host.
    double payload = 0;
    double packets = 0;
    /// With headers, but without ACKs.
    std::map<LinkId, double> wireBytes;
};

/**
 * The crews of an asynchronous job take unequal parts in an iteration.
 * @param roundsBefore What TrainingEngine::CountRounds gave when the present pace began.
 */
IterationTraffic MeasureTraffic(const TrainingEngine& engine,
                                const std::vector<uint64_t>& roundsBefore,
                                const Transport& transport);

} // namespace ns3::dml::detail

#endif // DML_ITERATION_TRAFFIC_H
