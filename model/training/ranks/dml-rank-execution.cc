// SPDX-License-Identifier: GPL-2.0-only

#include "dml-rank-execution.h"

#include "dml-job-programs.h"

#include "ns3/dml-error.h"
#include "ns3/dml-path-timing.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <memory>
#include <utility>

namespace ns3::dml::detail
{

namespace
{

double
FindSeatPathSeconds(const Transport& transport, const Seat& from, const Seat& to)
{
    const Ptr<Fabric> fabric = transport.GetFabric();
    if (!fabric)
    {
        return 0;
    }
    Router& router = fabric->GetNominalRouter();
    const std::vector<NicPair> nics = JoinSeats(from, to, fabric->GetTopology(), router);
    const Path path =
        nics.empty() ? router.GetPath(from.host, to.host, 0) : router.GetPath(nics.front(), 0);
    return GetLoneTransferTime(fabric->GetTopology(), path, 1, fabric->GetConfig()).GetSeconds();
}

} // namespace

RankExecution::RankExecution(const JobSpec& job,
                             const HostSpec& host,
                             const std::vector<Seat>& seats,
                             const Transport& transport,
                             CommunicationMeter& meter,
                             Engine& engine)
    : m_engine(engine),
      m_meter(meter),
      m_seats(seats),
      m_ticksPerSecond(TicksPerSecond()),
      m_nccl(host.nccl),
      m_programs(BuildPrograms(job, host)),
      m_planner(*m_programs,
                seats,
                m_nccl,
                transport.GetFabric() ? transport.GetFabric()->GetConfig() : NetworkConfig(),
                [&transport](const Seat& from, const Seat& to) {
                    return FindSeatPathSeconds(transport, from, to);
                }),
      m_runner(*m_programs, *this),
      m_ports(seats.size()),
      m_isShown(seats.size())
{
    for (const uint32_t rank : m_programs->ListFirstRanks())
    {
        m_isShown[rank] = true;
    }
}

IterationGraph
RankExecution::BuildGraph()
{
    IterationGraph graph(std::vector<uint32_t>(m_seats.size()), 0);
    IterationGraph::Dependencies starts;
    for (TaskId task = 0; task < m_seats.size(); ++task)
    {
        starts.push_back(graph.AddJoin(task, {}));
    }
    const StepId step = graph.AddPrograms(Hash(), starts);
    for (const StepId start : starts)
    {
        graph.AddEdge({step, start, 1});
    }

    // For each program, its different transfers and how often each comes.
    std::vector<std::map<std::array<uint64_t, 7>, std::pair<const Operation*, uint64_t>>> kinds;
    for (const Program& program : m_programs->programs)
    {
        kinds.emplace_back();
        for (const Operation& each : program.operations)
        {
            if (each.Sends())
            {
                auto& [operation, count] = kinds.back()[{each.target,
                                                         each.amount,
                                                         each.rotation,
                                                         static_cast<uint64_t>(each.kind),
                                                         static_cast<uint64_t>(each.collective),
                                                         static_cast<uint64_t>(each.skew),
                                                         static_cast<uint64_t>(each.traffic)}];
                operation = &each;
                ++count;
            }
        }
    }
    for (uint32_t rank = 0; rank < m_seats.size(); ++rank)
    {
        for (const auto& [key, entry] : kinds[m_programs->ranks[rank].program])
        {
            const auto& [operation, count] = entry;
            if (operation->kind == Operation::Kind::Send ||
                m_programs->groups[m_programs->Resolve(rank, *operation)].front() == rank)
            {
                Declare(graph, rank, *operation, count);
            }
        }
    }
    graph.Seal();
    return graph;
}

void
RankExecution::Declare(IterationGraph& graph,
                       uint32_t rank,
                       const Operation& operation,
                       uint64_t count)
{
    TransferPattern& pattern = m_planner.GetPattern(rank, operation);
    const TransferTiming timing = m_planner.GetTiming(pattern, operation.amount);
    for (std::vector<TransferPattern::Message>& lane : pattern.lanes)
    {
        for (TransferPattern::Message& message : lane)
        {
            const uint64_t bytes = timing.GetBytes(message);
            message.channel =
                graph.DeclareMessages(message.from, message.to, bytes, count * timing.rounds);
            m_channelBytes[{m_programs->ranks[message.from].program, operation.traffic}]
                          [message.channel] += static_cast<double>(bytes * count * timing.rounds);
        }
    }
}

uint64_t
RankExecution::Hash() const
{
    uint64_t hash = 0;
    const auto add = [&hash](auto... numbers) {
        ((hash = HashPair(hash, std::hash<double>()(static_cast<double>(numbers)))), ...);
    };
    for (const Program& program : m_programs->programs)
    {
        for (const Operation& each : program.operations)
        {
            add(each.kind,
                each.amount,
                each.target,
                each.tag,
                each.stream,
                each.rotation,
                each.collective,
                each.skew);
        }
        for (const Program::Edge& edge : program.edges)
        {
            add(edge.before, edge.after, edge.isOnStart);
        }
    }
    for (const std::vector<uint32_t>& group : m_programs->groups)
    {
        add(group.size());
        std::for_each(group.begin(), group.end(), add);
    }
    std::for_each(m_programs->expertLoads.begin(), m_programs->expertLoads.end(), add);
    std::map<NodeId, size_t> hosts;
    for (const Seat& seat : m_seats)
    {
        add(hosts.try_emplace(seat.host, hosts.size()).first->second,
            seat.rate,
            seat.internalRate,
            seat.latency);
    }
    const NcclSpec nccl = m_nccl.value_or(NcclSpec());
    add(m_nccl.has_value(), nccl.protocol);
    for (const NcclSpec::Costs& costs :
         {nccl.allReduce, nccl.allGather, nccl.reduceScatter, nccl.allToAll})
    {
        add(costs.internalEfficiency,
            costs.networkEfficiency,
            costs.internalLaunch,
            costs.networkLaunch);
    }
    return hash;
}

Ticks
RankExecution::ToTicks(double seconds) const
{
    if (!(seconds * m_ticksPerSecond < static_cast<double>(LONGEST_TIME)))
    {
        throw Error("an operation would outlast the longest simulated time");
    }
    return std::llround(seconds * m_ticksPerSecond);
}

void
RankExecution::Complete(Token token)
{
    if ((token & COMPUTE) != 0)
    {
        const RankOperation operation{static_cast<uint32_t>((token & ~COMPUTE) >> 32),
                                      static_cast<OperationId>(token)};
        const Operation& what = m_runner.Get(operation);
        m_meter.NoteCompute(operation.rank, what.isOnCpu ? 0 : -1, m_engine.GetClock());
        if (const auto start = m_computeStarts.extract(token))
        {
            Report(operation.rank,
                   what,
                   m_programs->GetProgram(operation.rank).labels[what.label],
                   m_engine.GetClock() - start.mapped());
        }
        m_runner.Complete(operation);
    }
    else if ((token & LANE) != 0)
    {
        AdvanceLane(static_cast<uint32_t>(token));
    }
    else
    {
        m_runner.Begin();
    }
    if (m_runner.IsDone())
    {
        m_engine.EndPrograms();
    }
}

void
RankExecution::Compute(RankOperation operation)
{
    const Operation& what = m_runner.Get(operation);
    const double load =
        what.skew == Operation::Skew::None ? 1 : m_programs->GetExpertLoad(operation.rank, what);
    const Token token = COMPUTE | Token{operation.rank} << 32 | operation.id;
    m_meter.NoteCompute(operation.rank, what.isOnCpu ? 0 : 1, m_engine.GetClock());
    if (m_engine.onSpan && m_isShown[operation.rank])
    {
        m_computeStarts[token] = m_engine.GetClock();
    }
    const Ticks work = ToTicks(1e-9 * load * static_cast<double>(what.amount));
    m_engine.Wait(operation.rank, m_engine.Stretch(operation.rank, work), token);
}

void
RankExecution::Transfer(RankOperation operation)
{
    const Operation& what = m_runner.Get(operation);
    const TransferPattern& pattern = m_planner.GetPattern(operation.rank, what);
    const Ticks now = m_engine.GetClock();
    for (const uint32_t rank : pattern.ranks)
    {
        m_meter.NoteTransfer(rank, what.traffic, 1, now);
    }
    m_meter.AddBytes(what.traffic, pattern.sentShare * static_cast<double>(what.amount));
    const auto transfer =
        std::make_shared<OpenTransfer>(OpenTransfer{operation,
                                                    &pattern,
                                                    m_planner.GetTiming(pattern, what.amount),
                                                    now,
                                                    pattern.lanes.size()});
    const Ticks launch = ToTicks(transfer->timing.launch);
    for (size_t index = 0; index < pattern.lanes.size(); ++index)
    {
        if (m_freeLanes.empty())
        {
            m_freeLanes.push_back(m_lanes.size());
            m_lanes.emplace_back();
        }
        const uint32_t id = m_freeLanes.back();
        m_freeLanes.pop_back();
        m_lanes[id] = {transfer, index, transfer->timing.rounds};
        // Within a host, nothing has to happen at the end of the launch.
        pattern.networkSteps == 0 ? BeginRound(id, now + launch)
                                  : m_engine.Wait(operation.rank, launch, LANE | id);
    }
}

void
RankExecution::BeginRound(uint32_t id, Ticks start)
{
    OpenLane& lane = m_lanes[id];
    const TransferPattern& pattern = *lane.transfer->pattern;
    const TransferTiming& timing = lane.transfer->timing;
    Ticks internalEnd = start + ToTicks(timing.internal * pattern.mostInternalShare);
    if (lane.index == 0)
    {
        for (const auto& [rank, share] : pattern.internalShares)
        {
            m_ports[rank].Extend(start, timing.internal * share * m_ticksPerSecond);
            internalEnd = std::max(internalEnd, m_ports[rank].Get());
        }
    }
    lane.floor = std::max(start + ToTicks(timing.network), internalEnd + ToTicks(timing.latency));
    --lane.roundsLeft;
    const std::vector<TransferPattern::Message>& messages = pattern.lanes[lane.index];
    lane.pending = std::max<size_t>(messages.size(), 1);
    for (const TransferPattern::Message& message : messages)
    {
        m_engine.Send(message.channel, timing.GetBytes(message), LANE | id);
    }
    if (messages.empty())
    {
        m_engine.Wait(lane.transfer->operation.rank, lane.floor - m_engine.GetClock(), LANE | id);
    }
}

void
RankExecution::AdvanceLane(uint32_t id)
{
    OpenLane& lane = m_lanes[id];
    if (--lane.pending > 0)
    {
        return;
    }
    if (const Ticks now = m_engine.GetClock(); now < lane.floor)
    {
        lane.pending = 1;
        m_engine.Wait(lane.transfer->operation.rank, lane.floor - now, LANE | id);
    }
    else if (lane.roundsLeft > 0)
    {
        BeginRound(id, now);
    }
    else
    {
        const std::shared_ptr<OpenTransfer> transfer = std::move(lane.transfer);
        m_freeLanes.push_back(id);
        if (--transfer->lanesLeft == 0)
        {
            EndTransfer(*transfer);
        }
    }
}

void
RankExecution::EndTransfer(const OpenTransfer& transfer)
{
    const Operation& what = m_runner.Get(transfer.operation);
    const Ticks now = m_engine.GetClock();
    for (const uint32_t rank : transfer.pattern->ranks)
    {
        m_meter.NoteTransfer(rank, what.traffic, -1, now);
        if (m_engine.onSpan && m_isShown[rank])
        {
            const bool isReceiver =
                what.kind == Operation::Kind::Send && rank != transfer.operation.rank;
            Report(rank, what, isReceiver ? "receive" : what.GetName(), now - transfer.start);
        }
    }
    m_runner.Complete(transfer.operation);
}

void
RankExecution::Report(uint32_t rank,
                      const Operation& operation,
                      const std::string& name,
                      Ticks duration) const
{
    m_engine.onSpan({rank,
                     operation.Sends() ? std::optional(operation.traffic) : std::nullopt,
                     name.empty() ? operation.GetName() : name,
                     TimeStep(duration),
                     operation.Sends() ? operation.amount : 0});
}

Time
RankExecution::GetIdealIteration()
{
    return RoundToTime(
        (m_forecast ? *m_forecast : m_forecast.emplace(*m_programs, m_seats, m_planner)).seconds);
}

std::vector<TrafficPhase>
RankExecution::ListPhases(const std::vector<Ptr<Connection>>& connections)
{
    // Shorter pauses are too short for another job's traffic to be aimed at.
    const double leastPause = 0.05 * GetIdealIteration().GetSeconds();
    std::vector<TrafficPhase> phases;
    for (const auto& [key, transfers] : m_forecast.value().transfers)
    {
        std::vector<ProgramForecast::Transfer> merged;
        double total = 0;
        for (const ProgramForecast::Transfer& transfer : transfers)
        {
            if (merged.empty() || transfer.start > merged.back().end + leastPause)
            {
                merged.push_back({transfer.start, transfer.end, 0});
            }
            merged.back().end = std::max(merged.back().end, transfer.end);
            merged.back().bytes += transfer.bytes;
            total += transfer.bytes;
        }
        for (const ProgramForecast::Transfer& stretch : merged)
        {
            phases.push_back({stretch.start, stretch.end - stretch.start});
            for (const auto& [channel, bytes] : m_channelBytes[key])
            {
                for (const auto& [link, share] : connections[channel]->GetLinks())
                {
                    phases.back().linkBytes[link] += share * bytes * stretch.bytes / total;
                }
            }
        }
    }
    return phases;
}

} // namespace ns3::dml::detail
