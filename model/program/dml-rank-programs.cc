// SPDX-License-Identifier: GPL-2.0-only

#include "dml-rank-programs.h"

#include "ns3/dml-error.h"
#include "ns3/dml-text.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <queue>

namespace ns3::dml
{

const char*
GetTrafficName(TrafficKind kind)
{
    static const std::array<const char*, TRAFFIC_KINDS>
        names{"tensor", "context", "expert", "pipeline", "data", "embedding", "other"};
    return names[static_cast<size_t>(kind)];
}

namespace detail
{
namespace
{

uint64_t
RoundAmount(double amount)
{
    if (!(amount < 1e18))
    {
        throw Error("an operation would take more than 1e18 bytes or nanoseconds");
    }
    return std::llround(amount);
}

/// @param blockers Above zero for the operations that are on a cycle, or behind one.
[[noreturn]] void
RefuseOperationCycle(const Program& program, const std::vector<uint32_t>& blockers)
{
    std::vector<OperationId> awaited(blockers.size());
    OperationId id = 0;
    for (const Program::Edge& edge : program.edges)
    {
        if (blockers[edge.before] > 0)
        {
            awaited[id = edge.after] = edge.before;
        }
    }
    for (size_t step = 0; step < blockers.size(); ++step)
    {
        id = awaited[id];
    }
    throw Error("the dependencies form a cycle, in which " + program.Describe(id) + " waits for " +
                program.Describe(awaited[id]));
}

} // namespace

Operation
Operation::MakeCompute(double nanoseconds)
{
    return {Kind::Compute, RoundAmount(nanoseconds)};
}

Operation
Operation::MakeCollective(CollectiveKind kind, uint32_t group, double bytes, TrafficKind traffic)
{
    Operation operation{Kind::Collective, RoundAmount(bytes), group};
    operation.collective = kind;
    operation.traffic = traffic;
    return operation;
}

Operation
Operation::MakeMessage(Kind kind, uint32_t peer, uint32_t tag, uint64_t bytes, TrafficKind traffic)
{
    // An empty message still has to arrive.
    Operation operation{kind, RoundAmount(std::max(1.0, static_cast<double>(bytes))), peer, tag};
    operation.traffic = traffic;
    return operation;
}

const char*
Operation::GetName() const
{
    static const std::array<const char*, 5> kinds{"step", "compute", "", "send", "receive"};
    static const std::array<const char*, 6> collectives{"all-reduce",
                                                        "all-gather",
                                                        "reduce-scatter",
                                                        "all-to-all",
                                                        "broadcast",
                                                        "send"};
    return kind == Kind::Collective ? collectives[static_cast<size_t>(collective)]
                                    : kinds[static_cast<size_t>(kind)];
}

std::vector<OperationId>
Program::Sort() const
{
    std::vector<uint32_t> blockers(operations.size());
    std::vector<std::vector<OperationId>> successors(operations.size());
    for (const Edge& edge : edges)
    {
        ++blockers[edge.after];
        successors[edge.before].push_back(edge.after);
    }
    std::priority_queue<OperationId, std::vector<OperationId>, std::greater<>> ready;
    for (OperationId id = 0; id < operations.size(); ++id)
    {
        if (blockers[id] == 0)
        {
            ready.push(id);
        }
    }
    std::vector<OperationId> order;
    while (!ready.empty())
    {
        order.push_back(ready.top());
        ready.pop();
        for (const OperationId next : successors[order.back()])
        {
            if (--blockers[next] == 0)
            {
                ready.push(next);
            }
        }
    }
    if (order.size() < operations.size())
    {
        RefuseOperationCycle(*this, blockers);
    }
    return order;
}

std::string
Program::Describe(OperationId id) const
{
    const std::string& label = labels[operations[id].label];
    return Concat("the ", operations[id].GetName(), label.empty() ? "" : " " + Quote(label));
}

std::vector<uint32_t>
RankPrograms::ListFirstRanks() const
{
    std::vector<uint32_t> first(programs.size());
    for (size_t rank = ranks.size(); rank-- > 0;)
    {
        first[ranks[rank].program] = rank;
    }
    return first;
}

double
RankPrograms::SumCompute() const
{
    double most = 0;
    for (const Program& program : programs)
    {
        std::map<uint16_t, double> streams;
        for (const Operation& operation : program.operations)
        {
            if (operation.kind == Operation::Kind::Compute)
            {
                most = std::max(most,
                                streams[operation.stream] += static_cast<double>(operation.amount));
            }
        }
    }
    return most * 1e-9;
}

void
CheckOperationCount(double inPrograms, double ofAllRanks)
{
    const bool isOfRanks = inPrograms <= RankPrograms::MAX_OPERATIONS;
    if (!isOfRanks || ofAllRanks > RankPrograms::MAX_RANK_OPERATIONS)
    {
        throw Error(
            Concat("an iteration has more than the limit of ",
                   isOfRanks ? RankPrograms::MAX_RANK_OPERATIONS : RankPrograms::MAX_OPERATIONS,
                   isOfRanks ? " operations of all ranks together" : " different operations"));
    }
}

} // namespace detail

} // namespace ns3::dml
