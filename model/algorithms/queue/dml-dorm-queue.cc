// SPDX-License-Identifier: GPL-2.0-only

#include "dml-dorm-queue.h"

#include "ns3/dml-error.h"
#include "ns3/dml-resource-ledger.h"
#include "ns3/double.h"

namespace ns3::dml
{
namespace
{

detail::DormSolver g_dormSolver;

} // namespace

void
detail::SetDormSolver(DormSolver solver)
{
    g_dormSolver = std::move(solver);
}

bool
detail::HasDormSolver()
{
    return static_cast<bool>(g_dormSolver);
}

DML_REGISTER(QueuePolicy, DormQueue, "dorm");

TypeId
DormQueue::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::DormQueue")
            .SetParent<DrfQueue>()
            .SetGroupName("Dml")
            .AddConstructor<DormQueue>()
            .AddAttribute("Unfairness",
                          "How far the dominant shares may be from DRF's in sum, as a part of two "
                          "for each resource in demand.",
                          DoubleValue(0.1),
                          MakeDoubleAccessor(&DormQueue::m_unfairness),
                          MakeDoubleChecker<double>(0, 1))
            .AddAttribute(
                "ResizedShare",
                "The share of the running jobs, rounded up, that one decision may resize.",
                DoubleValue(0.2),
                MakeDoubleAccessor(&DormQueue::m_resizedShare),
                MakeDoubleChecker<double>(0, 1))
            .AddAttribute("Gap",
                          "The solver stops when it is within this share of the optimum.",
                          DoubleValue(0.02),
                          MakeDoubleAccessor(&DormQueue::m_gap),
                          MakeDoubleChecker<double>(0, 1));
    return tid;
}

bool
DormQueue::WeighsAllJobs() const
{
    return true;
}

DormQueue::Sizes
DormQueue::Allocate(const Jobs& jobs, detail::RoomPlan plan, const ClusterView& view)
{
    if (!g_dormSolver)
    {
        throw Error("the queue dorm is Python, which this program cannot run; use ./dml or the "
                    "ns3dml package");
    }
    detail::DormProblem
        problem{{}, detail::SumCapacity(view), {}, {}, m_unfairness, m_resizedShare, m_gap};
    for (const NodeId host : view.GetTopology().GetHosts())
    {
        const bool hasGpus = view.GetCapacity(host).gpus > 0;
        detail::AddResourceVector(hasGpus ? problem.roomOnGpuHosts : problem.roomOnOtherHosts,
                                  plan.GetFree(host));
    }
    Sizes sizes = DrfQueue::Allocate(jobs, std::move(plan), view);
    problem.jobs.reserve(jobs.size());
    for (const JobState* job : jobs)
    {
        const ServerSite site = job->spec.options->serverSite;
        problem.jobs.push_back({job->status == JobStatus::Running ? job->spec.workers : 0,
                                sizes[job->id].workers,
                                job->GetMaxWorkers(),
                                detail::GetServersPerWorker(*job),
                                detail::HasFixedServers(*job) ? job->spec.servers : 0,
                                detail::ToResourceVector(detail::GetWorkerNeed(job->spec)),
                                detail::ToResourceVector(detail::GetServerNeed(job->spec)),
                                site == ServerSite::WithWorkers,
                                site == ServerSite::WithoutGpus});
    }
    const std::vector<uint32_t> workers = g_dormSolver(problem);
    for (size_t i = 0; i < jobs.size(); ++i)
    {
        const JobState& job = *jobs[i];
        const uint32_t count = workers.at(i);
        const bool isUnchanged = job.status == JobStatus::Running && count == job.spec.workers;
        const uint32_t servers = isUnchanged ? job.spec.servers : CountServers(job, count, {});
        sizes[job.id] = {count, count > 0 ? servers : 0};
    }
    return sizes;
}

} // namespace ns3::dml
