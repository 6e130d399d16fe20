// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_FLOW_SET_H
#define DML_FLOW_SET_H

#include "ns3/dml-job.h"
#include "ns3/dml-transport.h"
#include "ns3/traced-callback.h"

#include <deque>
#include <map>

namespace ns3::dml
{

struct FlowRecord
{
    NodeId source;
    NodeId destination;
    uint64_t bytes;
    uint32_t priority;
    Time start;
    /// When the receiver had the last byte, or when FlowSpec::stop cut it short.
    std::optional<Time> finish;
    /// What it would take alone at line rate, through the same faults. Known once it has started.
    Time idealDuration;
    /// Its ConnectionSpec::id. Known once it has started.
    std::optional<uint64_t> connection{};
    /// When the sender had the last ACK.
    std::optional<Time> acknowledged{};
    uint16_t port = 0;
    bool isEndless = false;

    std::optional<Time> GetCompletionTime() const;
    std::optional<double> GetSlowdown() const;
};

/// Plain transfers, each on a connection of its own.
class FlowSet : public Object
{
  public:
    static TypeId GetTypeId();

    using FinishCallback = void (*)(uint64_t id);

    /// @param firstLabel Added to a flow's id, it gives the ConnectionSpec::label.
    explicit FlowSet(const Ptr<Transport>& transport, uint64_t firstLabel = 0);
    ~FlowSet() override;

    /// @return The flow's id, which counts from 0.
    uint64_t Add(const FlowSpec& flow);
    /// Ids follow the order given. Flows with equal starts begin in the order of their labels.
    void AddAll(const std::vector<FlowSpec>& flows);

    const std::deque<FlowRecord>& GetRecords() const;
    /// Whether all have finished that are not endless.
    bool IsDone() const;
    /// The payload that has left the hosts, each byte counted once. Without endless flows.
    uint64_t GetBytesSent() const;

    size_t CountEndless() const;
    /// The payload that has left the host, of the endless flow @p id or of all.
    uint64_t GetEndlessBytes(std::optional<uint64_t> id = std::nullopt) const;
    /// Closes the connections of the endless flows that have started, or opens new ones.
    void HoldEndless(bool isHeld);

  private:
    struct EndlessFlow
    {
        /// Null until it starts.
        Ptr<Connection> connection;
        uint64_t bytesOfEarlierConnections = 0;
        std::optional<BitRate> rate{};
    };

    struct FiniteFlow
    {
        Ptr<Connection> connection;
        /// From each time on: what all of it would take alone. Empty while its hosts are cut off.
        std::vector<std::pair<Time, std::optional<Time>>> idealTimes;

        /// When a lone flow would have sent this share of it. Empty if the links have not let it.
        std::optional<Time> FindIdealEnd(double share) const;
    };

    std::optional<Time> FindIdealTime(const Connection& connection, uint64_t bytes) const;
    void FollowFault(const LinkFault& fault);
    uint64_t Register(const FlowSpec& flow);
    void ScheduleStart(uint64_t id, const FlowSpec& flow);
    void Start(uint64_t id, const FlowSpec& flow);
    void Fire(const std::optional<uint32_t>& trigger);
    void Stop(uint64_t id);
    void Finish(uint64_t id);
    void SendEndlessly(uint64_t id, const Ptr<Connection>& connection);

    Ptr<Transport> m_transport;
    /// Null on another network.
    Ptr<Fabric> m_fabric;
    uint64_t m_firstLabel;
    std::deque<FlowRecord> m_records;
    /// By the flow's id.
    std::map<uint64_t, FiniteFlow> m_underWay;
    std::map<uint64_t, EndlessFlow> m_endless;
    /// How often each trigger has fired, and by trigger and firing the flows that wait.
    std::map<uint32_t, uint32_t> m_firings;
    std::multimap<std::pair<uint32_t, uint32_t>, std::pair<uint64_t, FlowSpec>> m_triggered;
    uint64_t m_finished = 0;
    uint64_t m_finishedBytes = 0;
    TracedCallback<uint64_t> m_finishTrace;
};

namespace detail
{

/// Throws Error unless the flow can run on such a network.
void CheckFlow(const FlowSpec& flow, const Topology& topology, uint32_t classes);

} // namespace detail
} // namespace ns3::dml

#endif // DML_FLOW_SET_H
