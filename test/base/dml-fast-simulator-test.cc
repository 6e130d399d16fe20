// SPDX-License-Identifier: GPL-2.0-only

#include "dml-test-network.h"

#include "ns3/default-simulator-impl.h"
#include "ns3/dml-control-timers.h"
#include "ns3/dml-event-lane.h"

#include <random>

namespace ns3::dml::test
{
namespace
{

/// Schedules, cancels and removes at random in both lanes, and logs all that an event can observe.
class EventJuggler : public detail::EventHandler
{
  public:
    explicit EventJuggler(uint32_t seed)
        : m_random(seed)
    {
        context = 77;
    }

    std::vector<int64_t> Run()
    {
        for (int i = 0; i < 50; ++i)
        {
            Spawn();
        }
        Simulator::Stop(MicroSeconds(100));
        Simulator::Run();
        Observe(-1);
        Spawn();
        Simulator::Run();
        Observe(-2);
        return m_log;
    }

  private:
    void Handle(detail::Event* /*event*/, detail::Ticks now) override
    {
        Fire(now);
    }

    void Observe(int64_t label)
    {
        m_log.insert(m_log.end(),
                     {label,
                      Simulator::Now().GetTimeStep(),
                      Simulator::GetContext(),
                      static_cast<int64_t>(Simulator::GetEventCount()),
                      Simulator::IsFinished()});
    }

