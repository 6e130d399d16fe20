// SPDX-License-Identifier: GPL-2.0-only

#include "dml-aggregator-pool.h"

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <utility>

namespace ns3::dml::detail
{

AggregatorPool::AggregatorPool(const Ptr<Fabric>& fabric, Time networkRtt, TransportStats& stats)
    : m_fabric(fabric),
      m_networkRtt(networkRtt),
      m_stats(stats)
{
}

std::shared_ptr<AggregatorPool::Tenant>
AggregatorPool::Join(std::vector<std::vector<ServerLink>>& servers,
                     const std::vector<double>& weights)
{
    const auto isGone = [](const std::shared_ptr<SummedShard>& shard) {
        return std::none_of(shard->GetStreams().begin(),
                            shard->GetStreams().end(),
                            std::mem_fn(&SumStream::HasFrames));
    };
    m_closed.erase(std::remove_if(m_closed.begin(), m_closed.end(), isGone), m_closed.end());

    std::shared_ptr<Tenant> tenant = m_tenants.emplace_back(std::make_shared<Tenant>());
    for (size_t server = 0; server < servers.size(); ++server)
    {
        SummedShard& shard =
            *tenant->shards.emplace_back(std::make_shared<SummedShard>(m_fabric,
                                                                       servers[server],
                                                                       weights[server],
                                                                       m_networkRtt,
                                                                       m_stats));
        for (uint32_t worker = 0; worker < servers[server].size(); ++worker)
        {
            servers[server][worker] = shard.Wrap(worker);
        }
    }
    Survey(*tenant);
    Divide();
    tenant->hasChanged = false;
    return tenant;
}

void
AggregatorPool::Survey(Tenant& tenant) const
{
    tenant.use.wanted.clear();
    for (const auto& shard : tenant.shards)
    {
        for (const auto& [node, slots] : shard->CountWantedSlots(m_fabric->GetTopology()))
        {
            tenant.use.wanted[node] += slots * m_fabric->GetConfig().payload;
        }
    }
}

void
AggregatorPool::Leave(const std::shared_ptr<Tenant>& tenant)
{
    if (const auto found = std::find(m_tenants.begin(), m_tenants.end(), tenant);
        found != m_tenants.end())
    {
        m_closed.insert(m_closed.end(), tenant->shards.begin(), tenant->shards.end());
        m_tenants.erase(found);
        Divide();
    }
}

void
AggregatorPool::SetQuota(Tenant& tenant, uint64_t bytes)
{
    if (std::exchange(tenant.quota, bytes) != bytes)
    {
        Divide();
    }
}

uint64_t
AggregatorPool::GetMemory(NodeId node) const
{
    uint64_t most = 0;
    for (const auto& tenant : m_tenants)
    {
        const auto wanted = tenant->use.wanted.find(node);
        most = std::max(most, wanted == tenant->use.wanted.end() ? 0 : wanted->second);
    }
    return m_fabric->GetConfig().aggregatorMemory.value_or(most);
}

std::string
AggregatorPool::DescribeStall() const
{
    for (const auto& tenant : m_tenants)
    {
        for (const auto& shard : tenant->shards)
        {
            for (const auto& stream : shard->GetStreams())
            {
                if (std::string stall = stream->DescribeStall(); !stall.empty())
                {
                    return stall;
                }
            }
        }
    }
    return "";
}

void
AggregatorPool::Divide()
{
    std::vector<double> shares;
    // By switch, what each job asks for, the smallest first.
    std::map<NodeId, std::multimap<uint64_t, size_t>> claims;
    for (const auto& tenant : m_tenants)
    {
        for (const auto& [node, bytes] : tenant->use.wanted)
        {
            claims[node].emplace(std::min(bytes, tenant->quota), shares.size());
        }
        shares.push_back(tenant->quota == 0 || m_fabric->GetConfig().aggregatorMemory == 0U ? 0
                                                                                            : 1);
    }
    for (const auto& [node, own] : claims)
    {
        auto free = static_cast<double>(GetMemory(node));
        auto left = static_cast<double>(own.size());
        for (const auto& [bytes, tenant] : own)
        {
            const double granted = std::min(static_cast<double>(bytes), free / left--);
            free -= granted;
            shares[tenant] =
                std::min(shares[tenant],
                         granted / static_cast<double>(m_tenants[tenant]->use.wanted.at(node)));
        }
    }
    for (size_t index = 0; index < shares.size(); ++index)
    {
        Tenant& tenant = *m_tenants[index];
        tenant.hasChanged =
            std::exchange(tenant.use.share, shares[index]) != shares[index] || tenant.hasChanged;
        for (const auto& shard : tenant.shards)
        {
            shard->SetShare(shares[index]);
        }
    }
}

void
AggregatorPool::Reroute()
{
    for (const auto& tenant : m_tenants)
    {
        for (const auto& shard : tenant->shards)
        {
            std::for_each(shard->GetStreams().begin(),
                          shard->GetStreams().end(),
                          std::mem_fn(&SumStream::Reroute));
        }
        Survey(*tenant);
    }
    Divide();
}

void
AggregatorPool::Close()
{
    for (const auto& tenant : std::exchange(m_tenants, {}))
    {
        std::for_each(tenant->shards.begin(),
                      tenant->shards.end(),
                      std::mem_fn(&SummedShard::Dispose));
    }
    m_closed.clear();
}

} // namespace ns3::dml::detail
