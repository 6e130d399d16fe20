// SPDX-License-Identifier: GPL-2.0-only

#include "dml-mailbox.h"

namespace ns3::dml::detail
{

Mailbox::Mailbox(bool hasWildcards)
    : m_hasWildcards(hasWildcards)
{
}

std::vector<Mailbox::Envelope>
Mailbox::ListPatterns(Envelope envelope) const
{
    constexpr uint32_t ANY = Operation::ANY;
    if (!m_hasWildcards)
    {
        return {envelope};
    }
    return {envelope, {envelope.first, ANY}, {ANY, envelope.second}, {ANY, ANY}};
}

bool
Mailbox::Post(Envelope wanted, OperationId receive)
{
    const auto found = m_arrived.lower_bound({wanted, 0});
    if (found == m_arrived.end() || found->first.first != wanted)
    {
        m_posted.emplace(Key{wanted, m_count++}, receive);
        return false;
    }
    const uint64_t number = found->first.second;
    for (const Envelope& pattern : ListPatterns(found->second))
    {
        m_arrived.erase({pattern, number});
    }
    return true;
}

std::optional<OperationId>
Mailbox::Deliver(Envelope envelope)
{
    const std::vector<Envelope> patterns = ListPatterns(envelope);
    auto earliest = m_posted.end();
    for (const Envelope& pattern : patterns)
    {
        if (const auto found = m_posted.lower_bound({pattern, 0});
            found != m_posted.end() && found->first.first == pattern &&
            (earliest == m_posted.end() || found->first.second < earliest->first.second))
        {
            earliest = found;
        }
    }
    if (earliest != m_posted.end())
    {
        return m_posted.extract(earliest).mapped();
    }
    for (const Envelope& pattern : patterns)
    {
        m_arrived.emplace(Key{pattern, m_count}, envelope);
    }
    ++m_count;
    return std::nullopt;
}

std::optional<Mailbox::Envelope>
Mailbox::FindUnclaimed() const
{
    return m_arrived.empty() ? std::nullopt : std::optional(m_arrived.begin()->second);
}

} // namespace ns3::dml::detail
