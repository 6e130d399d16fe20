// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_STEADY_GROUP_H
#define DML_STEADY_GROUP_H

#include "dml-skipped-pair.h"

namespace ns3::dml::detail
{

/**
 * Queue pairs that share links, from one change to the next. It watches them as packets until each
 * one's rate is known to the tolerance, and then has them carried at those rates.
 */
class SteadyGroup : public std::enable_shared_from_this<SteadyGroup>
{
  public:
    /// Of @p seed and all that it is connected to, unless their links have changed lately.
    static void TryToForm(SkippedPair& seed, PacketSkipping& all);

    SteadyGroup(const std::vector<SkippedPair*>& pairs, Ticks settlingTime, PacketSkipping& all);

    /// Its members send packets again.
    void Dissolve();

  private:
    struct Member
    {
        SkippedPair* pair;
        /// At equal intervals while it is watched, and at the latest check while it is carried.
        std::vector<SkippedPair::Sample> samples{};
        /// Bytes a tick while it is busy, and the relative error of that.
        double rate = 0;
        double error = 0;
        /// The error in its rate that would not delay its job, which waits for a slower pair.
        double harmlessError = 0;
        /// In its latest skip.
        double carriedRate = 0;
        /// The share of the time in which it is busy.
        double duty = 0;
        /// Since the skip began, as a moving mean.
        double dutyChange = 0;
    };

    /// Over the last three quarters of some members' samples, taken together.
    struct Estimate
    {
        double rate;
        /// Relative. The error is at least the noise.
        double noise;
        double error;
        double duty;
        bool isDutySteady;
    };

    void Watch();
    Estimate Judge(const std::vector<Member*>& members, double leastRate) const;
    /// Sets the members' rates and errors. @return The most that may be gained on them, if any.
    uint32_t Settle(const std::vector<Member*>& alike, double leastRate) const;
    /// For how many ticks the member's rate is good enough, given the length of its transfer.
    double GetAffordableLength(const Member& member, Ticks watched) const;
    bool TryToSkip();
    /// Has the members send packets, and charges them for the skip.
    void EndSkip();
    /// While they are carried: whether each still has as much to send as it had.
    void Check();

    PacketSkipping& m_all;
    std::vector<Member> m_members;
    Ticks m_settlingTime;
    /// Before its skips so far.
    Ticks m_watched = 0;
    /// Between samples, and then between checks.
    Ticks m_interval;
    std::optional<Ticks> m_carriedSince;
    uint32_t m_checksLeft = 0;
    /// How many times as long as it was watched it is carried. Zero before its first skip.
    uint32_t m_gain = 0;
    Ticks m_firstInterval;
    Timer m_timer;
};

} // namespace ns3::dml::detail

#endif // DML_STEADY_GROUP_H
