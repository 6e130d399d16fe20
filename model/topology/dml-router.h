// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_ROUTER_H
#define DML_ROUTER_H

#include "dml-nic-pairs.h"

#include "ns3/dml-random.h"

#include <map>
#include <optional>
#include <set>
#include <vector>

namespace ns3::dml::detail
{

using Path = std::vector<LinkId>;

/// What decides a flow's NICs and its ECMP path.
struct FlowKey
{
    uint64_t hash;
    /// With every link up. Empty if no route joins the hosts.
    std::optional<NicPair> nics;
    /// Picks other NICs when those fail. It is the same in both directions.
    uint32_t draw;
};

/// Rendezvous hashing: a flow moves only if its own link goes, or one that it prefers comes back.
template <typename Choices, typename GetLink>
size_t
ChooseByHash(uint64_t flowHash, const Choices& choices, GetLink getLink)
{
    size_t best = 0;
    for (size_t i = 1; i < choices.size(); ++i)
    {
        best = HashPair(flowHash, getLink(choices[i])) > HashPair(flowHash, getLink(choices[best]))
                   ? i
                   : best;
    }
    return best;
}

/// Shortest paths by hop count, through switches only and over links that are up. They lead to a
/// NIC, not merely to its host, and are worked out when first needed.
class Router
{
  public:
    explicit Router(const Topology& topology);

    /// For when a link of the topology has changed.
    void Forget();

    /// The links from @p node that lie on a shortest path to any NIC of the host @p destination.
    std::vector<LinkId> GetNextLinks(NodeId node, NodeId destination);
    /// The links from the switch @p node that lie on a shortest path to @p nic.
    std::vector<LinkId> GetLinksToNic(NodeId node, LinkId nic);

    /// How two hosts use their nearest NICs together, the same in both directions. Empty if no
    /// route joins them.
    std::vector<Stripe> PairNics(NodeId source, NodeId destination);
    /// Changes the stripes' rates to what their NICs, and the links between them, carry here.
    void Fit(std::vector<Stripe>& stripes);
    /// The flow's own NICs if a route joins them, or else others of the same hosts.
    std::optional<NicPair> FindWorkingNics(const FlowKey& flow);

    /// The path that ECMP gives a flow, or an empty one if there is none.
    Path GetPath(NicPair nics, uint64_t hash);
    /// The same, between the first of PairNics.
    Path GetPath(NodeId source, NodeId destination, uint64_t hash);
    /// Of the shortest paths, of which there must be one, that with the fastest bottleneck.
    Path GetWidestPath(NicPair nics);

    /// Each link's share of a flow that every switch splits: evenly, or by its ports' @p rates.
    LinkShares Spread(NicPair nics, const Topology* rates = nullptr);
    /// The same, evenly, for an amount from each of several hosts that is cut as by PairNics.
    LinkShares Gather(const std::map<NodeId, double>& sources, NodeId destination);

  private:
    /// Each switch's hops to one switch, by its position among the switches.
    using Distances = std::vector<uint32_t>;

    const LinkSpec& GetLink(LinkId link) const;
    const Distances& GetDistances(NodeId target);
    uint32_t CountHops(LinkId first, LinkId nic);
    /// The links from @p node that are nearest to any of @p nics, and those that they are near.
    NicPartners FindNearest(NodeId node, const std::vector<LinkId>& nics);
    /// The rate of the thinnest tier of links between the NICs' switches. Zero without a route.
    double GetWidth(NicPair nics);
    void AddSpread(std::map<NodeId, double> tier,
                   LinkId nic,
                   const Topology* rates,
                   LinkShares& shares);

    const Topology& m_topology;
    std::vector<uint32_t> m_switchIndex;
    /// To each switch. Empty until it is needed.
    std::vector<Distances> m_distances;
    std::map<std::pair<NodeId, NodeId>, double> m_widths;
};

} // namespace ns3::dml::detail

#endif // DML_ROUTER_H
