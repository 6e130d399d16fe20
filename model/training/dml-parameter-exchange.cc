// SPDX-License-Identifier: GPL-2.0-only

#include "dml-exchange.h"

namespace ns3::dml::detail
{
namespace
{

class ParameterExchange : public Exchange
{
  public:
    ParameterExchange(IterationGraph& graph,
                      const JobSpec& job,
                      const std::vector<Team>& teams,
                      const Ptr<Compressor>& compressor)
        : m_graph(graph),
          m_job(job),
          m_teams(teams),
          m_compressor(compressor)
    {
        while (IsOrderedByLayer(job) && m_gates.size() < teams.size())
        {
            m_gates.push_back(graph.AddGate(job.options->overlap->credit));
        }
    }

    std::vector<StepId> Add(const BucketPart& part) override
    {
        std::vector<uint64_t> shards;
        uint64_t bytes = 0;
        for (const uint64_t shard : part.bucket.shards)
        {
            bytes += shards.emplace_back(GetEvenShare(shard, part.bucket.parts, part.index));
        }

        std::vector<Traffic> traffic;
        for (size_t team = 0; team < m_teams.size(); ++team)
        {
            traffic.push_back({Gather(team, part, bytes), {}, {}});
        }
        for (uint32_t server = 0; server < shards.size(); ++server)
        {
            if (shards[server] > 0 || (bytes == 0 && server == 0))
            {
                AddServer(m_job.workers + server, shards[server], traffic);
            }
        }

        std::vector<StepId> through(m_job.workers);
        for (size_t team = 0; team < m_teams.size(); ++team)
        {
            const TaskId leader = m_teams[team].front();
            if (!m_gates.empty())
            {
                m_graph.AddRelease(leader, m_gates[team], traffic[team].pushes);
            }
            const StepId pulled = m_graph.AddJoin(leader, traffic[team].pulls);
            for (const TaskId worker : m_teams[team])
            {
                through[worker] =
                    worker == leader ? pulled : m_graph.AddMessage(leader, worker, bytes, {pulled});
            }
        }
        return through;
    }

  private:
    /// A team's steps for one part.
    struct Traffic
    {
        StepId gathered;
        IterationGraph::Dependencies pushes;
        IterationGraph::Dependencies pulls;
    };

    StepId Gather(size_t team, const BucketPart& part, uint64_t bytes)
    {
        const TaskId leader = m_teams[team].front();
        IterationGraph::Dependencies inputs;
        for (const TaskId worker : m_teams[team])
        {
            inputs.push_back(worker == leader
                                 ? part.ready[worker]
                                 : m_graph.AddMessage(worker, leader, bytes, {part.ready[worker]}));
        }
        return m_gates.empty() ? m_graph.AddJoin(leader, inputs)
                               : m_graph.AddAcquire(leader, m_gates[team], part.place, inputs);
    }

    void AddServer(TaskId server, uint64_t bytes, std::vector<Traffic>& traffic)
    {
        // A team compresses its sum, so to the server it is one worker.
        const uint64_t push = m_compressor ? m_compressor->GetWireBytes(bytes, 1) : bytes;
        const uint64_t pull =
            m_compressor ? m_compressor->GetPullBytes(bytes, m_teams.size()) : bytes;
        IterationGraph::Dependencies pushes;
        for (size_t team = 0; team < m_teams.size(); ++team)
        {
            pushes.push_back(
                m_graph.AddMessage(m_teams[team].front(), server, push, {traffic[team].gathered}));
            traffic[team].pushes.push_back(pushes.back());
        }
        const bool waitsForAll = m_job.sync != "ps-async";
        const StepId all = waitsForAll ? m_graph.AddJoin(server, pushes) : 0;
        for (size_t team = 0; team < m_teams.size(); ++team)
        {
            traffic[team].pulls.push_back(
                m_graph.AddMessage(server, m_teams[team].front(), pull, {pushes[team]}));
            if (waitsForAll)
            {
                m_graph.AddEdge({all, traffic[team].pulls.back(), m_job.options->staleness});
            }
        }
    }

    IterationGraph& m_graph;
    const JobSpec& m_job;
    const std::vector<Team>& m_teams;
    Ptr<Compressor> m_compressor;
    /// One for each team, or none.
    std::vector<uint32_t> m_gates;
};

} // namespace

std::unique_ptr<Exchange>
MakeParameterExchange(IterationGraph& graph,
                      const JobSpec& job,
                      const std::vector<Team>& teams,
                      const Ptr<Compressor>& compressor)
{
    return std::make_unique<ParameterExchange>(graph, job, teams, compressor);
}

} // namespace ns3::dml::detail
