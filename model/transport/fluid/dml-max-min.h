// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_MAX_MIN_H
#define DML_MAX_MIN_H

#include "ns3/dml-topology.h"

#include <limits>
#include <vector>

namespace ns3::dml::detail
{

/// One of those that a MaxMinSolver shares the links among.
class MaxMinFlow
{
  public:
    struct Use
    {
        LinkId link;
        /// Among the link's members.
        uint32_t position;
        double share;
    };

    static constexpr LinkId NO_LINK = std::numeric_limits<LinkId>::max();

    /// Not while it is in a solver.
    void SetLinks(const LinkShares& links);

    const std::vector<Use>& GetUses() const
    {
        return m_uses;
    }

    /// The link that holds it back, or NO_LINK if its limit does.
    LinkId GetBottleneck() const
    {
        return m_bottleneck;
    }

    /// As of the last MaxMinSolver::Solve.
    double GetRate() const
    {
        return m_rate;
    }

    /// @name After a change, call MaxMinSolver::Touch.
    /// @{
    uint32_t trafficClass = 0;
    double limit = std::numeric_limits<double>::infinity();
    /// @}

  private:
    friend class MaxMinSolver;

    static constexpr size_t NOT_PENDING = std::numeric_limits<size_t>::max();

    /// Whether it must give way to @p other on a link that holds @p other back.
    bool MustYieldTo(const MaxMinFlow& other) const;

    bool m_isRising = false;
    LinkId m_bottleneck = NO_LINK;
    double m_rate = 0;
    uint64_t m_region = 0;
    std::vector<Use> m_uses;
    size_t m_pendingPosition = NOT_PENDING;
};

/**
 * Max-min fair rates, class by class from 0, under each flow's limit.
 *
 * The rates are fair if each flow is at its limit or has a bottleneck: a full link on which no
 * other flow must yield to it. So the solver fills only a region around the changes, with all other
 * flows fixed, and takes in those for which that no longer holds, until there are none.
 */
class MaxMinSolver
{
  public:
    /// The links start without capacity.
    explicit MaxMinSolver(size_t links);

    void SetCapacity(LinkId link, double capacity);
    /// The flow needs at least one link, and must stay where it is until it is removed.
    void Add(MaxMinFlow& flow);
    void Remove(MaxMinFlow& flow);
    void Touch(MaxMinFlow& flow);

    bool HasChanges() const
    {
        return !m_pendingFlows.empty() || !m_pendingLinks.empty();
    }

    /// @return The flows whose rates were worked out again.
    const std::vector<MaxMinFlow*>& Solve();

  private:
    struct Member
    {
        MaxMinFlow* flow;
        MaxMinFlow::Use* use;
    };

    struct Link
    {
        std::vector<Member> members;
        double capacity = 0;
        /// Whether it may be what holds some flow back.
        bool isBottleneck = false;
        bool isPending = false;

        /// @name While a region is filled.
        /// @{
        uint32_t outsiders = 0;
        double outsideLoad = 0;
        uint32_t rising = 0;
        double risingShares = 0;
        double spare = 0;
        uint64_t region = 0;
        /// @}

        bool IsFull() const;
        /// The rate of the rising flows at which it is full.
        double GetLevel() const;
    };

    /// Where the rising rates will be stopped next: by a link, or else by a flow's limit.
    struct Ceiling
    {
        double level;
        LinkId link;
        MaxMinFlow* flow;

        bool operator<(const Ceiling& other) const
        {
            return level > other.level;
        }
    };

    void ClearPending(MaxMinFlow& flow);
    void MarkPending(LinkId link);
    /// False unless it shares no link.
    bool SolveAlone(MaxMinFlow& flow);
    void Seed();
    void Include(MaxMinFlow& flow);
    void Explore(const MaxMinFlow& flow);
    /// Takes in the link's flows that the region's rates have made unfair.
    void Widen(LinkId id);
    void Fill();
    void RaiseClass(uint32_t trafficClass);
    void FillClass();
    void Freeze(MaxMinFlow& flow, double rate, LinkId bottleneck);

    std::vector<Link> m_links;
    /// Null where a flow was removed or has been dealt with.
    std::vector<MaxMinFlow*> m_pendingFlows;
    std::vector<LinkId> m_pendingLinks;
    std::vector<MaxMinFlow*> m_solved;

    uint64_t m_region = 0;
    std::vector<MaxMinFlow*> m_regionFlows;
    std::vector<LinkId> m_regionLinks;
    std::vector<Ceiling> m_ceilings;
    size_t m_rising = 0;
};

} // namespace ns3::dml::detail

#endif // DML_MAX_MIN_H
