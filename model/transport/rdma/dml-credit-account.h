// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_CREDIT_ACCOUNT_H
#define DML_CREDIT_ACCOUNT_H

#include <algorithm>
#include <cstdint>

namespace ns3::dml::detail
{

/**
 * A sender's credit, in bytes on the wire. Grants and demands are totals since the connection's
 * start, so that a later one makes up for one that was lost.
 */
class CreditAccount
{
  public:
    /// One packet more may leave while it is above zero.
    int64_t balance = 0;
    /// The most that it asks for ahead.
    int64_t window = 0;

    /// @return What is new of it.
    int64_t NoteGrant(int64_t total)
    {
        const int64_t added = std::max<int64_t>(total - m_granted, 0);
        m_granted += added;
        balance += added;
        return added;
    }

    /// The receiver adds a packet that it asks for again to the demand by itself.
    /// @param total Of all such packets so far.
    void NoteNack(int64_t total)
    {
        m_nacked = std::max(m_nacked, total);
    }

    /// The total that it needs, if so many bytes wait, without the packets that got a NACK.
    int64_t GetDemand(int64_t backlog) const
    {
        return m_granted - balance + std::min(backlog, window) - m_nacked;
    }

    /// The same, for a packet that leaves now.
    int64_t Announce(int64_t backlog)
    {
        return m_announced = std::max(m_announced, GetDemand(backlog));
    }

    bool HasNews(int64_t backlog) const
    {
        return GetDemand(backlog) > m_announced;
    }

  private:
    int64_t m_granted = 0;
    int64_t m_nacked = 0;
    int64_t m_announced = 0;
};

} // namespace ns3::dml::detail

#endif // DML_CREDIT_ACCOUNT_H
