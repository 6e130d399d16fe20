// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_TCP_HELPER_H
#define DML_TCP_HELPER_H

#include "ns3/dml-tcp-transport.h"
#include "ns3/node-container.h"

namespace ns3::dml
{

/// Installs the tcp transport on a network that was built, addressed and routed with ns-3's own
/// helpers.
class TcpHelper
{
  public:
    /// @param congestionControl A short name, or the name of a TcpCongestionOps' TypeId.
    explicit TcpHelper(std::string congestionControl = TcpTransport::DEFAULT_CONGESTION_CONTROL);

    /**
     * Has Install replace every queue disc with one that serves @p classes by strict priority and
     * marks for DCTCP. Without this the queues stay as they are, and class 0 is the only one.
     */
    void UsePriorityQueues(uint32_t classes = 8);

    /// Hosts are numbered in the container's order. Every other node that they reach is a switch.
    Ptr<Transport> Install(const NodeContainer& hosts, const HostSpec& spec = {}) const;

  private:
    std::string m_congestionControl;
    std::optional<uint32_t> m_classes;
};

} // namespace ns3::dml

#endif // DML_TCP_HELPER_H
