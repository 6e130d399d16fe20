// SPDX-License-Identifier: GPL-2.0-only

#include "dml-test-support.h"

#include "ns3/dml-job-trace.h"
#include "ns3/dml-scenario.h"

namespace ns3::dml::test
{
namespace
{

/// The totals were computed from the files with Python's csv and datetime modules.
struct PublishedTrace
{
    const char* file;
    const char* format;
    size_t jobs;
    uint64_t gpus;
    double arrivalSeconds;
    /// For a trace without iterations, its seconds of running time.
    uint64_t iterations;
};

void
PrintTo(const PublishedTrace& trace, std::ostream* stream)
{
    *stream << trace.file;
}

/// A model that only computes, for a second, stands in for those that are not built in.
JobTrace
ReadPublishedTrace(const std::string& path, TraceOptions options = {})
{
    const WarningLog unknownModels;
    const Topology topology = Star().Hosts(2).Gpus(2);
    options.topology = &topology;
    options.defaultModel = ModelProfile{"second", 0, Seconds(1)};
    return ReadJobTrace(path, options);
}

void
ExpectTraceTotals(const JobTrace& trace, const PublishedTrace& expected)
{
    PublishedTrace sum{};
    for (const JobArrival& arrival : trace.jobs)
    {
        sum.gpus += arrival.job.GetSpec().workers;
        sum.arrivalSeconds += arrival.time.GetSeconds();
        sum.iterations += arrival.job.GetSpec().iterations;
    }
    EXPECT_THAT(trace.description, testing::HasSubstr(std::string(expected.format) + " format"));
    EXPECT_EQ(trace.jobs.size(), expected.jobs);
    EXPECT_EQ(sum.gpus, expected.gpus);
    EXPECT_NEAR(sum.arrivalSeconds, expected.arrivalSeconds, 1e-3);
    EXPECT_EQ(sum.iterations, expected.iterations);
}

double
SumComputeSeconds(const JobTrace& trace)
{
    Time sum;
    for (const JobArrival& arrival : trace.jobs)
    {
        sum += arrival.job.GetSpec().model.compute;
    }
    return sum.GetSeconds();
}

class PublishedTraces : public testing::TestWithParam<PublishedTrace>
{
};

TEST_P(PublishedTraces, HasItsTotals)
{
    DML_REQUIRE_DATA(path, std::string("traces/") + GetParam().file);
    ExpectTraceTotals(ReadPublishedTrace(path), GetParam());
}

TEST_P(PublishedTraces, RunsItsFirstJobsAsItListsThem)
{
    DML_REQUIRE_DATA(path, std::string("traces/") + GetParam().file);
    const WarningLog unknownModels;
    const TemporaryFolder folder;
    const std::string scenario = folder.Write("s.yaml", R"(
topology: {kind: star, hosts: 2}
hosts: {gpus: 64}
trace: {mix: [resnet18, googlenet], limit: 5, max_iterations: 1}
)");
    const Results results =
        LoadScenario(scenario, {"trace.file=" + std::filesystem::absolute(path).string()})
            .simulation.Run();
    ASSERT_EQ(results.CountJobs(JobStatus::Finished), std::min<size_t>(GetParam().jobs, 5));
    const JobTrace listed = ReadPublishedTrace(path);
    for (size_t i = 0; i < results.jobs.size(); ++i)
    {
        EXPECT_EQ(results.jobs[i].arrival, listed.jobs[i].time) << i;
        EXPECT_EQ(results.jobs[i].workers, listed.jobs[i].job.GetSpec().workers) << i;
        EXPECT_EQ(results.jobs[i].iterations, 1U) << i;
    }
}

INSTANTIATE_TEST_SUITE_P(
    Samples,
    PublishedTraces,
    testing::Values(
        PublishedTrace{"tiresias/60_job.csv", "tiresias", 60, 170, 52'710, 43'825},
        PublishedTrace{"muri/cluster_trace.csv", "muri", 400, 3766, 382'228'777, 54'592'698},
        PublishedTrace{"philly/philly.csv.gz",
                       "philly",
                       82'247,
                       107'235,
                       376'409'849'141,
                       1'080'390'950},
        PublishedTrace{"helios/cluster_log.readme-example.csv", "helios", 3, 6, 53, 712'330},
        PublishedTrace{"acme/trace_seren.readme-example.csv", "seren", 2, 16, 336, 2810},
        PublishedTrace{"acme/trace_kalos.readme-example.csv", "kalos", 2, 128, 1664, 78},
        PublishedTrace{"gavel/2869ce.trace", "gavel", 533, 5425, 2'103'354'054, 189'023'130},
        PublishedTrace{"gavel/23dbec.trace", "gavel", 9, 58, 1'304'270, 593'252},
        PublishedTrace{"gavel/artifact_evaluation.trace", "gavel", 15, 18, 0, 283'686}));

TEST(PublishedTrace, AWeekOfPhillysLargeJobs)
{
    DML_REQUIRE_DATA(path, "traces/philly/philly.csv.gz");
    TraceOptions options;
    options.from = "30d";
    options.until = "37d";
    options.minGpus = 8;
    const JobTrace trace = ReadPublishedTrace(path, options);
    ExpectTraceTotals(trace, {"", "philly", 163, 1584, 39'825'256, 19'940'177});
    EXPECT_THAT(trace.description,
                testing::HasSubstr("69054 outside the window, 13030 below min_gpus"));
}

TEST(PublishedTrace, GivesItsOwnComputeTimes)
{
    DML_REQUIRE_DATA(tiresias, "traces/tiresias/60_job.csv");
    EXPECT_NEAR(ReadJobTrace(tiresias).jobs.at(0).job.GetSpec().model.compute.GetSeconds(),
                164.0 / 606,
                1e-9);
    DML_REQUIRE_DATA(muri, "traces/muri/cluster_trace.csv");
    EXPECT_NEAR(SumComputeSeconds(ReadPublishedTrace(muri)), 201.0479, 1e-6);
    TraceOptions options;
    options.gpuTimeOnly = true;
    EXPECT_NEAR(SumComputeSeconds(ReadPublishedTrace(muri, options)), 45.552, 1e-6);
}

} // namespace
} // namespace ns3::dml::test
