// SPDX-License-Identifier: GPL-2.0-only

#include "dml-cluster-helper.h"

namespace ns3::dml
{

ClusterHelper::ClusterHelper(SchedulerConfig scheduler)
    : m_scheduler(std::move(scheduler))
{
    m_scheduler.Check();
}

Ptr<Cluster>
ClusterHelper::Install(const Ptr<Transport>& transport) const
{
    return CreateObject<Cluster>(transport, CreatePolicies(m_scheduler));
}

} // namespace ns3::dml
