// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_LINK_USERS_H
#define DML_LINK_USERS_H

#include "ns3/dml-port.h"

#include <algorithm>
#include <boost/intrusive/list.hpp>

namespace ns3::dml::detail
{

class SkippedPair;
class SteadyGroup;

using UseHook =
    boost::intrusive::list_member_hook<boost::intrusive::link_mode<boost::intrusive::auto_unlink>>;

template <typename Item, UseHook Item::*HOOK>
using UseList = boost::intrusive::list<Item,
                                       boost::intrusive::member_hook<Item, UseHook, HOOK>,
                                       boost::intrusive::constant_time_size<false>>;

struct LinkUsers;

/// A queue pair's data on one link.
struct LinkUse
{
    SkippedPair* pair;
    LinkUsers* link;
    /// The most of the pair's traffic that can be on it.
    double share;
    UseHook asMember{};
    UseHook asFree{};
};

/// Who is on a link, and so who can affect whom there.
struct LinkUsers
{
    /// What ACKs leave of it, in bits a second.
    double GetDataRate() const
    {
        const double rate = port->GetRate();
        return rate - std::min(ackRate, std::min(mostAckRatio, 0.5) * rate);
    }

    Port* port = nullptr;
    /// The pairs that have more to send on it in their present iteration, or are still sending.
    UseList<LinkUse, &LinkUse::asMember> members;
    /// When one of them last came, went or was steered.
    Ticks lastChange = 0;
    /// The one that they are all in, if any.
    SteadyGroup* group = nullptr;
    /// @name Of the members that have bytes under way.
    /// @{
    uint32_t busy = 0;
    /// The sum of their highest rates.
    double demand = 0;
    /// Those that are carried because they meet nobody.
    UseList<LinkUse, &LinkUse::asFree> free;
    uint32_t freeCount = 0;
    /// @}
    /// @name The bits a second of the ACKs that cross it, from all busy pairs and from carried
    /// ones.
    /// @{
    uint32_t ackers = 0;
    double ackRate = 0;
    double carriedAckRate = 0;
    /// The most that one of those pairs' ACKs are of its data.
    double mostAckRatio = 0;
    /// @}
};

} // namespace ns3::dml::detail

#endif // DML_LINK_USERS_H
