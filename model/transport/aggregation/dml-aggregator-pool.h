// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_AGGREGATOR_POOL_H
#define DML_AGGREGATOR_POOL_H

#include "dml-aggregator-use.h"
#include "dml-summed-shard.h"

#include <cstdint>
#include <memory>
#include <vector>

namespace ns3::dml::detail
{

/// The switches' memory for sums. Jobs get equal parts of a switch's, up to what they want or may
/// have.
class AggregatorPool
{
  public:
    struct Tenant
    {
        std::vector<std::shared_ptr<SummedShard>> shards;
        AggregatorUse use;
        /// In each switch.
        uint64_t quota = UINT64_MAX;
        /// Whether its share or its routes have changed since somebody last reset this.
        bool hasChanged = false;
    };

    /// @param networkRtt See NetworkScale::rtt. @param stats The transport's.
    AggregatorPool(const Ptr<Fabric>& fabric, Time networkRtt, TransportStats& stats);

    /// Replaces the connections of each server by ones that switches sum.
    /// @param weights Each server's share of the gradient.
    std::shared_ptr<Tenant> Join(std::vector<std::vector<ServerLink>>& servers,
                                 const std::vector<double>& weights);
    void Leave(const std::shared_ptr<Tenant>& tenant);
    void SetQuota(Tenant& tenant, uint64_t bytes);
    void Reroute();
    void Close();

    /// Of each switch. By default, what the job that wants most there wants.
    uint64_t GetMemory(NodeId node) const;

    std::string DescribeStall() const;

  private:
    void Survey(Tenant& tenant) const;
    void Divide();

    Ptr<Fabric> m_fabric;
    Time m_networkRtt;
    TransportStats& m_stats;
    std::vector<std::shared_ptr<Tenant>> m_tenants;
    /// Of jobs that have left, while they have frames under way.
    std::vector<std::shared_ptr<SummedShard>> m_closed;
};

} // namespace ns3::dml::detail

#endif // DML_AGGREGATOR_POOL_H
