// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_SETTLING_H
#define DML_SETTLING_H

#include "dml-progress-track.h"

#include <cmath>
#include <optional>
#include <vector>

namespace ns3::dml::detail
{

/// What has been seen of a group of jobs since something last changed for it.
struct Evidence
{
    struct Job
    {
        const ProgressTrack* track;
        /// Whether a few equal iterations could be luck.
        bool isRandom = false;
        /// What must be observed for its rare or slow events to show.
        double leastIterations = 0;
        double leastTicks = 0;
        bool hasRareEvents = false;
        /// Of workers that do not wait for each other, since the last break.
        const std::vector<ProgressTrack>* workers = nullptr;
        /// The relative deviation of its compute times.
        double jitter = 0;
        /// The error that it can afford in a skip of Evidence::outlook, if above the tolerance.
        double allowedError = 0;
    };

    /// Two jobs whose data share a link.
    struct Contact
    {
        size_t first;
        size_t second;
        /// The ticks that the link needs for an iteration of each.
        double firstBusy;
        double secondBusy;
    };

    std::vector<Job> jobs;
    std::vector<Contact> contacts;
    /// Since when all have been simulated without a break.
    double unbrokenSince = 0;
    /// Whether their links have marked, paused or dropped since then. A congestion control that is
    /// finding its feet can give a few equal iterations and then others.
    bool isCongested = false;
    /// For how many more ticks nothing is expected to change.
    double outlook = INFINITY;
};

/// How a group will go on. The lists follow Evidence::jobs.
struct Forecast
{
    /// The ticks that an iteration takes.
    std::vector<double> periods;
    /// Relative. Meant to hold 19 times in 20.
    std::vector<double> errors;
    /// For how many ticks it holds. Infinite once the group has settled.
    double horizon = 0;
    /// Whether it is the same however the jobs' iterations lay against each other at first.
    bool isFreeOfPhase = true;
    /// What each error grows by because the phases move, or are where a skip has left them.
    double driftError = 0;
    /// The longest skip that it justifies. A skip does not move the phases within a job, so it
    /// cannot follow their drift in steps.
    double validity = INFINITY;
    /// Whether its errors are only within what the jobs can afford for one pause.
    bool isRough = false;
    /// Whether it is from the jobs' RecentPace, and not from the group's evidence.
    bool isRecalled = false;

    double GetLongestPeriod() const;
};

/// The relative noise in each job's rate since the last break, as for a Forecast. Zero where too
/// little has been seen to tell.
std::vector<double> MeasureNoise(const Evidence& evidence);

/// A forecast whose errors are all within @p tolerance or what the job can afford, if there is one.
std::optional<Forecast> MakeForecast(const Evidence& evidence, double tolerance);

} // namespace ns3::dml::detail

#endif // DML_SETTLING_H
