// SPDX-License-Identifier: GPL-2.0-only

#include "dml-oasis-programme.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace ns3::dml::detail
{
namespace
{

/// A cost must fall below this part of another to count as less. Otherwise rounding would choose
/// among schedules of equal cost, and resize jobs for nothing.
constexpr double REAL_SAVING = 1 - 1e-9;

/// Lets @p cheapest, the cost of each amount of work, use one more slot. Returns its workers there.
std::vector<uint32_t>
AddSlot(std::vector<double>& cheapest, const std::vector<double>& costs, uint64_t work)
{
    const std::vector<double> before = cheapest;
    cheapest.resize(std::min<uint64_t>(work + 1, before.size() + costs.size() - 1),
                    std::numeric_limits<double>::infinity());
    std::vector<uint32_t> choices(cheapest.size());
    for (uint32_t workers = 1; workers < std::min(costs.size(), cheapest.size()); ++workers)
    {
        const size_t end = std::min(before.size(), cheapest.size() - workers);
        for (size_t done = 0; done < end; ++done)
        {
            const double cost = before[done] + costs[workers];
            if (cost < cheapest[done + workers] * REAL_SAVING)
            {
                cheapest[done + workers] = cost;
                choices[done + workers] = workers;
            }
        }
    }
    return choices;
}

} // namespace

SlotSchedule
FindBestSchedule(const SlotProblem& problem)
{
    SlotSchedule best;
    std::vector<double> cheapest{0};
    std::vector<std::vector<uint32_t>> choices;
    for (uint32_t slot = 0; slot < problem.slots; ++slot)
    {
        // By differences, since a cost can be too small to change a utility.
        const double utility = problem.getUtility(slot);
        const double utilityLost = best.utility - utility;
        if (!best.workers.empty() && utilityLost >= best.cost)
        {
            break;
        }
        choices.push_back(AddSlot(cheapest, problem.getCosts(slot), problem.work));
        if (cheapest.size() > problem.work && std::isfinite(cheapest.back()) &&
            (best.workers.empty() || best.cost * REAL_SAVING - cheapest.back() > utilityLost))
        {
            best.workers.resize(slot + 1);
            best.utility = utility;
            best.cost = cheapest.back();
        }
    }
    uint64_t left = problem.work;
    for (size_t slot = best.workers.size(); slot-- > 0;)
    {
        left -= best.workers[slot] = choices[slot][left];
    }
    return best;
}

} // namespace ns3::dml::detail
