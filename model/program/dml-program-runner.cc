// SPDX-License-Identifier: GPL-2.0-only

#include "dml-program-runner.h"

#include "ns3/dml-error.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace ns3::dml::detail
{

ProgramRunner::Index::Index(const Program& program)
    : edges(program.edges),
      firstEdges(program.operations.size() + 1),
      blockers(program.operations.size()),
      turns(program.operations.size())
{
    std::stable_sort(edges.begin(), edges.end(), [](const auto& a, const auto& b) {
        return a.before < b.before;
    });
    for (const Program::Edge& edge : edges)
    {
        ++firstEdges[edge.before + 1];
        ++blockers[edge.after];
    }
    std::partial_sum(firstEdges.begin(), firstEdges.end(), firstEdges.begin());
    std::map<uint32_t, uint32_t> counts;
    for (OperationId id = 0; id < turns.size(); ++id)
    {
        const Operation& operation = program.operations[id];
        turns[id] = operation.kind == Operation::Kind::Collective ? counts[operation.target]++ : 0;
        streams = std::max<size_t>(streams, operation.stream);
        hasWildcards =
            hasWildcards || operation.target == Operation::ANY || operation.tag == Operation::ANY;
    }
}

ProgramRunner::ProgramRunner(const RankPrograms& programs, Executor& executor, bool onlyFirstRanks)
    : m_programs(programs),
      m_executor(executor),
      m_indices(programs.programs.begin(), programs.programs.end()),
      m_ranks(programs.ranks.size()),
      m_states(programs.ranks.size()),
      m_gatherings(programs.groups.size())
{
    std::iota(m_ranks.begin(), m_ranks.end(), 0);
    m_ranks = onlyFirstRanks ? programs.ListFirstRanks() : m_ranks;
    std::vector<bool> takesPart(m_states.size());
    for (const uint32_t rank : m_ranks)
    {
        takesPart[rank] = true;
    }
    for (const std::vector<uint32_t>& group : programs.groups)
    {
        m_groupSizes.push_back(std::count_if(group.begin(), group.end(), [&](uint32_t rank) {
            return takesPart[rank];
        }));
    }
}

const ProgramRunner::Index&
ProgramRunner::GetIndex(uint32_t rank) const
{
    return m_indices[m_programs.ranks[rank].program];
}

void
ProgramRunner::Begin()
{
    for (const uint32_t rank : m_ranks)
    {
        const Index& index = GetIndex(rank);
        RankState& state = m_states[rank];
        state.blockers = index.blockers;
        state.streams.resize(index.streams);
        state.mailbox = Mailbox(index.hasWildcards);
        m_left += index.blockers.size();
        for (OperationId id = 0; id < index.blockers.size(); ++id)
        {
            if (index.blockers[id] == 0)
            {
                MakeReady({rank, id});
            }
        }
    }
    RunDue();
}

void
ProgramRunner::MakeReady(RankOperation operation)
{
    if (const uint16_t stream = Get(operation).stream; stream > 0)
    {
        m_states[operation.rank].streams[stream - 1].ready.push(operation.id);
        m_streamsToCheck.emplace_back(operation.rank, stream);
    }
    else
    {
        m_due.push_back(operation);
    }
}

std::vector<RankOperation>&
ProgramRunner::GetGathering(RankOperation collective)
{
    return m_gatherings[m_programs.Resolve(collective.rank, Get(collective))]
                       [GetIndex(collective.rank).turns[collective.id]];
}

void
ProgramRunner::Start(RankOperation operation)
{
    const Operation& what = Get(operation);
    Unblock(operation, true);
    switch (what.kind)
    {
    case Operation::Kind::Join:
        Finish(operation);
        break;
    case Operation::Kind::Compute:
        m_executor.Compute(operation);
        break;
    case Operation::Kind::Send:
        m_executor.Transfer(operation);
        break;
    case Operation::Kind::Receive:
        if (m_states[operation.rank].mailbox.Post(
                {m_programs.Resolve(operation.rank, what), what.tag},
                operation.id))
        {
            Finish(operation);
        }
        break;
    case Operation::Kind::Collective:
        std::vector<RankOperation>& gathering = GetGathering(operation);
        gathering.push_back(operation);
        if (gathering.size() == m_groupSizes[m_programs.Resolve(operation.rank, what)])
        {
            m_executor.Transfer(operation);
        }
    }
}

void
ProgramRunner::Complete(RankOperation operation)
{
    const Operation& what = Get(operation);
    if (what.kind == Operation::Kind::Collective)
    {
        const auto gathering = m_gatherings[m_programs.Resolve(operation.rank, what)].extract(
            GetIndex(operation.rank).turns[operation.id]);
        for (const RankOperation& each : gathering.mapped())
        {
            Finish(each);
        }
    }
    else
    {
        Finish(operation);
    }
    if (what.kind == Operation::Kind::Send)
    {
        const uint32_t peer = m_programs.Resolve(operation.rank, what);
        if (const auto receive = m_states[peer].mailbox.Deliver({operation.rank, what.tag}))
        {
            Finish({peer, *receive});
        }
    }
    RunDue();
}

void
ProgramRunner::Finish(RankOperation operation)
{
    RankState& state = m_states[operation.rank];
    state.blockers[operation.id] = DONE;
    --m_left;
    if (const uint16_t stream = Get(operation).stream; stream > 0)
    {
        state.streams[stream - 1].isBusy = false;
        m_streamsToCheck.emplace_back(operation.rank, stream);
    }
    Unblock(operation, false);
}

void
ProgramRunner::Unblock(RankOperation operation, bool isStart)
{
    const Index& index = GetIndex(operation.rank);
    for (uint32_t i = index.firstEdges[operation.id]; i < index.firstEdges[operation.id + 1]; ++i)
    {
        if (const Program::Edge& edge = index.edges[i];
            edge.isOnStart == isStart && --m_states[operation.rank].blockers[edge.after] == 0)
        {
            MakeReady({operation.rank, edge.after});
        }
    }
}

void
ProgramRunner::RunDue()
{
    // Streams come last, so that they choose among all that has become ready.
    while (!m_due.empty() || !m_streamsToCheck.empty())
    {
        if (!m_due.empty())
        {
            const RankOperation operation = m_due.front();
            m_due.pop_front();
            Start(operation);
            continue;
        }
        const auto [rank, number] = m_streamsToCheck.back();
        m_streamsToCheck.pop_back();
        if (Stream& stream = m_states[rank].streams[number - 1];
            !stream.isBusy && !stream.ready.empty())
        {
            stream.isBusy = true;
            m_due.push_back({rank, stream.ready.top()});
            stream.ready.pop();
        }
    }
}

std::string
ProgramRunner::DescribeFault() const
{
    for (const uint32_t rank : m_ranks)
    {
        const std::vector<uint32_t>& blockers = m_states[rank].blockers;
        if (const auto stuck = std::find(blockers.begin(), blockers.end(), 0);
            stuck != blockers.end())
        {
            return Concat("rank ",
                          rank,
                          " waits for ever in ",
                          m_programs.GetProgram(rank).Describe(stuck - blockers.begin()),
                          ", since ranks wait for each other in a cycle or no send is left for it");
        }
    }
    for (const uint32_t rank : m_ranks)
    {
        if (const std::optional<Mailbox::Envelope> left = m_states[rank].mailbox.FindUnclaimed())
        {
            return Concat("a send from rank ",
                          left->first,
                          " to rank ",
                          rank,
                          " with tag ",
                          left->second,
                          " has no receive");
        }
    }
    return "";
}

} // namespace ns3::dml::detail
