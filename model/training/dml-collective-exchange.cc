// SPDX-License-Identifier: GPL-2.0-only

#include "dml-exchange.h"

namespace ns3::dml::detail
{
namespace
{

class CollectiveExchange : public Exchange
{
  public:
    CollectiveExchange(IterationGraph& graph,
                       const JobSpec& job,
                       const std::vector<NodeId>& workerHosts,
                       const Ptr<Compressor>& compressor)
        : m_graph(graph),
          m_collective(CreateCollective(job.sync)),
          m_compressor(compressor)
    {
        for (const Team& workers : CollectivePlan(workerHosts, 0).GetRanksByHost())
        {
            m_workers.insert(m_workers.end(), workers.begin(), workers.end());
            m_hosts.insert(m_hosts.end(), workers.size(), workerHosts[workers.front()]);
        }
        if (IsOrderedByLayer(job))
        {
            m_gate = graph.AddGate(job.options->overlap->credit);
        }
    }

    std::vector<StepId> Add(const BucketPart& part) override
    {
        if (m_workers.size() == 1)
        {
            return part.ready;
        }
        CollectivePlan plan(m_hosts,
                            GetEvenShare(part.bucket.bytes, part.bucket.parts, part.index));
        m_collective->Build(plan);
        m_through = AddMessages(plan, AddStarts(part));
        if (m_gate)
        {
            m_graph.AddRelease(0, *m_gate, m_through);
        }
        return m_through;
    }

  private:
    /// For each worker, the step after which it may send.
    std::vector<StepId> AddStarts(const BucketPart& part)
    {
        std::vector<StepId> starts = part.ready;
        if (m_gate)
        {
            // All ranks must agree on the order, so one gate serves them all.
            starts.assign(starts.size(), m_graph.AddAcquire(0, *m_gate, part.place, part.ready));
            return starts;
        }
        // One collective at a time, as on a GPU's communication stream.
        for (TaskId worker = 0; worker < m_through.size(); ++worker)
        {
            starts[worker] = m_graph.AddJoin(worker, {starts[worker], m_through[worker]});
        }
        return starts;
    }

    std::vector<StepId> AddMessages(const CollectivePlan& plan, const std::vector<StepId>& starts)
    {
        std::vector<StepId> through;
        for (TaskId worker = 0; worker < starts.size(); ++worker)
        {
            through.push_back(m_graph.AddJoin(worker, {starts[worker]}));
        }
        const StepId first = m_graph.GetSteps().size();
        for (const CollectivePlan::Message& message : plan.GetMessages())
        {
            const TaskId from = m_workers[message.from];
            const TaskId to = m_workers[message.to];
            IterationGraph::Dependencies after{starts[from]};
            for (const CollectivePlan::MessageId earlier : message.after)
            {
                after.push_back(first + earlier);
            }
            const uint64_t bytes = m_compressor
                                       ? m_compressor->GetWireBytes(message.bytes, message.summed)
                                       : message.bytes;
            const StepId step = m_graph.AddMessage(from, to, bytes, after);
            m_graph.AddEdge({step, through[from], 0});
            m_graph.AddEdge({step, through[to], 0});
        }
        return through;
    }

    IterationGraph& m_graph;
    Ptr<Collective> m_collective;
    Ptr<Compressor> m_compressor;
    /// By rank: a host's workers are neighbours, and hosts follow in order of first mention.
    std::vector<TaskId> m_workers;
    std::vector<NodeId> m_hosts;
    std::optional<uint32_t> m_gate;
    /// Of the part before.
    std::vector<StepId> m_through;
};

} // namespace

Ptr<Collective>
CreateCollective(const std::string& sync)
{
    return Instantiate<Collective>(Resolve<Collective>(sync, "sync"));
}

std::unique_ptr<Exchange>
MakeCollectiveExchange(IterationGraph& graph,
                       const JobSpec& job,
                       const std::vector<NodeId>& workerHosts,
                       const Ptr<Compressor>& compressor)
{
    return std::make_unique<CollectiveExchange>(graph, job, workerHosts, compressor);
}

} // namespace ns3::dml::detail
