// SPDX-License-Identifier: GPL-2.0-only

#include "dml-collective.h"

#include "ns3/dml-error.h"

namespace ns3::dml
{

CollectivePlan::CollectivePlan(std::vector<NodeId> hosts, uint64_t bytes)
    : m_hosts(std::move(hosts)),
      m_bytes(bytes)
{
}

uint32_t
CollectivePlan::GetRankCount() const
{
    return m_hosts.size();
}

uint64_t
CollectivePlan::GetBytes() const
{
    return m_bytes;
}

std::vector<std::vector<uint32_t>>
CollectivePlan::GetRanksByHost() const
{
    std::map<NodeId, size_t> positions;
    std::vector<std::vector<uint32_t>> groups;
    for (uint32_t rank = 0; rank < m_hosts.size(); ++rank)
    {
        const size_t position = positions.try_emplace(m_hosts[rank], groups.size()).first->second;
        groups.resize(positions.size());
        groups[position].push_back(rank);
    }
    return groups;
}

CollectivePlan::MessageId
CollectivePlan::Send(uint32_t from,
                     uint32_t to,
                     uint64_t bytes,
                     const Messages& after,
                     uint32_t summed)
{
    if (from == to || from >= GetRankCount() || to >= GetRankCount())
    {
        throw Error(detail::Concat("a collective of ",
                                   GetRankCount(),
                                   " ranks cannot send from rank ",
                                   from,
                                   " to rank ",
                                   to));
    }
    const auto isOfEither = [&](MessageId id) {
        const Message& earlier = m_messages[id];
        return earlier.from == from || earlier.to == from || earlier.from == to || earlier.to == to;
    };
    for (const MessageId id : after)
    {
        if (id >= m_messages.size() || !isOfEither(id))
        {
            throw Error(detail::Concat("in a collective, ranks ",
                                       from,
                                       " and ",
                                       to,
                                       " wait for a message that neither sends or receives"));
        }
    }
    m_messages.push_back({from, to, bytes, after, summed});
    return m_messages.size() - 1;
}

const std::vector<CollectivePlan::Message>&
CollectivePlan::GetMessages() const
{
    return m_messages;
}

TypeId
Collective::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::Collective").SetParent<Object>().SetGroupName("Dml");
    return tid;
}

double
Collective::CountPairs(uint32_t ranks) const
{
    return ranks;
}

double
Collective::CountMessages(uint32_t ranks) const
{
    return 2.0 * ranks * (ranks - 1);
}

} // namespace ns3::dml
