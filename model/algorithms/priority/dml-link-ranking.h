// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_LINK_RANKING_H
#define DML_LINK_RANKING_H

#include "ns3/dml-topology.h"

#include <algorithm>

namespace ns3::dml::detail
{

/// Classes are few, so each user of the network goes behind only those that it shares a link with.
class LinkRanking
{
  public:
    /// Add them from the most urgent on. @return One more than the last rank on any of its links.
    template <typename ByLink>
    uint32_t Add(const ByLink& links)
    {
        uint32_t rank = 0;
        for (const auto& [link, amount] : links)
        {
            rank = std::max(rank, m_firstFree[link]);
        }
        for (const auto& [link, amount] : links)
        {
            m_firstFree[link] = rank + 1;
        }
        return rank;
    }

  private:
    std::map<LinkId, uint32_t> m_firstFree;
};

} // namespace ns3::dml::detail

#endif // DML_LINK_RANKING_H
