// SPDX-License-Identifier: GPL-2.0-only

#include "dml-oasis-calendar.h"

#include "ns3/dml-resource-ledger.h"

#include <algorithm>

namespace ns3::dml::detail
{

Calendar::Calendar(const ClusterView& view)
{
    for (const NodeId host : view.GetTopology().GetHosts())
    {
        m_capacity.resize(std::max<size_t>(m_capacity.size(), host + 1));
        m_capacity[host] = view.GetCapacity(host);
    }
}

const std::vector<Resources>&
Calendar::GetCapacity() const
{
    return m_capacity;
}

const std::vector<Resources>&
Calendar::GetFree(uint64_t slot) const
{
    const auto booked = m_free.find(slot);
    return booked == m_free.end() ? m_capacity : booked->second;
}

bool
Calendar::HasRoom(uint64_t slot, const JobSpec& job, const Placement& placement) const
{
    const std::map<NodeId, Resources> needs = SumNeeds(job, placement);
    return std::all_of(needs.begin(), needs.end(), [&](const auto& need) {
        return CountRoom(GetFree(slot)[need.first], need.second) > 0;
    });
}

void
Calendar::Book(uint64_t slot, const JobSpec& job, const Placement& placement)
{
    std::vector<Resources>& free = m_free.try_emplace(slot, m_capacity).first->second;
    for (const auto& [host, need] : SumNeeds(job, placement))
    {
        SubtractResources(free[host], need);
    }
}

void
Calendar::Cancel(uint64_t slot, const JobSpec& job, const Placement& placement)
{
    for (const auto& [host, need] : SumNeeds(job, placement))
    {
        AddResources(m_free.at(slot)[host], need);
    }
}

void
Calendar::ForgetBefore(uint64_t slot)
{
    m_free.erase(m_free.begin(), m_free.lower_bound(slot));
}

} // namespace ns3::dml::detail
