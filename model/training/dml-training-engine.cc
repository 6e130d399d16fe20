// SPDX-License-Identifier: GPL-2.0-only

#include "dml-training-engine.h"

#include "dml-iteration-builder.h"

#include "ns3/dml-compat.h"
#include "ns3/dml-job-programs.h"
#include "ns3/dml-long-event.h"
#include "ns3/simulator.h"

#include <cmath>
#include <utility>

namespace ns3::dml::detail
{

namespace
{

const HostSpec&
GetJobHost(const Transport& transport, const Placement& placement)
{
    return transport.GetTopology().GetHost(
        FindSlowestHost(transport.GetTopology(), placement.workers));
}

std::vector<Seat>
ClaimJobSeats(Transport& transport, const JobSpec& job, const Placement& placement)
{
    return job.HasRanks() || GetJobHost(transport, placement).nccl
               ? transport.GetGpuSeats().Claim(transport.GetTopology(),
                                               placement.workers,
                                               job.gpusPerWorker)
               : std::vector<Seat>();
}

} // namespace

TrainingEngine::TrainingEngine(Training& training,
                               const Placement& placement,
                               uint64_t firstIteration)
    : meter(RunsAsPrograms(training.m_job, GetJobHost(*training.m_transport, placement))
                ? training.m_job.workers
                : 1),
      seats(ClaimJobSeats(*training.m_transport, training.m_job, placement)),
      ranks(RunsAsPrograms(training.m_job, GetJobHost(*training.m_transport, placement))
                ? std::make_unique<RankExecution>(training.m_job,
                                                  GetJobHost(*training.m_transport, placement),
                                                  seats,
                                                  *training.m_transport,
                                                  meter,
                                                  *this)
                : nullptr),
      graph(ranks ? ranks->BuildGraph() : BuildIteration(training.m_job, placement.workers)),
      runner(graph, *this),
      hosts(placement.workers),
      started(graph.GetTaskCount()),
      iterationsDone(firstIteration),
      m_training(training),
      m_job(training.m_job),
      m_firstIteration(firstIteration),
      m_crews(graph.GetCrewSizes().size()),
      m_roundsBegun(graph.GetChannels().size()),
      m_holdsMessages(training.m_transport->HoldsMessages()),
      m_batchesUnclaimed((m_job.iterations - firstIteration) * m_job.workers)
{
    Transport& transport = *training.m_transport;
    hosts.insert(hosts.end(), placement.servers.begin(), placement.servers.end());
    for (const NodeId host : hosts)
    {
        m_contexts.push_back(transport.GetNode(host)->GetId());
    }
    for (TaskId worker = 0; worker < m_job.workers; ++worker)
    {
        m_workers.push_back({{m_job, worker, firstIteration}});
    }

    Connect();
    if (m_job.IsSummedInNetwork())
    {
        JoinAggregators();
    }
    if (IsAdaptive(m_job.options->compression))
    {
        VarySizes(nullptr);
    }
}

void
TrainingEngine::Connect()
{
    Transport& transport = *m_training.m_transport;
    const Ptr<Fabric> fabric = transport.GetFabric();
    // A collective without NCCL's rings has one message where NCCL has one on each of its NICs.
    std::map<NodeId, Seat> pooled;
    for (const Seat& seat : ranks || m_job.UsesServers() ? std::vector<Seat>() : seats)
    {
        std::vector<uint32_t>& nics =
            pooled.try_emplace(seat.host, Seat{seat.host}).first->second.nics;
        nics.insert(nics.end(), seat.nics.begin(), seat.nics.end());
    }
    const auto getSeat = [&](TaskId task) {
        return task >= seats.size() ? Seat{hosts[task]}
                                    : (pooled.empty() ? seats[task] : pooled[hosts[task]]);
    };
    ConnectionSpec spec;
    spec.job = m_job.name;
    spec.isBursty = ranks != nullptr;
    spec.isInLockstep = m_job.IsInLockstep();
    spec.congestionControl = m_job.congestionControl;
    spec.trafficClass = m_job.priority.value_or(GetDefaultClass(transport.GetClassCount()));
    std::vector<Ptr<InternalPort>> ports(hosts.size());
    std::generate(ports.begin(), ports.end(), [] { return Create<InternalPort>(); });
    connections.reserve(graph.GetChannels().size());
    for (const IterationGraph::Channel& channel : graph.GetChannels())
    {
        LongEventCheck::Poll(connections.size() + 1, 1 << 13);
        spec.source = hosts[channel.from];
        spec.destination = hosts[channel.to];
        // From the job alone, so that other jobs do not change its paths.
        spec.label = HashPair(HashPair(HashText(m_job.name), channel.from), channel.to);
        if (fabric && !seats.empty())
        {
            spec.nics = JoinSeats(getSeat(channel.from),
                                  getSeat(channel.to),
                                  transport.GetTopology(),
                                  fabric->GetNominalRouter());
        }
        connections.push_back(transport.Connect(spec, ports[channel.from], ports[channel.to]));
    }
}

void
TrainingEngine::JoinAggregators()
{
    RequireAggregators(m_job, m_training.m_transport->GetAggregators() != nullptr);
    // By server and worker, the channels of the push and the pull.
    std::map<TaskId, std::map<TaskId, std::array<uint32_t, 2>>> ends;
    for (uint32_t index = 0; index < connections.size(); ++index)
    {
        const IterationGraph::Channel& channel = graph.GetChannels()[index];
        if (const auto [worker, server] = std::minmax(channel.from, channel.to);
            server >= m_job.workers)
        {
            ends[server][worker][channel.from == server ? 1 : 0] = index;
        }
    }
    std::vector<std::vector<ServerLink>> servers;
    std::vector<double> weights;
    for (const auto& [server, workers] : ends)
    {
        servers.emplace_back();
        for (const auto& [worker, channels] : workers)
        {
            servers.back().push_back({connections[channels[0]], connections[channels[1]]});
        }
        weights.push_back(
            static_cast<double>(graph.GetChannels()[workers.begin()->second[0]].bytes) /
            static_cast<double>(std::max<uint64_t>(m_job.model.gradientBytes, 1)));
    }
    aggregation = m_training.m_transport->GetAggregators()->Join(servers, weights);
    auto links = servers.begin();
    for (const auto& [server, workers] : ends)
    {
        auto link = (links++)->begin();
        for (const auto& [worker, channels] : workers)
        {
            connections[channels[0]] = link->push;
            connections[channels[1]] = (link++)->pull;
        }
    }
}

std::map<LinkId, uint64_t>
TrainingEngine::GetLinkBytes(TaskId firstSender, TaskId endSender) const
{
    std::map<LinkId, uint64_t> bytes;
    for (size_t index = 0; index < connections.size(); ++index)
    {
        const IterationGraph::Channel& channel = graph.GetChannels()[index];
        if (channel.from >= firstSender && channel.from < endSender)
        {
            for (const auto& [link, share] : connections[index]->GetLinks())
            {
                bytes[link] += std::llround(share * static_cast<double>(channel.bytes));
            }
        }
    }
    return bytes;
}

Time
TrainingEngine::GetBusiestLinkTime(TaskId firstSender, TaskId endSender) const
{
    double seconds = 0;
    for (const auto& [link, bytes] : GetLinkBytes(firstSender, endSender))
    {
        const double rate = m_training.m_transport->GetTopologyNow().GetLinks()[link].rate;
        seconds = std::max(seconds, 8 * static_cast<double>(bytes) / rate);
    }
    return RoundToTime(seconds);
}

Time
TrainingEngine::EstimateExchange(TaskId firstSender, TaskId endSender) const
{
    std::vector<Time> latencies(connections.size());
    std::vector<Time> alone(connections.size());
    Time longest;
    const Time busiestLink = GetBusiestLinkTime(firstSender, endSender);
    for (const IterationGraph::Step& step : graph.GetSteps())
    {
        if (step.kind == IterationGraph::Kind::Message && step.task >= firstSender &&
            step.task < endSender)
        {
            const Connection& connection = *connections[step.resource];
            latencies[step.resource] += connection.GetIdealTime(1);
            alone[step.resource] += connection.GetIdealTime(step.amount);
            longest =
                std::max({longest, busiestLink + latencies[step.resource], alone[step.resource]});
        }
    }
    return longest;
}

void
TrainingEngine::VarySizes(std::shared_ptr<GradientSource> source)
{
    const std::array ideal{EstimateExchange(0, m_job.workers),
                           EstimateExchange(m_job.workers, graph.GetTaskCount())};
    m_sizer = std::make_unique<MessageSizer>(graph, m_job, ideal, std::move(source));
}

bool
TrainingEngine::HasVaryingSizes() const
{
    return m_sizer && !connections.empty();
}

bool
TrainingEngine::SetSlowdown(TaskId worker, double slowdown)
{
    return std::exchange(m_workers[worker].pace.slowdown, slowdown) != slowdown;
}

double
TrainingEngine::GetSlowdown(TaskId worker) const
{
    return m_workers[worker].pace.slowdown;
}

void
TrainingEngine::Halt()
{
    runner.Halt();
    if (!std::exchange(m_isHalted, true))
    {
        m_training.m_transport->GetGpuSeats().Release(seats);
        if (aggregation)
        {
            m_training.m_transport->GetAggregators()->Leave(aggregation);
        }
    }
    for (const Ptr<Connection>& connection : connections)
    {
        connection->Close();
    }
    m_timedSenders.clear();
}

void
TrainingEngine::LimitAggregators(uint64_t bytes) const
{
    if (aggregation)
    {
        m_training.m_transport->GetAggregators()->SetQuota(*aggregation, bytes);
    }
}

void
TrainingEngine::Delay(Time delay)
{
    isSteered = true;
    uint64_t furthest = 0;
    for (const Worker& worker : m_workers)
    {
        furthest = std::max(furthest, worker.roundsBegun);
    }
    for (Worker& worker : m_workers)
    {
        worker.delays[m_crews.size() > 1 ? worker.roundsBegun : furthest] = delay.GetTimeStep();
    }
}

bool
TrainingEngine::ClaimRound(uint32_t crew)
{
    if (m_batchesUnclaimed == 0)
    {
        return false;
    }
    if (!m_start)
    {
        m_start = m_iterationStart = Simulator::Now();
    }
    m_batchesUnclaimed -= std::min<uint64_t>(m_batchesUnclaimed, graph.GetCrewSizes()[crew]);
    m_crews[crew].computed.push_back(0);
    return true;
}

Connection::Callback
TrainingEngine::MakeCompletion(uint64_t step, bool isHeld)
{
    return [training = Ptr<Training>(&m_training), ticket = m_freezer.Issue(step, isHeld)] {
        training->m_engine->Complete(ticket);
    };
}

void
TrainingEngine::Execute(StepId id, uint64_t round)
{
    const IterationGraph::Step& step = graph.GetSteps()[id];
    if (step.kind == IterationGraph::Kind::Programs)
    {
        Ticks delay = 0;
        for (Worker& worker : m_workers)
        {
            delay = BeginWorkerRound(worker, round);
        }
        Wait(0, delay, RankExecution::BEGIN);
        return;
    }
    if (step.kind == IterationGraph::Kind::Compute)
    {
        const Time duration = BeginCompute(step, round);
        onSpan ? ScheduleActionOn(m_contexts[step.task],
                                  duration,
                                  AddSpan(step, MakeCompletion(id, false)))
               : Wait(step.task, duration.GetTimeStep(), id);
        return;
    }
    const TaskId to = graph.GetChannels()[step.resource].to;
    const bool isRemote = hosts[step.task] != hosts[to];
    Connection::Callback complete = AddSpan(step, MakeCompletion(id, m_holdsMessages && isRemote));
    BeginChannelRound(step.resource, round);
    const uint64_t bytes = m_sizer ? m_sizer->Send(id, m_firstIteration + round) : step.amount;
    if (const double delay = ChargeHostDelay(step, round, bytes); delay > 0)
    {
        complete = [context = m_contexts[to], delay, then = std::move(complete)] {
            ScheduleActionOn(context, RoundToTime(delay), then);
        };
    }
    if (m_sizer)
    {
        complete = [this, id, iteration = m_firstIteration + round, then = std::move(complete)] {
            m_sizer->NoteDelivery(id, iteration);
            then();
        };
    }
    SendMessage(id, round, bytes, std::move(complete));
}

double
TrainingEngine::ChargeHostDelay(const IterationGraph::Step& step, uint64_t round, uint64_t bytes)
{
    const Connection& connection = *connections[step.resource];
    const bool isRemote = connection.GetSpec().source != connection.GetSpec().destination;
    const HostSpec& host = m_training.m_transport->GetTopology().GetHost(hosts[step.task]);
    const double latency = isRemote ? host.latency : 0;
    if (!host.nccl || m_job.UsesServers())
    {
        return latency;
    }
    const bool isFirst = std::exchange(m_workers[step.task].roundsLaunched, round + 1) <= round;
    const Time transfer =
        connection.GetIdealTime(std::max<uint64_t>(bytes, 1)) - connection.GetIdealTime(1);
    return latency + GetNcclSurcharge(*host.nccl, transfer.GetSeconds(), isRemote, isFirst);
}

Connection::Callback
TrainingEngine::AddSpan(const IterationGraph::Step& step, Connection::Callback complete)
{
    constexpr TaskId MOST_SHOWN = 4;
    if (!onSpan ||
        (step.task < m_job.workers ? step.task : step.task - m_job.workers) >= MOST_SHOWN)
    {
        return complete;
    }
    return [this, &step, start = Simulator::Now(), then = std::move(complete)] {
        const bool isMessage = step.kind == IterationGraph::Kind::Message;
        if (!m_isHalted)
        {
            onSpan({step.task,
                    isMessage ? std::optional(TrafficKind::Data) : std::nullopt,
                    isMessage ? "send" : "compute",
                    Simulator::Now() - start,
                    isMessage ? step.amount : 0});
        }
        then();
    };
}

Ticks
TrainingEngine::GetClock() const
{
    return Simulator::Now().GetTimeStep() - m_freezer.GetShift();
}

Ticks
TrainingEngine::Stretch(TaskId task, Ticks work)
{
    return m_workers[task].pace.Stretch(work, GetClock() - m_start->GetTimeStep());
}

void
TrainingEngine::Wait(TaskId task, Ticks delay, RankExecution::Token token)
{
    ScheduleActionOn(m_contexts[task],
                     TimeStep(delay),
                     [training = Ptr<Training>(&m_training), ticket = m_freezer.Issue(token)] {
                         training->m_engine->Complete(ticket);
                     });
}

void
TrainingEngine::Send(uint32_t channel, uint64_t bytes, RankExecution::Token token)
{
    BeginChannelRound(channel, m_crews.front().roundsEnded);
    Connection::Callback complete = MakeCompletion(token, m_holdsMessages);
    relay ? relay(channel, bytes, std::move(complete))
          : connections[channel]->Send(bytes, std::move(complete));
}

void
TrainingEngine::EndPrograms()
{
    m_crews.front().computed.front() = meter.TakeMostCompute();
    runner.Complete(graph.GetSteps().size() - 1);
}

void
TrainingEngine::BeginChannelRound(uint32_t channel, uint64_t round)
{
    if (m_roundsBegun[channel] <= round)
    {
        const uint64_t iteration = m_firstIteration + round;
        m_roundsBegun[channel] = round + 1;
        connections[channel]->BeginIteration(iteration,
                                             m_sizer ? m_sizer->GetChannelBytes(channel, iteration)
                                                     : graph.GetChannels()[channel].bytes);
    }
}

void
TrainingEngine::SendMessage(StepId message,
                            uint64_t round,
                            uint64_t bytes,
                            Connection::Callback onDelivered)
{
    const IterationGraph::Step& step = graph.GetSteps()[message];
    const uint64_t iteration = m_firstIteration + round;
    Connection& connection = *connections[step.resource];

    meter.AddBytes(TrafficKind::Data, static_cast<double>(bytes));
    meter.NoteTransfer(0, TrafficKind::Data, 1, GetClock());
    const bool isRemote = connection.GetSpec().source != connection.GetSpec().destination;
    if (relay && isRemote)
    {
        relay(step.resource, bytes, std::move(onDelivered));
    }
    else if (auto timed =
                 m_sizer && isRemote ? m_sizer->LimitTime(message, iteration, bytes) : std::nullopt)
    {
        timed->onEnd = std::move(onDelivered);
        GetTimedSender(step.resource).Send(std::move(*timed));
    }
    else
    {
        connection.Send(bytes, std::move(onDelivered));
    }
}

TimedSender&
TrainingEngine::GetTimedSender(uint32_t channel)
{
    Ptr<TimedSender>& sender = m_timedSenders[channel];
    if (!sender)
    {
        const Ptr<Fabric> fabric = m_training.m_transport->GetFabric();
        sender =
            Create<TimedSender>(connections[channel],
                                m_contexts[graph.GetChannels()[channel].from],
                                fabric ? fabric->GetConfig().payload : NetworkConfig().payload);
    }
    return *sender;
}

void
TrainingEngine::Complete(const StepFreezer::Ticket& ticket)
{
    if (m_isHalted || m_freezer.Keep(ticket, Simulator::Now().GetTimeStep()))
    {
        return;
    }
    if (const Ticks delay = m_freezer.GetDelay(ticket); delay > 0)
    {
        CompleteAfter(delay, ticket.step);
    }
    else if (ranks)
    {
        ranks->Complete(ticket.step);
    }
    else
    {
        if (graph.GetSteps()[ticket.step].kind == IterationGraph::Kind::Message)
        {
            meter.NoteTransfer(0, TrafficKind::Data, -1, GetClock());
        }
        runner.Complete(ticket.step);
    }
}

void
TrainingEngine::CompleteAfter(Ticks delay, uint64_t step)
{
    const IterationGraph::Step& completed = graph.GetSteps()[ranks ? 0 : step];
    Wait(completed.kind == IterationGraph::Kind::Message
             ? graph.GetChannels()[completed.resource].to
             : completed.task,
         delay,
         step);
}

std::vector<uint64_t>
TrainingEngine::CountRounds() const
{
    std::vector<uint64_t> rounds;
    rounds.reserve(m_crews.size());
    for (const Crew& crew : m_crews)
    {
        rounds.push_back(crew.roundsEnded);
    }
    return rounds;
}

std::pair<uint64_t, Ticks>
TrainingEngine::GetLatestRound(TaskId worker) const
{
    return {m_workers[worker].roundsBegun, m_workers[worker].begunAt};
}

uint64_t
TrainingEngine::CountSkippable() const
{
    return std::max<uint64_t>(m_batchesUnclaimed / m_job.workers, 1) - 1;
}

void
TrainingEngine::Freeze(uint64_t iterations)
{
    m_freezer.Freeze();
    m_frozenAt = Simulator::Now();
    m_batchesSetAside = iterations * m_job.workers;
    m_batchesUnclaimed -= m_batchesSetAside;
    for (const Ptr<Connection>& connection : connections)
    {
        connection->HoldControl(true);
    }
}

void
TrainingEngine::Thaw(uint64_t iterations)
{
    const Time length = Simulator::Now() - m_frozenAt;
    m_batchesUnclaimed += m_batchesSetAside - iterations * m_job.workers;
    m_firstIteration += iterations;
    iterationsDone += iterations;
    m_iterationStart += length;
    for (const Ptr<Connection>& connection : connections)
    {
        connection->HoldControl(false);
    }
    const Ticks now = Simulator::Now().GetTimeStep();
    for (const auto& [ticket, time] : m_freezer.Thaw(length.GetTimeStep()))
    {
        CompleteAfter(time + m_freezer.GetDelay(ticket) - now, ticket.step);
    }
}

Ticks
TrainingEngine::BeginWorkerRound(Worker& worker, uint64_t round)
{
    if (worker.roundsBegun != round)
    {
        return 0;
    }
    const auto due = worker.delays.extract(round);
    ++worker.roundsBegun;
    worker.computed = 0;
    worker.begunAt = Simulator::Now().GetTimeStep();
    worker.pace.DrawIteration();
    return due ? due.mapped() : 0;
}

Time
TrainingEngine::BeginCompute(const IterationGraph::Step& step, uint64_t round)
{
    Worker& worker = m_workers[step.task];
    const Ticks delay = BeginWorkerRound(worker, round);
    const Ticks ticks = Stretch(step.task, static_cast<Ticks>(step.amount));
    worker.computed += ticks;
    Crew& crew = m_crews[step.crew];
    Ticks& most = crew.computed[round - crew.roundsEnded];
    most = std::max(most, worker.computed);
    return TimeStep(delay + ticks);
}

void
TrainingEngine::EndRound(uint32_t crew)
{
    const uint32_t batches = graph.GetCrewSizes()[crew];
    m_spareBatches += batches;
    m_spareCompute += static_cast<double>(m_crews[crew].computed.front()) * batches;
    m_crews[crew].computed.pop_front();
    ++m_crews[crew].roundsEnded;
    if (m_spareBatches >= m_job.workers)
    {
        const double mean = m_spareCompute / static_cast<double>(m_spareBatches);
        m_spareBatches -= m_job.workers;
        m_spareCompute = mean * static_cast<double>(m_spareBatches);
        EndIteration(TimeStep(std::llround(mean)));
    }
}

void
TrainingEngine::EndIteration(Time compute)
{
    // A listener may drop the last other reference.
    const Ptr<Training> training(&m_training);
    const Time start = std::exchange(m_iterationStart, Simulator::Now());
    const Time duration = m_iterationStart - start;
    communication = meter.Take(GetClock());
    if (!ranks && !communication.empty())
    {
        // Its meter sees the job as one rank, and sees no compute.
        communication.front().exposed =
            std::min(communication.front().time,
                     (duration - std::min(compute, duration)).GetSeconds());
    }
    training->m_iterationTrace({iterationsDone++, start, duration, std::min(compute, duration)});
    if (iterationsDone == m_job.iterations)
    {
        Halt();
        training->m_finishTrace();
    }
}

} // namespace ns3::dml::detail
