// SPDX-License-Identifier: GPL-2.0-only

#include "dml-gpu-seats.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <utility>

namespace ns3::dml::detail
{

namespace
{

void
FindOwnNics(Seat& seat, uint64_t gpus, const Topology& topology)
{
    const std::vector<LinkId>& links = topology.GetLinksFrom(seat.host);
    std::set<uint32_t> nics;
    for (const uint64_t gpu : seat.gpus)
    {
        const uint64_t first = gpu * links.size() / gpus;
        const uint64_t end = std::max(first + 1, (gpu + 1) * links.size() / gpus);
        for (uint64_t nic = first; nic < std::min<uint64_t>(end, links.size()); ++nic)
        {
            seat.rate += nics.insert(nic).second ? topology.GetLinks()[links[nic]].rate : 0;
        }
    }
    if (nics.size() < links.size())
    {
        seat.nics.assign(nics.begin(), nics.end());
    }
}

} // namespace

std::vector<Seat>
GpuSeats::Claim(const Topology& topology, const std::vector<NodeId>& hosts, uint32_t gpusEach)
{
    constexpr uint32_t MOST_TOLD_APART = 1024;
    std::map<NodeId, std::vector<size_t>> tasks;
    for (size_t task = 0; task < hosts.size(); ++task)
    {
        topology.RequireHost(hosts[task], "hosts");
        tasks[hosts[task]].push_back(task);
    }
    std::vector<uint32_t> takenAnywhere(MOST_TOLD_APART);
    for (const auto& [host, own] : tasks)
    {
        std::vector<uint32_t>& users = m_users[host];
        users.resize(std::clamp(topology.GetHost(host).capacity.gpus, 1U, MOST_TOLD_APART));
        for (size_t gpu = 0; gpu < users.size(); ++gpu)
        {
            takenAnywhere[gpu] += users[gpu];
        }
    }
    std::vector<Seat> seats(hosts.size());
    for (const auto& [host, own] : tasks)
    {
        std::vector<uint32_t>& users = m_users[host];
        std::vector<uint32_t> order(users.size());
        std::iota(order.begin(), order.end(), 0);
        std::stable_sort(order.begin(), order.end(), [&](uint32_t a, uint32_t b) {
            return std::pair(users[a], takenAnywhere[a]) < std::pair(users[b], takenAnywhere[b]);
        });
        const size_t each = std::min<size_t>(gpusEach, order.size());
        order.resize(std::min(order.size(), own.size() * each));
        std::sort(order.begin(), order.end());
        for (size_t i = 0; i < own.size(); ++i)
        {
            Seat& seat = seats[own[i]];
            seat.host = host;
            seat.internalRate = topology.GetInternalRate(host);
            seat.latency = topology.GetHost(host).latency;
            for (size_t gpu = i * each; gpu < (i + 1) * each; ++gpu)
            {
                ++users[seat.gpus.emplace_back(order[gpu % order.size()])];
            }
            FindOwnNics(seat, users.size(), topology);
        }
    }
    return seats;
}

void
GpuSeats::Release(const std::vector<Seat>& seats)
{
    for (const Seat& seat : seats)
    {
        for (const uint32_t gpu : seat.gpus)
        {
            --m_users[seat.host][gpu];
        }
    }
}

std::vector<NicPair>
JoinSeats(const Seat& from, const Seat& to, const Topology& topology, Router& router)
{
    if (from.host == to.host || (from.nics.empty() && to.nics.empty()))
    {
        return {};
    }
    const auto getLink = [&](const Seat& seat, uint32_t nic) {
        return topology.GetLinksFrom(seat.host)[nic];
    };
    const auto owns = [&](const Seat& seat, LinkId link) {
        return seat.nics.empty() ||
               std::any_of(seat.nics.begin(), seat.nics.end(), [&](uint32_t nic) {
                   return getLink(seat, nic) == link;
               });
    };
    std::vector<NicPair> own;
    std::vector<NicPair> toReceiver;
    for (const auto& [nics, rate] : router.PairNics(from.host, to.host))
    {
        if (owns(to, nics.destination))
        {
            (owns(from, nics.source) ? own : toReceiver).push_back(nics);
        }
    }
    if (!own.empty())
    {
        return own;
    }
    const auto getOwnLink = [&](const Seat& seat, size_t place) {
        return getLink(seat, seat.nics.empty() ? 0 : seat.nics[place]);
    };
    std::vector<NicPair> across(std::max<size_t>(std::min(from.nics.size(), to.nics.size()), 1));
    for (size_t place = 0; place < across.size(); ++place)
    {
        across[place] = {getOwnLink(from, place), getOwnLink(to, place)};
        // Where no switch joins two rails, only the receiver's leads to it.
        if (router.GetPath(across[place], 0).empty())
        {
            return toReceiver;
        }
    }
    return across;
}

} // namespace ns3::dml::detail
