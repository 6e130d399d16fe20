// SPDX-License-Identifier: GPL-2.0-only

#include "dml-server-search.h"

#include <algorithm>
#include <numeric>

namespace ns3::dml::detail
{

/// Multiplications. Not a time, since results must not depend on the machine.
constexpr uint64_t MOST_SEARCH_WORK = 20'000'000;

ServerSearch::ServerSearch(const ServerLoads& loads,
                           const std::vector<NodeId>& hosts,
                           std::vector<double> fixedShares)
    : m_columns(loads.Measure(hosts)),
      m_fixedShares(std::move(fixedShares))
{
    for (const NodeId host : hosts)
    {
        m_internalLoads.push_back(loads.GetInternalLoad(host));
    }
}

std::vector<LoadColumn>
ServerSearch::ListColumns(const Choice& choice) const
{
    std::vector<LoadColumn> columns;
    for (size_t server = 0; server < choice.size(); ++server)
    {
        // Each server has a way of its own within its host.
        LoadColumn& column = columns.emplace_back(choice.size());
        column[server] = m_internalLoads[choice[server]];
        const LoadColumn& links = m_columns[choice[server]];
        column.insert(column.end(), links.begin(), links.end());
    }
    return columns;
}

double
ServerSearch::FindPeak(const Choice& choice)
{
    const std::vector<LoadColumn> columns = ListColumns(choice);
    m_work += 4 * columns.size() * columns.front().size();
    return FindPeakLoad(columns,
                        m_fixedShares.empty() ? FindFlattestMix(columns, m_work) : m_fixedShares);
}

std::vector<double>
ServerSearch::ChooseShares(const Choice& choice)
{
    std::vector<double> shares = FindFlattestMix(ListColumns(choice), m_work);
    std::map<size_t, double> byHost;
    for (size_t server = 0; server < choice.size(); ++server)
    {
        byHost[choice[server]] += shares[server];
    }
    for (size_t server = 0; server < choice.size(); ++server)
    {
        shares[server] =
            byHost[choice[server]] /
            static_cast<double>(std::count(choice.begin(), choice.end(), choice[server]));
    }
    return shares;
}

ServerSearch::Choice
ServerSearch::Guess(uint32_t servers, const std::vector<uint32_t>& room)
{
    Choice hosts(m_columns.size());
    std::iota(hosts.begin(), hosts.end(), 0);
    std::vector<double> worth(hosts.size());
    for (bool isTooMany = true; isTooMany;)
    {
        const std::vector<double> shares = FindFlattestMix(ListColumns(hosts), m_work);
        for (size_t index = 0; index < hosts.size(); ++index)
        {
            worth[hosts[index]] = shares[index];
        }
        std::stable_sort(hosts.begin(), hosts.end(), [&](size_t a, size_t b) {
            return worth[a] > worth[b];
        });
        // A few at a time, since the others' shares shift.
        isTooMany = hosts.size() > servers;
        hosts.resize(isTooMany ? servers + (hosts.size() - servers) * 2 / 3 : hosts.size());
    }

    Choice choice = hosts;
    std::vector<uint32_t> used(room.size(), 1);
    // Servers are left only if every host has one.
    while (choice.size() < servers)
    {
        const auto claim = [&](size_t host) {
            return used[host] < room[host] ? worth[host] / (used[host] + 1) : -1;
        };
        const size_t next = *std::max_element(hosts.begin(), hosts.end(), [&](size_t a, size_t b) {
            return claim(a) < claim(b);
        });
        ++used[choice.emplace_back(next)];
    }
    return choice;
}

bool
ServerSearch::Improve(Choice& choice,
                      size_t server,
                      const std::vector<uint32_t>& room,
                      double& peak)
{
    const Choice before = choice;
    const auto consider = [&](const Choice& other) {
        constexpr double NOISE = 1e-7;
        if (const double otherPeak = m_work < MOST_SEARCH_WORK ? FindPeak(other) : peak;
            otherPeak < peak * (1 - NOISE))
        {
            peak = otherPeak;
            choice = other;
        }
    };
    for (size_t host = 0; host < room.size(); ++host)
    {
        if (host != before[server] && std::count(before.begin(), before.end(), host) < room[host])
        {
            Choice moved = before;
            moved[server] = host;
            consider(moved);
        }
    }
    for (size_t other = server + 1; other < m_fixedShares.size(); ++other)
    {
        if (m_fixedShares[other] != m_fixedShares[server])
        {
            Choice swapped = before;
            std::swap(swapped[server], swapped[other]);
            consider(swapped);
        }
    }
    return choice != before;
}

ServerSearch::Choice
ServerSearch::ChooseHosts(uint32_t servers, const std::vector<uint32_t>& room)
{
    Choice choice = Guess(servers, room);
    double peak = FindPeak(choice);
    // From the last, which has the least share.
    for (size_t turn = 0, settled = 0; settled < servers && m_work < MOST_SEARCH_WORK; ++turn)
    {
        settled = Improve(choice, servers - 1 - turn % servers, room, peak) ? 0 : settled + 1;
    }
    return choice;
}

} // namespace ns3::dml::detail
