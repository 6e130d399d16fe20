// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_FLOWLET_H
#define DML_FLOWLET_H

#include "ns3/dml-load-balancer.h"

#include <unordered_map>

namespace ns3::dml
{

/// `flowlet`: a connection keeps its port until it pauses, and then draws a new one, as in LetFlow.
class Flowlet : public LoadBalancer
{
  public:
    static TypeId GetTypeId();

    size_t Choose(const RouteRequest& packet, const std::vector<PortView>& ports) override;
    std::optional<FluidRouting> GetFluidRouting() const override;

  private:
    struct Burst
    {
        Time end;
        LinkId link;
    };

    void ForgetEndedBursts(Time now);

    Time m_gap;
    std::unordered_map<uint64_t, Burst> m_bursts;
    size_t m_burstsAfterSweep = 0;
};

} // namespace ns3::dml

#endif // DML_FLOWLET_H
