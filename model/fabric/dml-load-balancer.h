// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_LOAD_BALANCER_H
#define DML_LOAD_BALANCER_H

#include "dml-port-view.h"

#include "ns3/dml-random.h"
#include "ns3/dml-registry.h"
#include "ns3/object.h"

namespace ns3::dml
{
namespace detail
{
class Forwarding;
} // namespace detail

struct RouteRequest
{
    Time now;
    /// The same for all packets of a connection.
    uint64_t flowHash;
    NodeId destination;
    uint32_t trafficClass;
    uint32_t wireBytes;
};

/// What a routing comes to over many packets, for the transport `fluid` and for fast-forward.
struct FluidRouting
{
    enum class Split : uint8_t
    {
        /// A connection is on one path at a time.
        None,
        Even,
        ByRate,
    };

    Split split = Split::None;
    /// The pause after which it draws another path, if it ever does.
    std::optional<Time> gap = std::nullopt;
};

/**
 * Chooses among shortest paths for each data packet. Each switch has an instance of its own. A
 * subclass is made known with DML_REGISTER(LoadBalancer, Subclass, "name"). Control frames always
 * go by ECMP.
 */
class LoadBalancer : public Object
{
  public:
    static constexpr const char* KIND = "routing";
    static TypeId GetTypeId();

    /// @param ports Two or more. @return A position among them.
    virtual size_t Choose(const RouteRequest& packet, const std::vector<PortView>& ports) = 0;
    /// Without one, `fluid` refuses the routing, and no packets are skipped.
    virtual std::optional<FluidRouting> GetFluidRouting() const;

  protected:
    /// From this switch's own random stream.
    size_t DrawBelow(size_t limit);

  private:
    friend class detail::Forwarding;

    detail::RandomStream m_random{detail::RandomUse::Balancing};
};

/// `ecmp`: one path for each connection. The fabric works it out once instead of calling Choose.
class Ecmp final : public LoadBalancer
{
  public:
    static TypeId GetTypeId();

    size_t Choose(const RouteRequest& packet, const std::vector<PortView>& ports) override;
    std::optional<FluidRouting> GetFluidRouting() const override;
};

} // namespace ns3::dml

#endif // DML_LOAD_BALANCER_H
