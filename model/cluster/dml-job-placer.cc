// SPDX-License-Identifier: GPL-2.0-only

#include "dml-job-placer.h"

#include "dml-first-fit.h"

#include "ns3/dml-error.h"
#include "ns3/dml-text.h"

#include <algorithm>

namespace ns3::dml::detail
{
namespace
{

/// While it lives, the ledger shows no more room than is offered.
class ShownRoom
{
  public:
    ShownRoom(const std::optional<WorkerRooms>& offer,
              const JobSpec& job,
              const Topology& topology,
              ResourceLedger& ledger)
        : m_ledger(ledger)
    {
        if (!offer)
        {
            return;
        }
        for (const NodeId host : topology.GetHosts())
        {
            Resources shown;
            if (const auto room = offer->find(host); room != offer->end())
            {
                shown = ledger.GetFree(host);
                shown.gpus =
                    std::min<uint64_t>(shown.gpus, uint64_t{room->second} * job.gpusPerWorker);
            }
            m_free.emplace_back(host, ledger.Exchange(host, shown));
        }
    }

    ~ShownRoom()
    {
        for (const auto& [host, free] : m_free)
        {
            m_ledger.Exchange(host, free);
        }
    }

    ShownRoom(const ShownRoom&) = delete;
    ShownRoom& operator=(const ShownRoom&) = delete;

