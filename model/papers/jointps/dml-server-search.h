// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_SERVER_SEARCH_H
#define DML_SERVER_SEARCH_H

#include "dml-server-loads.h"

namespace ns3::dml::detail
{

/// Chooses among some hosts, for the least load on the slowest link.
class ServerSearch
{
  public:
    /// Each server's position among the hosts.
    using Choice = std::vector<size_t>;

    /// @param fixedShares Each server's. Empty to have them chosen too.
    ServerSearch(const ServerLoads& loads,
                 const std::vector<NodeId>& hosts,
                 std::vector<double> fixedShares);

    /// @param room How many servers each host can take. They add up to at least @p servers.
    Choice ChooseHosts(uint32_t servers, const std::vector<uint32_t>& room);
    std::vector<double> ChooseShares(const Choice& choice);

  private:
    std::vector<LoadColumn> ListColumns(const Choice& choice) const;
    double FindPeak(const Choice& choice);
    /// From the best mix of all hosts, as if there were a server for each.
    Choice Guess(uint32_t servers, const std::vector<uint32_t>& room);
    /// Moves one server, or swaps two, if that lowers @p peak.
    bool Improve(Choice& choice, size_t server, const std::vector<uint32_t>& room, double& peak);

    std::vector<LoadColumn> m_columns;
    std::vector<double> m_internalLoads;
    std::vector<double> m_fixedShares;
    uint64_t m_work = 0;
};

} // namespace ns3::dml::detail

#endif // DML_SERVER_SEARCH_H