    void Fire(int64_t label)
    {
        Observe(label);
        if (!m_ids.empty())
        {
            const EventId& id =
                m_ids[m_ids.size() - 1 - m_random() % std::min<size_t>(m_ids.size(), 40)];
            m_log.insert(m_log.end(), {id.IsExpired(), Simulator::GetDelayLeft(id).GetTimeStep()});
            if (m_random() % 8 == 0)
            {
                (m_random() % 2 == 0 ? Simulator::Cancel : Simulator::Remove)(id);
            }
        }
        for (uint32_t children = m_random() % 4; children > 0 && m_spawned < 20'000; --children)
        {
            Spawn();
        }
    }

    void Spawn()
    {
        // Coarse steps make ties, also across the edges of the queue's windows and epochs.
        const std::array<int64_t, 7> steps{0, 1, 13, 64, 16384, 65535, 65536};
        const int64_t step = steps[m_random() % steps.size()];
        const Time delay = TimeStep(step * (m_random() % 6));
        const int64_t label = m_spawned++;
        switch (m_random() % 3)
        {
        case 0:
            m_ids.push_back(Simulator::Schedule(delay, &EventJuggler::Fire, this, label));
            break;
        case 1:
            Simulator::ScheduleWithContext(label % 5, delay, &EventJuggler::Fire, this, label);
            break;
        default:
            m_lane.Schedule(&m_typed.emplace_back(detail::Event{{}, this}),
                            m_lane.Now() + delay.GetTimeStep());
        }
    }

    std::mt19937 m_random;
    detail::EventLane m_lane;
    std::deque<detail::Event> m_typed;
    std::vector<EventId> m_ids;
    std::vector<int64_t> m_log;
    int64_t m_spawned = 0;
};

std::vector<int64_t>
Juggle(TypeId simulator, uint32_t seed)
{
    EXPECT_TRUE(detail::SelectSimulator(simulator));
    std::vector<int64_t> log = EventJuggler(seed).Run();
    Simulator::Destroy();
    return log;
}

TEST(FastSimulator, RandomEventsRunAsInTheDefaultSimulator)
{
    for (uint32_t seed = 1; seed <= 5; ++seed)
    {
        const std::vector<int64_t> expected = Juggle(DefaultSimulatorImpl::GetTypeId(), seed);
        ASSERT_GT(expected.size(), 50'000U);
        EXPECT_TRUE(Juggle(detail::FastSimulatorImpl::GetTypeId(), seed) == expected)
            << "seed " << seed;
    }
}

/// Takes all that is due by @p limit out of both, and expects the same of each.
void
ExpectSameUntil(detail::Ticks limit,
                detail::EventQueue& queue,
                std::multimap<detail::Ticks, detail::Event*>& sorted)
{
    queue.SetLimit(limit);
    for (; !sorted.empty() && sorted.begin()->first <= limit; sorted.erase(sorted.begin()))
    {
        ASSERT_EQ(queue.Pop(), sorted.begin()->second);
        ASSERT_EQ(queue.Now(), sorted.begin()->first);
    }
    const detail::Ticks last = queue.Now();
    ASSERT_EQ(queue.Pop(), nullptr);
    ASSERT_EQ(queue.IsEmpty(), sorted.empty());
    ASSERT_EQ(queue.Now(), sorted.empty() ? last : limit);
}

TEST(EventQueue, AgreesWithASortedMapUnderLimitsAndRemovals)
{
    std::mt19937 random(1);
    const auto drawDelay = [&] {
        const std::array<int64_t, 6> steps{0, 1, 13, 64, 65536, 1'000'000};
        const int64_t step = steps[random() % steps.size()];
        return step * static_cast<int64_t>(random() % 4);
    };
    const auto queue = std::make_unique<detail::EventQueue>();
    std::multimap<detail::Ticks, detail::Event*> sorted;
    std::deque<detail::Event> events;
    for (int round = 0; round < 5000; ++round)
    {
        // Now and then, so many that a window needs several chunks.
        for (size_t left = round % 100 == 0 ? 1000 : random() % 4; left > 0; --left)
        {
            const auto added = sorted.emplace(queue->Now() + drawDelay(), &events.emplace_back());
            queue->Insert(added->second, added->first);
        }
        if (const auto removed = sorted.lower_bound(queue->Now() + drawDelay());
            removed != sorted.end())
        {
            queue->Remove(removed->second, removed->first);
            sorted.erase(removed);
        }
        ASSERT_NO_FATAL_FAILURE(ExpectSameUntil(queue->Now() + drawDelay(), *queue, sorted));
    }
    queue->Insert(&events.emplace_back(), detail::NEVER);
    sorted.emplace(detail::NEVER, &events.back());
    ExpectSameUntil(detail::NEVER, *queue, sorted);
}

Results
RunBusyCluster(SimulatorKind kind, bool pfc)
{
    Simulation simulation(
        LeafSpine().Leaves(2).Spines(2).HostsPerLeaf(4).Rate("25Gbps").Loss(pfc ? 0 : 1e-4).Gpus(2),
        kind);
    NetworkConfig network;
    network.pfc = pfc;
    network.classes = 4;
    network.buffer = 800'000;
    simulation.SetNetwork(network);
    simulation.SetScheduler({"fifo", "random", "least-remaining"});
    simulation.Submit(
        PoissonArrivals(8, MilliSeconds(1))
            .Add(Job("2MB", MicroSeconds(300)).Workers(6).Iterations(3))
            .Add(Job("2MB", MicroSeconds(100)).Workers(5).ParameterServers(1).Iterations(2)));
    simulation.AddFlow({0, 7, 5'000'000, MilliSeconds(1), 0});
    return simulation.Run();
}

TEST(FastSimulator, WholeRunsEqualTheDefaultSimulators)
{
    for (const bool pfc : {true, false})
    {
        const Results fast = RunBusyCluster(SimulatorKind::Fast, pfc);
        const Results stock = RunBusyCluster(SimulatorKind::Default, pfc);
        EXPECT_EQ(fast.simulator, "ns3::dml::FastSimulatorImpl");
        EXPECT_EQ(stock.simulator, "ns3::DefaultSimulatorImpl");
        EXPECT_EQ(fast.outcome, Outcome::Finished);
        EXPECT_GT(pfc ? fast.GetLinkTotals().pauses : fast.transport.retransmissions, 0U);
        EXPECT_EQ(fast.events, stock.events);
        EXPECT_EQ(FormatTables(fast), FormatTables(stock));
    }
}

/// Enough queue pairs for the fast simulator to fetch their state ahead.
Results
RunWideIncast(SimulatorKind kind)
{
    Simulation simulation(LeafSpine().Leaves(4).Spines(2).HostsPerLeaf(8).Rate("25Gbps"), kind);
    NetworkConfig network;
    network.classes = 4;
    network.buffer = 2'000'000;
    simulation.SetNetwork(network);
    for (NodeId flow = 0; flow < 600; ++flow)
    {
        simulation.AddFlow({2 + flow % 30, flow % 2, 40'000, MicroSeconds(flow / 30), flow % 4});
    }
    return simulation.Run();
}

TEST(FastSimulator, FetchingAheadChangesNoResult)
{
    const Results fast = RunWideIncast(SimulatorKind::Fast);
    EXPECT_EQ(fast.outcome, Outcome::Finished);
    EXPECT_GT(fast.GetLinkTotals().pauses, 0U);
    EXPECT_EQ(FormatTables(fast), FormatTables(RunWideIncast(SimulatorKind::Default)));
}

TEST(FastSimulator, DestroyEventsRunInOrderUnlessWithdrawn)
{
    UseFastSimulator();
    std::string order;
    Simulator::ScheduleDestroy([&] { order += 'a'; });
    EventId cancelled = Simulator::ScheduleDestroy([&] { order += 'b'; });
    const EventId removed = Simulator::ScheduleDestroy([&] { order += 'c'; });
    const EventId kept = Simulator::ScheduleDestroy([&] { order += 'd'; });
    cancelled.Cancel();
    Simulator::Remove(removed);
    EXPECT_TRUE(removed.IsExpired());
    EXPECT_FALSE(kept.IsExpired());
    Simulator::Destroy();
    EXPECT_EQ(order, "ad");
}

TEST(FastSimulator, UsersAreToldWhenItIsNotInUse)
{
    CreateObject<Node>();
    EXPECT_THAT(UseFastSimulator, FailsWith("too late"));
    const WarningLog warnings;
    FabricHelper().Install(Star().Hosts(2));
    EXPECT_THAT(warnings.messages, testing::ElementsAre(testing::HasSubstr("UseFastSimulator")));
    Simulator::Destroy();
}

TEST(Timer, RingsOnceAtItsLatestDeadline)
{
    UseFastSimulator();
    {
        detail::EventLane lane;
        std::vector<detail::Ticks> rings;
        const auto note = [&](detail::Ticks now) { rings.push_back(now); };
        detail::Timer postponed(lane, 0, note);
        detail::Timer advanced(lane, 0, note);
        detail::Timer cancelled(lane, 0, note);
        postponed.Set(10);
        postponed.Set(30);
        advanced.Set(50);
        advanced.Set(20);
        cancelled.Set(5);
        cancelled.Cancel();
        detail::Timer(lane, 0, note).Set(7);
        Simulator::Run();
        EXPECT_THAT(rings, testing::ElementsAre(20, 30));
    }
    Simulator::Destroy();
}

TEST(ControlTimers, EachNumberIsATimerOfItsOwn)
{
    UseFastSimulator();
    {
        detail::EventLane lane;
        std::vector<uint32_t> rings;
        detail::ControlTimers timers(lane, 0, [&](uint32_t timer) { rings.push_back(timer); });
        for (const uint32_t timer : {0, 1, 2, 7, 15})
        {
            timers.Set(timer, TimeStep(100 - timer));
        }
        timers.Set(7, std::nullopt);
        timers.Set(1'000'000, std::nullopt);
        Simulator::Run();
        timers.Set(0, TimeStep(5));
        timers.Set(15, TimeStep(5));
        timers.StopAll();
        Simulator::Run();
        EXPECT_THAT(rings, testing::ElementsAre(15, 2, 1, 0));
    }
    Simulator::Destroy();
}

} // namespace
} // namespace ns3::dml::test
