// SPDX-License-Identifier: GPL-2.0-only

#include "dml-program-check.h"

#include "dml-program-runner.h"

#include "ns3/dml-error.h"

#include <array>
#include <deque>
#include <map>
#include <set>

namespace ns3::dml::detail
{

namespace
{

/// Ends each operation as soon as those before it have ended.
class InstantExecutor : public ProgramRunner::Executor
{
  public:
    void Compute(RankOperation operation) override
    {
        begun.push_back(operation);
    }

    void Transfer(RankOperation operation) override
    {
        begun.push_back(operation);
    }

    std::deque<RankOperation> begun;
};

[[noreturn]] void
RefuseOperation(const RankPrograms& all, RankOperation operation, const std::string& cause)
{
    throw Error(Concat("rank ",
                       operation.rank,
                       ": ",
                       all.GetProgram(operation.rank).Describe(operation.id),
                       ' ',
                       cause));
}

/// By source, destination and tag.
using MessageLists = std::map<std::array<uint32_t, 3>, std::vector<RankOperation>>;

/// @param wild The ranks that have a receive of any source or tag, which only a run can match.
void
RequireMatches(const RankPrograms& all,
               const MessageLists& lists,
               const MessageLists& others,
               const std::set<uint32_t>& wild)
{
    for (const auto& [key, list] : lists)
    {
        const auto found = others.find(key);
        const size_t matched = found == others.end() ? 0 : found->second.size();
        if (list.size() > matched && wild.count(key[1]) == 0)
        {
            const RankOperation left = list[matched];
            const bool isSend = all.GetProgram(left.rank).operations[left.id].Sends();
            RefuseOperation(all,
                            left,
                            Concat(isSend ? "to" : "from",
                                   " rank ",
                                   key[isSend ? 1 : 0],
                                   " with tag ",
                                   key[2],
                                   " has no ",
                                   isSend ? "receive" : "send"));
        }
    }
}

void
CheckMessages(const RankPrograms& all)
{
    MessageLists sends;
    MessageLists receives;
    std::set<uint32_t> wild;
    for (uint32_t rank = 0; rank < all.ranks.size(); ++rank)
    {
        const std::vector<Operation>& operations = all.GetProgram(rank).operations;
        for (OperationId id = 0; id < operations.size(); ++id)
        {
            const Operation& operation = operations[id];
            const bool isSend = operation.kind == Operation::Kind::Send;
            if (!isSend && operation.kind != Operation::Kind::Receive)
            {
                continue;
            }
            const uint32_t peer = operation.target;
            if (peer >= all.ranks.size() && (isSend || peer != Operation::ANY))
            {
                RefuseOperation(all,
                                {rank, id},
                                Concat("names rank ",
                                       peer,
                                       ", which is missing; the last is ",
                                       all.ranks.size() - 1));
            }
            if (!isSend && (peer == Operation::ANY || operation.tag == Operation::ANY))
            {
                wild.insert(rank);
            }
            (isSend ? sends[{rank, peer, operation.tag}] : receives[{peer, rank, operation.tag}])
                .push_back({rank, id});
        }
    }
    RequireMatches(all, sends, receives, wild);
    RequireMatches(all, receives, sends, wild);
}

/// Whether it matters which message a receive of any source or tag takes.
bool
DependsOnOrder(const RankPrograms& all)
{
    std::vector<int64_t> surplus(all.ranks.size());
    bool hasChoice = false;
    for (uint32_t rank = 0; rank < all.ranks.size(); ++rank)
    {
        std::set<Mailbox::Envelope> wanted;
        bool isWild = false;
        for (const Operation& operation : all.GetProgram(rank).operations)
        {
            if (operation.kind == Operation::Kind::Send)
            {
                ++surplus[operation.target];
            }
            else if (operation.kind == Operation::Kind::Receive)
            {
                --surplus[rank];
                wanted.emplace(operation.target, operation.tag);
                isWild = isWild || std::max(operation.target, operation.tag) == Operation::ANY;
            }
        }
        hasChoice = hasChoice || (isWild && wanted.size() > 1);
    }
    return hasChoice && surplus == std::vector<int64_t>(surplus.size());
}

/// By group, and then by rank.
using CollectiveLists = std::map<uint32_t, std::map<uint32_t, std::vector<OperationId>>>;

CollectiveLists
ListCollectives(const RankPrograms& all)
{
    CollectiveLists lists;
    for (uint32_t rank = 0; rank < all.ranks.size(); ++rank)
    {
        const std::vector<Operation>& operations = all.GetProgram(rank).operations;
        for (OperationId id = 0; id < operations.size(); ++id)
        {
            if (operations[id].kind == Operation::Kind::Collective)
            {
                lists[operations[id].target][rank].push_back(id);
            }
        }
    }
    return lists;
}

void
CheckGroup(const RankPrograms& all,
           const std::vector<uint32_t>& group,
           std::map<uint32_t, std::vector<OperationId>> lists)
{
    const std::set<uint32_t> members(group.begin(), group.end());
    uint32_t longest = lists.begin()->first;
    for (const auto& [rank, list] : lists)
    {
        if (members.count(rank) == 0)
        {
            RefuseOperation(all, {rank, list.front()}, "is of a group that the rank is not in");
        }
        longest = list.size() > lists[longest].size() ? rank : longest;
    }
    const std::vector<OperationId>& wanted = lists[longest];
    for (const uint32_t rank : group)
    {
        const std::vector<OperationId>& list = lists[rank];
        for (size_t turn = 0; turn < wanted.size(); ++turn)
        {
            if (turn == list.size())
            {
                RefuseOperation(
                    all,
                    {longest, wanted[turn]},
                    Concat("has no partner on rank ", rank, ", which is missing or cut off"));
            }
            if (all.GetProgram(rank).operations[list[turn]].collective !=
                all.GetProgram(longest).operations[wanted[turn]].collective)
            {
                RefuseOperation(
                    all,
                    {longest, wanted[turn]},
                    Concat("meets ", all.GetProgram(rank).Describe(list[turn]), " of rank ", rank));
            }
        }
    }
}

} // namespace

void
CheckPrograms(const RankPrograms& programs)
{
    for (uint32_t rank = 0; rank < programs.ranks.size(); ++rank)
    {
        try
        {
            programs.GetProgram(rank).Sort();
        }
        catch (const Error& error)
        {
            throw Error(Concat("rank ", rank, ": ", error.what()));
        }
    }
    CheckMessages(programs);
    for (auto& [group, lists] : ListCollectives(programs))
    {
        CheckGroup(programs, programs.groups[group], std::move(lists));
    }
    InstantExecutor executor;
    ProgramRunner runner(programs, executor);
    for (runner.Begin(); !executor.begun.empty(); executor.begun.pop_front())
    {
        runner.Complete(executor.begun.front());
    }
    if (const std::string fault = runner.DescribeFault(); !fault.empty())
    {
        if (!DependsOnOrder(programs))
        {
            throw Error(fault);
        }
        Warn("if its messages arrive in one of the orders that they can, " + fault);
    }
}

} // namespace ns3::dml::detail
