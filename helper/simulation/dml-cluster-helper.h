// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_CLUSTER_HELPER_H
#define DML_CLUSTER_HELPER_H

#include "ns3/dml-cluster.h"

namespace ns3::dml
{

/// Puts a scheduler in charge of a transport's hosts.
class ClusterHelper
{
  public:
    explicit ClusterHelper(SchedulerConfig scheduler = {});

    Ptr<Cluster> Install(const Ptr<Transport>& transport) const;

  private:
    SchedulerConfig m_scheduler;
};

} // namespace ns3::dml

#endif // DML_CLUSTER_HELPER_H
