// SPDX-License-Identifier: GPL-2.0-only

#include "dml-figure.h"
#include "dml-test-network.h"

#include "ns3/dml-job-trace.h"

namespace ns3::dml::test
{
namespace
{

TEST(Validation, TheJobWithPriorityRunsAsIfAlone)
{
    const Topology topology = Dumbbell().HostsPerSide(2);
    const Job first = Job("50MB", MilliSeconds(1)).Name("a").Hosts({0, 2}).Iterations(10);
    const Job second = Job("50MB", MilliSeconds(1)).Name("b").Hosts({1, 3}).Iterations(10);
    // As equals, the middle link carries both gradients in each iteration.
    const double shared = 10 * (1 + 1e3 * 2 * CountWireBits(50'000'000) / 100e9);
    for (const std::string algorithm : {"none", "dcqcn"})
    {
        const double alone =
            1e3 * SecondsOf(RunJobs(topology, Using(algorithm), {first}).jobs[0].finish);
        for (const JobResult& job : RunJobs(topology, Using(algorithm), {first, second}).jobs)
        {
            EXPECT_THAT(ReportFigure("shared as equals, " + algorithm + ", ms",
                                     1e3 * SecondsOf(job.finish),
                                     shared),
                        IsWithin(algorithm == "none" ? 0.005 : 0.03, shared));
        }
        const Results ranked =
            RunJobs(topology, Using(algorithm), {Job(first).Priority(0), second});
        EXPECT_THAT(ReportFigure("with priority, " + algorithm + ", ms",
                                 1e3 * SecondsOf(ranked.jobs[0].finish),
                                 alone),
                    IsWithin(0.001, alone));
    }
}

TEST(Validation, PriorityHoldsUnderEveryAlgorithm)
{
    const Topology topology = Dumbbell().HostsPerSide(2);
    const FlowSpec favoured{0, 2, 50'000'000, MilliSeconds(1), 0};
    for (const std::string algorithm : {"dcqcn", "dctcp", "hpcc", "mltcp", "swift", "timely"})
    {
        const double alone = SecondsOf(
            RunFlows(topology, Using(algorithm), {favoured}).flows[0].GetCompletionTime());
        const Results shared = RunFlows(topology, Using(algorithm), {favoured, {1, 3, 80'000'000}});
        EXPECT_THAT(ReportFigure("a flow with priority, " + algorithm + ", s",
                                 SecondsOf(shared.flows[0].GetCompletionTime()),
                                 alone),
                    IsWithin(algorithm == "hpcc" ? 0.015 : 0.001, alone));
    }
}

TEST(Validation, JobsThatShareNothingDoNotAffectEachOther)
{
    // Each has an incast of its own across two racks, so it draws marks and ECMP paths at random.
    const Topology topology = FatTree().K(4);
    const Job left =
        Job("20MB", MilliSeconds(1)).Name("left").Hosts({0, 1, 2}).ServerHosts({3}).Iterations(3);
    const Job right =
        Job("15MB", MilliSeconds(1)).Name("right").Hosts({4, 6, 7}).ServerHosts({5}).Iterations(4);
    const Results together = RunJobs(topology, {}, {right, left});
    for (const Job& job : {left, right})
    {
        const Results alone = RunJobs(topology, {}, {job});
        EXPECT_GT(alone.GetLinkTotals().marks, 0U);
        EXPECT_EQ(together.GetJob(job.GetSpec().name).finish, alone.jobs[0].finish);
    }
}

TEST(Validation, TiresiasTraceRunsToTheEndAsRings)
{
    DML_REQUIRE_DATA(path, "traces/tiresias/60_job.csv");
    TraceOptions options;
    options.maxIterations = 1;
    options.loadFactor = 100;
    const JobTrace trace = ReadJobTrace(path, options);
    Simulation simulation(Star().Hosts(32).Gpus(4));
    simulation.Submit(trace.jobs);
    const Results results = simulation.Run();
    ASSERT_EQ(results.CountJobs(JobStatus::Finished), 60U);
    for (size_t i = 0; i < trace.jobs.size(); ++i)
    {
        // Eight workers fill two hosts, and two of the ring's edges carry 2 x 7/8 of the gradient
        // each.
        const JobSpec& job = trace.jobs[i].job.GetSpec();
        EXPECT_NEAR(results.jobs[i].bytesSent,
                    job.workers == 8 ? 3.5 * job.model.gradientBytes : 0,
                    28);
    }
}

} // namespace
} // namespace ns3::dml::test
