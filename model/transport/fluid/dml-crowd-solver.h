// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_CROWD_SOLVER_H
#define DML_CROWD_SOLVER_H

#include "dml-max-min.h"

#include <deque>

namespace ns3::dml::detail
{

/**
 * The rates of a MaxMinSolver, at a cost that does not grow with the flows of one bottleneck.
 *
 * Many flows of one class and one bottleneck have one rate, and are solved as one flow: a crowd.
 * That flow crosses only the tight links. Any other link sets aside what the members would take at
 * the crowd's ceiling, and becomes tight once that holds anybody back. A crowd breaks up when its
 * members no longer have one bottleneck, or when their number has doubled or halved.
 */
class CrowdSolver
{
  public:
    struct Crowd;

    class Flow : public MaxMinFlow
    {
      public:
        /// Null unless it is in one.
        const Crowd* GetCrowd() const
        {
            return m_crowd;
        }

        /// As of the last Solve.
        double GetRate() const;

      private:
        friend class CrowdSolver;

        Crowd* m_crowd = nullptr;
        /// Among the crowd's members.
        uint32_t m_position = 0;
        bool m_isCrowd = false;
    };

    struct Crowd : Flow
    {
        /// From 0. It is used again once the crowd has no members.
        size_t index = 0;
        std::vector<Flow*> members;
        size_t founders = 0;
        /// The bottleneck of all members.
        LinkId anchor = 0;
        double ceiling = 0;
        LinkShares tightLinks;
        /// It is then out of the MaxMinSolver.
        bool isStale = false;
    };

    /// Either list may name one twice.
    struct Changes
    {
        /// Those whose own rates were worked out again, or that have joined or left a crowd.
        std::vector<Flow*> flows;
        std::vector<const Crowd*> crowds;
    };

    /// Flows form a crowd once at least @p leastCrowd of them have been solved @p patience times.
    explicit CrowdSolver(size_t links, uint32_t leastCrowd = 32, uint32_t patience = 16);

    /// @name As in MaxMinSolver.
    /// @{
    void SetCapacity(LinkId link, double capacity);
    void Add(Flow& flow);
    void Remove(Flow& flow);
    void Touch(Flow& flow);
    bool HasChanges() const;
    const Changes& Solve();
    /// @}

  private:
    /// The members of one crowd on one link.
    struct Crossing
    {
        Crowd* crowd;
        size_t members;
        double shares;
    };

    struct Link
    {
        std::vector<Crossing> crossings;
        double capacity = 0;
        bool isTight = false;
        bool isStale = false;
        /// The flows that it holds back, while they are counted.
        uint32_t candidates = 0;
        /// The times that they were enough for a crowd.
        uint32_t chances = 0;
        /// Its crowds in a row that broke up before their size had changed much. Each doubles the
        /// patience.
        uint8_t setbacks = 0;

        Crossing* Find(const Crowd& crowd);
    };

    void MarkStale(LinkId link);
    void MarkStale(Crowd& crowd);
    /// Tells the MaxMinSolver of all that is stale.
    void Refresh();
    void Tighten(LinkId id);
    /// Undoes whatever has made the rate of @p solved differ from the true one.
    void Review(Flow& solved);
    void Gather(const std::vector<MaxMinFlow*>& solved);
    Crowd* FindCrowd(const Flow& flow) const;
    Crowd& FoundCrowd(const Flow& flow);
    void Join(Flow& flow, Crowd& crowd);
    void Leave(Flow& flow);

    MaxMinSolver m_solver;
    uint32_t m_leastCrowd;
    uint32_t m_patience;
    std::vector<Link> m_links;
    std::deque<Crowd> m_crowds;
    std::vector<Crowd*> m_emptyCrowds;
    std::vector<Crowd*> m_staleCrowds;
    std::vector<LinkId> m_staleLinks;
    std::vector<Flow*> m_candidates;
    Changes m_changes;
};

inline double
CrowdSolver::Flow::GetRate() const
{
    return (m_crowd != nullptr ? m_crowd : this)->MaxMinFlow::GetRate();
}

} // namespace ns3::dml::detail

#endif // DML_CROWD_SOLVER_H
