// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_CRITICAL_PAIRS_H
#define DML_CRITICAL_PAIRS_H

#include "ns3/dml-queue-pair.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <unordered_map>

namespace ns3::dml::detail
{

/// For each job, the queue pair that will be the last to end its iteration. The job waits for that
/// one, so the rates of its other pairs need be known only roughly.
class CriticalPairs
{
  public:
    /**
     * @param work The ticks that the pair must still send for, at its measured rate.
     * @param error Of that rate.
     * @return By what share the pair could be slower without being the last.
     */
    double Note(const QueuePair& pair, Ticks now, double work, double error)
    {
        if (!pair.GetSpec().isInLockstep || !std::isfinite(work))
        {
            return 0;
        }
        Last& last = m_jobs[pair.GetSpec().job];
        if (const double end = static_cast<double>(now) + work / (1 + error);
            last.pair == &pair || end > last.end)
        {
            last = {&pair, end};
        }
        return std::max(0.0, (last.end - static_cast<double>(now)) / work - 1);
    }

    /// Its rate no longer holds.
    void Forget(const QueuePair& pair)
    {
        if (const auto job = m_jobs.find(pair.GetSpec().job);
            job != m_jobs.end() && job->second.pair == &pair)
        {
            m_jobs.erase(job);
        }
    }

  private:
    struct Last
    {
        const QueuePair* pair = nullptr;
        double end = 0;
    };

    std::unordered_map<std::string, Last> m_jobs;
};

} // namespace ns3::dml::detail

#endif // DML_CRITICAL_PAIRS_H
