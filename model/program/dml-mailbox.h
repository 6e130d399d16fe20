// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_MAILBOX_H
#define DML_MAILBOX_H

#include "dml-rank-programs.h"

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

namespace ns3::dml::detail
{

/// Matches one rank's receives with the messages that arrive, each in its order, as MPI does.
class Mailbox
{
  public:
    /// A source and a tag.
    using Envelope = std::pair<uint32_t, uint32_t>;

    /// @param hasWildcards Whether any receive has Operation::ANY in its envelope.
    explicit Mailbox(bool hasWildcards);

    /// @return Whether its message is here already.
    bool Post(Envelope wanted, OperationId receive);
    /// @return The receive that waited for it, if any.
    std::optional<OperationId> Deliver(Envelope envelope);
    /// A message that no receive has taken.
    std::optional<Envelope> FindUnclaimed() const;

  private:
    /// With a number that gives the order.
    using Key = std::pair<Envelope, uint64_t>;

    /// All that a receive of such a message may ask for.
    std::vector<Envelope> ListPatterns(Envelope envelope) const;

    bool m_hasWildcards;
    uint64_t m_count = 0;
    std::map<Key, OperationId> m_posted;
    /// Each message, under each of its patterns.
    std::map<Key, Envelope> m_arrived;
};

} // namespace ns3::dml::detail

#endif // DML_MAILBOX_H