  private:
    ResourceLedger& m_ledger;
    std::vector<std::pair<NodeId, Resources>> m_free;
};

WorkerRooms
CountWorkersByHost(const std::vector<NodeId>& workers)
{
    WorkerRooms counts;
    for (const NodeId host : workers)
    {
        ++counts[host];
    }
    return counts;
}

std::string
DescribeWrongCount(const std::vector<NodeId>& hosts, uint32_t tasks, const char* kind)
{
    return hosts.size() == tasks ? "" : Concat("it gave ", hosts.size(), " for ", tasks, kind);
}

} // namespace

JobPlacer::JobPlacer(const JobState& job,
                     PlacementPolicy& policy,
                     const ClusterView& view,
                     ResourceLedger& ledger)
    : m_job(job),
      m_policy(policy),
      m_view(view),
      m_ledger(ledger),
      m_reach(view.GetReach())
{
}

std::optional<Placement>
JobPlacer::Place(const Placement& wish)
{
    const JobSpec& spec = m_job.spec;
    const Placement given{spec.placement.workers.empty() ? wish.workers : spec.placement.workers,
                          spec.placement.servers.empty() ? wish.servers : spec.placement.servers};
    std::optional<Placement> placement;
    if (m_reach.IsFull() || spec.workers + spec.servers == 1)
    {
        placement = Try(given, std::nullopt);
    }
    else
    {
        JobSpec wished = spec;
        wished.placement = given;
        const bool isOfUse = (wish.workers.empty() && wish.servers.empty()) ||
                             FirstFit(m_view.GetTopology(), m_reach).Fit(wished);
        placement = PlaceOnJoinedHosts(isOfUse ? wished : spec);
    }
    if (placement)
    {
        m_ledger.Take(spec, *placement);
    }
    return placement;
}

const std::string&
JobPlacer::GetFlaw() const
{
    return m_flaw;
}

std::optional<Placement>
JobPlacer::PlaceOnJoinedHosts(const JobSpec& job)
{
    const Placement& given = job.placement;
    if (!given.workers.empty())
    {
        return Try(given, std::nullopt);
    }
    if (!given.servers.empty())
    {
        return Try(given, MakeOffer(m_reach.ListJoinedTo(given.servers)));
    }
    // In a mesh a job may span several groups, so the policy first has its free choice.
    std::optional<Placement> placement =
        m_reach.IsTransitive() ? std::nullopt : Try(given, std::nullopt);
    if (placement)
    {
        return placement;
    }
    for (const WorkerRooms& offer : ListGroupOffers())
    {
        if (placement = Try(given, offer); placement)
        {
            return placement;
        }
    }
    const std::optional<Placement> found =
        m_reach.IsTransitive() ? std::nullopt : FirstFit(m_view).Fit(job);
    return found ? Try(given, CountWorkersByHost(found->workers)) : std::nullopt;
}

std::vector<WorkerRooms>
JobPlacer::ListGroupOffers() const
{
    std::multimap<uint64_t, WorkerRooms, std::greater<>> byRoom;
    for (const std::vector<NodeId>& group : m_reach.GetGroups())
    {
        WorkerRooms offer = MakeOffer(group);
        if (const uint64_t room = CountWorkerRoom(offer); room >= m_job.spec.workers)
        {
            byRoom.emplace(room, std::move(offer));
        }
    }
    std::vector<WorkerRooms> offers;
    offers.reserve(byRoom.size());
    for (auto& [room, offer] : byRoom)
    {
        offers.push_back(std::move(offer));
    }
    return offers;
}

std::optional<Placement>
JobPlacer::Try(const Placement& given, const Offer& offer)
{
    const JobSpec& spec = m_job.spec;
    if (!m_ledger.CanHold(spec, given))
    {
        return std::nullopt;
    }

    // Workers go around the servers that are given.
    m_ledger.Take(spec, {{}, given.servers});
    const std::vector<NodeId> workers =
        given.workers.empty() ? AskForWorkers(offer) : given.workers;
    m_ledger.Return(spec, {{}, given.servers});
    if (workers.empty())
    {
        return std::nullopt;
    }

    std::optional<Placement> placement = given.servers.size() == spec.servers
                                             ? Placement{workers, given.servers}
                                             : AddServers(workers);
    if (!placement && given.workers.empty() && spec.options->serverSite == ServerSite::Apart)
    {
        placement = PlaceAroundSpareHosts(offer);
    }
    return placement && Arrange(*placement, given.workers.empty()) ? placement : std::nullopt;
}

bool
JobPlacer::Arrange(Placement& placement, bool mayReorder)
{
    const JobSpec& spec = m_job.spec;
    const auto missing = FindMissingRoute(spec, placement, m_reach);
    if (!missing)
    {
        return true;
    }
    m_flaw = Concat("its tasks are placed on hosts ",
                    missing->first,
                    " and ",
                    missing->second,
                    ", which no route joins");
    if (!mayReorder || spec.UsesServers() || m_reach.IsTransitive())
    {
        return false;
    }
    placement.workers =
        SearchJoinedWorkers(spec, spec.workers, CountWorkersByHost(placement.workers), m_reach);
    return !placement.workers.empty();
}

std::vector<NodeId>
JobPlacer::AskForWorkers(const Offer& offer)
{
    const JobSpec& spec = m_job.spec;
    std::vector<NodeId> workers;
    if (!offer || CountWorkerRoom(*offer) >= spec.workers)
    {
        const ShownRoom shown(offer, spec, m_view.GetTopology(), m_ledger);
        workers = spec.HasRanks() ? AskForRanks() : m_policy.PlaceWorkers(m_job, m_view);
    }
    if (!workers.empty())
    {
        RequireNo(DescribeWrongCount(workers, spec.workers, " workers"));
        RequireNo(m_ledger.DescribeLack(spec, {workers, {}}));
    }
    return workers;
}

std::vector<NodeId>
JobPlacer::AskForRanks()
{
    JobState bundled = m_job;
    bundled.spec = BundleWorkers(m_job.spec, m_view.GetTopology());
    const std::vector<NodeId> hosts = m_policy.PlaceWorkers(bundled, m_view);
    if (!hosts.empty())
    {
        RequireNo(DescribeWrongCount(hosts, bundled.spec.workers, " tensor groups"));
    }
    // Neighbouring ranks talk most, so those of one host follow each other.
    WorkerRooms counts = CountWorkersByHost(hosts);
    std::vector<NodeId> workers;
    for (const NodeId host : hosts)
    {
        workers.insert(workers.end(),
                       std::exchange(counts[host], 0) * bundled.spec.gpusPerWorker,
                       host);
    }
    return workers;
}

std::optional<Placement>
JobPlacer::AddServers(const std::vector<NodeId>& workers)
{
    const JobSpec& spec = m_job.spec;
    m_ledger.Take(spec, {workers, {}});
    const std::map<NodeId, uint32_t> room = m_view.GetServerRoom(spec, workers);
    uint64_t totalRoom = 0;
    for (const auto& [host, most] : room)
    {
        totalRoom += most;
    }
    m_flaw =
        totalRoom < spec.servers ? "its workers are placed so that its servers have no room" : "";
    std::vector<NodeId> servers;
    if (m_flaw.empty())
    {
        const ShownRoom shown(m_reach.IsFull() ? Offer() : MakeOffer(m_reach.ListJoinedTo(workers)),
                              spec,
                              m_view.GetTopology(),
                              m_ledger);
        servers = m_policy.PlaceServers(m_job, workers, m_view);
    }
    m_ledger.Return(spec, {workers, {}});
    if (servers.empty())
    {
        return std::nullopt;
    }
    const Placement placement{workers, servers};
    RequireNo(DescribeWrongCount(servers, spec.servers, " servers"));
    RequireNo(m_ledger.DescribeLack(spec, placement));
    const auto barred = std::find_if(servers.begin(), servers.end(), [&](NodeId host) {
        return room.count(host) == 0;
    });
    if (barred != servers.end() && !FindMissingRoute(spec, placement, m_reach))
    {
        RequireNo(Concat("the job's servers_on allows no server on host ", *barred));
    }
    return placement;
}

std::optional<Placement>
JobPlacer::PlaceAroundSpareHosts(const Offer& offer)
{
    // The policy left the servers no host. So it is shown fewer: all but those that workers need
    // least.
    const WorkerRooms all = offer ? *offer : MakeOffer(m_view.GetTopology().GetHosts());
    std::vector<std::pair<uint32_t, NodeId>> spare;
    for (const auto& [host, room] : m_view.GetServerRoom(m_job.spec, {}))
    {
        if (all.count(host) != 0)
        {
            spare.emplace_back(m_view.GetWorkerRoom(m_job.spec, host), host);
        }
    }
    std::sort(spare.begin(), spare.end());
    for (size_t hidden = std::min<size_t>(m_job.spec.servers, spare.size()); hidden > 0; --hidden)
    {
        WorkerRooms fewer = all;
        for (size_t i = 0; i < hidden; ++i)
        {
            fewer.erase(spare[i].second);
        }
        if (const std::vector<NodeId> workers = AskForWorkers(fewer); !workers.empty())
        {
            return AddServers(workers);
        }
    }
    return std::nullopt;
}

WorkerRooms
JobPlacer::MakeOffer(const std::vector<NodeId>& hosts) const
{
    WorkerRooms offer;
    for (const NodeId host : hosts)
    {
        offer.emplace_hint(offer.end(), host, m_ledger.GetFree(host).gpus);
    }
    return offer;
}

uint64_t
JobPlacer::CountWorkerRoom(const WorkerRooms& offer) const
{
    uint64_t room = 0;
    for (const auto& [host, most] : offer)
    {
        room += std::min(most, m_view.GetWorkerRoom(m_job.spec, host));
    }
    return room;
}

void
JobPlacer::RequireNo(const std::string& fault) const
{
    if (!fault.empty())
    {
        throw Error(Concat(m_policy.GetInstanceTypeId().GetName(),
                           " did not give each task of job ",
                           Quote(m_job.spec.name),
                           " a host with room for it: ",
                           fault));
    }
}

} // namespace ns3::dml::detail
