// SPDX-License-Identifier: GPL-2.0-only

#include "dml-worker-pace.h"

#include <algorithm>
#include <cmath>

namespace ns3::dml::detail
{

WorkerPace::WorkerPace(const JobSpec& job, uint32_t worker, uint64_t firstIteration)
    : m_options(job.options),
      m_worker(worker),
      m_workers(job.workers),
      m_random(RandomUse::Compute, HashPair(HashPair(HashText(job.name), worker), firstIteration))
{
}

void
WorkerPace::DrawIteration()
{
    m_factor = m_options->jitter > 0 ? m_random.Factor(m_options->jitter) : 1;
    if (const std::optional<Straggler>& straggler = m_options->straggler;
        straggler && (straggler->worker == m_worker ||
                      (straggler->chance && m_random.Uniform() < *straggler->chance)))
    {
        m_factor *= straggler->slowdown;
    }
}

Ticks
WorkerPace::Stretch(Ticks work, Ticks start) const
{
    const bool takesTurns = m_options->straggler && m_options->straggler->movesEvery;
    if (m_factor == 1 && slowdown == 1 && !takesTurns)
    {
        return work;
    }
    const double ticks = m_factor * slowdown * static_cast<double>(work);
    return RoundToTime((takesTurns ? StretchByTurns(ticks, start) : ticks) / TicksPerSecond())
        .GetTimeStep();
}

double
WorkerPace::StretchByTurns(double work, Ticks start) const
{
    const double factor = m_options->straggler->slowdown;
    const double turn = m_options->straggler->movesEvery->GetDouble();
    const double cycle = turn * m_workers;
    const double slowWork = turn / factor;
    const double cycleWork = slowWork + cycle - turn;

    // Count time and work from the start of this worker's latest turn.
    const double phase = std::fmod(static_cast<double>(start) + cycle - turn * m_worker, cycle);
    const double total = work + std::min(phase, turn) / factor + std::max(0.0, phase - turn);
    const double cycles = std::floor(total / cycleWork);
    const double rest = total - cycles * cycleWork;
    const double end =
        cycles * cycle + std::min(rest, slowWork) * factor + std::max(0.0, rest - slowWork);
    return std::max(0.0, end - phase);
}

} // namespace ns3::dml::detail
