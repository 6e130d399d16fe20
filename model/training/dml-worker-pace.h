// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_WORKER_PACE_H
#define DML_WORKER_PACE_H

#include "ns3/dml-job.h"
#include "ns3/dml-random.h"

namespace ns3::dml::detail
{

/// How long one worker's compute takes, with jitter and straggling.
class WorkerPace
{
  public:
    /// @param firstIteration Gives a restarted job new draws.
    WorkerPace(const JobSpec& job, uint32_t worker, uint64_t firstIteration);

    void DrawIteration();
    /// @param start From the start of the training.
    Ticks Stretch(Ticks work, Ticks start) const;

    /// By its neighbours on the host.
    double slowdown = 1;

  private:
    double StretchByTurns(double work, Ticks start) const;

    Shared<JobOptions> m_options;
    uint32_t m_worker;
    uint32_t m_workers;
    RandomStream m_random;
    double m_factor = 1;
};

} // namespace ns3::dml::detail

#endif // DML_WORKER_PACE_H
