// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_FABRIC_HELPER_H
#define DML_FABRIC_HELPER_H

#include "ns3/dml-rdma-transport.h"
#include "ns3/node-container.h"

#include <map>

namespace ns3::dml
{

/// Builds a fabric, with the configured transport on it, from the user's own nodes or from a
/// Topology.
class FabricHelper
{
  public:
    explicit FabricHelper(NetworkConfig config = {});

    /// Hosts and switches are numbered in the order in which they are added.
    void AddHosts(const NodeContainer& nodes, const HostSpec& spec = {});
    void AddSwitches(const NodeContainer& nodes);
    void Link(const Ptr<Node>& a, const Ptr<Node>& b, BitRate rate, Time delay, double loss = 0);

    /// Installs what was added and linked.
    Ptr<Transport> Install() const;
    /// Creates nodes for @p topology and installs on those.
    Ptr<Transport> Install(const Topology& topology) const;

    /// Stops Install from warning that UseFastSimulator() was not called.
    void AllowAnySimulator();

  private:
    void Adopt(const Ptr<Node>& node);
    NodeId Find(const Ptr<Node>& node) const;
    Ptr<Transport> InstallOn(const Topology& topology, const NodeContainer& nodes) const;

    NetworkConfig m_config;
    Topology m_topology;
    NodeContainer m_nodes;
    std::map<uint32_t, NodeId> m_idsByNode;
    bool m_wantsFastSimulator = true;
};

namespace detail
{

/// Throws Error unless FabricHelper could install the two.
void CheckNetwork(const Topology& topology, const NetworkConfig& config);
/// Throws Error unless @p name is empty, ignored or an algorithm of the configured transport.
void CheckCongestionControl(const std::string& name, const NetworkConfig& config);
std::string GetDefaultCongestionControl(const NetworkConfig& config);

} // namespace detail
} // namespace ns3::dml

#endif // DML_FABRIC_HELPER_H
