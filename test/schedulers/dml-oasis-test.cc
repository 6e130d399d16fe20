// SPDX-License-Identifier: GPL-2.0-only

#include "dml-baseline-case.h"

#include "ns3/dml-cluster.h"
#include "ns3/dml-oasis.h"
#include "ns3/dml-reserved-priority.h"
#include "ns3/dml-resource-ledger.h"

#include <cmath>

namespace ns3::dml::test
{
namespace
{

/// One host of 4 GPUs. A worker does 10 batches in a slot.
const std::string OASIS_KEYS = R"(
hosts: {gpus: 4}
scheduler: oasis
attributes: {"ns3::dml::Oasis::Slot": 10.1s}
jobs:
  - &first
    <<: *unit
    costs: {preempt: 0, resize: 0, migrate: 0}
    iterations: 20
    max_workers: 2
    utility: {kind: step, value: 50, target: 11s}
)";

TEST(Oasis, GrowsAJobWhenAnotherIsBookedToEnd)
{
    const Results results = RunBaseline(1, OASIS_KEYS + R"(
  - {<<: *first, iterations: 60, max_workers: 4, utility: {kind: step, value: 50, target: 21s}}
)");
    // The first needs 2 workers in slot 0. The other has the 2 left, and needs all 4 in slot 1.
    const std::vector<Placement> placements = ListPlacements(results, 1);
    ASSERT_EQ(placements.size(), 2U);
    EXPECT_EQ(placements[0].workers.size(), 2U);
    EXPECT_EQ(placements[1].workers.size(), 4U);
    EXPECT_NEAR(SecondsOf(results.jobs[0].finish), 10, 1e-3);
    EXPECT_NEAR(SecondsOf(results.jobs[1].finish), 20.1, 1e-3);
    EXPECT_EQ(results.jobs[1].plannedFinish, MilliSeconds(20'200));
    EXPECT_EQ(results.jobs[1].plannedUtility, 50);
}

TEST(Oasis, RejectsAJobThatIsNotWorthItsPrice)
{
    // U is 50 a GPU. For a job of one worker-slot that is worth v, L is v x Floor / 4 eta, and eta
    // is 300 x (4 GPUs + 64 CPUs + 274.9 GB + 100 Gb/s). With half booked it pays sqrt(L U), which
    // is below v if v is above 50 x Floor / 4 eta = 9.4e-7.
    const auto offer = [](const std::string& value) {
        return RunBaseline(1,
                           OASIS_KEYS + "  - {<<: *first, iterations: 10, utility: {kind: step, " +
                               "target: 11s, value: " + value + "}}",
                           {"attributes.ns3::dml::Oasis::Floor=0.01",
                            "attributes.ns3::dml::Oasis::LowestPrice=bound"})
            .jobs[1]
            .status;
    };
    EXPECT_EQ(offer("9.3e-7"), JobStatus::Rejected);
    EXPECT_EQ(offer("9.5e-7"), JobStatus::Finished);
}

TEST(Oasis, PricesAnEmptyHostByTheDemandSoFar)
{
    // In two slots, 50 has arrived with work for a quarter of the GPUs. So L is a sixteenth of
    // 25 x 1/4, over 4 GPUs, which is 0.098.
    const auto offer = [](const std::string& value) {
        return RunBaseline(1,
                           OASIS_KEYS + "  - {<<: *first, iterations: 10, arrival: 10.1s, " +
                               "utility: {kind: step, target: 11s, value: " + value + "}}")
            .jobs[1]
            .status;
    };
    EXPECT_EQ(offer("0.096"), JobStatus::Rejected);
    EXPECT_EQ(offer("0.1"), JobStatus::Finished);
}

TEST(Oasis, AdmitsABatchOfLongJobsThatAllFit)
{
    const std::string job = "  - {<<: *first, iterations: 1000, max_workers: 1, "
                            "utility: {kind: step, value: 50, target: 2000s}}\n";
    const Results results = RunBaseline(4, OASIS_KEYS + job + job + job + job);
    for (const JobResult& result : results.jobs)
    {
        EXPECT_EQ(result.status, JobStatus::Finished);
    }
}

TEST(Oasis, BooksFromTheNextBoundaryAndNotBeyondTheEnd)
{
    std::vector<std::string> late{"jobs.0.arrival=1s", "jobs.0.utility.target=100s"};
    EXPECT_NEAR(SecondsOf(RunBaseline(1, OASIS_KEYS, late).jobs[0].start), 10.1, 1e-9);
    late.emplace_back("attributes.ns3::dml::Oasis::End=20s");
    EXPECT_EQ(RunBaseline(1, OASIS_KEYS, late).jobs[0].status, JobStatus::Rejected);
}

TEST(Oasis, AJobThatOutlastsItsBookingFinishesAtItsRealUtility)
{
    // Its batches take 2 s, so the slot that was booked does half of them.
    const Results results = RunBaseline(1,
                                        OASIS_KEYS,
                                        {"jobs.0.straggler={slowdown: 2, worker: 0}",
                                         "jobs.0.utility={kind: linear, value: 50, target: 0s, "
                                         "scale: 100s}",
                                         "jobs.0.max_workers=1",
                                         "jobs.0.iterations=10"});
    EXPECT_EQ(results.jobs[0].plannedFinish, MilliSeconds(10'100));
    EXPECT_NEAR(SecondsOf(results.jobs[0].finish), 20, 1e-3);
    EXPECT_NEAR(results.jobs[0].utility.value_or(0), 50 * (1 - 0.2), 1e-3);
}

TEST(Oasis, FreesTheSlotsOfAJobThatConvergesEarly)
{
    const Results results = RunBaseline(1, OASIS_KEYS + R"(
  - {<<: *first, iterations: null, epochs: 100, iterations_per_epoch: 1, workers: 4, max_workers: 4,
     arrival: 10.1s, utility: {kind: step, value: 50, target: 102s},
     loss: {kind: inverse, a: 1, b: 1, c: 0}, converge: {target: 0.2}}
  - {<<: *first, arrival: 20.2s}
)");
    // It booked every GPU for ten slots, and left in the first.
    EXPECT_EQ(results.jobs[1].plannedFinish, MilliSeconds(111'100));
    EXPECT_NEAR(SecondsOf(results.jobs[2].finish), 30.2, 1e-3);
}

TEST(Oasis, SaysWhyAJobCannotBeBooked)
{
    const WarningLog log;
    RunBaseline(1, OASIS_KEYS, {"jobs.0.costs.resize=10s"});
    RunBaseline(1, OASIS_KEYS, {"jobs.0.iterations=6001"});
    EXPECT_THAT(log.messages,
                testing::ElementsAre(testing::HasSubstr("longer than ns3::dml::Oasis::Slot"),
                                     testing::HasSubstr("needs 301 slots")));
    EXPECT_THAT([] { RunBaseline(1, OASIS_KEYS, {"jobs.0.hosts=[0]"}); }, FailsWith("by hand"));
}

TEST(Oasis, AReservedWorkerTakesThePapersTimeForABatch)
{
    // 1 s, and 1 Gb each way at 2 Gb/s, however many servers there are.
    const Results results = RunBaseline(4, R"(
scheduler: {priority: reserved}
jobs:
  - {<<: *unit, model: {gradient: 125MB, compute: 1s}, iterations: 3, sync: ps-async,
     bandwidth_per_worker: 2Gbps, hosts: [0], server_hosts: [1, 2, 3]}
)");
    EXPECT_NEAR(SecondsOf(results.jobs[0].finish), 3 * (1 + 2 * 0.5), 1e-3);
}

TEST(Oasis, PlansWithTheBytesThatAreSent)
{
    // A quarter of 1 Gb each way at 0.5 Gb/s makes a batch 2 s long, so that 5 fit in a slot.
    const Results results = RunBaseline(2, R"(
scheduler: oasis
attributes: {"ns3::dml::Oasis::Slot": 10.1s}
jobs:
  - {<<: *unit, model: {gradient: 125MB, compute: 1s}, iterations: 15, sync: ps-async,
     bandwidth_per_worker: 0.5Gbps, servers_on: apart, compression: {kind: quantize, bits: 8},
     costs: {preempt: 0, resize: 0, migrate: 0}}
)");
    EXPECT_EQ(results.jobs[0].plannedFinish, MilliSeconds(30'300));
    EXPECT_NEAR(SecondsOf(results.jobs[0].finish), 30, 0.3);
}

/// Adds up all bookings after each decision, apart from the calendar that OASiS keeps.
class AuditedOasis : public Oasis
{
  public:
    QueueDecision Admit(const ClusterView& view) override
    {
        QueueDecision decision = Oasis::Admit(view);
        for (const Promise& promise : decision.promises)
        {
            m_admitted.push_back(promise.job);
        }
        std::map<std::pair<uint64_t, NodeId>, Resources> booked;
        for (const JobId id : m_admitted)
        {
            const JobState& job = view.GetJob(id);
            for (const auto& [slot, tasks] : GetBookings(id))
            {
                EXPECT_LE(tasks.workers.size(), job.GetMaxWorkers());
                EXPECT_LE(tasks.servers.size(), tasks.workers.size());
                EXPECT_LE(tasks.workers.size() * job.spec.workerDemand.bandwidth,
                          tasks.servers.size() * job.spec.serverDemand.bandwidth);
                for (const auto& [host, need] : detail::SumNeeds(job.spec, tasks))
                {
                    Resources& sum = booked[{slot, host}];
                    detail::AddResources(sum, need);
                    EXPECT_GT(detail::CountRoom(view.GetCapacity(host), sum), 0U);
                    fullHosts += sum.gpus == 8 ? 1 : 0;
                }
            }
        }
        return decision;
    }

    int fullHosts = 0;

  private:
    std::vector<JobId> m_admitted;
};

TEST(Oasis, NeverOverbooksAndKeepsItsPromisesWithoutContention)
{
    for (uint32_t stream = 0; stream < 6; ++stream)
    {
        Topology topology = Star().Hosts(6).Rate("35Gbps");
        topology.SetHosts({{8, 48, 200'000'000'000}});
        Simulation simulation(topology);
        NetworkConfig network;
        network.transport = "fluid";
        network.overhead = 0;
        simulation.SetNetwork(network);
        const auto oasis = CreateObject<AuditedOasis>();
        oasis->SetAttribute("Slot", TimeValue(Hours(1)));
        oasis->SetAttribute("End", TimeValue(Hours(20)));
        const auto cluster =
            CreateObject<Cluster>(simulation.GetTransport(),
                                  Policies{oasis, oasis, CreateObject<ReservedPriority>()});
        for (JobArrival& arrival : OasisArrivals{30, 10, Hours(1), 8, 0.5, 2}.Draw(stream))
        {
            // Servers then compete with workers for the same hosts.
            arrival.job.ServersOn(static_cast<ServerSite>(stream % 3));
            cluster->Submit(arrival.job, arrival.time);
        }
        Simulator::Run();

        int finished = 0;
        for (JobId id = 0; id < cluster->GetJobCount(); ++id)
        {
            const JobState& job = cluster->GetJob(id);
            EXPECT_EQ(job.finish.has_value(), job.plannedFinish.has_value());
            EXPECT_LE(job.finish, job.plannedFinish);
            finished += job.finish ? 1 : 0;
        }
        EXPECT_THAT(finished, testing::AllOf(testing::Gt(5), testing::Lt(30)));
        EXPECT_GT(oasis->fullHosts, 0);
    }
}

TEST(OasisArrivals, FollowThePapersRangesAtAnySlot)
{
    const std::vector<JobArrival> hourly = OasisArrivals{4000, 50, Hours(1)}.Draw();
    const std::vector<JobArrival> brief = OasisArrivals{4000, 50, Seconds(1)}.Draw();
    std::map<std::string, double> means;
    for (size_t i = 0; i < hourly.size(); ++i)
    {
        const JobSpec& job = hourly[i].job.GetSpec();
        const double batch =
            job.model.compute.GetSeconds() + 16.0 * static_cast<double>(job.model.gradientBytes) /
                                                 static_cast<double>(job.workerDemand.bandwidth);
        ASSERT_NEAR(batch, 3600 / 10.3, 1e-3);
        ASSERT_EQ(job.iterations, brief[i].job.GetSpec().iterations);
        ASSERT_EQ(hourly[i].time, brief[i].time * 3600);
        const Utility utility = job.options->utility.value_or(Utility{});
        const bool isConstant = utility.shape == Utility::Shape::Constant;
        means["arrival"] += hourly[i].time.GetHours() / 4000;
        means["chunks"] += job.options->maxWorkers / 4000.0;
        means["constant"] += isConstant ? 1 / 4000.0 : 0;
        means["steep"] += !isConstant && utility.scale < Minutes(16) ? 1 / 4000.0 : 0;
        means["slots"] +=
            static_cast<double>(job.iterations * job.workers) / 10 / job.options->maxWorkers / 4000;
    }
    EXPECT_THAT(means["arrival"], IsWithin(0.03, 24.5));
    EXPECT_THAT(means["chunks"], IsWithin(0.03, 52.5));
    EXPECT_NEAR(means["constant"], 0.1, 0.02);
    EXPECT_NEAR(means["steep"], 0.35, 0.03);
    // E M (tau + 2 e / b), where the mean of 1 / b is ln(50) / 4.9 Gb/s.
    const double exchange = 16 * 302.5e6 * std::log(50) / 4.9e9 / 3600;
    EXPECT_THAT(means["slots"], IsWithin(0.07, 125 * 55 * (5.05e-4 + exchange)));
}

TEST(OasisArrivals, RefusesFiguresThatMakeNoSense)
{
    for (const std::string key :
         {"count", "slots", "slot", "most_workers", "work", "batches_per_slot"})
    {
        EXPECT_THAT(
            [&] {
                ParseScenario("topology: {kind: star, hosts: 2}\narrivals: {kind: oasis, count: 1}",
                              "test.yaml",
                              {"arrivals." + key + "=0"});
            },
            FailsWith("arrivals." + key));
    }
}

} // namespace
} // namespace ns3::dml::test
