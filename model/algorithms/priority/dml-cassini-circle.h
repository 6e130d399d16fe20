// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_CASSINI_CIRCLE_H
#define DML_CASSINI_CIRCLE_H

#include <cstddef>
#include <cstdint>
#include <vector>

namespace ns3::dml::detail
{

/// How often each of @p periods goes round the shortest circle that all fit to within the share
/// @p precision. Empty if one would go round more than @p mostTurns times.
std::vector<uint32_t> CountCircleTurns(const std::vector<double>& periods,
                                       double precision,
                                       uint32_t mostTurns);

/// CASSINI's unified circle: periodic demands on shared links. Times are in seconds.
class CassiniCircle
{
  public:
    /// It comes again in each of its job's turns.
    struct Burst
    {
        size_t job;
        double start;
        double length;
        /// As a share of the link's capacity.
        double demand;

        bool operator<(const Burst& other) const;
    };

    using Link = std::vector<Burst>;

    /// Each job but the first shares a link with an earlier one. Where there is room, a rotation
    /// leaves @p gap between bursts.
    CassiniCircle(double perimeter, std::vector<uint32_t> turns, double gap);

    void AddLink(const Link& link);
    /// Whether demand is anywhere over capacity.
    bool IsOverloaded() const;
    /// Each job's delay, or nothing if no delays would pay for themselves within @p horizon.
    std::vector<double> FindDelays(double horizon) const;
    /// Whether within @p horizon the jobs would gain more than they wait.
    bool DoesPay(const std::vector<double>& delays, double horizon) const;

  private:
    using Delays = std::vector<double>;

    struct Move
    {
        double delay;
        double cost;
    };

    double GetPeriod(size_t job) const;
    /// The time lost within @p horizon for each second of excess.
    double GetWeight(double horizon) const;
    /// Demand over capacity, integrated round the circle. Jobs beyond @p delays are left out.
    double GetExcess(const Link& link, const Delays& delays, double gap) const;
    double GetCost(const Delays& delays, double weight, double gap) const;
    /// The part of GetCost that depends on the delay of @p job.
    double GetJobCost(size_t job, const Delays& delays, double weight) const;
    /// The delays that put a burst of @p job just after another's, or else just before it.
    Delays ListFits(size_t job, const Delays& delays, bool isAfter) const;
    Move ChooseMove(size_t job, Delays delays, const Delays& choices, double weight) const;
    Delays Pack(double weight) const;
    /// Turns all jobs together so that they wait least.
    Delays TurnBack(const Delays& delays) const;
    Delays Improve(Delays delays, double weight) const;

    double m_perimeter;
    std::vector<uint32_t> m_turns;
    double m_gap;
    std::vector<Link> m_links;
    std::vector<std::vector<size_t>> m_linksOfJob;
};

} // namespace ns3::dml::detail

#endif // DML_CASSINI_CIRCLE_H
