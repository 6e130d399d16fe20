// SPDX-License-Identifier: GPL-2.0-only

#include "dml-test-support.h"

#include "ns3/dml-oasis-offer.h"
#include "ns3/dml-oasis-programme.h"

#include <cmath>
#include <numeric>
#include <random>

namespace ns3::dml::test
{
namespace
{

constexpr double DOES_NOT_FIT = std::numeric_limits<double>::infinity();

struct SlotTable
{
    std::vector<std::vector<double>> costs;
    std::vector<double> utilities;

    detail::SlotSchedule Solve(uint64_t work) const
    {
        return detail::FindBestSchedule({work,
                                         static_cast<uint32_t>(costs.size()),
                                         [this](uint32_t slot) { return costs[slot]; },
                                         [this](uint32_t slot) { return utilities[slot]; }});
    }

    /// The best payoff of all the ways to do @p work from @p slot on.
    double TryEverySchedule(uint64_t work, size_t slot = 0) const
    {
        if (work == 0)
        {
            return utilities[slot - 1];
        }
        double best = -DOES_NOT_FIT;
        for (size_t workers = 0; slot < costs.size() && workers < costs[slot].size(); ++workers)
        {
            if (workers <= work)
            {
                best = std::max(best,
                                TryEverySchedule(work - workers, slot + 1) - costs[slot][workers]);
            }
        }
        return best;
    }
};

/// Its costs need not be convex, and some sizes do not fit.
SlotTable
DrawSlotTable(std::mt19937& random)
{
    SlotTable table;
    double utility = 100;
    for (size_t slots = 1 + random() % 6; slots > 0; --slots)
    {
        std::vector<double>& costs = table.costs.emplace_back(1, 0.0);
        double cost = 0;
        for (size_t sizes = random() % 5; sizes > 0; --sizes)
        {
            cost += static_cast<double>(random() % 1000) / 50;
            costs.push_back(random() % 10 == 0 ? DOES_NOT_FIT : cost);
        }
        utility -= random() % 3 == 0 ? 0 : static_cast<double>(random() % 15);
        table.utilities.push_back(utility);
    }
    return table;
}

TEST(OasisProgramme, EqualsBruteForce)
{
    std::mt19937 random(7);
    int feasible = 0;
    for (int trial = 0; trial < 5000; ++trial)
    {
        const SlotTable table = DrawSlotTable(random);
        const uint64_t work = 1 + random() % 9;
        const double best = table.TryEverySchedule(work);
        const detail::SlotSchedule schedule = table.Solve(work);
        ASSERT_EQ(schedule.workers.empty(), std::isinf(best)) << trial;
        if (schedule.workers.empty())
        {
            continue;
        }
        ++feasible;
        double payoff = table.utilities[schedule.workers.size() - 1];
        for (size_t slot = 0; slot < schedule.workers.size(); ++slot)
        {
            payoff -= table.costs[slot].at(schedule.workers[slot]);
        }
        ASSERT_EQ(std::accumulate(schedule.workers.begin(), schedule.workers.end(), 0U), work);
        ASSERT_NEAR(payoff, best, 1e-9) << trial;
        ASSERT_NEAR(schedule.utility - schedule.cost, best, 1e-9) << trial;
    }
    EXPECT_GT(feasible, 2000);
}

TEST(OasisProgramme, WorksEarliestAmongEqualCosts)
{
    const std::vector<double> costs{0, 0.1, 0.1 + 0.1, 0.1 + 0.1 + 0.1};
    const SlotTable table{std::vector(6, costs), std::vector(6, 9.0)};
    EXPECT_THAT(table.Solve(7).workers, testing::ElementsAre(3, 3, 1));
}

TEST(OasisProgramme, SeesASavingThatIsTooSmallToChangeTheUtility)
{
    const SlotTable table{{{0, 1e-30}, {0, 1e-40}}, {9, 9}};
    EXPECT_THAT(table.Solve(1).workers, testing::ElementsAre(0, 1));
}

/// Two jobs, and 10 slots of 8 GPUs and 8 CPUs.
detail::ExponentialPrices
PriceTwoJobs(double lowFactor, double highFactor)
{
    detail::ExponentialPrices prices(lowFactor, highFactor);
    prices.Observe({{2, 0}, 10, 64, 8, {80, 80}});
    prices.Observe({{1, 4}, 8, 20, 4, {80, 80}});
    return prices;
}

TEST(OasisPrices, RiseFromLToU)
{
    // U is 64 / 2 for GPUs and 20 / 4 for CPUs. The jobs use 20 and 40 of 160, so 1 / eta is 1 / 8,
    // and L is 1 / 32 of the lesser of 8 / 20 and 4 / 40.
    const double lowest = 0.1 / 32;
    const Resources host{8, 8};
    const detail::ExponentialPrices prices = PriceTwoJobs(1, 1);
    EXPECT_THAT(prices.GetPrice({1, 4}, host, host), IsWithin(1e-12, 5 * lowest));
    EXPECT_THAT(prices.GetPrice({1, 4}, {0, 0}, host), IsWithin(1e-12, 32 + 4 * 5));
    EXPECT_THAT(prices.GetPrice({2, 0}, {4, 0}, host), IsWithin(1e-12, 2 * std::sqrt(lowest * 32)));
    EXPECT_THAT(PriceTwoJobs(3, 1).GetPrice({1, 0}, host, host), IsWithin(1e-12, 3 * lowest));
    EXPECT_THAT(PriceTwoJobs(1, 3).GetPrice({1, 0}, {0, 0}, host), IsWithin(1e-12, 3 * 32));
    EXPECT_THAT(PriceTwoJobs(1, 1e-9).GetPrice({1, 0}, {0, 0}, host), IsWithin(1e-12, lowest));
}

TEST(OasisPrices, DemandRaisesLForEachResourceApart)
{
    const Resources host{8, 8};
    detail::ExponentialPrices prices = PriceTwoJobs(1, 1);
    prices.SetDemand(6, {12, 6000});
    EXPECT_THAT(prices.GetPrice({1, 0}, host, host), IsWithin(1e-12, 0.5));
    EXPECT_THAT(prices.GetPrice({1, 0}, {4, 0}, host), IsWithin(1e-12, std::sqrt(0.5 * 32)));
    EXPECT_THAT(prices.GetPrice({0, 1}, host, host), IsWithin(1e-12, 0.1 / 32));
}

TEST(OasisPrices, TheInflowOfUtilityCountsFromTheFirstJobAndForgets)
{
    detail::Inflow inflow(10);
    EXPECT_EQ(inflow.GetPerSlot(100), 0);
    inflow.Add(100, 12);
    inflow.Add(102, 20);
    EXPECT_EQ(inflow.GetPerSlot(103), 8);
    EXPECT_EQ(inflow.GetPerSlot(110), 2);
    EXPECT_EQ(inflow.GetPerSlot(112), 0);
}

TEST(OasisOffer, FillsTheCheapestHostsAndAddsServersByBandwidth)
{
    JobState job;
    job.spec = Job(1000, Seconds(1))
                   .Workers(1)
                   .WorkerDemand({0, 0, 2})
                   .AsyncParameterServers(1)
                   .ServerDemand({1, 0, 5})
                   .ServersOn(ServerSite::WithoutGpus)
                   .GetSpec();
    detail::TaskPrices prices;
    prices.workers.Observe({{1, 0, 0, 2}, 1, 9, 9, {8}});
    prices.servers.Observe({{0, 1, 0, 5}, 1, 9, 9, {0, 8}});
    const std::vector<Resources> capacity{{4, 9, 0, 99}, {4, 9, 0, 99}, {0, 2, 0, 99}};
    std::vector<Resources> free = capacity;
    free[0].gpus = 3;
    const detail::SlotOffer offer(job, {0, 1, 2}, free, capacity, prices);

    // There are 7 GPUs, but two servers of 5 serve only five workers of 2.
    const std::vector<double> costs = offer.ListCosts(100);
    ASSERT_EQ(costs.size(), 6U);
    EXPECT_THAT(offer.Place(2).workers, testing::ElementsAre(1, 1));
    EXPECT_THAT(offer.Place(2).servers, testing::ElementsAre(2));
    EXPECT_THAT(offer.Place(5).workers, testing::ElementsAre(0, 1, 1, 1, 1));
    EXPECT_THAT(offer.Place(5).servers, testing::ElementsAre(2, 2));
    // L is 9 / 32 for both. A quarter booked makes it (9 / L)^(1/4) times as much.
    EXPECT_THAT(costs[5], IsWithin(1e-6, 9.0 / 32 * (4 + std::pow(32, 0.25) + 2)));
    EXPECT_EQ(offer.ListCosts(3).size(), 4U);
}

} // namespace
} // namespace ns3::dml::test
