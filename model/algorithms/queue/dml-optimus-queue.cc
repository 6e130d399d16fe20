// SPDX-License-Identifier: GPL-2.0-only

#include "dml-elastic-queue.h"

#include "ns3/dml-epoch-predictor.h"
#include "ns3/dml-speed-model.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

namespace ns3::dml
{
namespace
{

/// Stands for the short trial runs with which Optimus begins.
detail::SpeedModel
ProfileSpeed(const JobState& job, bool hasFixedServers, const ClusterView& view)
{
    constexpr uint32_t LARGEST_TRIAL = 32;
    const auto spreadUpTo = [](uint32_t most) { return std::set{1U, (most + 1) / 2, most}; };
    detail::SpeedModel model;
    JobSpec trial = job.spec;
    for (const uint32_t workers : spreadUpTo(std::min(job.GetMaxWorkers(), LARGEST_TRIAL)))
    {
        const bool isOpen = job.spec.UsesServers() && !hasFixedServers;
        for (const uint32_t servers : isOpen ? spreadUpTo(workers) : std::set{job.spec.servers})
        {
            trial.workers = workers;
            trial.servers = servers;
            if (detail::IsWithinStepLimit(trial, {workers, servers}))
            {
                model.SetSample(workers, servers, view.EstimateIteration(trial).GetSeconds());
            }
        }
    }
    return model;
}

detail::TaskCounts
WithOneMoreTask(detail::TaskCounts size, bool isServer)
{
    ++(isServer ? size.servers : size.workers);
    return size;
}

/// `optimus` (Peng et al., EuroSys 2018): each task goes where it saves most remaining time.
class OptimusQueue : public detail::ElasticQueue
{
  public:
    static TypeId GetTypeId();

  private:
    /// What is known of a job's speed.
    struct Profile
    {
        detail::SpeedModel model;
        uint64_t iterationsSeen = 0;
        Time timeSeen;
        /// ClusterView::CountLinkChanges when the model was made.
        uint64_t linkChanges = 0;
    };

    Sizes Allocate(const Jobs& jobs, detail::RoomPlan plan, const ClusterView& view) override;
    uint32_t CountServers(const JobState& job,
                          uint32_t workers,
                          detail::TaskCounts goal) const override;
    Time GetInterval() const override;

    void Observe(const JobState& job, const ClusterView& view);
    double PredictSecondsLeft(const JobState& job, detail::TaskCounts size);
    /// The seconds that one more task saves, over its dominant share.
    double GetGain(const JobState& job,
                   detail::TaskCounts size,
                   bool isServer,
                   const detail::ResourceVector& capacity);
    /// Whether @p size only adds tasks to a running job, and saves less than the restart costs.
    bool IsPointless(const JobState& job, detail::TaskCounts size);

