// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_PATH_SELECTOR_H
#define DML_PATH_SELECTOR_H

#include "dml-load-balancer.h"
#include "dml-network-config.h"

#include <cstdint>
#include <vector>

namespace ns3::dml
{

/// What a packet has told of its path.
enum class PathSignal : uint8_t
{
    /// It arrived unmarked, or was trimmed only at the receiver's port, which all paths share.
    Clear,
    Marked,
    Trimmed,
    /// Nothing has come back. It is not known for which path.
    Timeout,
};

/**
 * A routing in which the sender gives each packet a number, which switches hash to choose their
 * ports. Each connection has an instance of its own. Register it as any LoadBalancer.
 */
class PathSelector : public LoadBalancer
{
  public:
    static TypeId GetTypeId();

    /// It is taken modulo 256. Two numbers may lead the same way.
    virtual uint32_t ChoosePath() = 0;
    /// For each ACK, NACK and timeout. An ACK tells only of the packet that caused it.
    virtual void OnSignal(uint32_t path, PathSignal signal);

    size_t Choose(const RouteRequest& packet, const std::vector<PortView>& ports) final;
    /// For transports.
    void Attach(uint64_t flowHash, const NetworkConfig& network);

  protected:
    /// At random. It is cheaper to set up than DrawBelow.
    uint32_t DrawPath(uint32_t paths);
    const NetworkConfig& GetNetwork() const;

  private:
    uint64_t m_state = 0;
    const NetworkConfig* m_network = nullptr;
};

} // namespace ns3::dml

#endif // DML_PATH_SELECTOR_H
