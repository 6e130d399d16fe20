// SPDX-License-Identifier: GPL-2.0-only

#include "dml-test-support.h"

#include <csignal>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ns3::dml::test
{

using testing::HasSubstr;

/// Runs the built command in a folder of its own.
class RunCommand : public testing::Test
{
  protected:
    void SetUp() override
    {
        m_folder.Write("s.yaml", R"(topology: {kind: star, hosts: 4}
jobs:
  - {name: a, model: {gradient: 20KB, compute: 1ms}, workers: 2, iterations: 2}
)");
        // The warning for the first job tells that the run has begun.
        m_folder.Write("long.yaml", R"(topology: {kind: star, hosts: 2}
jobs:
  - {name: wide, model: vgg16, workers: 3, iterations: 1}
  - {name: long, model: vgg16, workers: 2, iterations: 1000000}
)");
    }

    /**
     * @param interruptAt m_signal is sent once standard error holds this text.
     * @return The exit status, or minus the signal that killed the command.
     */
    int Dml(std::vector<std::string> words, const std::string& interruptAt = "")
    {
        words.insert(words.begin(), FindBuilt("bin/dml"));
        std::array<int, 2> ends{};
        const pid_t child = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
        if (child < 0)
        {
            throw std::runtime_error("cannot start the command");
        }
        if (child == 0)
        {
            BecomeCommand(words, ends[1]);
        }
        close(ends[1]);
        m_errors.clear();
        for (char letter = 0; read(ends[0], &letter, 1) == 1;)
        {
            m_errors += letter;
            if (!interruptAt.empty() && letter == '\n' &&
                m_errors.find(interruptAt) != std::string::npos)
            {
                m_whileRunning(child);
            }
        }
        close(ends[0]);
        int status = 0;
        waitpid(child, &status, 0);
        return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
    }

    /// Each file's content by its name, hidden files included.
    std::map<std::string, std::string> ReadFolder(const std::string& name) const
    {
        std::map<std::string, std::string> files;
        for (const auto& entry : std::filesystem::directory_iterator(m_folder.Path(name)))
        {
            const std::filesystem::path file = entry.path().filename();
            files[file] = entry.is_directory() ? "" : m_folder.Read(name / file);
        }
        return files;
    }

    TemporaryFolder m_folder;
    std::string m_errors;
    std::optional<rlim_t> m_largestFile;
    int m_signal = SIGINT;
    std::function<void(pid_t)> m_whileRunning = [this](pid_t child) { kill(child, m_signal); };
    bool m_ignoresHangups = false;

  private:
    [[noreturn]] void BecomeCommand(std::vector<std::string>& words, int errors) const
    {
        std::vector<char*> argv(words.size() + 1);
        std::transform(words.begin(), words.end(), argv.begin(), [](std::string& word) {
            return word.data();
        });
        std::signal(m_signal, SIG_DFL);
        std::signal(SIGHUP, m_ignoresHangups ? SIG_IGN : SIG_DFL);
        if (m_largestFile)
        {
            const rlimit limit{*m_largestFile, *m_largestFile};
            setrlimit(RLIMIT_FSIZE, &limit);
        }
        if (chdir(m_folder.Path().c_str()) == 0 && dup2(errors, STDERR_FILENO) >= 0 &&
            dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO) >= 0)
        {
            execv(argv[0], argv.data());
        }
        _exit(127);
    }
};

TEST_F(RunCommand, WritesEveryFileAndNoMessage)
{
    using testing::Key;
    ASSERT_EQ(Dml({"run", "s.yaml"}), 0);
    EXPECT_EQ(m_errors, "");
    EXPECT_THAT(ReadFolder("results/s"),
                testing::ElementsAre(Key(".dml-run"),
                                     Key("communication.csv"),
                                     Key("congestion.csv"),
                                     Key("decisions.csv"),
                                     Key("epochs.csv"),
                                     Key("flows.csv"),
                                     Key("iterations.csv"),
                                     Key("jobs.csv"),
                                     Key("links.csv"),
                                     Key("scenario.yaml"),
                                     Key("summary.json"),
                                     Key("traffic.csv")));
}

