// SPDX-License-Identifier: GPL-2.0-only

#include "dml-ranked-queue.h"

#include "ns3/dml-resource-ledger.h"
#include "ns3/double.h"

#include <algorithm>
#include <numeric>

namespace ns3::dml
{
namespace
{

/// Of a worker, on the host that suits it best.
double
FindBestAlignment(const Resources& need, const ClusterView& view)
{
    double best = 0;
    for (const NodeId host : view.GetTopology().GetHosts())
    {
        if (detail::CountRoom(view.GetFree(host), need) > 0)
        {
            best = std::max(best,
                            detail::GetAlignment(detail::ToResourceVector(view.GetFree(host)),
                                                 need,
                                                 view.GetCapacity(host)));
        }
    }
    return best;
}

/// `tetris` (Grandl et al., SIGCOMM 2014): jobs that suit the free resources and have little work
/// left start first. An oracle, like `srtf`.
class TetrisQueue : public detail::RankedQueue
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid =
            TypeId("ns3::dml::TetrisQueue")
                .SetParent<QueuePolicy>()
                .SetGroupName("Dml")
                .AddConstructor<TetrisQueue>()
                .AddAttribute(
                    "WorkWeight",
                    "How much the work left counts against the alignment. At 1 their means "
                    "count the same.",
                    DoubleValue(1),
                    MakeDoubleAccessor(&TetrisQueue::m_workWeight),
                    MakeDoubleChecker<double>(0, 1e6));
        return tid;
    }

  private:
    Scores Rank(const std::vector<JobId>& jobs, const ClusterView& view) override
    {
        const detail::ResourceVector capacity = detail::SumCapacity(view);
        Scores scores;
        for (const JobId id : jobs)
        {
            const JobState& job = view.GetJob(id);
            const detail::ResourceVector shares =
                detail::GetShares(job.spec, detail::GetTaskCounts(job.spec), capacity);
            scores[id].amount =
                GetSecondsLeft(job, view) * std::accumulate(shares.begin(), shares.end(), 0.0);
        }
        return scores;
    }

    detail::Backlog::Weigh MakeWeigh(const detail::Backlog& backlog,
                                     const ClusterView& view) override
    {
        std::map<detail::ResourceVector, double> alignments;
        long double totalAlignment = 0;
        long double totalWork = 0;
        for (const auto& [shape, group] : backlog.GetGroups())
        {
            const auto [known, isNew] =
                alignments.try_emplace(detail::ToResourceVector(group.workerNeed));
            known->second = isNew ? FindBestAlignment(group.workerNeed, view) : known->second;
            totalAlignment += static_cast<long double>(group.count) * known->second;
            totalWork += known->second > 0 ? group.totalAmount : 0;
        }
        return [alignments = std::move(alignments),
                weight = m_workWeight * static_cast<double>(totalAlignment),
                total = static_cast<double>(totalWork)](const detail::Backlog::Group& group,
                                                        double work) {
            const auto known = alignments.find(detail::ToResourceVector(group.workerNeed));
            const double alignment = known == alignments.end() ? 0 : known->second;
            return -alignment + (alignment > 0 && total > 0 ? weight * work / total : 0);
        };
    }

    bool IsPreemptive() const override
    {
        return false;
    }

    double m_workWeight = 0;
};

DML_REGISTER(QueuePolicy, TetrisQueue, "tetris");

} // namespace
} // namespace ns3::dml
