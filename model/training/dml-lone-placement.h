// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_LONE_PLACEMENT_H
#define DML_LONE_PLACEMENT_H

#include "dml-iteration-graph.h"

#include "ns3/dml-job.h"
#include "ns3/dml-network-config.h"
#include "ns3/dml-router.h"

#include <tuple>

namespace ns3::dml::detail
{

/**
 * A job alone in the cluster, on its given hosts or packed on those with most room, and how fast
 * its tasks talk there. A job that is too large gets copies of the hosts, so it has a speed too.
 */
class LonePlacement
{
  public:
    /// From one task to another. Bits are payload.
    struct Way
    {
        double secondsPerBit = 0;
        /// The ports that it shares with other ways, by number, and the time that a bit takes each.
        std::vector<std::pair<size_t, double>> ports;
    };

    LonePlacement(const JobSpec& job, const Topology& topology, const NetworkConfig& network);

    /// Numbered from 0 in the order of first mention.
    std::vector<NodeId> GetWorkerHosts() const;
    const Way& GetWay(TaskId from, TaskId to);
    /// Of the ways so far.
    size_t CountPorts() const;
    /// The most seconds a bit between neighbours in a ring of the workers.
    double GetSlowestInRing();

  private:
    /// A position in m_hosts.
    using Slot = uint32_t;

    void Add(NodeId host, uint32_t copy, uint32_t tasks);
    std::vector<Stripe> PairNics(NodeId from, NodeId to);
    /// What the links between switches let a stripe carry.
    double FindFabricRate(const Stripe& stripe);
    Way FindWay(Slot from, Slot to);
    /// @param owner A NIC's link, or a task if the port is within the host.
    size_t GetPort(Slot slot, uint32_t owner, bool isInternal, bool isSending);

    const Topology& m_topology;
    const NetworkConfig& m_network;
    uint32_t m_workers;
    /// Of the links between switches.
    double m_slowestInFabric = std::numeric_limits<double>::infinity();
    /// Few topologies need one.
    std::optional<Router> m_router;
    std::vector<NodeId> m_hosts;
    std::map<std::pair<NodeId, uint32_t>, Slot> m_slotsByCopy;
    /// Each task's.
    std::vector<Slot> m_slots;
    std::map<std::tuple<Slot, uint32_t, bool, bool>, size_t> m_ports;
    /// By slots between hosts, and by tasks within one.
    std::map<std::tuple<bool, uint32_t, uint32_t>, Way> m_ways;
};

} // namespace ns3::dml::detail

#endif // DML_LONE_PLACEMENT_H
