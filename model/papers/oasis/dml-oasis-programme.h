// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_OASIS_PROGRAMME_H
#define DML_OASIS_PROGRAMME_H

#include <cstdint>
#include <functional>
#include <vector>

namespace ns3::dml::detail
{

/// One job's choice of workers. Slots count from the first that it can book.
struct SlotProblem
{
    /// In worker-slots. At least one.
    uint64_t work = 1;
    uint32_t slots = 0;
    /// What 0, 1, 2 ... workers cost in a slot: nothing for none, infinity where they do not fit.
    std::function<std::vector<double>(uint32_t slot)> getCosts;
    /// Of finishing in a slot. It must not rise.
    std::function<double(uint32_t slot)> getUtility;
};

struct SlotSchedule
{
    /// For each slot up to the one in which it finishes. Empty if the work does not fit.
    std::vector<uint32_t> workers;
    double utility = 0;
    double cost = 0;
};

/// OASiS's dynamic programme: the schedule with the highest utility less cost, be that above zero
/// or not. Among equals it takes the one that works earliest.
SlotSchedule FindBestSchedule(const SlotProblem& problem);

} // namespace ns3::dml::detail

#endif // DML_OASIS_PROGRAMME_H
