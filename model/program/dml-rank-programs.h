// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_RANK_PROGRAMS_H
#define DML_RANK_PROGRAMS_H

#include <cstdint>
#include <string>
#include <vector>

namespace ns3::dml
{

/// The kind of parallelism that a transfer serves. A rank that waits for several charges the first.
enum class TrafficKind : uint8_t
{
    Tensor,
    Context,
    Expert,
    Pipeline,
    Data,
    /// Between the two copies of a tied embedding.
    Embedding,
    /// A file does not say.
    Other,
};

constexpr size_t TRAFFIC_KINDS = 7;

const char* GetTrafficName(TrafficKind kind);

namespace detail
{

enum class CollectiveKind : uint8_t
{
    AllReduce,
    AllGather,
    ReduceScatter,
    AllToAll,
    Broadcast,
    /// Each rank sends its buffer to the next.
    Shift,
};

using OperationId = uint32_t;

struct Operation
{
    enum class Kind : uint8_t
    {
        /// Takes no time.
        Join,
        Compute,
        /// Begins when all ranks of its group have reached it. They match by their order.
        Collective,
        /// Leaves at once, and is done when it is delivered.
        Send,
        Receive,
    };

    /// What RankPrograms::expertLoads scales.
    enum class Skew : uint8_t
    {
        None,
        /// A rank's compute, or what it sends in an all-to-all.
        Own,
        Receiver,
    };

    /// As a receive's peer or tag.
    static constexpr uint32_t ANY = UINT32_MAX;

    Kind kind = Kind::Join;
    /// Nanoseconds, or the bytes of the whole buffer.
    uint64_t amount = 0;
    /// Its group or its peer: see RankPrograms::Resolve.
    uint32_t target = 0;
    uint32_t tag = 0;
    uint32_t label = 0;
    /// Operations of one stream run one at a time, the earliest that is ready first. 0 for none.
    uint16_t stream = 0;
    /// How far the experts' loads are turned.
    uint16_t rotation = 0;
    TrafficKind traffic = TrafficKind::Other;
    CollectiveKind collective = CollectiveKind::AllReduce;
    Skew skew = Skew::None;
    /// Such compute leaves the GPU idle, and so hides no transfer.
    bool isOnCpu = false;

    static Operation MakeCompute(double nanoseconds);
    static Operation MakeCollective(CollectiveKind kind,
                                    uint32_t group,
                                    double bytes,
                                    TrafficKind traffic);
    static Operation MakeMessage(Kind kind,
                                 uint32_t peer,
                                 uint32_t tag,
                                 uint64_t bytes,
                                 TrafficKind traffic);

    /// Whether it starts a transfer.
    bool Sends() const
    {
        return kind == Kind::Collective || kind == Kind::Send;
    }

    /// Such as "all-reduce".
    const char* GetName() const;
};

/// What a rank does in an iteration.
struct Program
{
    struct Edge
    {
        OperationId before;
        OperationId after;
        /// Whether it is enough that `before` has begun.
        bool isOnStart = false;
    };

    std::vector<Operation> operations;
    std::vector<Edge> edges;
    std::vector<std::string> labels{""};

    /// The operations, each after those that it waits for and otherwise in their own order. Throws
    /// Error for a cycle.
    std::vector<OperationId> Sort() const;
    /// For a message.
    std::string Describe(OperationId id) const;
};

/// One iteration of a job whose ranks do different things. Ranks that do the same share a program.
struct RankPrograms
{
    /// In all programs, and counted for each rank.
    static constexpr uint64_t MAX_OPERATIONS = 20'000'000;
    static constexpr uint64_t MAX_RANK_OPERATIONS = 500'000'000;

    struct Rank
    {
        uint32_t program = 0;
        /// The group or the peer that each target stands for. Empty if each stands for itself.
        std::vector<uint32_t> targets{};
        /// Its place in its expert group.
        uint32_t expert = 0;
    };

    std::vector<Program> programs;
    std::vector<Rank> ranks;
    std::vector<std::vector<uint32_t>> groups;
    /// By place in an expert group, with a mean of 1.
    std::vector<double> expertLoads{1};

    const Program& GetProgram(uint32_t rank) const
    {
        return programs[ranks[rank].program];
    }

    uint32_t Resolve(uint32_t rank, const Operation& operation) const
    {
        const std::vector<uint32_t>& targets = ranks[rank].targets;
        return targets.empty() ? operation.target : targets[operation.target];
    }

    double GetExpertLoad(uint32_t rank, const Operation& operation) const
    {
        return expertLoads[(ranks[rank].expert + operation.rotation) % expertLoads.size()];
    }

    /// The first rank of each program.
    std::vector<uint32_t> ListFirstRanks() const;
    /// The seconds that the busiest stream of any rank computes.
    double SumCompute() const;
};

/// Throws Error if so many operations are beyond the limits.
void CheckOperationCount(double inPrograms, double ofAllRanks);

} // namespace detail

} // namespace ns3::dml

#endif // DML_RANK_PROGRAMS_H
