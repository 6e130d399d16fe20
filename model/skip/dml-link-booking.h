// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_LINK_BOOKING_H
#define DML_LINK_BOOKING_H

#include "dml-link-users.h"

#include "ns3/dml-queue-pair.h"

#include <optional>
#include <vector>

namespace ns3::dml::detail
{

class PacketSkipping;

/// A queue pair's entries in the lists and sums of the links that its data and its ACKs cross.
class LinkBooking
{
  public:
    /// Of a pair that has bytes under way. Rates are in bits a second.
    struct Load
    {
        double highestRate;
        double ackRate;
        /// Its ACKs' share of its data.
        double ackRatio;
        bool isCarried;
        bool isFree;
    };

    LinkBooking(SkippedPair& owner, QueuePair& pair, PacketSkipping& all);

    /// Follows the pair's present routes. It must have no load.
    void FindLinks();
    void Close();

    /// The NIC's is first. Empty until FindLinks.
    const std::vector<LinkUse>& GetUses() const
    {
        return m_uses;
    }

    const std::vector<LinkUsers*>& GetAckLinks() const
    {
        return m_ackLinks;
    }

    /// Whether they are up, lose nothing and have no listeners.
    bool HasPlainLinks() const
    {
        return m_hasPlainLinks;
    }

    bool IsMember() const
    {
        return m_isMember;
    }

    void SetMember(bool isMember);
    /// Ends the groups on its links.
    void NoteChange();

    /// The latest that was set.
    const Load& GetLoad() const
    {
        return m_load;
    }

    /// In place of the one before.
    void SetLoad(const Load& load);
    void ClearLoad();

    /// @name For a pair with a load.
    /// @{
    bool IsShared() const;
    /// Whether all others on its links are free, and no queue can form.
    bool HasRoom() const;
    bool HasQueue() const;
    /// The longest queue that no switch on its way would mark.
    double GetUnmarkedBytes(const EcnProfile& profile) const;
    /// @}

  private:
    void AddLoad(int sign);

    SkippedPair& m_owner;
    QueuePair& m_pair;
    PacketSkipping& m_all;
    std::vector<LinkUse> m_uses;
    std::vector<LinkUsers*> m_ackLinks;
    Load m_load{};
    bool m_hasLoad = false;
    bool m_isMember = false;
    bool m_hasPlainLinks = false;
};

} // namespace ns3::dml::detail

#endif // DML_LINK_BOOKING_H
