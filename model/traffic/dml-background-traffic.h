// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_BACKGROUND_TRAFFIC_H
#define DML_BACKGROUND_TRAFFIC_H

#include "dml-flow-set.h"

#include "ns3/dml-flow-sizes.h"
#include "ns3/dml-random.h"

#include <variant>

namespace ns3::dml
{

/// Each host starts flows at random times, each to a random other host.
struct PoissonFlows
{
    FlowSizes sizes;
    /// The payload that a host offers, as a share of the rate of all its links.
    double load = 0;
};

/// At regular times, random hosts each start a flow to one host.
struct Incasts
{
    uint32_t senders = 0;
    /// From each sender.
    uint64_t bytes = 0;
    Time every{};
    /// By default a random host each time.
    std::optional<NodeId> destination{};
};

struct BackgroundSpec
{
    std::variant<PoissonFlows, Incasts> pattern;
    /// Those that take part. Empty for all.
    std::vector<NodeId> hosts{};
    Time start{};
    /// Flows start before this time. Without it the traffic is endless.
    std::optional<Time> until{};
    std::optional<uint32_t> priority{};
    /// Empty for the network's.
    std::string congestionControl{};
};

/// Draws flows as their time comes. What it offers does not depend on how the network fares.
class BackgroundTraffic : public Object
{
  public:
    static TypeId GetTypeId();

    /// @param stream Different numbers give independent draws under ns-3's seed and run.
    BackgroundTraffic(const Ptr<Transport>& transport, BackgroundSpec spec, uint32_t stream = 0);

    /// Begins at the spec's start, or now if that has passed.
    void Start();
    /// Starts no more flows, until Start() is called again. Those under way go on.
    void Stop();

    const BackgroundSpec& GetSpec() const;
    /// The flows so far.
    Ptr<FlowSet> GetFlows() const;
    /// Whether the last flow before `until` has started, and all have finished.
    bool IsDone() const;
    /// The mean payload that it offers in a second.
    double GetByteRate() const;

  private:
    void ScheduleNext();
    void Offer();
    void OfferFlow(const PoissonFlows& pattern);
    void OfferIncast(const Incasts& pattern);
    void AddFlow(NodeId source, NodeId destination, uint64_t bytes);

    BackgroundSpec m_spec;
    Ptr<FlowSet> m_flows;
    detail::RandomStream m_draws;
    /// Running sums over the hosts, in bits a second.
    std::vector<double> m_summedRates;
    /// Seconds between two Poisson flows of any hosts.
    double m_meanGap = 0;
    /// In ticks, with the fraction, since gaps can be shorter than one.
    long double m_next = 0;
    /// Events from before the last Stop() carry a lower number, and do nothing.
    uint64_t m_spell = 0;
    bool m_isExhausted = false;
};

namespace detail
{

/// Throws Error unless the traffic can run on such a network.
void CheckBackground(const BackgroundSpec& spec, const Topology& topology, uint32_t classes);

} // namespace detail
} // namespace ns3::dml

#endif // DML_BACKGROUND_TRAFFIC_H