TEST_F(RunCommand, BadInputGetsOneMessageAndNoResults)
{
    const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
        {{"rnu"}, "did you mean 'run'?"},
        {{"run"}, "run takes one scenario file"},
        {{"run", "absent.yaml"}, "cannot read 'absent.yaml'"},
        {{"run", "s.yaml", "--sett", "a=1"}, "did you mean '--set'?"},
        {{"run",
          "s.yaml",
          "--set",
          "jobs.a.sync=ring",
          "--set",
          "jobs.a.servers=1",
          "--set",
          "jobs.a.priority=8"},
         "jobs[0].priority"},
        {{"run", "s.yaml", "-o", "s.yaml/out"}, "cannot create the folder"}};
    for (const auto& [words, message] : cases)
    {
        EXPECT_EQ(Dml(words), 2) << message;
        EXPECT_THAT(m_errors, HasSubstr(message));
        EXPECT_EQ(std::count(m_errors.begin(), m_errors.end(), '\n'), 1) << m_errors;
    }
    EXPECT_FALSE(std::filesystem::exists(m_folder.Path("results")));
}

TEST_F(RunCommand, StoppingAndRejectingAreSuccess)
{
    EXPECT_EQ(Dml({"run", "s.yaml", "-o", "out", "--set", "stop=1us"}), 0);
    EXPECT_THAT(m_folder.Read("out/jobs.csv"), HasSubstr("\na,unfinished,"));
    EXPECT_EQ(Dml({"run", "s.yaml", "-o", "out", "--set", "jobs.a.workers=5"}), 0);
    EXPECT_THAT(m_folder.Read("out/jobs.csv"), HasSubstr("\na,rejected,"));
    EXPECT_THAT(m_errors, HasSubstr("warning: job 'a' is rejected"));
}

TEST_F(RunCommand, ACutNetworkIsStuck)
{
    EXPECT_EQ(Dml({"run", "s.yaml", "-o", "out", "--set", "topology.loss=1"}), 3);
    EXPECT_THAT(m_errors, HasSubstr("job 'a'"));
    EXPECT_THAT(m_folder.Read("out/jobs.csv"), HasSubstr("\na,unfinished,"));
}

TEST_F(RunCommand, EverySignalThatEndsARunLeavesPartialResults)
{
    for (const int signal : {SIGINT, SIGHUP, SIGQUIT, SIGXCPU, SIGUSR1, SIGUSR2})
    {
        m_signal = signal;
        const std::string out = std::to_string(signal);
        EXPECT_EQ(Dml({"run", "long.yaml", "-o", out}, "is rejected"), 130);
        EXPECT_THAT(m_folder.Read(out + "/jobs.csv"), HasSubstr("\nlong,unfinished,"));
        EXPECT_THAT(m_folder.Read(out + "/summary.json"), HasSubstr(R"("outcome": "interrupted")"));
    }
}

