// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_TOPOLOGY_BUILDERS_H
#define DML_TOPOLOGY_BUILDERS_H

#include "dml-topology.h"

#include <optional>

namespace ns3::dml
{
namespace detail
{

/// What all the standard shapes have in common.
struct Wiring
{
    double rate = 100e9;
    std::optional<double> fabricRate;
    Time delay = MicroSeconds(1);
    double loss = 0;
    uint32_t nics = 1;
    HostSpec host;
};

} // namespace detail

/// The settings that every shape takes. Hosts are numbered from 0, rack by rack.
template <typename Shape>
class TopologyBuilder
{
  public:
    /// Of host links.
    Shape& Rate(BitRate rate)
    {
        return Set(m_wiring.rate, rate.value);
    }

    /// Of links between switches; by default the same as of host links.
    Shape& FabricRate(BitRate rate)
    {
        return Set(m_wiring.fabricRate, rate.value);
    }

    Shape& Delay(Time delay)
    {
        return Set(m_wiring.delay, delay);
    }

    Shape& Loss(double chance)
    {
        return Set(m_wiring.loss, chance);
    }

    /// Cables from each host to its switch. In a Rail, from each host to as many switches.
    Shape& Nics(uint32_t perHost)
    {
        return Set(m_wiring.nics, perHost);
    }

    /// As GetHostPreset gives one. Later settings win over it.
    Shape& Equipment(const HostSpec& host)
    {
        return Set(m_wiring.host, host);
    }

    Shape& Gpus(uint32_t perHost)
    {
        return Set(m_wiring.host.capacity.gpus, perHost);
    }

    Shape& Cpus(uint32_t perHost)
    {
        return Set(m_wiring.host.capacity.cpus, perHost);
    }

    Shape& Memory(ByteCount perHost)
    {
        return Set(m_wiring.host.capacity.memory, perHost.value);
    }

    Shape& InternalRate(BitRate rate)
    {
        return Set(m_wiring.host.internalRate, rate.value);
    }

    operator Topology() const
    {
        return static_cast<const Shape&>(*this).Build();
    }

  protected:
    template <typename Field, typename Value>
    Shape& Set(Field& field, const Value& value)
    {
        field = value;
        return static_cast<Shape&>(*this);
    }

    detail::Wiring m_wiring;
};

/// Hosts on one switch.
class Star : public TopologyBuilder<Star>
{
  public:
    Star& Hosts(uint32_t count);
    Topology Build() const;

  private:
    uint32_t m_hosts = 0;
};

/// Two switches joined by one link at the fabric rate.
class Dumbbell : public TopologyBuilder<Dumbbell>
{
  public:
    Dumbbell& HostsPerSide(uint32_t count);
    Topology Build() const;

  private:
    uint32_t m_hostsPerSide = 0;
};

/// Every leaf linked to every spine.
class LeafSpine : public TopologyBuilder<LeafSpine>
{
  public:
    LeafSpine& Leaves(uint32_t count);
    LeafSpine& Spines(uint32_t count);
    LeafSpine& HostsPerLeaf(uint32_t count);
    Topology Build() const;

  private:
    uint32_t m_leaves = 0;
    uint32_t m_spines = 0;
    uint32_t m_hostsPerLeaf = 0;
};

/// Rail-optimised: NIC i of every host in a group goes to that group's leaf i, and leaves go to
/// every spine.
class Rail : public TopologyBuilder<Rail>
{
  public:
    Rail& Hosts(uint32_t count);
    /// The size of a group. By default all hosts are one.
    Rail& HostsPerLeaf(uint32_t count);
    /// There may be none if there is one group.
    Rail& Spines(uint32_t count);
    Topology Build() const;

  private:
    uint32_t m_hosts = 0;
    std::optional<uint32_t> m_hostsPerLeaf;
    uint32_t m_spines = 0;
};

/// Three tiers of k-port switches, with k^3/4 hosts.
class FatTree : public TopologyBuilder<FatTree>
{
  public:
    FatTree& K(uint32_t ports);
    Topology Build() const;

  private:
    uint32_t m_k = 0;
};

} // namespace ns3::dml

#endif // DML_TOPOLOGY_BUILDERS_H
