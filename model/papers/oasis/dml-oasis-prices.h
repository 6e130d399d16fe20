// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_OASIS_PRICES_H
#define DML_OASIS_PRICES_H

#include "ns3/dml-resource-shares.h"

#include <limits>
#include <map>
#include <optional>

namespace ns3::dml::detail
{

/// OASiS's prices for workers, or for servers: L (U / L)^(booked / capacity) for each resource.
class ExponentialPrices
{
  public:
    /// What a job tells about U and L.
    struct Evidence
    {
        /// Of one task.
        Resources need;
        /// In worker-slots.
        double work = 0;
        /// Of finishing as early, and as late, as it could. Both above zero.
        double bestUtility = 0;
        double worstUtility = 0;
        /// Of the hosts that could hold the task, times the slots.
        ResourceVector supply{};
    };

    /// The factors multiply the bound on L, and each U.
    explicit ExponentialPrices(double lowFactor = 1, double highFactor = 1);

    void Observe(const Evidence& job);
    /// Raises each resource's L until all of it costs @p utilityPerSlot. Zero leaves the paper's
    /// bound.
    void SetDemand(double utilityPerSlot, const ResourceVector& capacity);
    /// Of one task for a slot, on a host that has @p free left of @p capacity. The task's job must
    /// have been observed.
    double GetPrice(const Resources& need, const Resources& free, const Resources& capacity) const;

  private:
    static constexpr double UNSEEN = std::numeric_limits<double>::infinity();

    /// @name Logarithms, since U / L can be beyond a double.
    /// @{
    double m_lowFactor;
    double m_highFactor;
    ResourceVector m_highest{-UNSEEN, -UNSEEN, -UNSEEN, -UNSEEN};
    ResourceVector m_demanded{-UNSEEN, -UNSEEN, -UNSEEN, -UNSEEN};
    double m_lowestUnitUtility = UNSEEN;
    /// The paper's 1 / eta.
    double m_smallestShare = UNSEEN;
    /// @}
};

/// How fast jobs have been bringing something of late.
class Inflow
{
  public:
    /// @param memory In slots.
    explicit Inflow(uint64_t memory);

    void Add(uint64_t slot, double amount);
    /// From the first arrival, or for as long as it remembers, up to and with @p slot.
    /// @param leastSlots It is a mean over at least so many, since a burst says little of the
    /// future.
    double GetPerSlot(uint64_t slot, uint64_t leastSlots = 1);

  private:
    uint64_t m_memory;
    std::optional<uint64_t> m_first;
    /// Summed by slot.
    std::map<uint64_t, double> m_amounts;
};

} // namespace ns3::dml::detail

#endif // DML_OASIS_PRICES_H
