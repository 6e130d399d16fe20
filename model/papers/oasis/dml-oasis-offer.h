// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_OASIS_OFFER_H
#define DML_OASIS_OFFER_H

#include "dml-oasis-prices.h"

namespace ns3::dml::detail
{

struct TaskPrices
{
    ExponentialPrices workers;
    ExponentialPrices servers;
};

/// What a job can have in one slot. Its tasks fill the cheapest hosts, each as far as they fit.
class SlotOffer
{
  public:
    /// @p free and @p capacity are by NodeId. The job and @p free must outlive the offer.
    SlotOffer(const JobState& job,
              const std::vector<NodeId>& hosts,
              const std::vector<Resources>& free,
              const std::vector<Resources>& capacity,
              const TaskPrices& prices);

    /// For SlotProblem::getCosts, with the workers' servers. The last is finite.
    std::vector<double> ListCosts(uint32_t mostWorkers) const;
    /// For a number of workers whose cost is finite. Both lists are in the order of the hosts.
    Placement Place(uint32_t workers) const;

  private:
    struct Lot
    {
        double price;
        NodeId host;
        uint32_t room;
    };

    /// Their cost, beside so many workers on each host. Their hosts are added to @p hosts if given.
    double FillServers(uint32_t count,
                       const std::vector<uint32_t>& workers,
                       std::vector<NodeId>* hosts) const;

    const JobState& m_job;
    const std::vector<Resources>& m_free;
    /// The cheapest first.
    std::vector<Lot> m_workerLots;
    std::vector<Lot> m_serverLots;
};

} // namespace ns3::dml::detail

#endif // DML_OASIS_OFFER_H
