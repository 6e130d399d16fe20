// SPDX-License-Identifier: GPL-2.0-only

#include "dml-oasis-prices.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ns3::dml::detail
{
namespace
{

/// L adds the resources up, so their units matter. These are the paper's: counts, GB and Gb/s.
constexpr ResourceVector PRICED_UNITS{1, 1, 1e9, 1e9};

double
SumPricedUnits(const ResourceVector& amounts)
{
    const ResourceVector units = DivideResources(amounts, PRICED_UNITS);
    return std::accumulate(units.begin(), units.end(), 0.0);
}

} // namespace

ExponentialPrices::ExponentialPrices(double lowFactor, double highFactor)
    : m_lowFactor(std::log(lowFactor)),
      m_highFactor(std::log(highFactor))
{
}

void
ExponentialPrices::Observe(const Evidence& job)
{
    if (IsNothing(job.need))
    {
        return;
    }
    const ResourceVector need = ToResourceVector(job.need);
    for (size_t kind = 0; kind < need.size(); ++kind)
    {
        if (need[kind] > 0)
        {
            const double price =
                std::log(job.bestUtility) - std::log(need[kind] / PRICED_UNITS[kind]);
            m_highest[kind] = std::max(m_highest[kind], price);
        }
    }
    const double use = std::log(job.work * SumPricedUnits(need));
    m_lowestUnitUtility = std::min(m_lowestUnitUtility, std::log(job.worstUtility) - use);
    // Eta is at least 1.
    m_smallestShare = std::min({m_smallestShare, use - std::log(SumPricedUnits(job.supply)), 0.0});
}

void
ExponentialPrices::SetDemand(double utilityPerSlot, const ResourceVector& capacity)
{
    const ResourceVector units = DivideResources(capacity, PRICED_UNITS);
    for (size_t kind = 0; kind < units.size(); ++kind)
    {
        m_demanded[kind] = units[kind] > 0 ? std::log(utilityPerSlot / units[kind]) : -UNSEEN;
    }
}

double
ExponentialPrices::GetPrice(const Resources& need,
                            const Resources& free,
                            const Resources& capacity) const
{
    const ResourceVector units = DivideResources(ToResourceVector(need), PRICED_UNITS);
    const ResourceVector left = DivideResources(ToResourceVector(free), ToResourceVector(capacity));
    const double bound = m_smallestShare + m_lowestUnitUtility - std::log(4) + m_lowFactor;
    double price = 0;
    for (size_t kind = 0; kind < units.size(); ++kind)
    {
        if (units[kind] > 0)
        {
            const double lowest = std::max(bound, m_demanded[kind]);
            const double ratio = std::max(m_highest[kind] + m_highFactor - lowest, 0.0);
            price += units[kind] * std::exp(lowest + (1 - left[kind]) * ratio);
        }
    }
    return price;
}

Inflow::Inflow(uint64_t memory)
    : m_memory(memory)
{
}

void
Inflow::Add(uint64_t slot, double amount)
{
    m_first = m_first.value_or(slot);
    m_amounts[slot] += amount;
}

double
Inflow::GetPerSlot(uint64_t slot, uint64_t leastSlots)
{
    const uint64_t slots = std::min(m_memory, slot + 1 - m_first.value_or(slot));
    m_amounts.erase(m_amounts.begin(), m_amounts.lower_bound(slot + 1 - slots));
    double sum = 0;
    for (const auto& [when, amount] : m_amounts)
    {
        sum += amount;
    }
    return sum / static_cast<double>(std::max(slots, leastSlots));
}

} // namespace ns3::dml::detail
