// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_OASIS_ARRIVALS_H
#define DML_OASIS_ARRIVALS_H

#include "ns3/dml-job.h"

namespace ns3::dml
{

/// Asynchronous parameter-server jobs, drawn from the ranges in the evaluation of OASiS (Bao et
/// al., INFOCOM 2018). README.md says where we depart from them.
struct OasisArrivals
{
    uint32_t count = 0;
    /// Each job arrives as one of so many slots begins.
    uint32_t slots = 100;
    /// Sizes and times follow it, so that the jobs take the same number of slots.
    Time slot = Minutes(20);
    /// The top of the range of a job's `max_workers`.
    uint32_t mostWorkers = 100;
    /// Multiplies each job's work.
    double work = 1;
    /// A worker's mini-batches are merged into so many in each slot.
    uint32_t batchesPerSlot = 10;

    /// Throws Error for figures that make no sense.
    void Check() const;
    /// Draws under ns-3's seed and run. Different @p stream numbers give independent draws.
    std::vector<JobArrival> Draw(uint32_t stream = 0) const;
};

} // namespace ns3::dml

#endif // DML_OASIS_ARRIVALS_H
