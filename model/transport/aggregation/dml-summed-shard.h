// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_SUMMED_SHARD_H
#define DML_SUMMED_SHARD_H

#include "dml-sum-stream.h"

#include <cstdint>
#include <map>
#include <memory>
#include <unordered_set>
#include <utility>
#include <vector>

namespace ns3::dml::detail
{

/// A worker's two connections with a server.
struct ServerLink
{
    Ptr<Connection> push;
    Ptr<Connection> pull;
};

/**
 * One server's part of a job whose gradients switches sum. Of each message, the share for which
 * they have memory goes by SumStreams. The rest takes the job's ordinary connections.
 */
class SummedShard : public std::enable_shared_from_this<SummedShard>
{
  public:
    /// @param weight Its share of what a worker sends.
    SummedShard(const Ptr<Fabric>& fabric,
                std::vector<ServerLink> links,
                double weight,
                Time networkRtt,
                TransportStats& stats);

    /// The connections to use in place of the worker's own.
    ServerLink Wrap(uint32_t worker);
    /// For line rate, in packets, by switch.
    std::map<NodeId, uint64_t> CountWantedSlots(const Topology& topology) const;
    /// Of those, from the next message on.
    void SetShare(double share);
    void Close();
    /// At the end of the run, closes the connections too.
    void Dispose();

    /// One for each NIC that the workers use.
    const std::vector<std::unique_ptr<SumStream>>& GetStreams() const
    {
        return m_streams;
    }

  private:
    class Half;

    /// The bytes of a worker's n-th message that are summed. The first worker to send it decides.
    uint64_t Split(uint64_t number, uint64_t bytes);
    /// Of so many summed bytes.
    uint64_t GetPiece(size_t stream, uint64_t bytes) const;
    void PostLocally(uint32_t worker, uint64_t bytes);

    std::vector<ServerLink> m_links;
    /// Those of Wrap that still exist.
    std::unordered_set<Connection*> m_halves;
    /// Each worker's number in the streams, or SumTree::NONE on the server's own host.
    std::vector<uint32_t> m_places;
    std::vector<std::unique_ptr<SumStream>> m_streams;
    /// Of each stream.
    uint32_t m_wantedSlots = 0;
    double m_share = 0;
    /// By number: the bytes, and the workers that have sent it.
    std::map<uint64_t, std::pair<uint64_t, size_t>> m_splits;
    /// For each worker on the server's host, what it has ready of each stream.
    std::map<uint32_t, std::vector<uint64_t>> m_localEnds;
    uint32_t m_classes;
    bool m_isClosed = false;
};

} // namespace ns3::dml::detail

#endif // DML_SUMMED_SHARD_H
