// SPDX-License-Identifier: GPL-2.0-only

#include "dml-job-traffic.h"

#include "ns3/dml-training-engine.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace ns3::dml::detail
{

void
JobTraffic::NotePlacement(const JobState& job, const Training& training)
{
    NoteHalt(job.id);
    m_running[job.id].training = &training;
}

void
JobTraffic::Sample::Add(const Sample& other)
{
    iterations += other.iterations;
    wait += other.wait;
    AddCommunication(kinds, other.kinds);
}

std::vector<Communication>
JobTraffic::Running::Infer(double wait) const
{
    // Earlier iterations may have had other rivals, so take the latest that are most like it.
    Sample best;
    Sample sum;
    double leastGap = INFINITY;
    for (const Sample& sample : recent)
    {
        sum.Add(sample);
        if (const double gap = std::abs(sum.wait / sum.iterations - wait); gap < leastGap)
        {
            leastGap = gap;
            best = sum;
        }
    }
    std::vector<Communication> kinds;
    for (const Communication& kind : simulated.kinds)
    {
        kinds.push_back({kind.kind, kind.bytes / simulated.iterations});
    }
    for (Communication& kind : best.kinds)
    {
        const double exposed = best.wait > 0 ? kind.exposed * wait / best.wait : 0;
        kind = {kind.kind, 0, (kind.time - kind.exposed) / best.iterations + exposed, exposed};
    }
    AddCommunication(kinds, best.kinds);
    return kinds;
}

void
JobTraffic::NoteIterations(const JobState& job, const IterationRecord& record)
{
    constexpr size_t MOST_RECENT = 32;
    Running& running = m_running.at(job.id);
    const auto count = static_cast<double>(record.count);
    const double wait = (record.duration - record.compute).GetSeconds() / count;
    running.iterations += count;
    if (record.isSkipped)
    {
        AddCommunication(m_totals[job.id], running.Infer(wait), count);
        return;
    }
    running.recent.push_front({1, wait, running.training->GetEngine().communication});
    running.recent.resize(std::min(running.recent.size(), MOST_RECENT));
    running.simulated.Add(running.recent.front());
    AddCommunication(m_totals[job.id], running.recent.front().kinds);
}

void
JobTraffic::NoteHalt(JobId job)
{
    const auto running = m_running.extract(job);
    if (!running || running.mapped().iterations == 0)
    {
        return;
    }
    const TrainingEngine& engine = running.mapped().training->GetEngine();
    for (size_t index = 0; index < engine.connections.size(); ++index)
    {
        const Connection& connection = *engine.connections[index];
        if (const ConnectionSpec& spec = connection.GetSpec(); spec.source != spec.destination)
        {
            // Such a job is never skipped.
            m_matrix[{spec.source, spec.destination}] +=
                engine.HasVaryingSizes()
                    ? static_cast<double>(connection.GetBytesSent())
                    : running.mapped().iterations *
                          static_cast<double>(engine.graph.GetChannels()[index].bytes);
        }
    }
}

std::vector<Communication>
JobTraffic::TakeCommunication(JobId job)
{
    const auto totals = m_totals.extract(job);
    return totals ? std::move(totals.mapped()) : std::vector<Communication>();
}

std::map<std::pair<NodeId, NodeId>, double>
JobTraffic::TakeMatrix()
{
    while (!m_running.empty())
    {
        NoteHalt(m_running.begin()->first);
    }
    return std::exchange(m_matrix, {});
}

} // namespace ns3::dml::detail
