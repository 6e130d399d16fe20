// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_TOPOLOGY_H
#define DML_TOPOLOGY_H

#include "dml-host-spec.h"

#include "ns3/dml-units.h"
#include "ns3/nstime.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ns3::dml
{

/// A host or a switch: its position in the Topology, which need not be its ns-3 node id.
using NodeId = uint32_t;
/// One direction of a cable. The other is Topology::Reverse(id).
using LinkId = uint32_t;

/// For each link that some traffic uses, the share of it that goes there.
using LinkShares = std::map<LinkId, double>;

struct LinkSpec
{
    NodeId from;
    NodeId to;
    /// Bits a second.
    double rate;
    Time delay;
    /// The chance that a packet is lost.
    double loss;
    bool isUp = true;
};

/// The graph of hosts, switches and links. A plain value: it creates nothing in ns-3.
class Topology
{
  public:
    static constexpr uint32_t MAX_NODES = 200'000;
    static constexpr uint32_t MAX_CABLES = 500'000;

    NodeId AddHost(const HostSpec& spec = {});
    NodeId AddSwitch(const std::string& name = "");
    /// A switch between the GPUs of one server, each of which is a host. Among equally short paths,
    /// routes take those through it.
    NodeId AddNvSwitch();
    /// Adds both directions and returns the one from @p a to @p b.
    LinkId AddLink(NodeId a, NodeId b, BitRate rate, Time delay, double loss = 0);
    /// Changes both directions, as a fault does.
    void SetLinkState(LinkId link, double rate, bool isUp);
    /// Equips every host alike.
    void SetHosts(const HostSpec& spec);
    void SetHost(NodeId host, const HostSpec& spec);

    uint32_t GetNodeCount() const;
    bool IsHost(NodeId node) const;
    bool IsNvSwitch(NodeId node) const;
    /// Throws Error, for the setting @p key, unless @p node is a host.
    void RequireHost(NodeId node, const std::string& key) const;
    const std::vector<NodeId>& GetHosts() const;
    const HostSpec& GetHost(NodeId host) const;
    /// The first that has GPUs. It stands for the hosts of a job that is not placed yet.
    NodeId GetUsualHost() const;
    /// HostSpec::internalRate, or else 600 Gb/s or what its NICs were built for, whichever is more.
    double GetInternalRate(NodeId host) const;
    const std::string& GetName(NodeId node) const;
    /// By its name, such as "leaf0" or "host3", or by its number. Throws Error with a suggestion.
    NodeId FindNode(const std::string& name) const;

    const std::vector<LinkSpec>& GetLinks() const;
    const std::vector<LinkId>& GetLinksFrom(NodeId node) const;
    /// Every link from @p a to @p b, which are as for FindNode. Throws Error if there is none.
    std::vector<LinkId> FindLinks(const std::string& a, const std::string& b) const;
    static LinkId Reverse(LinkId link);

  private:
    struct Vertex
    {
        std::string name;
        bool isHost;
        HostSpec spec;
        std::vector<LinkId> links;
        bool isNvSwitch = false;
        /// Of its links together, as they were built.
        double rate = 0;
    };

    NodeId Add(Vertex vertex);

    std::vector<Vertex> m_nodes;
    std::vector<NodeId> m_hosts;
    std::vector<LinkSpec> m_links;
};

namespace detail
{

/// Throws Error, for the setting @p key, unless a link could have this rate.
void CheckRate(double rate, const std::string& key);

} // namespace detail
} // namespace ns3::dml

#endif // DML_TOPOLOGY_H
