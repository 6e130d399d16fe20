// SPDX-License-Identifier: GPL-2.0-only

#include "dml-flow-set.h"

#include "ns3/dml-error.h"
#include "ns3/simulator.h"

#include <algorithm>

namespace ns3::dml
{
namespace
{

void
SendAgainAndAgain(Connection& connection)
{
    // No run gets through this in packets, but the fluid transport does.
    constexpr uint64_t BYTES = 1'000'000'000'000'000;
    connection.Send(BYTES, [&connection] { SendAgainAndAgain(connection); });
}

} // namespace

void
detail::CheckFlow(const FlowSpec& flow, const Topology& topology, uint32_t classes)
{
    topology.RequireHost(flow.source, "src");
    topology.RequireHost(flow.destination, "dst");
    if (flow.source == flow.destination)
    {
        throw Error("dst", "a flow must go to another host");
    }
    if (flow.bytes == 0 && !flow.isEndless)
    {
        throw Error("size", "a flow needs at least one byte");
    }
    if (flow.rate)
    {
        CheckRate(flow.rate->value, "rate");
    }
    if (flow.stop && (flow.isEndless || *flow.stop <= flow.start))
    {
        throw Error("stop", flow.isEndless ? "an endless flow has none" : "must come after start");
    }
    if (flow.stop && (flow.trigger || flow.firesOnDelivery || flow.firesOnAcknowledgement))
    {
        throw Error("stop", "a flow with triggers has none");
    }
    CheckClass(flow.priority.value_or(0), classes);
}

std::optional<Time>
FlowRecord::GetCompletionTime() const
{
    return finish ? std::optional<Time>(*finish - start) : std::nullopt;
}

std::optional<double>
FlowRecord::GetSlowdown() const
{
    if (!finish || bytes == 0)
    {
        return std::nullopt;
    }
    return (*finish - start).GetDouble() / std::max(1.0, idealDuration.GetDouble());
}

NS_OBJECT_ENSURE_REGISTERED(FlowSet);

TypeId
FlowSet::GetTypeId()
{
    static const TypeId tid = TypeId("ns3::dml::FlowSet")
                                  .SetParent<Object>()
                                  .SetGroupName("Dml")
                                  .AddTraceSource("Finish",
                                                  "A flow's receiver has the last byte.",
                                                  MakeTraceSourceAccessor(&FlowSet::m_finishTrace),
                                                  "ns3::dml::FlowSet::FinishCallback");
    return tid;
}

FlowSet::FlowSet(const Ptr<Transport>& transport, uint64_t firstLabel)
    : m_transport(transport),
      m_fabric(transport->GetFabric()),
      m_firstLabel(firstLabel)
{
    if (m_fabric)
    {
        m_fabric->TraceConnectWithoutContext("Fault", MakeCallback(&FlowSet::FollowFault, this));
    }
}

FlowSet::~FlowSet()
{
    if (m_fabric)
    {
        m_fabric->TraceDisconnectWithoutContext("Fault", MakeCallback(&FlowSet::FollowFault, this));
    }
}

std::optional<Time>
FlowSet::FindIdealTime(const Connection& connection, uint64_t bytes) const
{
    const ConnectionSpec& spec = connection.GetSpec();
    const bool isCut = m_fabric && m_fabric->HasHadFaults() &&
                       !m_fabric->GetRouterNow().FindWorkingNics(
                           m_fabric->GetFlowKey(spec.source, spec.destination, spec.label));
    return isCut ? std::nullopt : std::optional(connection.GetIdealTime(bytes));
}

std::optional<Time>
FlowSet::FiniteFlow::FindIdealEnd(double share) const
{
    for (auto entry = idealTimes.begin(); entry != idealTimes.end(); ++entry)
    {
        if (const auto& [since, whole] = *entry; whole)
        {
            const Time end = since + Time(share * whole->GetDouble());
            if (entry + 1 == idealTimes.end() || end <= entry[1].first)
            {
                return end;
            }
            share -= (entry[1].first - since).GetDouble() / whole->GetDouble();
        }
    }
    return std::nullopt;
}

void
FlowSet::FollowFault(const LinkFault& /*fault*/)
{
    for (auto& [id, flow] : m_underWay)
    {
        FlowRecord& record = m_records[id];
        if (const std::optional<Time> whole = FindIdealTime(*flow.connection, record.bytes);
            whole != flow.idealTimes.back().second)
        {
            flow.idealTimes.emplace_back(Simulator::Now(), whole);
            record.idealDuration =
                flow.FindIdealEnd(1).value_or(record.start + record.idealDuration) - record.start;
        }
    }
}

uint64_t
FlowSet::Add(const FlowSpec& flow)
{
    const uint64_t id = Register(flow);
    ScheduleStart(id, flow);
    return id;
}

void
FlowSet::AddAll(const std::vector<FlowSpec>& flows)
{
    const uint64_t firstId = m_records.size();
    std::vector<std::pair<uint64_t, uint64_t>> labelsAndIds;
    for (const FlowSpec& flow : flows)
    {
        const uint64_t id = Register(flow);
        labelsAndIds.emplace_back(flow.label.value_or(id), id);
    }
    std::sort(labelsAndIds.begin(), labelsAndIds.end());
    for (const auto& [label, id] : labelsAndIds)
    {
        ScheduleStart(id, flows[id - firstId]);
    }
}

uint64_t
FlowSet::Register(const FlowSpec& flow)
{
    m_transport->RequireLive();
    const uint32_t classes = m_transport->GetClassCount();
    detail::CheckFlow(flow, m_transport->GetTopology(), classes);
    detail::GetDelayUntil(flow.start, "start"); // Throws if it has passed.
    const uint64_t id = m_records.size();
    FlowRecord& record = m_records.emplace_back();
    record.source = flow.source;
    record.destination = flow.destination;
    record.bytes = flow.isEndless ? 0 : flow.bytes;
    record.priority = flow.priority.value_or(detail::GetDefaultClass(classes));
    record.start = flow.start;
    record.port = flow.port;
    record.isEndless = flow.isEndless;
    if (flow.isEndless)
    {
        m_endless[id].rate = flow.rate;
    }
    return id;
}

void
FlowSet::ScheduleStart(uint64_t id, const FlowSpec& flow)
{
    if (flow.trigger && m_firings[flow.trigger->id] < flow.trigger->firing)
    {
        m_triggered.emplace(std::pair(flow.trigger->id, flow.trigger->firing), std::pair(id, flow));
        return;
    }
    m_records[id].start = std::max(flow.start, Simulator::Now());
    Simulator::ScheduleWithContext(m_transport->GetNode(flow.source)->GetId(),
                                   m_records[id].start - Simulator::Now(),
                                   &FlowSet::Start,
                                   Ptr<FlowSet>(this),
                                   id,
                                   flow);
}

void
FlowSet::Fire(const std::optional<uint32_t>& trigger)
{
    if (!trigger)
    {
        return;
    }
    const auto [first, last] = m_triggered.equal_range({*trigger, ++m_firings[*trigger]});
    for (auto entry = first; entry != last; ++entry)
    {
        ScheduleStart(entry->second.first, entry->second.second);
    }
    m_triggered.erase(first, last);
}

void
FlowSet::Start(uint64_t id, const FlowSpec& flow)
{
    FlowRecord& record = m_records[id];
    const Ptr<Connection> connection = m_transport->Connect({record.source,
                                                             record.destination,
                                                             record.priority,
                                                             m_firstLabel + flow.label.value_or(id),
                                                             "",
                                                             flow.congestionControl});
    record.connection = connection->GetSpec().id;
    if (record.isEndless)
    {
        SendEndlessly(id, connection);
        return;
    }
    record.idealDuration = connection->GetIdealTime(record.bytes);
    m_underWay.emplace(
        id,
        FiniteFlow{connection, {{record.start, FindIdealTime(*connection, record.bytes)}}});
    if (flow.rate)
    {
        connection->SetRateLimit(flow.rate->value);
    }
    if (flow.stop)
    {
        Simulator::Schedule(*flow.stop - flow.start, &FlowSet::Stop, Ptr<FlowSet>(this), id);
    }
    connection->Send(
        record.bytes,
        [self = Ptr<FlowSet>(this), id, fired = flow.firesOnDelivery] {
            self->Fire(fired);
            self->Finish(id);
        },
        [self = Ptr<FlowSet>(this), id, connection, fired = flow.firesOnAcknowledgement] {
            self->Fire(fired);
            self->m_records[id].acknowledged = Simulator::Now();
            connection->Close();
        });
}

void
FlowSet::Stop(uint64_t id)
{
    FlowRecord& record = m_records[id];
    const auto underWay = m_underWay.find(id);
    if (underWay == m_underWay.end() || underWay->second.connection->GetBytesSent() == record.bytes)
    {
        return;
    }
    Connection& connection = *underWay->second.connection;
    const auto planned =
        static_cast<double>(std::exchange(record.bytes, connection.GetBytesSent()));
    const std::optional<Time> end =
        underWay->second.FindIdealEnd(static_cast<double>(record.bytes) / planned);
    const bool hasMetFault = underWay->second.idealTimes.size() > 1;
    record.idealDuration = hasMetFault
                               ? end.value_or(Simulator::Now()) - record.start
                               : connection.GetIdealTime(std::max<uint64_t>(record.bytes, 1));
    record.acknowledged = Simulator::Now();
    connection.Close();
    Finish(id);
}

void
FlowSet::Finish(uint64_t id)
{
    m_records[id].finish = Simulator::Now();
    ++m_finished;
    m_finishedBytes += m_records[id].bytes;
    m_underWay.erase(id);
    m_finishTrace(id);
}

void
FlowSet::SendEndlessly(uint64_t id, const Ptr<Connection>& connection)
{
    EndlessFlow& flow = m_endless[id];
    flow.connection = connection;
    if (flow.rate)
    {
        connection->SetRateLimit(flow.rate->value);
    }
    // One waits behind the other, so that there is never a gap.
    SendAgainAndAgain(*connection);
    SendAgainAndAgain(*connection);
}

void
FlowSet::HoldEndless(bool isHeld)
{
    for (auto& [id, flow] : m_endless)
    {
        if (flow.connection && isHeld)
        {
            flow.connection->Close();
        }
        else if (flow.connection && flow.connection->IsClosed())
        {
            flow.bytesOfEarlierConnections += flow.connection->GetBytesSent();
            SendEndlessly(id, m_transport->Connect(flow.connection->GetSpec()));
        }
    }
}

size_t
FlowSet::CountEndless() const
{
    return m_endless.size();
}

uint64_t
FlowSet::GetEndlessBytes(std::optional<uint64_t> id) const
{
    uint64_t bytes = 0;
    const auto [first, last] =
        id ? m_endless.equal_range(*id) : std::pair(m_endless.begin(), m_endless.end());
    for (auto entry = first; entry != last; ++entry)
    {
        const EndlessFlow& flow = entry->second;
        bytes += flow.bytesOfEarlierConnections +
                 (flow.connection ? flow.connection->GetBytesSent() : 0);
    }
    return bytes;
}

const std::deque<FlowRecord>&
FlowSet::GetRecords() const
{
    return m_records;
}

bool
FlowSet::IsDone() const
{
    return m_finished + m_endless.size() == m_records.size();
}

uint64_t
FlowSet::GetBytesSent() const
{
    uint64_t bytes = m_finishedBytes;
    for (const auto& [id, flow] : m_underWay)
    {
        bytes += flow.connection->GetBytesSent();
    }
    return bytes;
}

} // namespace ns3::dml
