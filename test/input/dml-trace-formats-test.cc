// SPDX-License-Identifier: GPL-2.0-only

#include "../record/dml-record-test-support.h"

#include "ns3/dml-job-trace.h"

#include <boost/algorithm/string/replace.hpp>

namespace ns3::dml::test
{

using testing::ElementsAre;
using testing::HasSubstr;

/// The rows are made up, in the published files' layouts.
class TraceFormats : public RecordedRun
{
  protected:
    /// The default model only computes, for a second, so a job's iterations are its duration.
    TraceFormats()
    {
        m_options.topology = &m_topology;
        m_options.defaultModel = ModelProfile{"second", 0, Seconds(1)};
    }

    /// Each job as "name model GPUs x iterations at arrival", and "due deadline" if it has one.
    std::vector<std::string> Read(const std::string& text, const std::string& format)
    {
        const JobTrace trace = ParseJobTrace(text, "t", m_options);
        m_note = trace.description;
        EXPECT_THAT(m_note, testing::StartsWith("t: " + format + " format"));
        std::vector<std::string> jobs;
        for (const auto& [built, time] : trace.jobs)
        {
            const JobSpec& job = built.GetSpec();
            jobs.push_back(detail::Concat(
                job.name,
                ' ',
                job.model.name,
                ' ',
                job.workers,
                'x',
                job.iterations,
                " at ",
                time.GetSeconds(),
                job.deadline ? detail::Concat(" due ", job.deadline->GetSeconds()) : ""));
        }
        return jobs;
    }

