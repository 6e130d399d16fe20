// SPDX-License-Identifier: GPL-2.0-only

#include "dml-test-support.h"

#include "ns3/dml-pack-placement.h"

#include <random>

namespace ns3::dml::test
{
namespace
{

/// Backfills by trying every waiting job each time: by arrival, or the shortest first.
template <bool BY_TIME>
class TryEveryJob : public QueuePolicy
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid = TypeId(BY_TIME ? "TryShortestFirst" : "TryByArrival")
                                      .SetParent<QueuePolicy>()
                                      .AddConstructor<TryEveryJob>();
        return tid;
    }

    QueueDecision Admit(const ClusterView& view) override
    {
        std::vector<JobId> jobs(view.GetWaiting().begin(), view.GetWaiting().end());
        const auto getSeconds = [&](JobId id) {
            const JobSpec& job = view.GetJob(id).spec;
            return static_cast<double>(job.iterations) * view.EstimateIteration(job).GetSeconds();
        };
        std::stable_sort(jobs.begin(), jobs.end(), [&](JobId a, JobId b) {
            return BY_TIME && getSeconds(a) < getSeconds(b);
        });
        return {jobs, true};
    }
};

using TryByArrival = TryEveryJob<false>;
using TryShortestFirst = TryEveryJob<true>;
DML_REGISTER(QueuePolicy, TryByArrival, "try-by-arrival");
DML_REGISTER(QueuePolicy, TryShortestFirst, "try-shortest-first");

/// Gives a job whose name begins with a dash no hosts while another runs, whatever its shape.
class ChoosyPlacement : public PackPlacement
{
  public:
    static inline uint64_t questions = 0;

    static TypeId GetTypeId()
    {
        static const TypeId tid =
            TypeId("ChoosyPlacement").SetParent<PackPlacement>().AddConstructor<ChoosyPlacement>();
        return tid;
    }

    std::vector<NodeId> PlaceWorkers(const JobState& job, const ClusterView& view) override
    {
        ++questions;
        const bool isShunned = job.spec.name.front() == '-' && !view.GetRunning().empty();
        return isShunned ? std::vector<NodeId>() : PackPlacement::PlaceWorkers(job, view);
    }
};

DML_REGISTER(PlacementPolicy, ChoosyPlacement, "choosy");

Simulation
PrepareLongQueue(const std::string& queue, const std::string& placement)
{
    Topology topology = Star().Hosts(4);
    topology.SetHosts({{4, 16, uint64_t{1} << 40}});
    Simulation simulation(topology);
    NetworkConfig network;
    network.transport = "fluid";
    simulation.SetNetwork(network);
    simulation.SetScheduler({queue, placement, "none"});
    simulation.SetAttribute("ns3::dml::FifoQueue::Backfill", "true");
    simulation.SetAttribute("ns3::dml::SrtfQueue::Preemptive", "false");
    simulation.SetAttribute("ns3::dml::MrtfPolicy::Preemptive", "false");
    return simulation;
}

std::vector<double>
ListMixedStarts(const std::string& queue, const std::string& placement, uint32_t seed)
{
    Simulation simulation = PrepareLongQueue(queue, placement);
    std::mt19937 random(seed);
    for (uint32_t index = 0; index < 60; ++index)
    {
        // In seconds that are powers of two apart, equal times are equal in every bit.
        Job job(0, Seconds(1 << (random() % 2)));
        job.Workers(1 + random() % 3).Iterations(1 + random() % 4);
        job.GpusPerWorker(1 + random() % 3);
        job.WorkerDemand({random() % 2 == 0 ? 7U : 0U});
        job.Name((index % 3 == 0 ? "-" : "+") + std::to_string(index));
        simulation.Submit(job, MilliSeconds(index * 101));
    }
    std::vector<double> starts;
    for (const auto& job : simulation.Run().jobs)
    {
        starts.push_back(SecondsOf(job.start));
    }
    return starts;
}

TEST(LongQueue, PassingOverShapesStartsTheSameJobsAsTryingEach)
{
    for (uint32_t seed = 1; seed <= 3; ++seed)
    {
        for (const char* placement : {"pack", "consolidate", "random", "choosy"})
        {
            SCOPED_TRACE(placement + std::to_string(seed));
            EXPECT_EQ(ListMixedStarts("fifo", placement, seed),
                      ListMixedStarts("try-by-arrival", placement, seed));
            EXPECT_EQ(ListMixedStarts("mrtf", placement, seed),
                      ListMixedStarts("try-shortest-first", placement, seed));
        }
    }
}

TEST(LongQueue, ThePlacementIsAskedOnlyAboutJobsThatHaveRoom)
{
    // Each host has a GPU left beside a worker, so four are free and yet no job fits.
    constexpr uint32_t JOBS = 200;
    for (const char* queue : {"fifo", "mrtf", "srtf", "tiresias", "tetris", "rrh", "drf"})
    {
        Simulation simulation = PrepareLongQueue(queue, "choosy");
        for (uint32_t index = 0; index < JOBS; ++index)
        {
            simulation.Submit(Job(0, Seconds(1)).Workers(1).GpusPerWorker(3).Iterations(1),
                              MilliSeconds(index));
        }
        ChoosyPlacement::questions = 0;
        EXPECT_EQ(simulation.Run().outcome, Outcome::Finished) << queue;
        EXPECT_EQ(ChoosyPlacement::questions, JOBS) << queue;
    }
}

} // namespace
} // namespace ns3::dml::test
