// SPDX-License-Identifier: GPL-2.0-only

#include "dml-transfer-planner.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <set>
#include <tuple>
#include <utility>

namespace ns3::dml::detail
{

namespace
{

/// In seconds. They follow the tuning tables of NCCL 2.20.
struct NcclProtocol
{
    NcclSpec::Protocol name;
    double base;
    double internalStep;
    /// Beyond the path and the hosts' latency.
    double networkStep;
    /// The share of the rate within a host that it reaches, and its bytes on the wire for each
    /// byte.
    double internalShare;
    double wireFactor;

    bool IsAllowed(const NcclSpec& nccl) const
    {
        return nccl.protocol == NcclSpec::Protocol::Auto || nccl.protocol == name;
    }
};

constexpr std::array<NcclProtocol, 3> NCCL_PROTOCOLS{{
    {NcclSpec::Protocol::Ll, 6.6e-6, 0.6e-6, 0, 0.3, 2},
    {NcclSpec::Protocol::Ll128, 14e-6, 1.9e-6, 1.3e-6, 0.92, 128.0 / 120},
    {NcclSpec::Protocol::Simple, 8.4e-6, 3.4e-6, 11.3e-6, 1, 1},
}};

const NcclSpec::Costs&
GetNcclCosts(const NcclSpec& nccl, CollectiveKind kind)
{
    const std::array costs{&nccl.allReduce,
                           &nccl.allGather,
                           &nccl.reduceScatter,
                           &nccl.allToAll,
                           &nccl.allGather,
                           &nccl.allToAll};
    return *costs[static_cast<size_t>(kind)];
}

} // namespace

double
GetNcclSurcharge(const NcclSpec& nccl, double seconds, bool isRemote, bool isFirst)
{
    const NcclSpec::Costs& costs = nccl.allReduce;
    double least = INFINITY;
    for (const NcclProtocol& protocol : NCCL_PROTOCOLS)
    {
        const double launch =
            protocol.base + (isRemote ? costs.networkLaunch : costs.internalLaunch);
        const double step = isRemote ? protocol.networkStep +
                                           seconds * protocol.wireFactor / costs.networkEfficiency
                                     : protocol.internalStep + seconds / protocol.internalShare /
                                                                   costs.internalEfficiency;
        least = protocol.IsAllowed(nccl) ? std::min(least, step + (isFirst ? launch : 0)) : least;
    }
    return least - seconds;
}

uint64_t
TransferTiming::GetBytes(const TransferPattern::Message& message) const
{
    return std::max(1LL, std::llround(wireBytes * message.share));
}

double
TransferTiming::GetAlone(const TransferPattern& pattern) const
{
    return launch + rounds * std::max(network, internal * pattern.mostInternalShare + latency);
}

TransferPlanner::TransferPlanner(const RankPrograms& programs,
                                 const std::vector<Seat>& seats,
                                 const std::optional<NcclSpec>& nccl,
                                 const NetworkConfig& network,
                                 std::function<double(const Seat&, const Seat&)> getPathSeconds)
    : m_programs(programs),
      m_seats(seats),
      m_nccl(nccl),
      m_payloadShare(static_cast<double>(network.payload) / (network.payload + network.overhead)),
      m_getPathSeconds(std::move(getPathSeconds))
{
    for (uint32_t rank = 0; rank < seats.size(); ++rank)
    {
        m_ranksByRail.try_emplace({seats[rank].host, GetRail(rank)}, rank);
    }
}

uint32_t
TransferPlanner::GetRail(uint32_t rank) const
{
    return m_seats[rank].nics.empty() ? 0 : m_seats[rank].nics.front();
}

TransferPattern&
TransferPlanner::GetPattern(uint32_t rank, const Operation& operation)
{
    const bool isSend = operation.kind == Operation::Kind::Send;
    const uint32_t target = m_programs.Resolve(rank, operation);
    const CollectiveKind kind = isSend ? CollectiveKind::Shift : operation.collective;
    const auto [entry, isNew] = m_patterns.try_emplace(
        {target, isSend ? rank : Operation::ANY, kind, operation.skew, operation.rotation});
    TransferPattern& pattern = entry->second;
    if (isNew)
    {
        pattern.ranks = isSend ? std::vector{rank, target} : m_programs.groups[target];
        pattern.costs = m_nccl ? GetNcclCosts(*m_nccl, kind) : NcclSpec::Costs();
        kind == CollectiveKind::Shift || kind == CollectiveKind::AllToAll
            ? PlanSends(pattern, operation)
            : PlanRing(pattern, kind);
        FindBusiestLinks(pattern);
    }
    return pattern;
}

std::vector<std::vector<uint32_t>>
TransferPlanner::ListRingLeaders(const std::vector<uint32_t>& ranks) const
{
    std::map<NodeId, size_t> places;
    std::set<std::pair<NodeId, uint32_t>> seen;
    std::map<uint32_t, int64_t> hostsByRail;
    std::vector<std::vector<uint32_t>> leaders;
    for (const uint32_t rank : ranks)
    {
        if (seen.emplace(m_seats[rank].host, GetRail(rank)).second)
        {
            const size_t place =
                places.try_emplace(m_seats[rank].host, places.size()).first->second;
            leaders.resize(places.size());
            leaders[place].push_back(rank);
            ++hostsByRail[GetRail(rank)];
        }
    }
    const auto getOrder = [&](uint32_t rank) {
        return std::pair(-hostsByRail[GetRail(rank)], GetRail(rank));
    };
    for (std::vector<uint32_t>& own : leaders)
    {
        std::sort(own.begin(), own.end(), [&](uint32_t a, uint32_t b) {
            return getOrder(a) < getOrder(b);
        });
    }
    return leaders;
}

void
TransferPlanner::PlanRing(TransferPattern& pattern, CollectiveKind kind) const
{
    const std::vector<std::vector<uint32_t>> leaders = ListRingLeaders(pattern.ranks);
    const uint32_t ranks = pattern.ranks.size();
    const uint32_t hosts = leaders.size();
    const bool isChain = kind == CollectiveKind::Broadcast;
    const uint32_t laps = kind == CollectiveKind::AllReduce ? 2 : 1;
    const double share = isChain ? 1 : laps * (ranks - 1.0) / ranks;
    const uint32_t steps = laps * (ranks - 1);
    pattern.sentShare = steps;
    pattern.isPipelined = true;
    pattern.networkSteps = hosts == 1 ? 0 : std::min(steps, laps == 2 ? 2 * hosts : hosts - 1);
    pattern.internalSteps = steps - pattern.networkSteps;
    std::map<NodeId, uint32_t> neighbours;
    for (const uint32_t rank : pattern.ranks)
    {
        ++neighbours[m_seats[rank].host];
    }
    for (const uint32_t rank : pattern.ranks)
    {
        // Each ring leaves a host by one of its ranks, which sends that part by its NIC instead.
        if (const uint32_t here = neighbours[m_seats[rank].host]; here > 1)
        {
            pattern.internalShares[rank] = hosts == 1 ? share : share * (here - 1) / here;
        }
    }
    if (hosts == 1)
    {
        return;
    }
    size_t rings = ranks;
    for (const std::vector<uint32_t>& own : leaders)
    {
        rings = std::min(rings, own.size());
    }
    pattern.lanes.resize(rings);
    for (size_t ring = 0; ring < rings; ++ring)
    {
        for (uint32_t host = 0; host < hosts - (isChain ? 1 : 0); ++host)
        {
            pattern.lanes[ring].push_back({leaders[host][ring],
                                           leaders[(host + 1) % hosts][ring],
                                           share / static_cast<double>(rings)});
        }
    }
}

uint32_t
TransferPlanner::FindRelay(uint32_t from, uint32_t to) const
{
    // Ranks that share a NIC share its connections too.
    const bool usesPxn = !m_nccl || m_nccl->pxn;
    const auto relay = m_ranksByRail.find({m_seats[from].host, GetRail(usesPxn ? to : from)});
    return relay == m_ranksByRail.end() ? from : relay->second;
}

double
TransferPlanner::GetLoad(const Operation& operation, uint32_t from, uint32_t to) const
{
    return operation.skew == Operation::Skew::None
               ? 1
               : m_programs.GetExpertLoad(operation.skew == Operation::Skew::Own ? from : to,
                                          operation);
}

void
TransferPlanner::PlanSends(TransferPattern& pattern, const Operation& operation) const
{
    std::map<std::pair<uint32_t, uint32_t>, double> remote;
    std::map<uint32_t, double> received;
    const auto send = [&](uint32_t from, uint32_t to, double share) {
        const bool isRemote = m_seats[from].host != m_seats[to].host;
        const uint32_t next = isRemote ? FindRelay(from, to) : to;
        pattern.sentShare += share;
        if (isRemote)
        {
            remote[{next, to}] += share;
        }
        if (isRemote ? GetRail(next) != GetRail(from) : from != to)
        {
            pattern.internalShares[from] += share;
            received[next] += share;
        }
    };
    const std::vector<uint32_t>& ranks = pattern.ranks;
    const bool isSend = operation.kind == Operation::Kind::Send;
    const bool isAllToAll = !isSend && operation.collective == CollectiveKind::AllToAll;
    const size_t senders = isSend ? 1 : ranks.size();
    const size_t reach = isAllToAll ? ranks.size() : std::min<size_t>(2, ranks.size());
    for (size_t place = 0; place < senders; ++place)
    {
        for (size_t distance = 1; distance < reach; ++distance)
        {
            const uint32_t to = ranks[(place + distance) % ranks.size()];
            send(ranks[place],
                 to,
                 isAllToAll
                     ? GetLoad(operation, ranks[place], to) / static_cast<double>(ranks.size())
                     : 1);
        }
    }
    for (const auto& [rank, share] : received)
    {
        pattern.internalShares[rank] = std::max(pattern.internalShares[rank], share);
    }
    for (const auto& [ends, share] : remote)
    {
        pattern.lanes.front().push_back({ends.first, ends.second, share});
    }
    pattern.internalSteps = pattern.internalShares.empty() ? 0 : 1;
    pattern.networkSteps = remote.empty() ? 0 : 1;
}

void
TransferPlanner::FindBusiestLinks(TransferPattern& pattern) const
{
    for (const auto& [rank, share] : pattern.internalShares)
    {
        pattern.mostInternalShare = std::max(pattern.mostInternalShare, share);
        pattern.internalRate = std::min(pattern.internalRate, m_seats[rank].internalRate);
    }

    for (const std::vector<TransferPattern::Message>& lane : pattern.lanes)
    {
        for (const TransferPattern::Message& message : lane)
        {
            for (const uint32_t rank : {message.from, message.to})
            {
                double& seconds =
                    pattern
                        .secondsPerByte[{m_seats[rank].host, GetRail(rank), rank == message.from}];
                seconds += 8 * message.share /
                           (std::max(1.0, m_seats[rank].rate) * m_payloadShare *
                            pattern.costs.networkEfficiency);
                pattern.networkSecondsPerByte = std::max(pattern.networkSecondsPerByte, seconds);
                pattern.hostLatency = std::max(pattern.hostLatency, m_seats[rank].latency);
            }
        }
    }
    if (pattern.isPipelined)
    {
        const std::vector<TransferPattern::Message>& ring = pattern.lanes.front();
        for (const TransferPattern::Message& message : ring)
        {
            pattern.pathSeconds += m_getPathSeconds(m_seats[message.from], m_seats[message.to]) /
                                   static_cast<double>(ring.size());
        }
    }
}

TransferTiming
TransferPlanner::GetTiming(const TransferPattern& pattern, uint64_t bytes) const
{
    // More would cost events, and say little more about how a ring meets other traffic.
    constexpr uint32_t MOST_ROUNDS = 32;
    // A longer turn on the links within a host would hold up the rank's other transfers.
    constexpr double MOST_INTERNAL_BYTES = 256 << 20;
    const auto size = static_cast<double>(bytes);
    const auto getWith = [&](const NcclProtocol& protocol) {
        const double turns =
            pattern.networkSteps > 0
                ? pattern.networkSteps
                : std::ceil(size * pattern.mostInternalShare / MOST_INTERNAL_BYTES);
        TransferTiming timing;
        timing.rounds = static_cast<uint32_t>(std::clamp<double>(turns, 1, MOST_ROUNDS));
        const double steps = pattern.internalSteps * protocol.internalStep +
                             pattern.networkSteps *
                                 (protocol.networkStep + pattern.hostLatency + pattern.pathSeconds);
        timing.launch = protocol.base +
                        (pattern.networkSteps > 0 ? pattern.costs.networkLaunch
                                                  : pattern.costs.internalLaunch) +
                        (pattern.isPipelined ? 0 : steps);
        timing.latency = pattern.isPipelined ? steps / timing.rounds : 0;
        timing.wireBytes = size * protocol.wireFactor / timing.rounds;
        timing.internal =
            8 * size / timing.rounds /
            (pattern.internalRate * pattern.costs.internalEfficiency * protocol.internalShare);
        timing.network = timing.wireBytes * pattern.networkSecondsPerByte;
        return timing;
    };
    if (pattern.internalSteps + pattern.networkSteps == 0)
    {
        return {};
    }
    if (!m_nccl)
    {
        return getWith({NcclSpec::Protocol::Simple, 0, 0, 0, 1, 1});
    }
    std::optional<TransferTiming> best;
    for (const NcclProtocol& protocol : NCCL_PROTOCOLS)
    {
        if (protocol.IsAllowed(*m_nccl))
        {
            const TransferTiming timing = getWith(protocol);
            best = !best || timing.GetAlone(pattern) < best->GetAlone(pattern) ? timing : best;
        }
    }
    return best.value_or(TransferTiming());
}

} // namespace ns3::dml::detail
