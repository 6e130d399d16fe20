// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_TRANSFER_PLANNER_H
#define DML_TRANSFER_PLANNER_H

#include "ns3/dml-gpu-seats.h"
#include "ns3/dml-network-config.h"
#include "ns3/dml-program-runner.h"

#include <cmath>
#include <cstdint>
#include <functional>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

namespace ns3::dml::detail
{

/// How one collective or send moves among its ranks. Shares are of its buffer.
struct TransferPattern
{
    /// Between two hosts, from one rank's NIC to another's.
    struct Message
    {
        uint32_t from;
        uint32_t to;
        double share;
        /// For the planner's user.
        uint32_t channel = 0;
    };

    std::vector<uint32_t> ranks;
    /// Each is a ring, and goes through its rounds by itself. There is always one.
    std::vector<std::vector<Message>> lanes{1};
    /// What each rank's link within its host carries.
    std::map<uint32_t, double> internalShares;
    /// What all the ranks send.
    double sentShare = 0;
    /// The steps that follow each other, within hosts and between them.
    uint32_t internalSteps = 0;
    uint32_t networkSteps = 0;
    /// Whether data is cut so finely that its steps' latencies pass while it is being sent.
    bool isPipelined = false;
    NcclSpec::Costs costs;
    /// By host, rail and whether it sends there.
    using Port = std::tuple<NodeId, uint32_t, bool>;
    std::map<Port, double> secondsPerByte;
    /// @name Of the busiest and slowest links and hosts, and of a mean path between two hosts.
    /// @{
    double internalRate = INFINITY;
    double hostLatency = 0;
    double mostInternalShare = 0;
    double networkSecondsPerByte = 0;
    double pathSeconds = 0;
    /// @}
};

/// A transfer of one size: a launch, and then equal rounds. Times are in seconds.
struct TransferTiming
{
    double launch = 0;
    uint32_t rounds = 1;
    /// @name Of a round.
    /// @{
    /// For a share of 1, with the protocol's flags.
    double wireBytes = 0;
    double internal = 0;
    /// What it takes beyond the time on the links within hosts.
    double latency = 0;
    /// The least that it takes on the network.
    double network = 0;
    /// @}

    uint64_t GetBytes(const TransferPattern::Message& message) const;
    /// If the transfer meets no other.
    double GetAlone(const TransferPattern& pattern) const;
};

/// The seconds that NCCL adds to a message of a collective that is not one of its rings.
/// @param seconds What its bytes take on its links.
/// @param isFirst Whether it pays for the launch.
double GetNcclSurcharge(const NcclSpec& nccl, double seconds, bool isRemote, bool isFirst);

/// Lays a job's collectives and sends over its GPUs and NICs, as NCCL would. README.md has the
/// method.
class TransferPlanner
{
  public:
    /// @param getPathSeconds Between two seats, for a small message.
    TransferPlanner(const RankPrograms& programs,
                    const std::vector<Seat>& seats,
                    const std::optional<NcclSpec>& nccl,
                    const NetworkConfig& network,
                    std::function<double(const Seat&, const Seat&)> getPathSeconds);

    TransferPattern& GetPattern(uint32_t rank, const Operation& operation);
    TransferTiming GetTiming(const TransferPattern& pattern, uint64_t bytes) const;

  private:
    uint32_t GetRail(uint32_t rank) const;
    /// For each host, one rank for each NIC, with the rails that most hosts have first.
    std::vector<std::vector<uint32_t>> ListRingLeaders(const std::vector<uint32_t>& ranks) const;
    void PlanRing(TransferPattern& pattern, CollectiveKind kind) const;
    /// How much more than an even share one rank sends another in an all-to-all.
    double GetLoad(const Operation& operation, uint32_t from, uint32_t to) const;
    void PlanSends(TransferPattern& pattern, const Operation& operation) const;
    /// The rank by whose NIC a message leaves its host.
    uint32_t FindRelay(uint32_t from, uint32_t to) const;
    void FindBusiestLinks(TransferPattern& pattern) const;

    const RankPrograms& m_programs;
    const std::vector<Seat>& m_seats;
    std::optional<NcclSpec> m_nccl;
    double m_payloadShare;
    std::function<double(const Seat&, const Seat&)> m_getPathSeconds;
    /// A rank for each host and rail.
    std::map<std::pair<NodeId, uint32_t>, uint32_t> m_ranksByRail;
    /// By the group or the two ends, the kind, the skew and the rotation.
    std::map<std::tuple<uint32_t, uint32_t, CollectiveKind, Operation::Skew, uint16_t>,
             TransferPattern>
        m_patterns;
};

} // namespace ns3::dml::detail

#endif // DML_TRANSFER_PLANNER_H
