// SPDX-License-Identifier: GPL-2.0-only

#include "dml-situation-memory.h"

#include "ns3/dml-load-balancer.h"
#include "ns3/dml-training-engine.h"

#include <algorithm>
#include <cstring>

namespace ns3::dml::detail
{
namespace
{

class Digest
{
  public:
    template <typename... Numbers>
    void Add(Numbers... numbers)
    {
        (AddOne(static_cast<double>(numbers)), ...);
    }

    void AddHash(uint64_t hash)
    {
        m_value = HashPair(m_value, hash);
    }

    uint64_t Get() const
    {
        return m_value;
    }

  private:
    void AddOne(double number)
    {
        uint64_t bits = 0;
        std::memcpy(&bits, &number, sizeof(bits));
        AddHash(bits);
    }

    uint64_t m_value = 0;
};

uint64_t
HashJob(const GroupMember& member)
{
    Digest digest;
    const IterationGraph& graph = member.training->GetEngine().graph;
    for (const IterationGraph::Step& step : graph.GetSteps())
    {
        digest.Add(static_cast<int>(step.kind), step.task, step.crew, step.resource, step.amount);
    }
    for (const IterationGraph::Edge& edge : graph.GetEdges())
    {
        digest.Add(edge.before, edge.after, edge.lag);
    }
    for (const uint32_t credits : graph.GetGates())
    {
        digest.Add(credits);
    }
    const JobOptions& options = *member.job.spec.options;
    const Straggler straggler = options.straggler.value_or(Straggler());
    digest.Add(member.job.trafficClass,
               options.jitter,
               straggler.slowdown,
               straggler.worker.value_or(UINT32_MAX),
               straggler.movesEvery.value_or(Time(0)).GetTimeStep(),
               straggler.chance.value_or(0));
    for (TaskId worker = 0; worker < member.job.spec.workers; ++worker)
    {
        digest.Add(member.training->GetEngine().GetSlowdown(worker));
    }
    digest.Add(member.training->GetFlows().GetWorkerRate());
    digest.AddHash(HashText(member.job.spec.congestionControl));
    return digest.Get();
}

bool
HasOwnRouting(const Transport& transport)
{
    const Ptr<Fabric> fabric = transport.GetFabric();
    return fabric && !IsBuiltIn(Resolve<LoadBalancer>(fabric->GetConfig().routing));
}

} // namespace

std::optional<uint64_t>
IdentifySituation(std::vector<GroupMember*>& members, const Transport& transport)
{
    std::map<const GroupMember*, uint64_t> hashes;
    for (const GroupMember* member : members)
    {
        hashes[member] = HashJob(*member);
    }
    std::stable_sort(
        members.begin(),
        members.end(),
        [&](const GroupMember* a, const GroupMember* b) { return hashes[a] < hashes[b]; });

    const Topology& topology = transport.GetTopology();
    Digest digest;
    std::map<LinkId, size_t> numbers;
    const auto addLinks = [&](const LinkShares& links) {
        digest.Add(links.size());
        for (const auto& [link, share] : links)
        {
            const LinkSpec& spec = topology.GetLinks()[link];
            digest.Add(numbers.try_emplace(link, numbers.size()).first->second,
                       share,
                       spec.rate,
                       spec.delay.GetTimeStep(),
                       spec.loss,
                       topology.IsHost(spec.from),
                       topology.IsHost(spec.to));
        }
    };
    for (const GroupMember* member : members)
    {
        // Its workers may have fallen into another pattern.
        if (!member->workerTracks.empty() || member->training->GetEngine().isSteered)
        {
            return std::nullopt;
        }
        digest.AddHash(hashes[member]);
        for (const Ptr<Connection>& connection : member->training->GetEngine().connections)
        {
            if (!connection->AllowsReuse())
            {
                return std::nullopt;
            }
            digest.Add(topology.GetInternalRate(connection->GetSpec().source),
                       topology.GetHost(connection->GetSpec().source).latency);
            addLinks(connection->GetLinks());
            addLinks(connection->GetAckLinks());
        }
    }
    return !numbers.empty() && HasOwnRouting(transport) ? std::nullopt
                                                        : std::optional(digest.Get());
}

} // namespace ns3::dml::detail
