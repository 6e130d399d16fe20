// SPDX-License-Identifier: GPL-2.0-only

#include "dml-test-support.h"

#include "ns3/dml-compat.h"

#include <csignal>
#include <forward_list>
#include <fstream>
#include <sys/resource.h>
#include <thread>
#include <unistd.h>

namespace ns3::dml::test
{

/// Runs that something ends at 3 s, when one job has finished and another has just begun.
class Rescue : public testing::Test
{
  protected:
    void RunUntilEndedBy(const std::function<void()>& end) const
    {
        const WarningLog warnings;
        const rlimit noCore{0, 0};
        setrlimit(RLIMIT_CORE, &noCore);
        Simulation simulation(Star().Hosts(2).Build());
        simulation.Submit(Job(0, Seconds(1)).Name("short").Workers(1).Iterations(2));
        simulation.Submit(Job(0, Seconds(1)).Name("long").Workers(1).Iterations(1'000'000'000));
        simulation.PrepareResults(m_folder.Path());
        detail::ScheduleAction(Seconds(3), end);
        simulation.Run();
    }

    void ExpectSaved(const std::string& outcome, const std::string& cause) const
    {
        using testing::HasSubstr;
        EXPECT_THAT(m_folder.Read("summary.json"),
                    testing::AllOf(HasSubstr(R"("outcome": ")" + outcome), HasSubstr(cause)));
        EXPECT_THAT(
            m_folder.Read("jobs.csv"),
            testing::AllOf(HasSubstr("\nshort,finished,0.000000000,0.000000000,2.000000000"),
                           HasSubstr("\nlong,unfinished,")));
        EXPECT_THAT(m_folder.Read("iterations.csv"), HasSubstr("\nlong,1,1,1.000000000,"));
        std::filesystem::remove_all(m_folder.Path());
    }

    TemporaryFolder m_folder;
};

TEST_F(Rescue, AnExceptionReachesTheCallerAfterTheRunIsSaved)
{
    EXPECT_THAT([&] { RunUntilEndedBy([] { throw Error("no route"); }); }, FailsWith("no route"));
    ExpectSaved("failed", "failed at 3.000000000 s: no route; unfinished: job 'long'");
    EXPECT_THROW(RunUntilEndedBy([] { throw 7; }), int);
    ExpectSaved("failed", "an exception");
}

TEST_F(Rescue, AnAbortOrExitEndsTheProcessAfterTheRunIsSaved)
{
    EXPECT_EXIT(RunUntilEndedBy([] { std::abort(); }), testing::KilledBySignal(SIGABRT), "");
    ExpectSaved("failed", "failed at 3.000000000 s: signal 6");
    EXPECT_EXIT(RunUntilEndedBy([] { std::exit(5); }), testing::ExitedWithCode(5), "");
    ExpectSaved("failed", "exit() was called");
}

TEST_F(Rescue, ASignalEndsTheProcessAfterTheRunIsSaved)
{
    const auto run = [this] {
        std::signal(SIGUSR1, SIG_DFL);
        RunUntilEndedBy([] { std::raise(SIGUSR1); });
    };
    EXPECT_EXIT(run(), testing::KilledBySignal(SIGUSR1), "");
    ExpectSaved("interrupted", "unfinished: job 'long'");
}

TEST_F(Rescue, ARepeatedSignalSavesARunThatIsCaughtInAPlugin)
{
    const auto hang = [] {
        while (std::raise(SIGTERM) == 0)
        {
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
        }
    };
    EXPECT_EXIT(RunUntilEndedBy(hang), testing::KilledBySignal(SIGTERM), "");
    ExpectSaved("failed", "signal 15");
}

TEST_F(Rescue, AStackOverflowIsSaved)
{
    const std::function<void()> recurse = [&recurse] {
        recurse();
        getpid();
    };
    const auto run = [&] {
        const rlimit small{1 << 20, 1 << 20};
        setrlimit(RLIMIT_STACK, &small);
        RunUntilEndedBy(recurse);
    };
    EXPECT_EXIT(run(), testing::KilledBySignal(SIGSEGV), "");
    ExpectSaved("failed", "signal 11");
}

TEST_F(Rescue, ARunThatHasTakenAllMemoryIsSaved)
{
    std::forward_list<std::array<char, 64>> hoard;
    const auto exhaust = [&hoard] {
        rlim_t pages = 0;
        std::ifstream("/proc/self/statm") >> pages;
        const rlimit limit{pages * getpagesize(), pages * getpagesize()};
        while (!hoard.empty() || setrlimit(RLIMIT_AS, &limit) == 0)
        {
            hoard.emplace_front();
        }
    };
    const auto run = [&] {
        try
        {
            RunUntilEndedBy(exhaust);
        }
        catch (const std::bad_alloc&)
        {
            _exit(1);
        }
    };
    EXPECT_EXIT(run(), testing::ExitedWithCode(1), "");
    ExpectSaved("failed", "out of memory");
}

} // namespace ns3::dml::test
