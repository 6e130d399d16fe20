// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_PROGRAM_RUNNER_H
#define DML_PROGRAM_RUNNER_H

#include "dml-mailbox.h"

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <queue>
#include <string>
#include <utility>
#include <vector>

namespace ns3::dml::detail
{

struct RankOperation
{
    uint32_t rank;
    OperationId id;
};

/// Takes ranks through their programs, and matches their collectives and messages. It has no clock.
class ProgramRunner
{
  public:
    /// It reports each end to Complete, later.
    class Executor
    {
      public:
        virtual ~Executor() = default;
        virtual void Compute(RankOperation operation) = 0;
        /// A send, or a collective that all its ranks have reached.
        virtual void Transfer(RankOperation operation) = 0;
    };

    /// @param onlyFirstRanks Whether each program's first rank stands for all that run it.
    ProgramRunner(const RankPrograms& programs, Executor& executor, bool onlyFirstRanks = false);

    /// Begins an iteration.
    void Begin();
    void Complete(RankOperation operation);

    bool IsDone() const
    {
        return m_left == 0;
    }

    const Operation& Get(RankOperation operation) const
    {
        return m_programs.GetProgram(operation.rank).operations[operation.id];
    }

    /// When nothing is under way: why it is not done, or which message nobody took. Else empty.
    std::string DescribeFault() const;

  private:
    /// What all the ranks of a program need to know of it.
    struct Index
    {
        explicit Index(const Program& program);

        /// The edges from operation i are those from firstEdges[i] to firstEdges[i + 1].
        std::vector<Program::Edge> edges;
        std::vector<uint32_t> firstEdges;
        std::vector<uint32_t> blockers;
        /// For a collective, how many of its group come before it.
        std::vector<uint32_t> turns;
        size_t streams = 0;
        bool hasWildcards = false;
    };

    struct Stream
    {
        bool isBusy = false;
        std::priority_queue<OperationId, std::vector<OperationId>, std::greater<>> ready;
    };

    struct RankState
    {
        /// What each operation still waits for, or DONE.
        std::vector<uint32_t> blockers;
        std::vector<Stream> streams;
        Mailbox mailbox{false};
    };

    static constexpr uint32_t DONE = UINT32_MAX;

    const Index& GetIndex(uint32_t rank) const;
    std::vector<RankOperation>& GetGathering(RankOperation collective);
    void MakeReady(RankOperation operation);
    void Start(RankOperation operation);
    void Finish(RankOperation operation);
    void Unblock(RankOperation operation, bool isStart);
    void RunDue();

    const RankPrograms& m_programs;
    Executor& m_executor;
    std::vector<Index> m_indices;
    /// Those that take part.
    std::vector<uint32_t> m_ranks;
    /// By rank.
    std::vector<RankState> m_states;
    /// How many of each group take part.
    std::vector<uint32_t> m_groupSizes;
    /// For each group, by turn, the ranks that have reached a collective.
    std::vector<std::map<uint32_t, std::vector<RankOperation>>> m_gatherings;
    std::deque<RankOperation> m_due;
    /// Each a rank and a stream.
    std::vector<std::pair<uint32_t, uint16_t>> m_streamsToCheck;
    uint64_t m_left = 0;
};

} // namespace ns3::dml::detail

#endif // DML_PROGRAM_RUNNER_H
