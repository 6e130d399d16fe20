// SPDX-License-Identifier: GPL-2.0-only

#include "dml-figure.h"
#include "dml-test-network.h"

#include "ns3/dml-iteration-estimate.h"

#include <numeric>
#include <random>

namespace ns3::dml::test
{
namespace
{

/// Hosts with 1 to 8 NICs of mixed rates. Each link between switches could carry all their traffic.
class MixedNicNetwork
{
  public:
    explicit MixedNicNetwork(uint32_t seed)
        : m_random(seed),
          m_shape(static_cast<Shape>(seed % 4)),
          m_rates(2 + Draw(3))
    {
        const uint32_t rails = 1 + Draw(8);
        for (std::vector<double>& rates : m_rates)
        {
            topology.AddHost();
            rates.resize(m_shape == Shape::Racks ? 1 + Draw(8) : rails);
            for (double& rate : rates)
            {
                rate = std::array{25e9, 40e9, 50e9, 100e9, 200e9}[Draw(5)];
            }
        }
        m_hostsPerGroup = m_shape == Shape::Rails ? m_rates.size() : 1 + Draw(m_rates.size());
        const uint32_t spines = m_shape == Shape::Rails ? 0 : 1 + Draw(3);
        for (NodeId host = 0; host < m_rates.size(); ++host)
        {
            for (uint32_t nic = 0; nic < m_rates[host].size(); ++nic)
            {
                topology.AddLink(host, GetLeaf(host, nic, spines), m_rates[host][nic], DELAY);
            }
        }
    }

    /// The most that the one host can send the other.
    double GetRate(NodeId from, NodeId to) const
    {
        const std::vector<double>& a = m_rates[from];
        const std::vector<double>& b = m_rates[to];
        const bool areApart = from / m_hostsPerGroup != to / m_hostsPerGroup;
        if (m_shape == Shape::Racks || (m_shape == Shape::JoinedRails && areApart))
        {
            return std::min(std::accumulate(a.begin(), a.end(), 0.0),
                            std::accumulate(b.begin(), b.end(), 0.0));
        }
        // The shortest paths keep to one rail.
        double rate = 0;
        for (size_t rail = 0; rail < a.size(); ++rail)
        {
            rate += std::min(a[rail], b[rail]);
        }
        return rate;
    }

    Topology topology;

  private:
    enum class Shape : uint8_t
    {
        /// A group's NICs all go to one leaf.
        Racks,
        /// One switch for each NIC.
        Rails,
        /// Each group has a leaf for each NIC, and spines join them all.
        JoinedRails,
        /// The same, but each rail has spines of its own.
        Planes,
    };

    uint32_t Draw(uint32_t limit)
    {
        return m_random() % limit;
    }

    NodeId GetLeaf(NodeId host, uint32_t nic, uint32_t spines)
    {
        const std::pair place(host / m_hostsPerGroup, m_shape == Shape::Racks ? 0 : nic);
        if (m_leaves.count(place) == 0)
        {
            m_leaves[place] = topology.AddSwitch();
            std::vector<NodeId>& plane = m_spines[m_shape == Shape::Planes ? nic : 0];
            while (plane.size() < spines)
            {
                plane.push_back(topology.AddSwitch());
            }
            for (const NodeId spine : plane)
            {
                topology.AddLink(m_leaves[place], spine, 4 * 8 * 200e9, DELAY);
            }
        }
        return m_leaves[place];
    }

    const Time DELAY = NanoSeconds(100);
    std::mt19937 m_random;
    Shape m_shape;
    /// By host and NIC.
    std::vector<std::vector<double>> m_rates;
    uint32_t m_hostsPerGroup = 1;
    std::map<std::pair<uint32_t, uint32_t>, NodeId> m_leaves;
    std::map<uint32_t, std::vector<NodeId>> m_spines;
};

TEST(LoneTraffic, TakesItsIdealTimeOverMixedNicsUnderEveryRouting)
{
    // Long against a packet's 1.3 us on the slowest link.
    constexpr double MESSAGE_SECONDS = 500e-6;
    const uint32_t seeds = std::getenv("DML_LONG") != nullptr ? 400 : 12;
    double worst = 0;
    double worstEstimate = 0;
    for (uint32_t seed = 0; seed < seeds; ++seed)
    {
        const MixedNicNetwork network(seed);
        const uint32_t hosts = network.topology.GetHosts().size();
        const auto flowBytes =
            static_cast<uint64_t>(MESSAGE_SECONDS * network.GetRate(hosts - 1, 0) / 8);
        const double flowIdeal = CountWireBits(flowBytes) / network.GetRate(hosts - 1, 0);

        double slowest = network.GetRate(hosts - 1, 0);
        for (NodeId host = 1; host < hosts; ++host)
        {
            slowest = std::min(slowest, network.GetRate(host - 1, host));
        }
        const auto chunk = static_cast<uint64_t>(MESSAGE_SECONDS * slowest / 8);
        const double ringIdeal = 2 * (hosts - 1) * CountWireBits(chunk) / slowest;
        const Job ring =
            Job(ModelProfile{"m", chunk * hosts, Time(0)}).Workers(hosts).Iterations(1);

        for (const std::string transport : {"rdma", "fluid"})
        {
            for (const std::string routing : {"ecmp", "spray", "flowlet", "adaptive"})
            {
                SCOPED_TRACE(detail::Concat("seed ", seed, ", ", transport, ", ", routing));
                NetworkConfig config = Using(transport == "rdma" ? "none" : "");
                config.transport = transport;
                config.routing = routing;
                const FlowResult flow =
                    RunFlows(network.topology, config, {{hosts - 1, 0, flowBytes}}).flows[0];
                const double job =
                    SecondsOf(RunJobs(network.topology, config, {ring}).jobs[0].finish);
                const double estimate =
                    detail::EstimateIterationAlone(ring.GetSpec(), network.topology, config)
                        .GetSeconds();
                EXPECT_THAT(SecondsOf(flow.finish), IsWithin(0.02, flowIdeal));
                EXPECT_NEAR(flow.GetSlowdown().value_or(0), 1, 0.02);
                EXPECT_THAT(job, IsWithin(0.02, ringIdeal));
                EXPECT_THAT(estimate, IsWithin(0.02, job));
                worst = std::max({worst,
                                  std::abs(SecondsOf(flow.finish) / flowIdeal - 1),
                                  std::abs(job / ringIdeal - 1)});
                worstEstimate = std::max(worstEstimate, std::abs(estimate / job - 1));
            }
        }
    }
    ReportFigure("worst time over its ideal", 1 + worst, 1);
    ReportFigure("worst estimate over the time", 1 + worstEstimate, 1);
}

} // namespace
} // namespace ns3::dml::test
