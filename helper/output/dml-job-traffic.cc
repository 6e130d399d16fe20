// SPDX-License-Identifier: GPL-2.0-only

#include "dml-job-traffic.h"

#include "ns3/dml-training-engine.h"

#include <map>
#include <utility>

namespace ns3::dml::detail
{

void
JobTraffic::NotePlacement(const JobState& job, const Training& training)
{
    NoteHalt(job.id);
    m_running.emplace(job.id, Running{&training});
}

void
JobTraffic::NoteIterations(const JobState& job, const IterationRecord& record)
{
    Running& running = m_running.at(job.id);
    const auto count = static_cast<double>(record.count);
    running.iterations += count;
    if (std::exchange(running.hasSkipped, record.isSkipped) && !record.isSkipped)
    {
        running.recent.clear();
        running.recentIterations = 0;
    }
    if (record.isSkipped)
    {
        AddCommunication(m_totals[job.id], running.recent, count / running.recentIterations);
        return;
    }
    const std::vector<Communication>& latest = running.training->GetEngine().communication;
    AddCommunication(m_totals[job.id], latest);
    AddCommunication(running.recent, latest);
    ++running.recentIterations;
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
