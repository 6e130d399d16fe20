// SPDX-License-Identifier: GPL-2.0-only

#include "dml-router.h"

#include <algorithm>
#include <limits>

namespace ns3::dml::detail
{

constexpr uint32_t UNREACHABLE = std::numeric_limits<uint32_t>::max();

Router::Router(const Topology& topology)
    : m_topology(topology),
      m_switchIndex(topology.GetNodeCount())
{
    for (NodeId node = 0; node < topology.GetNodeCount(); ++node)
    {
        if (!topology.IsHost(node))
        {
            m_switchIndex[node] = m_distances.size();
            m_distances.emplace_back();
        }
    }
}

void
Router::Forget()
{
    m_distances.assign(m_distances.size(), {});
    m_widths.clear();
}

const LinkSpec&
Router::GetLink(LinkId link) const
{
    return m_topology.GetLinks()[link];
}

const Router::Distances&
Router::GetDistances(NodeId target)
{
    Distances& distances = m_distances[m_switchIndex[target]];
    if (!distances.empty())
    {
        return distances;
    }
    distances.assign(m_distances.size(), UNREACHABLE);
    distances[m_switchIndex[target]] = 0;
    std::vector<NodeId> reached{target};
    for (size_t next = 0; next < reached.size(); ++next)
    {
        const NodeId node = reached[next];
        for (const LinkId id : m_topology.GetLinksFrom(node))
        {
            const LinkSpec& link = GetLink(id);
            if (link.isUp && !m_topology.IsHost(link.to) &&
                distances[m_switchIndex[link.to]] == UNREACHABLE)
            {
                distances[m_switchIndex[link.to]] = distances[m_switchIndex[node]] + 1;
                reached.push_back(link.to);
            }
        }
    }
    return distances;
}

uint32_t
Router::CountHops(LinkId first, LinkId nic)
{
    const LinkSpec& start = GetLink(first);
    const LinkSpec& end = GetLink(nic);
    if (!start.isUp || !end.isUp)
    {
        return UNREACHABLE;
    }
    if (first == Topology::Reverse(nic))
    {
        return 1;
    }
    if (m_topology.IsHost(start.to) || m_topology.IsHost(end.to))
    {
        return UNREACHABLE;
    }
    const uint32_t between = GetDistances(end.to)[m_switchIndex[start.to]];
    return between == UNREACHABLE ? UNREACHABLE : between + 2;
}

NicPartners
Router::FindNearest(NodeId node, const std::vector<LinkId>& nics)
{
    NicPartners nearest;
    std::pair<uint32_t, bool> least{UNREACHABLE, false};
    for (const LinkId link : m_topology.GetLinksFrom(node))
    {
        for (const LinkId nic : nics)
        {
            const std::pair cost(CountHops(link, nic), !m_topology.IsNvSwitch(GetLink(link).to));
            if (cost < least)
            {
                least = cost;
                nearest.clear();
            }
            if (cost == least && cost.first != UNREACHABLE)
            {
                nearest[link].push_back(nic);
            }
        }
    }
    return nearest;
}

std::vector<LinkId>
Router::GetNextLinks(NodeId node, NodeId destination)
{
    std::vector<LinkId> links;
    for (const auto& [link, nics] : FindNearest(node, m_topology.GetLinksFrom(destination)))
    {
        links.push_back(link);
    }
    return links;
}

std::vector<LinkId>
Router::GetLinksToNic(NodeId node, LinkId nic)
{
    const LinkSpec& end = GetLink(nic);
    if (end.to == node || !end.isUp)
    {
        return end.isUp ? std::vector{Topology::Reverse(nic)} : std::vector<LinkId>();
    }
    const Distances& distances = GetDistances(end.to);
    std::vector<LinkId> links;
    for (const LinkId id : m_topology.GetLinksFrom(node))
    {
        const LinkSpec& link = GetLink(id);
        if (link.isUp && !m_topology.IsHost(link.to) &&
            distances[m_switchIndex[link.to]] < distances[m_switchIndex[node]])
        {
            links.push_back(id);
        }
    }
    return links;
}

std::vector<Stripe>
Router::PairNics(NodeId source, NodeId destination)
{
    if (source > destination)
    {
        std::vector<Stripe> stripes = PairNics(destination, source);
        for (Stripe& stripe : stripes)
        {
            stripe.nics = stripe.nics.Reverse();
        }
        return stripes;
    }
    const std::vector<LinkId>& from = m_topology.GetLinksFrom(source);
    const std::vector<LinkId>& to = m_topology.GetLinksFrom(destination);
    // The usual case, and one for each short flow.
    if (from.size() == 1 && to.size() == 1 && CountHops(from[0], to[0]) != UNREACHABLE)
    {
        return {{{from[0], to[0]}, std::min(GetLink(from[0]).rate, GetLink(to[0]).rate)}};
    }
    std::vector<Stripe> stripes = MatchNics(m_topology, FindNearest(source, to));
    if (stripes.size() > 1)
    {
        Fit(stripes);
    }
    return stripes;
}

void
Router::Fit(std::vector<Stripe>& stripes)
{
    std::vector<double> widths;
    widths.reserve(stripes.size());
    for (const Stripe& stripe : stripes)
    {
        widths.push_back(GetWidth(stripe.nics));
    }
    FitStripes(m_topology, widths, stripes);
}

double
Router::GetWidth(NicPair nics)
{
    if (CountHops(nics.source, nics.destination) == UNREACHABLE)
    {
        return 0;
    }
    const NodeId first = GetLink(nics.source).to;
    const NodeId last = GetLink(nics.destination).to;
    const auto [width, isNew] =
        m_widths.try_emplace({first, last}, std::numeric_limits<double>::infinity());
    for (std::set<NodeId> tier{first}; isNew && !m_topology.IsHost(first) && *tier.begin() != last;)
    {
        std::set<NodeId> nextTier;
        double rate = 0;
        for (const NodeId node : tier)
        {
            for (const LinkId link : GetLinksToNic(node, nics.destination))
            {
                rate += GetLink(link).rate;
                nextTier.insert(GetLink(link).to);
            }
        }
        width->second = std::min(width->second, rate);
        tier = std::move(nextTier);
    }
    return width->second;
}

std::optional<NicPair>
Router::FindWorkingNics(const FlowKey& flow)
{
    if (!flow.nics || CountHops(flow.nics->source, flow.nics->destination) != UNREACHABLE)
    {
        return flow.nics;
    }
    const std::vector<Stripe> all =
        PairNics(GetLink(flow.nics->source).from, GetLink(flow.nics->destination).from);
    if (all.empty())
    {
        return std::nullopt;
    }
    // The end that still works would otherwise lie idle.
    std::vector<Stripe> near;
    std::copy_if(all.begin(), all.end(), std::back_inserter(near), [&](const Stripe& stripe) {
        return stripe.nics.source == flow.nics->source ||
               stripe.nics.destination == flow.nics->destination;
    });
    const std::vector<Stripe>& choices = near.empty() ? all : near;
    return choices[DrawStripe(choices, flow.draw)].nics;
}

Path
Router::GetPath(NicPair nics, uint64_t hash)
{
    const uint32_t hops = CountHops(nics.source, nics.destination);
    if (hops == UNREACHABLE)
    {
        return {};
    }
    Path path{nics.source};
    while (path.size() < hops)
    {
        const std::vector<LinkId> links = GetLinksToNic(GetLink(path.back()).to, nics.destination);
        path.push_back(links[ChooseByHash(hash, links, [](LinkId link) { return link; })]);
    }
    return path;
}

Path
Router::GetPath(NodeId source, NodeId destination, uint64_t hash)
{
    const std::vector<Stripe> stripes = PairNics(source, destination);
    return stripes.empty() ? Path() : GetPath(stripes.front().nics, hash);
}

Path
Router::GetWidestPath(NicPair nics)
{
    const LinkSpec& first = GetLink(nics.source);
    std::map<NodeId, std::pair<double, Path>> tier{{first.to, {first.rate, {nics.source}}}};
    while (!m_topology.IsHost(tier.begin()->first))
    {
        decltype(tier) nextTier;
        for (const auto& [node, widest] : tier)
        {
            for (const LinkId link : GetLinksToNic(node, nics.destination))
            {
                const double rate = std::min(widest.first, GetLink(link).rate);
                if (auto& next = nextTier[GetLink(link).to]; rate > next.first)
                {
                    next = {rate, widest.second};
                    next.second.push_back(link);
                }
            }
        }
        tier = std::move(nextTier);
    }
    return tier.begin()->second.second;
}

LinkShares
Router::Spread(NicPair nics, const Topology* rates)
{
    LinkShares shares{{nics.source, 1}};
    AddSpread({{GetLink(nics.source).to, 1}}, nics.destination, rates, shares);
    return shares;
}

LinkShares
Router::Gather(const std::map<NodeId, double>& sources, NodeId destination)
{
    LinkShares shares;
    std::map<LinkId, std::map<NodeId, double>> amountsByNic;
    for (const auto& [source, amount] : sources)
    {
        const std::vector<Stripe> stripes =
            source == destination ? std::vector<Stripe>() : PairNics(source, destination);
        for (const auto& [nics, rate] : stripes)
        {
            const double part = amount * (rate / SumRates(stripes));
            shares[nics.source] += part;
            amountsByNic[nics.destination][GetLink(nics.source).to] += part;
        }
    }
    for (const auto& [nic, amounts] : amountsByNic)
    {
        AddSpread(amounts, nic, nullptr, shares);
    }
    return shares;
}

void
Router::AddSpread(std::map<NodeId, double> tier,
                  LinkId nic,
                  const Topology* rates,
                  LinkShares& shares)
{
    const auto weigh = [&](LinkId link) {
        return rates != nullptr ? rates->GetLinks()[link].rate : 1.0;
    };
    while (!tier.empty())
    {
        tier.erase(GetLink(nic).from);
        std::map<NodeId, double> nextTier;
        for (const auto& [node, amount] : tier)
        {
            const std::vector<LinkId> links = GetLinksToNic(node, nic);
            double weights = 0;
            for (const LinkId link : links)
            {
                weights += weigh(link);
            }
            for (const LinkId link : links)
            {
                const double part = amount * weigh(link) / weights;
                shares[link] += part;
                nextTier[GetLink(link).to] += part;
            }
        }
        tier = std::move(nextTier);
    }
}

} // namespace ns3::dml::detail
