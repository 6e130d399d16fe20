// SPDX-License-Identifier: GPL-2.0-only

#include "dml-fluid-test-support.h"

#include "ns3/dml-crowd-solver.h"
#include "ns3/dml-deadline-heap.h"

#include <deque>
#include <random>
#include <set>

namespace ns3::dml::test
{
namespace
{

struct TrialFlow : detail::CrowdSolver::Flow
{
    LinkShares links;
    bool isIn = false;
    double reportedRate = 0;
};

/// The textbook's way, from nothing: raise a class's rates together and stop the flows that must.
std::vector<double>
FillWithWater(const std::vector<TrialFlow>& flows, std::vector<double> spare, uint32_t classes)
{
    std::vector<double> rates(flows.size());
    for (uint32_t trafficClass = 0; trafficClass < classes; ++trafficClass)
    {
        const auto canRise = [&](size_t i) {
            const TrialFlow& flow = flows[i];
            return flow.isIn && flow.trafficClass == trafficClass && rates[i] < flow.limit - 1e-9 &&
                   std::all_of(flow.links.begin(), flow.links.end(), [&](const auto& use) {
                       return spare[use.first] > 1e-9;
                   });
        };
        for (size_t round = 0; round < flows.size(); ++round)
        {
            std::vector<size_t> rising;
            LinkShares demand;
            double step = 1e9;
            for (size_t i = 0; i < flows.size(); ++i)
            {
                if (canRise(i))
                {
                    rising.push_back(i);
                }
            }
            if (rising.empty())
            {
                break;
            }
            for (const size_t i : rising)
            {
                step = std::min(step, flows[i].limit - rates[i]);
                for (const auto& [link, share] : flows[i].links)
                {
                    step = std::min(step, spare[link] / (demand[link] += share));
                }
            }
            std::for_each(rising.begin(), rising.end(), [&](size_t i) { rates[i] += step; });
            std::for_each(demand.begin(), demand.end(), [&](const auto& use) {
                spare[use.first] -= step * use.second;
            });
        }
    }
    return rates;
}

/// A solver under random changes. Round numbers make the ties that real networks are full of.
class SolverTrial
{
  public:
    SolverTrial(uint32_t seed, uint32_t leastCrowd)
        : m_random(seed),
          m_classes(1 + Draw(3)),
          m_capacities(2 + Draw(20)),
          m_flows(2 + Draw(24)),
          m_solver(m_capacities.size(), leastCrowd, 1 + seed % 3),
          m_hasHub(seed % 2 == 1)
    {
        for (LinkId link = 0; link < m_capacities.size(); ++link)
        {
            m_solver.SetCapacity(link, m_capacities[link] = 10.0 * (1 + Draw(4)));
        }
    }

    void ChangeAndCheck()
    {
        for (uint32_t changes = 1 + Draw(4); changes > 0; --changes)
        {
            Change(m_flows[Draw(m_flows.size())]);
        }
        const auto report = [&](const std::vector<detail::CrowdSolver::Flow*>& flows) {
            for (detail::CrowdSolver::Flow* flow : flows)
            {
                static_cast<TrialFlow*>(flow)->reportedRate = flow->GetRate();
            }
        };
        const detail::CrowdSolver::Changes& changes = m_solver.Solve();
        report(changes.flows);
        for (const detail::CrowdSolver::Crowd* crowd : changes.crowds)
        {
            report(crowd->members);
        }
        std::vector<double> reported;
        std::transform(m_flows.begin(),
                       m_flows.end(),
                       std::back_inserter(reported),
                       [](const TrialFlow& flow) { return flow.isIn ? flow.reportedRate : 0; });
        ASSERT_THAT(reported,
                    testing::Pointwise(testing::DoubleNear(1e-6),
                                       FillWithWater(m_flows, m_capacities, m_classes)));
    }

  private:
    uint32_t Draw(size_t limit)
    {
        return m_random() % limit;
    }

    void Change(TrialFlow& flow)
    {
        if (Draw(8) == 0)
        {
            const LinkId link = Draw(m_capacities.size());
            m_solver.SetCapacity(link, m_capacities[link] = 10.0 * Draw(5));
            return;
        }
        flow.trafficClass = Draw(m_classes);
        flow.limit = Draw(3) == 0 ? 1.0 + Draw(20) : std::numeric_limits<double>::infinity();
        if (!std::exchange(flow.isIn, true))
        {
            flow.links.clear();
            for (uint32_t hops = 1 + Draw(4); hops > 0; --hops)
            {
                flow.links[Draw(m_capacities.size())] = Draw(4) == 0 ? 1.0 / (1 + Draw(4)) : 1;
            }
            if (m_hasHub)
            {
                flow.links[0] = 1;
            }
            flow.SetLinks(flow.links);
            m_solver.Add(flow);
        }
        else if (Draw(3) == 0)
        {
            m_solver.Touch(flow);
        }
        else
        {
            m_solver.Remove(flow);
            flow.isIn = false;
        }
    }

