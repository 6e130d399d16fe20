// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_SUM_STREAM_H
#define DML_SUM_STREAM_H

#include "dml-nic-outlet.h"
#include "dml-sum-tree.h"

#include "ns3/dml-fabric.h"
#include "ns3/dml-message-queue.h"
#include "ns3/dml-transport.h"

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <set>
#include <vector>

namespace ns3::dml::detail
{

/**
 * The packets that switches sum for one server, and their results on the way back. Each worker
 * sends the same stream of bytes, and a result stands for the ACK. ../README.md has the protocol.
 */
class SumStream final : public FrameOwner
{
  public:
    /// @param workers Each with the NICs from it to the server, and all with one hash.
    SumStream(const Ptr<Fabric>& fabric,
              std::vector<FlowKey> workers,
              Time networkRtt,
              TransportStats& stats);

    /// @param onSummed When the server has all of it from every worker.
    /// @param onResult When this worker has the sums.
    void Post(uint32_t worker,
              uint64_t bytes,
              Connection::Callback onSummed,
              Connection::Callback onResult);
    /// Results wait for the workers on the server's own host, which have so many bytes ready.
    void SetLocalEnd(uint64_t end);
    /// The packets that a worker may have under way, each of which may take a slot in a switch.
    void SetSlots(uint32_t slots);
    void SetClass(uint32_t trafficClass);
    /// On the wire. Infinity lifts it.
    void SetRateLimit(uint32_t worker, double bitsPerSecond);
    /// @p onProgress is called whenever GetBytesSent has risen.
    void Watch(uint32_t worker, Connection::Callback onProgress);
    uint64_t GetBytesSent(uint32_t worker) const;
    /// Of the results, which are the same for all workers.
    uint64_t GetBytesAnswered() const;
    /// Why it has stopped trying, if it has.
    std::string DescribeStall() const;
    /// Follows the fabric's latest routes.
    void Reroute();
    void Close();

    /// Of the longest path, with full packets both ways, in such packets on the slowest link.
    double CountPacketsInRtt() const;
    /// Each link's share of the worker's bytes, towards the server.
    LinkShares GetLinks(uint32_t worker) const;
    /// The slots that hold a sum now, in all switches.
    size_t CountSlotsInUse() const;

    const SumTree& GetTree() const
    {
        return m_tree;
    }

    bool HasFrames() const
    {
        return m_frames > 0;
    }

    /// What a worker adds at an offset. It stands for the payload.
    static uint64_t GetValue(uint32_t worker, uint64_t offset);
    /// If it is set, it gets each packet's result at each worker.
    std::function<void(uint32_t worker, uint64_t offset, uint64_t sum)> onSum;

  private:
    struct Header
    {
        /// The node whose link it is on.
        uint32_t node;
        /// The one that has resent it or is to get it. Otherwise SumTree::NONE.
        uint32_t worker;
        uint32_t epoch;
        bool isResult;
        /// Whether it, or a part of it, was trimmed on its way.
        bool wasTrimmed;
        uint64_t value;
    };

    struct Sent
    {
        Range packet;
        Ticks time;
    };

    struct Worker
    {
        MessageQueue summed;
        MessageQueue results;
        RangeSet received;
        /// From the first that has no result on.
        std::deque<Sent> sent;
        uint64_t next = 0;
        uint64_t posted = 0;
        std::unique_ptr<Timer> timer;
        /// In a row.
        uint32_t timeouts = 0;
        /// In packets. It falls for trims and losses, and rises by one in each round trip.
        double window = INFINITY;
        /// Zero without a rate limit.
        double ticksPerByte = 0;
        Ticks nextTime = 0;
        std::unique_ptr<Timer> paceTimer;
        Connection::Callback onProgress;
    };

    struct Partial
    {
        uint64_t value = 0;
        uint32_t count = 0;
        bool wasTrimmed = false;
    };

    struct Aggregator
    {
        /// By offset.
        std::map<uint64_t, Partial> slots;
        /// Those whose results have come by.
        RangeSet finished;
    };

    /// What the server has of one packet from one branch.
    struct Branch
    {
        Partial sum;
        std::set<uint32_t> resenders;
    };

    void Deliver(Frame* frame, Ticks now) override;
    void Discard(Frame* frame, DropReason reason, Ticks now) override;
    void Describe(Frame& frame, FrameInfo& info) const override;
    Frame* MakeFeedback(Frame& data) override;

    std::vector<Path> FindPaths() const;
    Header& GetHeader(Frame& frame) const;
    /// On the link of the header's node. @param ingress Null at a host.
    void Send(Range packet, Header header, EventHandler* ingress);
    void Release(Frame* frame);
    /// Turns a trimmed header into a NACK for the switch that has trimmed it.
    void SendNack(Frame* frame, Ticks now);
    /// Tells fast-forward which links carry its frames.
    void Announce(bool isInUse);
    bool HasGivenUp(const Worker& worker) const;
    void FillWindow(uint32_t worker);
    /// After a trim or a loss.
    double GetSmallerWindow(const Worker& worker) const;
    /// What was sent before @p time and has no result.
    void Resend(uint32_t worker, Ticks time);
    void SumAtSwitch(Range packet, Header header, EventHandler* ingress);
    void SumAtServer(Range packet, const Header& header);
    void Publish(Range packet, const Partial& sum);
    /// From @p node to all its children, or to the one on the way to the header's worker.
    void SendDown(uint32_t node, Range packet, Header header, EventHandler* ingress);
    void TakeResult(uint32_t worker, Range packet, const Header& header);
    void StartTimer(uint32_t worker);
    void Expire(uint32_t worker, Ticks now);

    Ptr<Fabric> m_fabric;
    PortCommons& m_commons;
    TransportStats& m_stats;
    std::vector<FlowKey> m_keys;
    std::vector<Path> m_paths;
    SumTree m_tree;
    /// It rises with each new tree.
    uint32_t m_epoch = 0;
    std::vector<Worker> m_workers;
    /// By node.
    std::vector<Aggregator> m_aggregators;
    /// @name The server's, by offset.
    /// @{
    std::map<uint64_t, std::map<uint32_t, Branch>> m_open;
    std::map<uint64_t, uint64_t> m_sums;
    RangeSet m_summed;
    std::vector<Range> m_waiting;
    uint64_t m_localEnd = UINT64_MAX;
    /// @}
    std::map<LinkId, NicOutlet> m_outlets;
    uint32_t m_slots = 1;

    Ticks m_timeout;
    uint64_t m_frames = 0;
    /// From a loss until no worker waits for a result.
    bool m_hasLost = false;
    bool m_isAnnounced = false;
    bool m_isClosed = false;
};

} // namespace ns3::dml::detail

#endif // DML_SUM_STREAM_H
