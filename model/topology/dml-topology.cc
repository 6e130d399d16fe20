// SPDX-License-Identifier: GPL-2.0-only

#include "dml-topology.h"

#include "ns3/dml-error.h"
#include "ns3/dml-text.h"

#include <algorithm>

namespace ns3::dml
{

using detail::Concat;

void
detail::CheckRate(double rate, const std::string& key)
{
    if (!(rate >= 1e3 && rate <= 1e15))
    {
        throw Error(key,
                    FormatRate(rate) +
                        " is not between 1Kbps and 1000Tbps; a bare number is bit/s");
    }
}

NodeId
Topology::Add(Vertex vertex)
{
    if (m_nodes.size() == MAX_NODES)
    {
        throw Error(Concat("a topology has at most ", MAX_NODES, " hosts and switches"));
    }
    m_nodes.push_back(std::move(vertex));
    return m_nodes.size() - 1;
}

NodeId
Topology::AddHost(const HostSpec& spec)
{
    detail::CheckHostSpec(spec);
    return m_hosts.emplace_back(Add({"host" + std::to_string(m_nodes.size()), true, spec, {}}));
}

NodeId
Topology::AddSwitch(const std::string& name)
{
    return Add({name.empty() ? "switch" + std::to_string(m_nodes.size()) : name, false, {}, {}});
}

NodeId
Topology::AddNvSwitch()
{
    return Add({"nvswitch" + std::to_string(m_nodes.size()), false, {}, {}, true});
}

LinkId
Topology::AddLink(NodeId a, NodeId b, BitRate rate, Time delay, double loss)
{
    if (a >= m_nodes.size() || b >= m_nodes.size() || a == b)
    {
        throw Error(Concat("a link needs two different nodes that exist, not ", a, " and ", b));
    }
    if (m_links.size() / 2 == MAX_CABLES)
    {
        throw Error(Concat("a topology has at most ", MAX_CABLES, " links"));
    }
    detail::CheckRate(rate.value, "rate");
    if (delay.IsStrictlyNegative() || delay > Time::FromInteger(10, Time::S))
    {
        throw Error("delay", "must be between 0 and 10s; a bare number is seconds");
    }
    if (!(loss >= 0 && loss <= 1))
    {
        throw Error("loss", "must be a chance between 0 and 1");
    }
    const LinkId forward = m_links.size();
    m_links.push_back({a, b, rate.value, delay, loss});
    m_links.push_back({b, a, rate.value, delay, loss});
    m_nodes[a].links.push_back(forward);
    m_nodes[b].links.push_back(Reverse(forward));
    m_nodes[a].rate += rate.value;
    m_nodes[b].rate += rate.value;
    return forward;
}

void
Topology::SetLinkState(LinkId link, double rate, bool isUp)
{
    for (const LinkId direction : {link, Reverse(link)})
    {
        m_links.at(direction).rate = rate;
        m_links.at(direction).isUp = isUp;
    }
}

void
Topology::SetHosts(const HostSpec& spec)
{
    detail::CheckHostSpec(spec);
    for (const NodeId host : m_hosts)
    {
        m_nodes[host].spec = spec;
    }
}

void
Topology::SetHost(NodeId host, const HostSpec& spec)
{
    RequireHost(host, "host");
    detail::CheckHostSpec(spec);
    m_nodes[host].spec = spec;
}

uint32_t
Topology::GetNodeCount() const
{
    return m_nodes.size();
}

bool
Topology::IsHost(NodeId node) const
{
    return node < m_nodes.size() && m_nodes[node].isHost;
}

bool
Topology::IsNvSwitch(NodeId node) const
{
    return m_nodes.at(node).isNvSwitch;
}

void
Topology::RequireHost(NodeId node, const std::string& key) const
{
    if (!IsHost(node))
    {
        const std::string known =
            m_hosts.empty()
                ? ""
                : Concat("; hosts are numbered from ", m_hosts.front(), " to ", m_hosts.back());
        // Among a file's hosts there may be switches.
        const bool isAmongHosts =
            !m_hosts.empty() && node > m_hosts.front() && node < m_hosts.back();
        throw Error(
            key,
            Concat("there is no host ", node, isAmongHosts ? "; that is " + GetName(node) : known));
    }
}

const std::vector<NodeId>&
Topology::GetHosts() const
{
    return m_hosts;
}

const HostSpec&
Topology::GetHost(NodeId host) const
{
    return m_nodes.at(host).spec;
}

NodeId
Topology::GetUsualHost() const
{
    const auto found = std::find_if(m_hosts.begin(), m_hosts.end(), [this](NodeId host) {
        return m_nodes[host].spec.capacity.gpus > 0;
    });
    return found == m_hosts.end() ? m_hosts.at(0) : *found;
}

double
Topology::GetInternalRate(NodeId host) const
{
    return GetHost(host).internalRate.value_or(std::max(600e9, m_nodes[host].rate));
}

const std::string&
Topology::GetName(NodeId node) const
{
    return m_nodes.at(node).name;
}

const std::vector<LinkSpec>&
Topology::GetLinks() const
{
    return m_links;
}

const std::vector<LinkId>&
Topology::GetLinksFrom(NodeId node) const
{
    return m_nodes.at(node).links;
}

NodeId
Topology::FindNode(const std::string& name) const
{
    std::vector<std::string> names;
    for (NodeId node = 0; node < m_nodes.size(); ++node)
    {
        if (name == m_nodes[node].name || name == std::to_string(node))
        {
            return node;
        }
        names.push_back(m_nodes[node].name);
    }
    throw Error(detail::DescribeUnknown("node", name, names));
}

std::vector<LinkId>
Topology::FindLinks(const std::string& a, const std::string& b) const
{
    const NodeId from = FindNode(a);
    const NodeId to = FindNode(b);
    std::vector<LinkId> links;
    for (const LinkId link : m_nodes[from].links)
    {
        if (m_links[link].to == to)
        {
            links.push_back(link);
        }
    }
    if (links.empty())
    {
        throw Error("no link joins " + GetName(from) + " and " + GetName(to));
    }
    return links;
}

LinkId
Topology::Reverse(LinkId link)
{
    return link ^ 1U;
}

} // namespace ns3::dml