    std::mt19937 m_random;
    uint32_t m_classes;
    std::vector<double> m_capacities;
    std::vector<TrialFlow> m_flows;
    detail::CrowdSolver m_solver;
    /// Whether all flows cross link 0.
    bool m_hasHub;
};

TEST(MaxMin, AgreesWithWaterFillingAfterEveryRandomChange)
{
    const uint32_t seeds = std::getenv("DML_LONG") != nullptr ? 20000 : 150;
    for (uint32_t seed = 0; seed < seeds; ++seed)
    {
        // With the last size no crowd ever forms.
        SolverTrial trial(seed, std::array{1U, 2U, 3U, 5U, 100U}[seed % 5]);
        for (uint32_t step = 0; step < 60; ++step)
        {
            ASSERT_NO_FATAL_FAILURE(trial.ChangeAndCheck()) << "seed " << seed << ", step " << step;
        }
    }
}

TEST(MaxMin, AChangeDoesNotSpreadOverALinkWithRoomToSpare)
{
    // All cross the wide link 0. The first and the last also share link 1.
    detail::MaxMinSolver solver(10);
    std::vector<detail::MaxMinFlow> flows(10);
    for (LinkId link = 0; link < 10; ++link)
    {
        solver.SetCapacity(link, link == 0 ? 1000 : 10);
    }
    for (LinkId i = 0; i < 9; ++i)
    {
        flows[i].SetLinks({{0, 1}, {i + 1, 1}});
        solver.Add(flows[i]);
    }
    solver.Solve();
    flows.back().SetLinks({{0, 1}, {1, 1}});
    solver.Add(flows.back());
    EXPECT_THAT(solver.Solve(), testing::UnorderedElementsAre(&flows.front(), &flows.back()));
    EXPECT_EQ(flows.front().GetRate(), 5);
    solver.Remove(flows.back());
    EXPECT_THAT(solver.Solve(), testing::ElementsAre(&flows.front()));
    EXPECT_EQ(flows.front().GetRate(), 10);
}

TEST(MaxMin, AnIncastCostsNoMoreForEachFlowAsItGrows)
{
    // All cross links 0 and 1, half of them link 2, and each a link of its own.
    const auto countSolved = [](LinkId size) {
        detail::CrowdSolver solver(3 + size);
        for (LinkId link = 0; link < 3 + size; ++link)
        {
            solver.SetCapacity(link, 100);
        }
        std::vector<detail::CrowdSolver::Flow> flows(size);
        size_t solved = 0;
        for (LinkId i = 0; i < size; ++i)
        {
            flows[i].SetLinks({{0, 1}, {1, 1}, {i % 2 * 2, 1}, {3 + i, 1}});
            solver.Add(flows[i]);
            solved += solver.Solve().flows.size();
            EXPECT_DOUBLE_EQ(flows.front().GetRate(), 100.0 / (i + 1));
        }
        for (LinkId i = 0; i + 1 < size; ++i)
        {
            solver.Remove(flows[i]);
            solved += solver.Solve().flows.size();
            EXPECT_DOUBLE_EQ(flows.back().GetRate(), 100.0 / (size - i - 1));
        }
        return solved;
    };
    EXPECT_LT(countSolved(3000), 20 * countSolved(300));
}

TEST(DeadlineHeap, AgreesWithASortedSet)
{
    std::mt19937 random(1);
    detail::DeadlineHeap heap;
    std::deque<detail::DeadlineHeap::Item> items;
    std::vector<detail::Ticks> deadlines(40, detail::NEVER);
    std::set<std::pair<detail::Ticks, size_t>> sorted;
    for (size_t id = 0; id < deadlines.size(); ++id)
    {
        items.emplace_back(id);
        sorted.emplace(detail::NEVER, id);
    }
    for (int step = 0; step < 20'000; ++step)
    {
        const size_t id = step % 2 == 0 ? random() % items.size() : sorted.begin()->second;
        sorted.erase({deadlines[id], id});
        deadlines[id] = random() % 4 == 0 ? detail::NEVER : step / 10 + random() % 20;
        sorted.emplace(deadlines[id], id);
        heap.Set(items[id], deadlines[id]);
        ASSERT_EQ(heap.GetFirstDeadline(), sorted.begin()->first);
        ASSERT_TRUE(sorted.begin()->first == detail::NEVER ||
                    &heap.GetFirst() == &items[sorted.begin()->second]);
    }
}

} // namespace
} // namespace ns3::dml::test
