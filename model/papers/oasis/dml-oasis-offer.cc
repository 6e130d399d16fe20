// SPDX-License-Identifier: GPL-2.0-only

#include "dml-oasis-offer.h"

#include "ns3/dml-resource-ledger.h"

#include <algorithm>
#include <cmath>

namespace ns3::dml::detail
{

SlotOffer::SlotOffer(const JobState& job,
                     const std::vector<NodeId>& hosts,
                     const std::vector<Resources>& free,
                     const std::vector<Resources>& capacity,
                     const TaskPrices& prices)
    : m_job(job),
      m_free(free)
{
    const Resources worker = GetWorkerNeed(job.spec);
    const Resources server = GetServerNeed(job.spec);
    const bool avoidsGpus = job.spec.options->serverSite == ServerSite::WithoutGpus;
    for (const NodeId host : hosts)
    {
        if (const uint32_t room = CountRoom(free[host], worker); room > 0)
        {
            m_workerLots.push_back(
                {prices.workers.GetPrice(worker, free[host], capacity[host]), host, room});
        }
        if (const uint32_t room = CountRoom(free[host], server);
            room > 0 && job.spec.UsesServers() && !(avoidsGpus && capacity[host].gpus > 0))
        {
            m_serverLots.push_back(
                {prices.servers.GetPrice(server, free[host], capacity[host]), host, room});
        }
    }
    for (std::vector<Lot>* lots : {&m_workerLots, &m_serverLots})
    {
        std::sort(lots->begin(), lots->end(), [](const Lot& a, const Lot& b) {
            return std::pair(a.price, a.host) < std::pair(b.price, b.host);
        });
    }
}

std::vector<double>
SlotOffer::ListCosts(uint32_t mostWorkers) const
{
    std::vector<double> costs{0};
    std::vector<uint32_t> workers(m_free.size());
    double workerCost = 0;
    for (const Lot& lot : m_workerLots)
    {
        while (workers[lot.host] < lot.room && costs.size() <= mostWorkers)
        {
            ++workers[lot.host];
            workerCost += lot.price;
            const uint32_t servers = CountServersFor(m_job, costs.size());
            costs.push_back(workerCost + FillServers(servers, workers, nullptr));
        }
    }
    while (std::isinf(costs.back()))
    {
        costs.pop_back();
    }
    return costs;
}

Placement
SlotOffer::Place(uint32_t workers) const
{
    Placement placement;
    std::vector<uint32_t> counts(m_free.size());
    for (const Lot& lot : m_workerLots)
    {
        counts[lot.host] = std::min<uint32_t>(lot.room, workers - placement.workers.size());
        placement.workers.insert(placement.workers.end(), counts[lot.host], lot.host);
    }
    FillServers(CountServersFor(m_job, workers), counts, &placement.servers);
    std::sort(placement.workers.begin(), placement.workers.end());
    std::sort(placement.servers.begin(), placement.servers.end());
    return placement;
}

double
SlotOffer::FillServers(uint32_t count,
                       const std::vector<uint32_t>& workers,
                       std::vector<NodeId>* hosts) const
{
    const ServerSite site = m_job.spec.options->serverSite;
    double cost = 0;
    for (auto lot = m_serverLots.begin(); count > 0 && lot != m_serverLots.end(); ++lot)
    {
        uint32_t room = lot->room;
        if (site == (workers[lot->host] > 0 ? ServerSite::Apart : ServerSite::WithWorkers))
        {
            continue;
        }
        if (workers[lot->host] > 0)
        {
            Resources left = m_free[lot->host];
            SubtractResources(left, GetWorkerNeed(m_job.spec), workers[lot->host]);
            room = CountRoom(left, GetServerNeed(m_job.spec));
        }
        const uint32_t taken = std::min(room, count);
        cost += taken * lot->price;
        count -= taken;
        if (hosts != nullptr)
        {
            hosts->insert(hosts->end(), taken, lot->host);
        }
    }
    return count == 0 ? cost : std::numeric_limits<double>::infinity();
}

} // namespace ns3::dml::detail
