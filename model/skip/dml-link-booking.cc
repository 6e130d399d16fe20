// SPDX-License-Identifier: GPL-2.0-only

#include "dml-link-booking.h"

#include "dml-packet-skipping.h"
#include "dml-steady-group.h"

#include "ns3/dml-forwarding.h"
#include "ns3/dml-switch-port.h"

#include <algorithm>
#include <utility>

namespace ns3::dml::detail
{

LinkBooking::LinkBooking(SkippedPair& owner, QueuePair& pair, PacketSkipping& all)
    : m_owner(owner),
      m_pair(pair),
      m_all(all)
{
}

void
LinkBooking::FindLinks()
{
    m_uses.clear();
    m_ackLinks.clear();
    const std::optional<FluidRouting>& routing = m_all.fabric.forwarding->GetFluidRouting();
    const bool isSplit = routing && routing->split != FluidRouting::Split::None;
    m_hasPlainLinks = routing && !m_all.fabric.hasPacketFlows && !m_pair.GetRoute().IsCut() &&
                      !m_pair.GetAckRoute().IsCut();
    const auto find = [this](LinkId link) {
        LinkUsers& users = m_all.links[link];
        const Port& peer = users.port->GetPeer();
        m_hasPlainLinks = m_hasPlainLinks && peer.IsUp() && peer.GetRisk() < LinkRisk::Loss &&
                          !peer.IsWatched() && !users.port->IsWatched() &&
                          !users.port->HasForeignFrames();
        return &users;
    };
    for (const auto& [link, share] : m_pair.GetLinks())
    {
        // Switches keep a flowlet's path only while its packets come.
        m_hasPlainLinks = m_hasPlainLinks && (isSplit || share > 1 - 1e-9);
        const bool isNic = link == m_pair.GetRoute().GetNic().GetLink();
        m_uses.insert(isNic ? m_uses.begin() : m_uses.end(),
                      {&m_owner, find(link), isSplit ? share : 1});
    }
    for (const auto& [link, share] : m_pair.GetAckLinks())
    {
        m_ackLinks.push_back(find(link));
    }
}

void
LinkBooking::Close()
{
    if (m_isMember)
    {
        SetMember(false);
    }
    m_uses.clear();
}

void
LinkBooking::SetMember(bool isMember)
{
    m_isMember = isMember;
    for (LinkUse& use : m_uses)
    {
        use.asMember.unlink();
        if (isMember)
        {
            use.link->members.push_back(use);
        }
    }
    NoteChange();
}

void
LinkBooking::NoteChange()
{
    for (const LinkUse& use : m_uses)
    {
        use.link->lastChange = m_all.fabric.lane.Now();
        if (use.link->group != nullptr)
        {
            use.link->group->Dissolve();
        }
    }
}

void
LinkBooking::SetLoad(const Load& load)
{
    ClearLoad();
    m_load = load;
    m_hasLoad = true;
    AddLoad(1);
}

void
LinkBooking::ClearLoad()
{
    if (std::exchange(m_hasLoad, false))
    {
        AddLoad(-1);
    }
}

void
LinkBooking::AddLoad(int sign)
{
    // The last to leave zeroes a sum, so that rounding cannot build up.
    for (LinkUse& use : m_uses)
    {
        LinkUsers& link = *use.link;
        link.busy += sign;
        link.demand = link.busy == 0 ? 0 : link.demand + sign * use.share * m_load.highestRate;
        if (m_load.isFree)
        {
            link.freeCount += sign;
            sign > 0 ? link.free.push_back(use) : use.asFree.unlink();
        }
    }
    for (LinkUsers* link : m_ackLinks)
    {
        link->ackers += sign;
        const bool isLast = link->ackers == 0;
        link->ackRate = isLast ? 0 : link->ackRate + sign * m_load.ackRate;
        link->mostAckRatio = isLast ? 0 : std::max(link->mostAckRatio, m_load.ackRatio);
        if (m_load.isCarried || (isLast && link->carriedAckRate != 0))
        {
            link->carriedAckRate = isLast ? 0 : link->carriedAckRate + sign * m_load.ackRate;
            link->port->Reserve(link->carriedAckRate);
        }
    }
}

bool
LinkBooking::IsShared() const
{
    return std::any_of(m_uses.begin(), m_uses.end(), [](const LinkUse& use) {
        return use.link->busy > 1;
    });
}

bool
LinkBooking::HasRoom() const
{
    // HPCC slows down at 95%, and random arrivals queue up before that.
    constexpr double MOST_LOAD_WITHOUT_QUEUE = 0.9;
    return std::all_of(m_uses.begin(), m_uses.end(), [this](const LinkUse& use) {
        const LinkUsers& link = *use.link;
        const double most = link.busy == 1 ? 1 + 1e-9 : MOST_LOAD_WITHOUT_QUEUE;
        return link.busy == link.freeCount + (m_load.isFree ? 0 : 1) &&
               link.demand <= most * link.port->GetRate();
    });
}

double
LinkBooking::GetUnmarkedBytes(const EcnProfile& profile) const
{
    double bytes = INFINITY;
    for (auto use = m_uses.begin() + 1; use != m_uses.end(); ++use)
    {
        bytes =
            std::min(bytes,
                     static_cast<const SwitchPort*>(use->link->port)->GetUnmarkedBytes(profile));
    }
    return bytes;
}

bool
LinkBooking::HasQueue() const
{
    return std::any_of(m_uses.begin() + 1, m_uses.end(), [](const LinkUse& use) {
        return static_cast<const SwitchPort*>(use.link->port)->GetWaitingBytes() > 0;
    });
}

} // namespace ns3::dml::detail
