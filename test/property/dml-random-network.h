// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_RANDOM_NETWORK_H
#define DML_RANDOM_NETWORK_H

#include "dml-test-network.h"

#include "ns3/dml-load-balancer.h"

#include <cstdint>
#include <random>
#include <string>
#include <vector>

namespace ns3::dml::test
{

/// Leaves out those that tests have registered.
template <typename Base>
std::vector<std::string>
ListBuiltIn()
{
    std::vector<std::string> names = GetNames<Base>();
    const auto isForeign = [](const std::string& name) {
        return detail::Resolve<Base>(name).GetGroupName() != "Dml";
    };
    names.erase(std::remove_if(names.begin(), names.end(), isForeign), names.end());
    return names;
}

class Dice
{
  public:
    explicit Dice(uint32_t seed)
        : m_engine(seed)
    {
    }

    uint32_t Between(uint32_t least, uint32_t most)
    {
        return least + m_engine() % (most - least + 1);
    }

    template <typename T>
    T OneOf(const std::vector<T>& choices)
    {
        return choices[m_engine() % choices.size()];
    }

  private:
    std::mt19937 m_engine;
};

/// Switches in a tree, with shortcuts if PFC cannot deadlock on them, and hosts with one or two
/// links.
inline Topology
DrawTopology(Dice& dice, bool withShortcuts)
{
    Topology topology;
    const double loss = dice.OneOf<double>({0, 0, 0.001, 0.03});
    const auto link = [&](NodeId a, NodeId b) {
        const double rate = dice.OneOf<double>({1e9, 10e9, 25e9, 100e9, 333e9, 800e9});
        topology.AddLink(a, b, rate, NanoSeconds(dice.OneOf<int>({0, 70, 1000, 6000})), loss);
    };
    const uint32_t switches = dice.Between(1, 6);
    for (NodeId node = 0; node < switches; ++node)
    {
        topology.AddSwitch();
        const NodeId parent = node == 0 ? 0 : dice.Between(0, node - 1);
        for (uint32_t cables = node == 0 ? 0 : dice.Between(1, 3); cables > 0; --cables)
        {
            link(node, withShortcuts ? dice.Between(0, node - 1) : parent);
        }
    }
    for (uint32_t hosts = dice.Between(2, 7); hosts > 0; --hosts)
    {
        const NodeId host = topology.AddHost();
        for (uint32_t nics = dice.OneOf<uint32_t>({1, 1, 2}); nics > 0; --nics)
        {
            link(host, dice.Between(0, switches - 1));
        }
    }
    return topology;
}

inline NetworkConfig
DrawConfig(Dice& dice)
{
    NetworkConfig config;
    config.pfc = dice.Between(0, 1) == 1;
    config.routing = dice.OneOf(ListBuiltIn<LoadBalancer>());
    config.recovery = config.routing == "ecmp"
                          ? dice.OneOf<Recovery>({Recovery::GoBackN, Recovery::Selective})
                          : Recovery::Auto;
    config.payload = dice.OneOf<uint32_t>({256, 1000, 4096, 9000});
    config.ackEvery = dice.OneOf<uint32_t>({1, 3, 8, 100});
    config.classes = 3;
    config.roundRobin = dice.Between(0, 3) == 0;
    config.stripe = dice.Between(0, 1) == 1;
    config.trimming = !config.pfc && dice.Between(0, 2) > 0;
    config.queueLimit = dice.OneOf<uint64_t>({0, 1, 30'000});
    config.kept = {"ack_every", "pfc", "routing", "trimming", "queue_limit"};
    return config;
}

inline bool
ScheduleFaults(Dice& dice, Fabric& fabric)
{
    const uint32_t faults = dice.OneOf<uint32_t>({0, 0, 1, 4});
    for (uint32_t i = 0; i < faults; ++i)
    {
        const LinkId link = dice.Between(0, fabric.GetTopology().GetLinks().size() - 1);
        const Time time = MicroSeconds(dice.Between(0, 400));
        fabric.Schedule({time, link, dice.Between(0, 2) == 0, 0.5e9});
        fabric.Schedule({time + MicroSeconds(dice.OneOf<int>({1, 50, 150, 5000})), link, true, {}});
    }
    return faults > 0;
}

} // namespace ns3::dml::test

#endif // DML_RANDOM_NETWORK_H