    WarningLog m_warnings;
    Topology m_topology = Star().Hosts(4).Gpus(8);
    TraceOptions m_options;
    std::string m_note;
};

TEST_F(TraceFormats, AJobThatRunsAloneTakesItsRowsDuration)
{
    m_folder.Write("t.csv",
                   "job_id,num_gpu,submit_time,iterations,model_name,duration\n"
                   "one,1,0,80,resnet101,0.4\nlong,4,100,30,resnet101,16\nsolo,1,200,5,bert,60\n"
                   "short,4,300,5,bert,15\nwide,8,400,20,vgg16,24\nunfit,8,500,1000,vgg16,20\n");
    for (const char* keys : {"", ", overlap: true", ", sync: ps, servers: 1"})
    {
        Run(detail::Concat("topology: {kind: star, hosts: 4, rate: 25Gbps}\nhosts: {gpus: 4}\n"
                           "network: {transport: fluid}\ntrace: {file: t.csv",
                           keys,
                           '}'));
        const std::map<std::string, double> durations{{"long", 16},
                                                      {"solo", 60},
                                                      {"short", 15},
                                                      {"wide", 24},
                                                      {"unfit", 20}};
        size_t checked = 0;
        for (const Row& job : ReadTable("jobs.csv"))
        {
            if (const auto duration = durations.find(job.at("name")); duration != durations.end())
            {
                EXPECT_THAT(std::stod(job.at("jct_s")), IsWithin(0.05, duration->second))
                    << duration->first << keys;
                ++checked;
            }
        }
        EXPECT_EQ(checked, durations.size());
    }
}

TEST_F(TraceFormats, ElasticFlowsDeadlinesAreOnTheTracesClock)
{
    EXPECT_THAT(
        Read("job_id,submit_time,iteration,model_name,ddl,batch_size,num_gpu,duration,best_effort\n"
             "0,100,200,resnet50,600,64,1,40,0\n1,150,300,vgg16,1050,128,4,90,0\n2,160,9,vgg16,170,"
             "8,1,9,1\n",
             "elasticflow"),
        ElementsAre("0 resnet50 1x200 at 100 due 500",
                    "1 vgg16 4x300 at 150 due 900",
                    "2 vgg16 1x9 at 160"));
    const std::string header =
        "job_id,submission_time,num_iteration,model_name,deadline,num_gpu,duration\n";
    EXPECT_THAT(Read(header + "a,7,20,bert,50,2,30\n", "elasticflow"),
                ElementsAre("a bert_base 2x20 at 7 due 43"));
    EXPECT_THAT([&] { Read(header + "a,70,20,bert,50,2,30\n", ""); },
                FailsWith("t:2: deadline: '50' is not after the submission"));
    EXPECT_THAT(Read("job_id,submission_time,duration,num_gpu\na,7,30,2\nb,8,0,2\n", "elasticflow"),
                ElementsAre("a second 2x30 at 7"));
}

TEST_F(TraceFormats, ChronusHasDurationsAndDeadlinesFromSubmission)
{
    EXPECT_THAT(
        Read("job_id,num_gpu,submit_time,iterations,model_name,duration,expect_time_list,best_"
             "effort\n"
             "0,4,500,9999,m,30,45,0\n1,1,600,9999,m,20,25-30-40,0\n2,1,700,9999,m,10,700,1\n",
             "chronus"),
        ElementsAre("0 second 4x30 at 500 due 45",
                    "1 second 1x20 at 600 due 25",
                    "2 second 1x10 at 700"));
}

TEST_F(TraceFormats, AlibabasJobsHaveInstancesAndSharesOfGpus)
{
    const std::string pai =
        "job_id,num_inst,submit_time,num_cpu,num_gpu,gpu_type,duration,user\n"
        "0,4,0,24,4.0,V100,100,u\n1,1,5,6,0.5,T4,50,u\n2,3,6,6,0.25,T4,9,u\n3,2,7,6,0.0,CPU,9,u\n";
    EXPECT_THAT(Read(pai, "pai"),
                ElementsAre("0 second 16x100 at 0", "1 second 1x50 at 5", "2 second 3x9 at 6"));
    m_options.minGpus = 4;
    EXPECT_THAT(Read(pai, "pai"), ElementsAre("0 second 16x100 at 0"));
    EXPECT_THAT(m_note, testing::ContainsRegex("rounded up: 2.*1 without a GPU, 2 below min_gpus"));
    m_options.minGpus = 1;

    EXPECT_THAT(Read("job_name,gpu_request,worker_num,submit_time,duration\nj,2,3,4,5\n", "gfs"),
                ElementsAre("j second 6x5 at 4"));
    EXPECT_THAT(
        Read("name,num_gpu,gpu_milli,pod_phase,creation_time,deletion_time,scheduled_time\n"
             "p,1,300,Running,10,100,40\nq,8,1000,Failed,20,25,20\nr,1,1000,Pending,30,90,\n",
             "fgd"),
        ElementsAre("p second 1x60 at 10", "q second 8x5 at 20"));
    EXPECT_THAT(m_note, testing::ContainsRegex("rounded up: 1.*1 without a running time"));
    EXPECT_THAT(
        Read(
            ",job_name,norm_job_submit_time,ddl,A100,V100\n0,a,0,inf,5.0,8.0\n1,b,3,40.0,6.0,9.0\n",
            "hydra"),
        ElementsAre("a second 1x8 at 0", "b second 1x9 at 3 due 37"));
}

TEST_F(TraceFormats, PolluxsApplicationsHaveTheirIterations)
{
    // An epoch of CIFAR-10 is 50,000 images, and Pollux trains for 100.
    const std::string header = "name,time,application,num_replicas,batch_size\n";
    EXPECT_THAT(Read(header + "c,7.5,cifar10,6,128\n", "pollux"),
                ElementsAre("c resnet18 6x39062 at 7.5"));
    EXPECT_THAT([&] { Read(header + "c,0,cifar10,6,100\n", ""); },
                FailsWith("t:2: batch_size: Pollux measured cifar10 at 128 and"));
    EXPECT_THAT([&] { Read(header + "c,0,mine,6,100\n", ""); },
                FailsWith("t:2: application: 'mine' is none of"));
    m_options.defaults.iterations = 3;
    EXPECT_THAT(Read(header + "c,0,mine,6,100\n", "pollux"), ElementsAre("c second 6x3 at 0"));
}

TEST_F(TraceFormats, RubickAndLucidNameTheirModels)
{
    EXPECT_THAT(Read("name,submission_time,duration,application,num_gpus,exec_plan,steps\ng,9,70.5,"
                     "gpt2,4,zero-dp,30\n",
                     "rubick"),
                ElementsAre("g gpt2 4x30 at 9"));
    EXPECT_THAT(Read("job_id,vc,gpu_num,submit_time,duration,model,amp\n1,v,1,2020-04-01 "
                     "00:00:00,68,ResNet18,0\n",
                     "lucid"),
                ElementsAre("1 resnet18 1x1000 at 0"));
}

TEST_F(TraceFormats, FilesWithoutAHeaderGoByTheirFields)
{
    EXPECT_THAT(Read("ResNet-18 (batch size 32)\tb -x "
                     "1\tdir\t--num_steps\t1\t101\t2\tgns\t1\t-1.000000\t640\t12\n",
                     "shockwave"),
                ElementsAre("0 resnet18 2x51 at 12"));
    EXPECT_THAT(m_note, HasSubstr("compute times of 1 from durations"));
    const std::string synergy = "a;b,res50,.5,300,4\n1,gnmt,2,40,1\n";
    EXPECT_THAT([&] { Read(synergy, ""); }, FailsWith("`format: synergy`"));
    m_options.format = "synergy";
    EXPECT_THAT(Read(synergy, "synergy"),
                ElementsAre("a;b resnet50 4x300 at 0.5", "1 gnmt 1x40 at 2"));
}

TEST_F(TraceFormats, ADurationMayBeWrittenAsOnAClock)
{
    const std::string header = "job_id|submit_time|duration|gpu_num|state\n";
    EXPECT_THAT(Read(header + "71|2024-03-01T09:00:00|00:05:00|2|COMPLETED\n72|2024-03-01T09:10:00|"
                              "1-02:00:00|8|TIMEOUT\n"
                              "73|2024-03-01T09:20:00|2 days, 0:00:07|8|TIMEOUT\n",
                     "helios"),
                ElementsAre("71 second 2x300 at 0",
                            "72 second 8x93600 at 600",
                            "73 second 8x172807 at 1200"));
    for (const char* time : {"05:00", "00:61:00", "-1:00:00"})
    {
        EXPECT_THAT([&] { Read(header + "1|2024-03-01|" + time + "|1|x", ""); },
                    FailsWith("with colons, write [D-]HH:MM:SS"));
    }
}

TEST_F(TraceFormats, SacctGivesTheSameJobsInEachOfItsForms)
{
    const std::string parsable =
        "JobID|Submit|Start|End|Elapsed|AllocTRES|State\n"
        "71|2024-03-01T09:00:00|2024-03-01T09:01:00|2024-03-01T09:06:00|00:05:00|cpu=8,gres/"
        "gpu:a100=2,gres/gpu=2,gres/gpumem=9G|COMPLETED\n"
        "71.batch|2024-03-01T09:01:00|2024-03-01T09:01:00|2024-03-01T09:06:00|00:05:00|cpu=8,gres/"
        "gpu=2|COMPLETED\n"
        "72_3|2024-03-01T09:10:00|2024-03-01T10:00:00|2024-03-02T12:00:00|1-02:00:00|gres/"
        "gpu:v100=6,gres/gpu:t4=2|CANCELLED by 1001\n"
        "73|2024-03-01T09:20:00|2024-03-01T10:00:00|2024-03-01T11:00:00|01:00:00|cpu=1,mem=1G|"
        "COMPLETED\n"
        "74|2024-03-01T09:30:00|Unknown|Unknown|00:00:00||PENDING\n";
    const std::string fixed =
        "JobID           JobName              Submit    Elapsed            AllocTRES      State \n"
        "------------ ---------- ------------------- ---------- -------------------- ---------- \n"
        "71           a \"b\", c|d 2024-03-01T09:00:00   00:05:00 cpu=8,gres/gpu=2,me+  COMPLETED "
        "\n"
        "71.extern        extern 2024-03-01T09:01:00   00:05:00 billing=8,cpu=8,gre+  COMPLETED \n"
        "72_3                    2024-03-01T09:10:00 1-02:00:00           gres/gpu=8 CANCELLED+ \n"
        "73                  cpu 2024-03-01T09:20:00   01:00:00         cpu=1,mem=1G  COMPLETED \n"
        "74                 late 2024-03-01T09:30:00   00:00:00                         PENDING \n";
    for (const std::string& text :
         {parsable,
          boost::replace_all_copy(parsable, "\n", "|\n"),
          boost::replace_first_copy(parsable, "Elapsed", "CPUTime"),
          fixed,
          "```\n" + boost::replace_all_copy(fixed, " ", "\xc2\xa0") + "```\n",
          "My jobs\n\n" + boost::replace_all_copy(fixed, " \n", "\r\n")})
    {
        m_options.states = {};
        EXPECT_THAT(Read(text, "slurm"),
                    ElementsAre("71 second 2x300 at 0", "72_3 second 8x93600 at 600"));
        EXPECT_THAT(
            m_note,
            testing::ContainsRegex("steps skipped: 1.*1 without a GPU, 1 without a running time"));
        m_options.states = {"cancelled"};
        EXPECT_THAT(Read(text, "slurm"), ElementsAre("72_3 second 8x93600 at 600"));
    }
    EXPECT_THAT(
        [&] {
            Read(boost::replace_first_copy(fixed, "cpu=8,gres/gpu=2,me+", "cpu=8000,gres/gpu=1+"),
                 "");
        },
        FailsWith("t:3: AllocTRES: sacct has cut"));
    EXPECT_THAT([&] { Read(boost::replace_first_copy(fixed, "72_3        ", "12345678_10+"), ""); },
                FailsWith("t:5: JobID: sacct has cut"));
    m_options.states.clear();
    EXPECT_THAT(Read("JobID|JobName|Submit|Elapsed|AllocTRES\n"
                     "71|\"my job|2024-03-01T09:00:00|00:05:00|gres/gpu=2\n"
                     "72|b|2024-03-01T09:00:00|00:05:00|gres/gpu=2\n"
                     "73|c\"|2024-03-01T09:00:00|00:05:00|gres/gpu=4\n",
                     "slurm"),
                testing::SizeIs(3));
}

TEST_F(TraceFormats, SacctsDefaultColumnsGetTheCommandToRun)
{
    EXPECT_THAT(
        [&] {
            Read("JobID           JobName  Partition    Account  AllocCPUS      State ExitCode \n"
                 "------------ ---------- ---------- ---------- ---------- ---------- -------- \n"
                 "71                train        gpu        lab          8  COMPLETED      0:0 \n",
                 "");
        },
        FailsWith("run `sacct -a -X -P -o JobID,Submit,Elapsed,AllocTRES,State`"));
}

} // namespace ns3::dml::test
