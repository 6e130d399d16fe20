// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/dml-load-balancer.h"

#include <unordered_map>

namespace ns3::dml
{

namespace
{

/// `round-robin`: each connection's packets take the ports in turn, so they cycle through its
/// paths.
class RoundRobin : public LoadBalancer
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid = TypeId("ns3::dml::RoundRobin")
                                      .SetParent<LoadBalancer>()
                                      .SetGroupName("Dml")
                                      .AddConstructor<RoundRobin>();
        return tid;
    }

    size_t Choose(const RouteRequest& packet, const std::vector<PortView>& ports) override
    {
        Turn& turn = m_turns[packet.flowHash];
        // Each round starts at random, or connections that collide once would always do so.
        if (turn.left == 0)
        {
            turn = {static_cast<uint32_t>(DrawBelow(ports.size())),
                    static_cast<uint32_t>(ports.size())};
        }
        const size_t choice = turn.next++ % ports.size();
        if (--turn.left == 0)
        {
            m_turns.erase(packet.flowHash);
        }
        return choice;
    }

    std::optional<FluidRouting> GetFluidRouting() const override
    {
        return FluidRouting{FluidRouting::Split::Even};
    }

  private:
    struct Turn
    {
        uint32_t next = 0;
        uint32_t left = 0;
    };

    /// By connection, while its round lasts.
    std::unordered_map<uint64_t, Turn> m_turns;
};

DML_REGISTER(LoadBalancer, RoundRobin, "round-robin");

} // namespace

} // namespace ns3::dml
