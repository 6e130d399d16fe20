// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_NIC_PAIRS_H
#define DML_NIC_PAIRS_H

#include "dml-topology.h"

#include <map>
#include <vector>

namespace ns3::dml::detail
{

/// The two ends of a flow. A NIC is named by the link that leaves its host.
struct NicPair
{
    LinkId source = 0;
    LinkId destination = 0;

    NicPair Reverse() const
    {
        return {destination, source};
    }
};

/// A part of the traffic between two hosts.
struct Stripe
{
    NicPair nics;
    /// What it gets when the two hosts talk to nobody else.
    double rate = 0;
};

/// For some of one host's NICs, those of another host that each may send to.
using NicPartners = std::map<LinkId, std::vector<LinkId>>;

/// Stripes that fill the slower side's NICs, and load the other side's in proportion to their
/// rates. NIC i goes with NIC i as far as it can.
std::vector<Stripe> MatchNics(const Topology& topology, const NicPartners& partners);

/// Slows the stripes down to what their NICs carry in @p topology, and hands out what that frees.
/// @param most For each stripe, a rate that it cannot pass.
void FitStripes(const Topology& topology,
                const std::vector<double>& most,
                std::vector<Stripe>& stripes);

/// A position in @p stripes, with chances in proportion to their rates.
size_t DrawStripe(const std::vector<Stripe>& stripes, uint32_t draw);

double SumRates(const std::vector<Stripe>& stripes);

} // namespace ns3::dml::detail

#endif // DML_NIC_PAIRS_H
