// SPDX-License-Identifier: GPL-2.0-only

#include "dml-nic-pairs.h"

#include <algorithm>
#include <cmath>

namespace ns3::dml::detail
{
namespace
{

/// In bits a second. Less is what rounding leaves of a full NIC.
constexpr double LEAST_STRIPE_RATE = 1;

using NicRates = std::map<LinkId, double>;

size_t
GetNicNumber(const Topology& topology, LinkId nic)
{
    const std::vector<LinkId>& nics = topology.GetLinksFrom(topology.GetLinks()[nic].from);
    return std::find(nics.begin(), nics.end(), nic) - nics.begin();
}

double
SumNicRates(const NicRates& rates, const std::vector<LinkId>& nics)
{
    double sum = 0;
    for (const LinkId nic : nics)
    {
        sum += rates.at(nic);
    }
    return sum;
}

/// For NICs of which each source reaches each destination.
void
MatchGroup(const Topology& topology,
           const std::vector<LinkId>& sources,
           const std::vector<LinkId>& destinations,
           NicRates& spare,
           std::vector<Stripe>& stripes)
{
    const double total = std::min(SumNicRates(spare, sources), SumNicRates(spare, destinations));
    if (total < LEAST_STRIPE_RATE)
    {
        return;
    }
    NicRates wanted;
    for (const std::vector<LinkId>* side : {&sources, &destinations})
    {
        const double used = total / SumNicRates(spare, *side);
        for (const LinkId nic : *side)
        {
            wanted[nic] = used * spare[nic];
            spare[nic] -= wanted[nic];
        }
    }
    for (const bool onlyAlike : {true, false})
    {
        for (const LinkId from : sources)
        {
            for (const LinkId to : destinations)
            {
                const double rate = std::min(wanted[from], wanted[to]);
                if (rate >= LEAST_STRIPE_RATE &&
                    (!onlyAlike || GetNicNumber(topology, from) == GetNicNumber(topology, to)))
                {
                    stripes.push_back({{from, to}, rate});
                    wanted[from] -= rate;
                    wanted[to] -= rate;
                }
            }
        }
    }
}

} // namespace

std::vector<Stripe>
MatchNics(const Topology& topology, const NicPartners& partners)
{
    std::map<std::vector<LinkId>, std::vector<LinkId>> groups;
    NicRates spare;
    for (const auto& [source, destinations] : partners)
    {
        groups[destinations].push_back(source);
        spare[source] = topology.GetLinks()[source].rate;
        for (const LinkId destination : destinations)
        {
            spare[destination] = topology.GetLinks()[destination].rate;
        }
    }
    std::vector<Stripe> stripes;
    for (const auto& [destinations, sources] : groups)
    {
        MatchGroup(topology, sources, destinations, spare, stripes);
    }
    return stripes;
}

void
FitStripes(const Topology& topology, const std::vector<double>& most, std::vector<Stripe>& stripes)
{
    const auto getRate = [&](LinkId nic) { return topology.GetLinks()[nic].rate; };
    NicRates asked;
    for (size_t i = 0; i < stripes.size(); ++i)
    {
        auto& [nics, rate] = stripes[i];
        rate = std::min(rate, most[i]);
        asked[nics.source] += rate;
        asked[nics.destination] += rate;
    }
    NicRates given;
    for (auto& [nics, rate] : stripes)
    {
        rate /= std::max({1.0,
                          asked[nics.source] / getRate(nics.source),
                          asked[nics.destination] / getRate(nics.destination)});
        given[nics.source] += rate;
        given[nics.destination] += rate;
    }
    for (size_t i = 0; i < stripes.size(); ++i)
    {
        auto& [nics, rate] = stripes[i];
        const double more = std::min({most[i] - rate,
                                      getRate(nics.source) - given[nics.source],
                                      getRate(nics.destination) - given[nics.destination]});
        if (more >= LEAST_STRIPE_RATE)
        {
            rate += more;
            given[nics.source] += more;
            given[nics.destination] += more;
        }
    }
}

size_t
DrawStripe(const std::vector<Stripe>& stripes, uint32_t draw)
{
    double left = std::ldexp(draw, -32) * SumRates(stripes);
    size_t position = 0;
    while (position + 1 < stripes.size() && left >= stripes[position].rate)
    {
        left -= stripes[position++].rate;
    }
    return position;
}

double
SumRates(const std::vector<Stripe>& stripes)
{
    double sum = 0;
    for (const Stripe& stripe : stripes)
    {
        sum += stripe.rate;
    }
    return sum;
}

} // namespace ns3::dml::detail
