// SPDX-License-Identifier: GPL-2.0-only

#include "dml-test-support.h"

#include "ns3/dml-model-file.h"
#include "ns3/dml-scenario.h"
#include "ns3/dml-sections.h"

#include <zlib.h>

namespace ns3::dml::test
{
namespace
{

class ModelSection : public testing::Test
{
  protected:
    void SetUp() override
    {
        m_folder.Write("w.txt", "DATA\n1\nx -1 10 NONE 0 20 NONE 0 30 ALLREDUCE 8000 7\n");
        m_folder.Write("g.txt", "MICRO\n1\nx -1 10 NONE 0 20 NONE 0 30 ALLGATHER 8000 7\n");
    }

    /// @param job The keys of one job.
    detail::NamedModel Read(const std::string& job) const
    {
        const std::string path = m_folder.Write("s.yaml", job);
        const detail::Document source = detail::ReadDocument(path);
        detail::Document resolved;
        detail::Section section(source, resolved, path);
        return detail::ReadModel(section, "model");
    }

    Scenario Load(const std::string& jobs) const
    {
        return LoadScenario(
            m_folder.Write("s.yaml", "topology: {kind: star, hosts: 2}\njobs:\n" + jobs));
    }

    TemporaryFolder m_folder;
};

TEST_F(ModelSection, TakesLayersInline)
{
    const ModelProfile model = Read(R"(model:
  layers:
    - {name: first, gradient: 1MB, forward: 1ms, backward: 2ms}
    - {gradient: 3MB, forward: 4ms, backward: 8ms})")
                                   .profile;
    EXPECT_EQ(model.gradientBytes, 4'000'000U);
    EXPECT_EQ(model.compute, MilliSeconds(15));
    EXPECT_EQ(model.GetLayers().at(0).name, "first");
    EXPECT_EQ(model.GetLayers().at(1).backward, MilliSeconds(8));
}

TEST_F(ModelSection, ScalesTheLayersToTheTotalsGiven)
{
    const ModelProfile faster = Read("model: {base: vgg16, compute: 59ms}").profile;
    EXPECT_EQ(faster.gradientBytes, GetModel("vgg16").gradientBytes);
    EXPECT_THAT(faster.GetLayers().at(1).forward.GetSeconds(),
                IsWithin(1e-5, GetModel("vgg16").GetLayers().at(1).forward.GetSeconds() / 4));
    const Layer layer =
        Read("model: {file: w.txt, compute: 8ms, gradient: 4KB}").profile.GetLayers().at(0);
    EXPECT_EQ(layer.gradientBytes, 4000U);
    EXPECT_EQ(layer.forward, MilliSeconds(2));
    EXPECT_EQ(layer.backward, MilliSeconds(6));
}

TEST_F(ModelSection, AnAllGatherJoinsEveryWorkersPiece)
{
    EXPECT_EQ(Read("model: {file: g.txt}\nworkers: 4").sync, "all-gather");
    EXPECT_EQ(Read("model: {file: g.txt}\nworkers: 4").profile.gradientBytes, 32'000U);
    EXPECT_EQ(Read("model: {file: g.txt}\nhosts: [0, 1]").profile.gradientBytes, 16'000U);
    EXPECT_EQ(Read("model: {file: g.txt, gradient: 1KB}").profile.gradientBytes, 1000U);
}

TEST_F(ModelSection, AnAllGatherInATableOfJobsFollowsEachRowsWorkers)
{
    m_folder.Write("t.csv",
                   "name,arrival,workers,iterations,model.file\na,0,2,1,g.txt\nb,0,3,1,g.txt\n");
    const Results results =
        LoadScenario(
            m_folder.Write("s.yaml",
                           "topology: {kind: star, hosts: 5}\ntrace: {file: t.csv, sync: ring}"))
            .simulation.Run();
    // A ring sends 2 (N - 1) times the whole.
    EXPECT_EQ(results.jobs.at(0).bytesSent, 2U * 1 * 2 * 8000);
    EXPECT_EQ(results.jobs.at(1).bytesSent, 2U * 2 * 3 * 8000);
}

TEST_F(ModelSection, ErrorsNameTheKey)
{
    for (const auto& [model, message] : std::map<std::string, std::string>{
             {"{base: vgg61}", "s.yaml:1: model.base: unknown model 'vgg61'"},
             {"{base: vgg16, file: w.txt}",
              "model.file: give only one of base, file, layers and transformer"},
             {"{base: vgg16, time_unit: us}", "model.time_unit: applies to a model from a file"},
             {"{file: , gradient: 1, compute: 1}", "model.file: a value is required"},
             {"{file: none.txt}", "model.file: cannot read"},
             {"{file: w.txt, format: astra}", "model.format: unknown format 'astra'"},
             {"{file: w.txt, format: pipedream}", "w.txt:1: did not find PipeDream's lines"},
             {"{file: w.txt, time_unit: s}", "model.time_unit: unknown time_unit 's'"},
             {"{file: g.txt}", "model: the file's ALLGATHER sizes are for each worker"},
             {"{layers: []}", "model.layers: a model needs between 1 and"},
             {"{layers: [{gradient: 1, forward: 1}]}", "model.layers[0].backward: a value is"},
             {"{gradient: 1MB}", "model.compute: a value is required"}})
    {
        const std::string job = "model: " + model;
        EXPECT_THAT([&] { Read(job); }, FailsWith(message));
    }
}

TEST_F(ModelSection, AScenarioReadsAFileOnceForEachUnit)
{
    const std::string jobs = R"(
- {model: {file: w.txt}, workers: 1, iterations: 1}
- {model: {file: w.txt, compute: 1s}, workers: 1, iterations: 1}
- {model: {file: w.txt, time_unit: us}, workers: 1, iterations: 1}
- {model: {file: w.txt}, workers: 1, iterations: 1})";
    m_folder.Write("w.txt", m_folder.Read("w.txt") + "Each reading warns of this line.");
    const WarningLog log;
    Scenario scenario = Load(jobs);
    EXPECT_THAT(log.messages, testing::SizeIs(2));
    EXPECT_THAT(scenario.notes,
                testing::ElementsAre(testing::HasSubstr("in ns"), testing::HasSubstr("in us")));
    const Results results = scenario.simulation.Run();
    const std::vector<double> seconds{40e-9, 1, 40e-6, 40e-9};
    for (size_t i = 0; i < seconds.size(); ++i)
    {
        const auto& job = results.jobs.at(i);
        EXPECT_NEAR(SecondsOf(job.finish) - SecondsOf(job.start), seconds[i], 1e-12);
    }
    m_folder.Write("w.txt", "DATA\n");
    EXPECT_THAT([&] { Load(jobs); }, FailsWith("w.txt:1: expected the number of layers"));
}

TEST_F(ModelSection, TakesGzipUpToTheLimit)
{
    const auto append = [&](const std::string& text) {
        gzFile file = gzopen(m_folder.Path("z.gz").c_str(), "ab1");
        gzwrite(file, text.data(), text.size());
        gzclose(file);
    };
    append(m_folder.Read("w.txt"));
    EXPECT_EQ(Read("model: {file: z.gz}").profile.gradientBytes, 8000U);
    append(std::string(1 << 20, '\n'));
    // Members of a gzip file may follow one another.
    const std::string member = m_folder.Read("z.gz");
    std::string many;
    for (size_t i = 0; i <= ModelFile::MAX_BYTES >> 20; ++i)
    {
        many += member;
    }
    m_folder.Write("z.gz", many);
    EXPECT_THAT([&] { Read("model: {file: z.gz}"); }, FailsWith("more than the limit of 64MiB"));
}

TEST_F(ModelSection, EveryPublishedProfileRuns)
{
    DML_REQUIRE_DATA(folder, "profiles");
    size_t profiles = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder))
    {
        const std::string name = entry.path().filename().string();
        if (!entry.is_regular_file() || name.rfind("LICENSE", 0) == 0 ||
            name.find("Hybrid") != std::string::npos)
        {
            continue;
        }
        // On one host, where hundreds of megabytes make no packets.
        const std::string text = detail::Concat(
            "topology: {kind: star, hosts: 2}\nhosts: {gpus: 2, internal_rate: 8Gbps}\n",
            "jobs: [{hosts: [0, 0], iterations: 1, model: {file: '",
            entry.path().string(),
            "'}}]");
        const Results results = LoadScenario(m_folder.Write("s.yaml", text)).simulation.Run();
        const ModelFile file = ReadModelFile(entry.path());
        // Two workers send half of the gradient at a byte a nanosecond: twice for an all-reduce.
        const double seconds = file.profile.gradientBytes / (file.sync == "all-to-all" ? 2e9 : 1e9);
        EXPECT_THAT(SecondsOf(results.jobs.at(0).finish),
                    IsWithin(1e-3, file.profile.compute.GetSeconds() + seconds))
            << name;
        ++profiles;
    }
    EXPECT_EQ(profiles, 11U);
}

} // namespace
} // namespace ns3::dml::test
