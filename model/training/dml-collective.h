// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_COLLECTIVE_H
#define DML_COLLECTIVE_H

#include "ns3/dml-registry.h"
#include "ns3/dml-topology.h"

#include <vector>

namespace ns3::dml
{

/**
 * The messages of one collective operation. A rank sends nothing before its own data is ready, and
 * is through when all that it sends and is sent has been delivered.
 */
class CollectivePlan
{
  public:
    using MessageId = uint32_t;
    using Messages = std::vector<MessageId>;

    struct Message
    {
        uint32_t from;
        uint32_t to;
        uint64_t bytes;
        Messages after;
        uint32_t summed;
    };

    /// @param hosts Each rank's.
    CollectivePlan(std::vector<NodeId> hosts, uint64_t bytes);

    uint32_t GetRankCount() const;
    /// The size of the whole buffer, as nccl-tests counts it.
    uint64_t GetBytes() const;
    /// The ranks on each host. In a job they are consecutive.
    std::vector<std::vector<uint32_t>> GetRanksByHost() const;

    /**
     * @param after Messages to or from either rank, whose delivery it waits for.
     * @param summed Of how many ranks' data it carries the sum, for a Compressor.
     */
    MessageId Send(uint32_t from,
                   uint32_t to,
                   uint64_t bytes,
                   const Messages& after = {},
                   uint32_t summed = 1);

    const std::vector<Message>& GetMessages() const;

  private:
    std::vector<NodeId> m_hosts;
    uint64_t m_bytes;
    std::vector<Message> m_messages;
};

/// A way for workers to exchange data without servers. DML_REGISTER it, and name it as `sync`.
class Collective : public Object
{
  public:
    static constexpr const char* KIND = "sync";
    static TypeId GetTypeId();

    /// Adds the messages, for two ranks or more.
    virtual void Build(CollectivePlan& plan) const = 0;
    /// An upper bound, by which a job that is too large is refused before the run. By default a
    /// ring all-reduce's number.
    virtual double CountMessages(uint32_t ranks) const;
    /// A lower bound on the ordered pairs of ranks that have messages, by which a job that cannot
    /// fit in memory is refused. By default a ring's number.
    virtual double CountPairs(uint32_t ranks) const;
};

} // namespace ns3::dml

#endif // DML_COLLECTIVE_H
