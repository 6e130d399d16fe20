// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_PORT_VIEW_H
#define DML_PORT_VIEW_H

#include "ns3/dml-topology.h"

namespace ns3::dml
{
namespace detail
{
class Forwarding;
class SwitchPort;
} // namespace detail

/// What a switch hook or a load balancer can read of an egress port.
class PortView
{
  public:
    explicit PortView(const detail::SwitchPort& port);

    LinkId GetLink() const;
    /// Bits a second, as it is now.
    double GetRate() const;
    /// On the wire, of every kind of frame, since the start.
    uint64_t GetSentBytes() const;
    /// Of data in all classes.
    uint64_t GetQueueBytes() const;
    uint64_t GetQueueBytes(uint32_t trafficClass) const;
    bool IsPaused(uint32_t trafficClass) const;

    /**
     * @name As above, but without the classes that wait for @p trafficClass under strict priority.
     * An algorithm that read the totals would yield to traffic that it outranks. The first is for
     * switch hooks, and only its differences mean anything.
     * @{
     */
    uint64_t GetCompetingSentBytes(uint32_t trafficClass) const;
    uint64_t GetCompetingQueueBytes(uint32_t trafficClass) const;
    /// @}

  private:
    friend class detail::Forwarding;

    const detail::SwitchPort* m_port;
};

} // namespace ns3::dml

#endif // DML_PORT_VIEW_H
