// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_PHASE_DRIFT_H
#define DML_PHASE_DRIFT_H

#include "dml-progress-track.h"

namespace ns3::dml::detail
{

/**
 * How two jobs have moved against the pattern in which `slow` iterations of the slower one meet
 * `fast` of the faster. What they cost each other depends on where in that pattern they are.
 */
struct PhaseDrift
{
    /// In cycles of the pattern: from the start to the end, and between the extremes.
    double net = 0;
    double range = 0;
    /// Whether it has come back again and again, so that the time observed is typical.
    bool isConfined = false;
    /// A weaker sign of that, which shows sooner: it has strayed far less than its steps would
    /// have.
    bool isPulledBack = false;
    /// Whether its net movement is no more than its steps could add up to by chance.
    bool isAimless = false;
};

struct Resonance
{
    uint32_t slow;
    uint64_t fast;
};

PhaseDrift MeasureDrift(const ProgressTrack& slower,
                        const ProgressTrack& faster,
                        Resonance resonance,
                        double from,
                        double to);

} // namespace ns3::dml::detail

#endif // DML_PHASE_DRIFT_H
