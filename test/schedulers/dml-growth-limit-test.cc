// SPDX-License-Identifier: GPL-2.0-only

#include "dml-baseline-case.h"

#include "ns3/dml-collective.h"
#include "ns3/dml-iteration-graph.h"

namespace ns3::dml::test
{
namespace
{

/// It claims so many messages that 750 ranks are within the limit and 751 are not.
class BoastfulCollective : public Collective
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid = TypeId("BoastfulCollective")
                                      .SetParent<Collective>()
                                      .AddConstructor<BoastfulCollective>();
        return tid;
    }

    void Build(CollectivePlan& plan) const override
    {
        plan.Send(0, 1, plan.GetBytes());
    }

    double CountMessages(uint32_t ranks) const override
    {
        return ranks <= 750 ? 1 : detail::IterationGraph::MAX_STEPS;
    }
};

DML_REGISTER(Collective, BoastfulCollective, "boastful");

TEST(GrowthLimit, ARingGrowsOnlyAsFarAsItsIterationCanBeSimulated)
{
    const WarningLog warnings;
    Scenario scenario = ParseScenario(R"(
topology: {kind: star, hosts: 64}
hosts: {gpus: 8}
scheduler: {queue: drf}
jobs:
  - {name: small, model: resnet50, workers: 2, iterations: 10}
  - {name: big, model: resnet50, overlap: true, workers: 8, max_workers: 512, iterations: 100000, arrival: 60s}
)",
                                      "test.yaml");
    const Ptr<Cluster> cluster = scenario.simulation.GetCluster();
    // Each of the 54 layers takes 2 w (w - 1) messages and 7 w other steps: 19,992,258 for 429
    // workers, and 20,085,300 for 430.
    EXPECT_EQ(cluster->GetJob(1).GetMaxWorkers(), 429U);
    EXPECT_THAT(warnings.messages,
                testing::ElementsAre(testing::HasSubstr("'big' can grow to 429 workers")));
}

TEST(GrowthLimit, NoQueueGrowsAJobPastIt)
{
    const WarningLog warnings;
    for (const std::string queue : {"drf", "optimus", "oasis"})
    {
        const Results results = RunBaseline(2,
                                            R"(
hosts: {gpus: 400}
attributes: {ns3::dml::Oasis::Slot: 40s, ns3::dml::Oasis::Horizon: 3}
jobs:
  - {<<: *unit, sync: boastful, overlap: true, max_workers: 800, iterations: 1560,
     costs: {preempt: 0, resize: 0, migrate: 39s},
     utility: {kind: linear, value: 1e6, target: 0s, scale: 1000s}}
)",
                                            {"scheduler.queue=" + queue});
        size_t most = 0;
        for (const Placement& placement : ListPlacements(results, 0))
        {
            most = std::max(most, placement.workers.size());
        }
        // OASiS has one batch a slot, and would need 780 workers to end in two slots, not three.
        EXPECT_LE(most, 750U) << queue;
        EXPECT_GE(most, queue == "oasis" ? 520U : 750U) << queue;
    }
}

} // namespace
} // namespace ns3::dml::test
