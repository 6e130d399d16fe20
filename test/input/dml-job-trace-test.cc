// SPDX-License-Identifier: GPL-2.0-only

#include "dml-test-support.h"

#include "ns3/dml-job-trace.h"

namespace ns3::dml::test
{
namespace
{

constexpr const char* TRACE_HEADER = "job_id,num_gpu,submit_time,iterations,model_name,duration\n";

JobTrace
ReadTraceText(const std::string& text, const TraceOptions& options = {})
{
    return ParseJobTrace(text, "t.csv", options);
}

JobTrace
ReadTraceRows(const std::string& rows, const TraceOptions& options = {})
{
    return ReadTraceText(TRACE_HEADER + rows, options);
}

} // namespace

TEST(JobTrace, ReadsEachColumn)
{
    const JobTrace trace = ReadTraceRows("\nx,8,30.5,133,vgg11,147\n");
    ASSERT_EQ(trace.jobs.size(), 1U);
    const JobSpec& job = trace.jobs[0].job.GetSpec();
    EXPECT_EQ(job.name, "x");
    EXPECT_EQ(job.workers, 8U);
    EXPECT_EQ(job.iterations, 133U);
    EXPECT_EQ(job.model.gradientBytes, GetModel("vgg11").gradientBytes);
    EXPECT_EQ(trace.jobs[0].time, MilliSeconds(30'500));
    EXPECT_THAT(trace.lines, testing::ElementsAre(3));
}

TEST(JobTrace, EachSeedDrawsAWindowThatHoldsAJob)
{
    // From 100 s on, windows of 50 s hold `b` for 20 s of starts, `c` for 50, and `d` for 10 more.
    const std::string rows = "a,1,0,1,vgg11,1\nb,1,120,1,vgg11,1\nc,1,500,1,vgg11,1\n"
                             "d,1,510,1,vgg11,1\ne,1,2000,1,vgg11,1\n";
    TraceOptions options;
    options.from = "100s";
    options.until = "1000s";
    options.window = Seconds(50);
    std::map<std::string, double> shares;
    for (uint64_t seed = 1; seed <= 2000; ++seed)
    {
        options.seed = seed;
        std::string names;
        for (const JobArrival& arrival : ReadTraceRows(rows, options).jobs)
        {
            names += arrival.job.GetSpec().name;
            EXPECT_LT(arrival.time, Seconds(50));
        }
        shares[names] += 1.0 / 2000;
    }
    const auto share = [](const char* names, double seconds) {
        return testing::Pair(names, testing::DoubleNear(seconds / 80, 0.03));
    };
    EXPECT_THAT(
        shares,
        testing::ElementsAre(share("b", 20), share("c", 10), share("cd", 40), share("d", 10)));
    EXPECT_EQ(ReadTraceRows(rows, options).jobs[0].time, ReadTraceRows(rows, options).jobs[0].time);

    options.window = Seconds(901);
    EXPECT_THAT([&] { ReadTraceRows(rows, options); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("is longer than")));
}

TEST(JobTrace, TakesCommunicationOutOfEachRowsDuration)
{
    // With 10% of the link for headers, a ring of n exchanges for 2 (n - 1) / n x 1 s.
    const Topology topology = Star().Hosts(8).Rate("10Gbps");
    TraceOptions options;
    options.topology = &topology;
    options.network.payload = 900;
    options.network.overhead = 100;
    options.defaultModel = ModelProfile{"large", 1'125'000'000, MilliSeconds(500)};
    options.maxIterations = 70;
    const auto read = [&options] {
        std::vector<std::pair<uint64_t, double>> jobs;
        for (const JobArrival& arrival :
             ReadTraceRows("0,1,0,100,,10\n1,2,0,100,,300\n2,4,0,100,,200\n3,4,0,100,,120\n",
                           options)
                 .jobs)
        {
            const JobSpec& job = arrival.job.GetSpec();
            jobs.emplace_back(job.iterations, job.model.compute.GetSeconds());
        }
        return jobs;
    };
    const auto is = [](uint64_t iterations, double compute) {
        return testing::Pair(iterations, IsWithin(1e-3, compute));
    };
    const WarningLog warnings;
    // The last row leaves 1.2 s for an exchange of 1.5 s, so 120 s hold 60 iterations of 2 s.
    EXPECT_THAT(read(), testing::ElementsAre(is(70, 0.1), is(70, 2), is(70, 0.5), is(60, 0.5)));
    EXPECT_THAT(warnings.messages, testing::ElementsAre(testing::HasSubstr("duration of 1 jobs")));

    options.topology = nullptr;
    EXPECT_THAT(read(), testing::ElementsAre(is(70, 0.1), is(70, 3), is(70, 2), is(70, 1.2)));
    EXPECT_THAT(warnings.messages.back(), testing::HasSubstr("communication is not taken out"));

    options.useTraceCompute = false;
    EXPECT_THAT(read(), testing::Each(is(70, 0.5)));
}

TEST(JobTrace, AppliesItsOptions)
{
    TraceOptions options;
    options.defaults.name = "t-";
    options.defaults.gpusPerWorker = 4;
    options.maxIterations = 3;
    options.loadFactor = 100;
    options.start = Seconds(1);
    const JobArrival arrival = ReadTraceRows("7,8,50,133,vgg11,147\n", options).jobs.at(0);
    EXPECT_EQ(arrival.job.GetSpec().name, "t-7");
    EXPECT_EQ(arrival.job.GetSpec().workers, 2U);
    EXPECT_EQ(arrival.job.GetSpec().iterations, 3U);
    EXPECT_EQ(arrival.time, MilliSeconds(1500));
}

TEST(JobTrace, WarnsOnceOfModelsThatTheDefaultStandsInFor)
{
    const WarningLog warnings;
    TraceOptions options;
    options.defaultModel = GetModel("resnet18");
    const JobTrace trace = ReadTraceRows("0,1,0,1,mine,1\n1,1,0,1,mine,1\n", options);
    EXPECT_EQ(trace.jobs[1].job.GetSpec().model.name, "resnet18");
    EXPECT_THAT(warnings.messages, testing::ElementsAre(testing::HasSubstr("'mine'")));
}

TEST(JobTrace, RefusesBadRows)
{
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "t.csv:1: the trace holds no jobs"},
        {"0,1000001,0,1,vgg16,1", "t.csv:2: num_gpu: is above the limit"},
        {"0,1,0,1,vgg16,1\nTotal,1,0,1,,1", "t.csv:3: 'Total' seems to begin a row of totals"},
        {"0,1,,1,vgg16,1", "t.csv:2: submit_time: the cell is empty"},
        {"0,1,-5,1,vgg16,1", "t.csv:2: submit_time: '-5' is negative"},
        {"0,1,0,0,vgg16,1", "t.csv:2: iterations:"},
        {"0,1,0,1,,1", "t.csv:2: model_name: the cell is empty"},
        {"0,1,0,1,resnet5,1", "t.csv:2: model_name: unknown model 'resnet5'"},
        {"0,1,0,1,vgg16,n/a", "t.csv:2: duration:"}};
    for (const auto& fault : cases)
    {
        EXPECT_THAT([&] { ReadTraceRows(fault.first); }, FailsWith(fault.second));
    }
}

TEST(JobTrace, RefusesHeadersThatItWouldMisread)
{
    TraceOptions options;
    options.defaultModel = GetModel("resnet18");
    const std::vector<std::pair<std::string, std::string>> cases{
        {"iteration_time", "say `format: muri` for times in milliseconds, or `format: tiresias`"},
        {"duration_ms", "duration: the header has no such column, but has 'duration_ms'"},
        {"duration (slots)", "'slots' is none of the units"},
        {"model", "model_name: the header has no such column, but has 'model'"}};
    for (const auto& fault : cases)
    {
        const std::string text = "num_gpu,submit_time,iterations," + fault.first + "\n1,0,1,1\n";
        EXPECT_THAT([&] { ReadTraceText(text, options); }, FailsWith(fault.second));
    }
}

TEST(JobTrace, TakesAUnitFromTheCellOrTheHeader)
{
    const JobTrace trace =
        ReadTraceText("num_gpu;Submit time [min];iterations;model_name;Duration (ms)\n"
                      "1;1,5;10;vgg16;70\n1;2,5 h;10;vgg16;1s\n");
    EXPECT_EQ(trace.jobs.at(0).time, Seconds(90));
    EXPECT_EQ(trace.jobs.at(0).job.GetSpec().model.compute, MilliSeconds(7));
    EXPECT_EQ(trace.jobs.at(1).time, Seconds(9000));
    EXPECT_EQ(trace.jobs.at(1).job.GetSpec().model.compute, MilliSeconds(100));
    EXPECT_THAT(trace.description, testing::HasSubstr("submit_time in min; duration in ms"));
}

TEST(JobTrace, AsksForTheDecimalMark)
{
    const std::string rows = "0,2,\"1,234\",1,vgg16,1\n";
    EXPECT_THAT([&] { ReadTraceRows(rows); },
                FailsWith("t.csv:2: submit_time: '1,234' could be a decimal or a number in "
                          "thousands; say `decimal_mark: point` or"));
    TraceOptions options;
    options.decimalMark = "point";
    EXPECT_EQ(ReadTraceRows(rows, options).jobs.at(0).time, Seconds(1234));
    EXPECT_EQ(ReadTraceRows("0,2,0,5.000,vgg16,1", options).jobs.at(0).job.GetSpec().iterations,
              5U);
    options.decimalMark = "comma";
    EXPECT_EQ(ReadTraceRows(rows, options).jobs.at(0).time, MilliSeconds(1234));
    EXPECT_EQ(ReadTraceRows("0,2,0,5.000,vgg16,1", options).jobs.at(0).job.GetSpec().iterations,
              5000U);
}

TEST(JobTrace, ReadsMuriInMilliseconds)
{
    const std::string text = "job_id,num_gpu,submit_time,iterations,model_name,duration,iteration_"
                             "time,resource_time_0,resource_time_1,resource_time_2,priority\n"
                             "0,8,1500,10,vgg16,9000,900,600,200,100,1\n"
                             "1,8,2000,10,vgg16,5000,500,1,400,300,1\n";
    const JobTrace trace = ReadTraceText(text);
    EXPECT_EQ(trace.jobs.at(0).time, MilliSeconds(1500));
    EXPECT_EQ(trace.jobs.at(0).job.GetSpec().model.compute, MilliSeconds(900 - 100));
    EXPECT_EQ(trace.jobs.at(1).job.GetSpec().model.compute, MilliSeconds(400));
    EXPECT_FALSE(trace.jobs.at(0).job.GetSpec().priority);
    EXPECT_THAT(trace.description, testing::ContainsRegex("muri format; .*submit_time in ms"));

    TraceOptions options;
    options.gpuTimeOnly = true;
    EXPECT_EQ(ReadTraceText(text, options).jobs.at(0).job.GetSpec().model.compute,
              MilliSeconds(200));
    const WarningLog warnings;
    options = {};
    options.format = "tiresias";
    options.useTraceCompute = false;
    EXPECT_EQ(ReadTraceText(text, options).jobs.at(0).time, Seconds(1500));
    EXPECT_THAT(warnings.messages, testing::ElementsAre(testing::HasSubstr("columns of muri")));
}

TEST(JobTrace, ReadsBothLayoutsOfGavel)
{
    for (const char* text :
         {"ResNet-50 (batch size 64)\tcd a && b -x 1,2\t--steps\t1\t101\t7.500000\t4\n",
          "My jobs\n\nResNet-50 (batch size 64)\tb\tdir\t-n\t1\t101\t4\t1\t-1.000000\t7.5\t\r\n",
          "ResNet-50;b;-n;1,0;101,0;7,5;4,0"})
    {
        const JobTrace trace = ParseJobTrace(text, "t");
        ASSERT_EQ(trace.jobs.size(), 1U);
        const JobSpec& job = trace.jobs[0].job.GetSpec();
        EXPECT_EQ(job.model.name, "resnet50");
        EXPECT_EQ(job.workers, 4U);
        EXPECT_EQ(job.iterations, 26U);
        EXPECT_EQ(trace.jobs[0].time, MilliSeconds(7500));
    }
}

TEST(JobTrace, RefusesWhatIsNoTrace)
{
    const std::string gavel = "VGG-16\tb\t-n\t1\t10\t0\t1\n";
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "t:1: this is no job trace of a known format"},
        {"a,b,c,d,e,f,g\n1,2,3,4,5,6,7\n", "t:1: this is no job trace"},
        {"VGG-16\tb\t1\t10\t0\t1\n" + gavel, "t:1: a row of a Gavel trace has 7 or 10 fields"},
        {gavel + "VGG-16\tb\t-n\t1\t10\t0\n", "t:2: the row has 6 fields, but the first has 7"},
        {"gpu_num,duration\n1,1\n", "t:1: submit_time: the header has no such column"},
        {"workers,model\n1,vgg16\n", "t:1: a table of job keys can be read only as"}};
    for (const auto& fault : cases)
    {
        EXPECT_THAT([&] { ParseJobTrace(fault.first, "t"); }, FailsWith(fault.second));
    }
}

} // namespace ns3::dml::test