    Time m_interval;
    EpochPredictor m_predictor;
    std::map<JobId, Profile> m_profiles;
};

DML_REGISTER(QueuePolicy, OptimusQueue, "optimus");

TypeId
OptimusQueue::GetTypeId()
{
    static const TypeId tid = TypeId("ns3::dml::OptimusQueue")
                                  .SetParent<QueuePolicy>()
                                  .SetGroupName("Dml")
                                  .AddConstructor<OptimusQueue>()
                                  .AddAttribute("Interval",
                                                "How often running jobs are resized.",
                                                TimeValue(Seconds(600)),
                                                MakeTimeAccessor(&OptimusQueue::m_interval),
                                                MakeTimeChecker(MilliSeconds(1), Seconds(1e6)));
    return tid;
}

OptimusQueue::Sizes
OptimusQueue::Allocate(const Jobs& jobs, detail::RoomPlan plan, const ClusterView& view)
{
    m_predictor.Forget(view);
    const detail::ResourceVector capacity = detail::SumCapacity(view);
    // By falling gain, then by arrival. An offer lapses when its job gets a task.
    std::set<std::tuple<double, size_t, bool, uint32_t>> offers;
    const auto offer = [&](size_t index) {
        const detail::TaskCounts size = plan.GetSize(jobs[index]->id);
        for (const bool isServer : {false, true})
        {
            if (const double gain = GetGain(*jobs[index], size, isServer, capacity); gain > 0)
            {
                offers.emplace(-gain, index, isServer, size.workers + size.servers);
            }
        }
    };
    for (size_t index = 0; index < jobs.size(); ++index)
    {
        const JobState& job = *jobs[index];
        if (plan.Resize(job, {1, CountServers(job, 1, {1, 1})}))
        {
            Observe(job, view);
            offer(index);
        }
    }
    while (!offers.empty())
    {
        const auto [loss, index, isServer, tasks] = offers.extract(offers.begin()).value();
        const detail::TaskCounts size = plan.GetSize(jobs[index]->id);
        if (tasks == size.workers + size.servers &&
            plan.Resize(*jobs[index], WithOneMoreTask(size, isServer)))
        {
            offer(index);
        }
    }
    Sizes sizes;
    for (const JobState* job : jobs)
    {
        const detail::TaskCounts size = plan.GetSize(job->id);
        sizes[job->id] = IsPointless(*job, size) ? detail::GetTaskCounts(job->spec) : size;
    }
    return sizes;
}

uint32_t
OptimusQueue::CountServers(const JobState& job, uint32_t workers, detail::TaskCounts goal) const
{
    if (!job.spec.UsesServers() || detail::HasFixedServers(job))
    {
        return job.spec.servers;
    }
    return (uint64_t{workers} * goal.servers + goal.workers - 1) / goal.workers;
}

Time
OptimusQueue::GetInterval() const
{
    return m_interval;
}

void
OptimusQueue::Observe(const JobState& job, const ClusterView& view)
{
    const auto [known, isNew] = m_profiles.try_emplace(job.id);
    Profile& profile = known->second;
    // What was measured or estimated on other links no longer holds.
    const bool isOutdated = !isNew && profile.linkChanges != view.CountLinkChanges();
    if (isNew || isOutdated)
    {
        profile.model = ProfileSpeed(job, detail::HasFixedServers(job), view);
        profile.linkChanges = view.CountLinkChanges();
    }
    const uint64_t iterations =
        job.iterationsDone - std::exchange(profile.iterationsSeen, job.iterationsDone);
    const Time time = job.trainingTime - std::exchange(profile.timeSeen, job.trainingTime);
    if (iterations > 0 && !isOutdated)
    {
        profile.model.SetSample(job.placement.workers.size(),
                                job.placement.servers.size(),
                                time.GetSeconds() / static_cast<double>(iterations));
    }
}

double
OptimusQueue::PredictSecondsLeft(const JobState& job, detail::TaskCounts size)
{
    return m_predictor.GetBatchesLeft(job) / size.workers *
           m_profiles[job.id].model.GetIterationSeconds(size.workers, size.servers);
}

double
OptimusQueue::GetGain(const JobState& job,
                      detail::TaskCounts size,
                      bool isServer,
                      const detail::ResourceVector& capacity)
{
    const bool isOpen = isServer ? job.spec.UsesServers() && !detail::HasFixedServers(job) &&
                                       size.servers < size.workers
                                 : size.workers < job.GetMaxWorkers();
    // The job's most workers allow only for servers in its usual ratio.
    if (!isOpen || (job.spec.UsesServers() &&
                    !detail::IsWithinStepLimit(job.spec, WithOneMoreTask(size, isServer))))
    {
        return 0;
    }
    const double before = PredictSecondsLeft(job, size);
    const double saved = before - PredictSecondsLeft(job, WithOneMoreTask(size, isServer));
    const double share =
        detail::GetDominantShare(job.spec, WithOneMoreTask({}, isServer), capacity);
    // A server may reserve nothing, and must then not be added for the fit's rounding.
    return saved > 1e-6 * before ? saved / std::max(share, 1e-12) : 0;
}

bool
OptimusQueue::IsPointless(const JobState& job, detail::TaskCounts size)
{
    const detail::TaskCounts now = detail::GetTaskCounts(job.spec);
    return job.status == JobStatus::Running && size.workers >= now.workers &&
           size.servers >= now.servers &&
           PredictSecondsLeft(job, now) - PredictSecondsLeft(job, size) <=
               job.spec.options->costs.resize.GetSeconds();
}

} // namespace
} // namespace ns3::dml