TEST_F(RunCommand, UnderNohupItRunsOnAndKeepsOtherRunsOutOfItsFolder)
{
    m_ignoresHangups = true;
    std::string refusal;
    m_whileRunning = [&](pid_t child) {
        if (refusal.empty())
        {
            kill(child, SIGHUP);
            // Several times as long as a signal takes to act.
            usleep(600'000);
            refusal =
                RunCommandLine("run " + m_folder.Path("s.yaml") + " -o " + m_folder.Path("out"), 2);
            kill(child, SIGKILL);
        }
    };
    EXPECT_EQ(Dml({"run", "long.yaml", "-o", "out"}, "is rejected"), -SIGKILL);
    EXPECT_THAT(refusal, HasSubstr("another run is writing to"));
    EXPECT_EQ(Dml({"run", "s.yaml", "-o", "out"}), 0);
}

TEST_F(RunCommand, PartialResultsNeverCostWholeOnes)
{
    ASSERT_EQ(Dml({"run", "s.yaml", "-o", "out", "--set", "record.messages=true"}), 0);
    const auto before = ReadFolder("out");
    m_folder.Write("out/earlier-1", "mine");
    m_signal = SIGTERM;
    EXPECT_EQ(Dml({"run", "long.yaml", "-o", "out"}, "is rejected"), 130);
    EXPECT_THAT(m_errors, HasSubstr("kept in 'out/earlier-2'"));
    EXPECT_THAT(m_folder.Read("out/summary.json"), HasSubstr(R"("outcome": "interrupted")"));

    EXPECT_EQ(Dml({"run", "long.yaml", "-o", "out"}, "is rejected"), 130);
    EXPECT_FALSE(std::filesystem::exists(m_folder.Path("out/earlier-3")));
    EXPECT_EQ(ReadFolder("out/earlier-2"), before);
    EXPECT_EQ(m_folder.Read("out/earlier-1"), "mine");
}

TEST_F(RunCommand, AKilledRunLeavesEarlierResultsAndTheNextClearsUp)
{
    using testing::Key;
    ASSERT_EQ(Dml({"run", "s.yaml", "-o", "out"}), 0);
    const std::string ofLiveProcess = ".queue.csv." + std::to_string(getpid()) + ".0.partial";
    for (const std::string& name : {ofLiveProcess, std::string(".notes.partial")})
    {
        m_folder.Write("out/" + name, "mine");
    }
    const auto before = ReadFolder("out");
    m_signal = SIGKILL;
    EXPECT_EQ(Dml({"run", "long.yaml", "-o", "out", "--set", "record.queue=true"}, "is rejected"),
              -SIGKILL);
    EXPECT_THAT(ReadFolder("out"), testing::IsSupersetOf(before));
    // The recording and the lock.
    EXPECT_EQ(ReadFolder("out").size(), before.size() + 2);

    ASSERT_EQ(Dml({"run", "s.yaml", "-o", "out"}), 0);
    EXPECT_THAT(ReadFolder("out"),
                testing::AllOf(testing::SizeIs(before.size()),
                               testing::Contains(Key(ofLiveProcess)),
                               testing::Contains(Key(".notes.partial"))));
}

TEST_F(RunCommand, ACheckKeepsTheUsersFilesAndOnAFullDiskItsOwn)
{
    const std::vector<std::string> check{"check", "dcqcn", "--rate", "1Gbps", "-o", "out"};
    m_folder.Write("out/check.png", "mine");
    EXPECT_EQ(Dml(check), 2);
    EXPECT_EQ(m_folder.Read("out/check.png"), "mine");

    std::filesystem::remove(m_folder.Path("out/check.png"));
    ASSERT_EQ(Dml(check), 0) << m_errors;
    const auto before = ReadFolder("out");
    m_largestFile = before.at("check.csv").size() - 1;
    EXPECT_EQ(Dml(check), 2);
    EXPECT_TRUE(ReadFolder("out") == before);

    m_largestFile.reset();
    m_folder.Write("out/check.csv", "mine");
    EXPECT_EQ(Dml(check), 2);
    EXPECT_EQ(m_folder.Read("out/check.csv"), "mine");
}

TEST_F(RunCommand, AFailedWriteLeavesEarlierResultsAsTheyWere)
{
    ASSERT_EQ(Dml({"run", "s.yaml", "-o", "out"}), 0);
    const auto before = ReadFolder("out");
    m_largestFile = 4096;
    EXPECT_EQ(Dml({"run", "s.yaml", "-o", "out", "--set", "jobs.a.iterations=200"}), 2);
    EXPECT_THAT(m_errors, HasSubstr("cannot write 'out/iterations.csv': File too large"));
    EXPECT_EQ(ReadFolder("out"), before);
}

TEST_F(RunCommand, AFailedRecordingEndsTheRunAndCostsNeitherItsTablesNorEarlierResults)
{
    for (const char* record : {"record={pcap: [host0, switch0]}", "record={messages: true}"})
    {
        m_largestFile.reset();
        std::filesystem::remove_all(m_folder.Path("out"));
        ASSERT_EQ(Dml({"run", "s.yaml", "-o", "out", "--set", record}), 0);
        const auto before = ReadFolder("out");
        m_largestFile = 65536;
        EXPECT_EQ(
            Dml({"run", "s.yaml", "-o", "out", "--set", record, "--set", "jobs.a.iterations=1e9"}),
            1);
        EXPECT_THAT(m_errors, testing::ContainsRegex("cannot write .*: File too large"));
        EXPECT_THAT(m_folder.Read("out/summary.json"), HasSubstr(R"("outcome": "failed")"));
        EXPECT_THAT(m_folder.Read("out/iterations.csv"), HasSubstr("\na,1,1,"));
        EXPECT_EQ(ReadFolder("out/earlier-1"), before);
    }
}

TEST_F(RunCommand, KeepsTheUsersFileOfAResultsName)
{
    m_folder.Write("out/scenario.yaml", m_folder.Read("s.yaml"));
    const auto before = ReadFolder("out");
    EXPECT_EQ(Dml({"run", "out/scenario.yaml", "-o", "out"}), 2);
    EXPECT_THAT(m_errors, HasSubstr("would be overwritten"));
    EXPECT_EQ(ReadFolder("out"), before);
}

TEST_F(RunCommand, TheWrittenScenarioGivesTheSameFiles)
{
    m_folder.Write("in/t.csv",
                   "job_id,num_gpu,submit_time,iterations,model_name,duration\n0,1,0,100,vgg16,0."
                   "1\n1,2,0.5,100,mine,1\n");
    m_folder.Write("in/all.yaml", R"(seed: 7
stop: 1s
topology: {kind: leaf-spine, leaves: 2, spines: 2, hosts_per_leaf: 2, loss: 0.01}
hosts: {gpus: 2}
scheduler: {placement: random, priority: least-remaining, backfill: true}
jobs:
  - &job {name: "null", model: &m {gradient: 30KB, compute: 1ms}, workers: 3, iterations: 2}
  - {<<: *job, name: "~", sync: ps, server_hosts: [3, 2]}
  - {<<: *job, name: =1+1, hosts: [0, 1, 2], priority: 1}
  - {<<: *job, name: 'a,"b"', arrival: 2s}
  - {model: *m, workers: 2, iterations: 1}
arrivals: {count: 3, mean_gap: 1ms, mix: [{model: *m, workers: 2, iterations: 1}]}
trace: {file: t.csv, default_model: *m, max_iterations: 2, load_factor: 3}
flows: [{src: 0, dst: 3, size: 50KB}]
attributes:
  ns3::dml::RdmaTransport::MinTimeout: 123.456us
)");
    ASSERT_EQ(Dml({"run", "in/all.yaml", "-o", "one", "--set", "network.payload=1000"}), 0)
        << m_errors;
    ASSERT_EQ(Dml({"run", "one/scenario.yaml", "-o", "two"}), 0) << m_errors;
    auto first = ReadFolder("one");
    auto second = ReadFolder("two");
    // They hold the CPU time and the scenario's path.
    for (const char* name : {"summary.json", ".dml-run"})
    {
        first.erase(name);
        second.erase(name);
    }
    EXPECT_EQ(first, second);
    for (const char* row :
         {"\nnull,finished", "\n~,finished", "\n'=1+1,finished", "\n\"a,\"\"b\"\"\",unfinished"})
    {
        EXPECT_THAT(first["jobs.csv"], HasSubstr(row));
    }
}

} // namespace ns3::dml::test
