// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_DRF_QUEUE_H
#define DML_DRF_QUEUE_H

#include "dml-elastic-queue.h"

namespace ns3::dml
{

/// `drf`: dominant resource fairness (Ghodsi et al., NSDI 2011), a worker at a time.
class DrfQueue : public detail::ElasticQueue
{
  public:
    static TypeId GetTypeId();

  protected:
    Sizes Allocate(const Jobs& jobs, detail::RoomPlan plan, const ClusterView& view) override;
    uint32_t CountServers(const JobState& job,
                          uint32_t workers,
                          detail::TaskCounts goal) const override;
};

} // namespace ns3::dml

#endif // DML_DRF_QUEUE_H
