// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_WORK_H
#define DML_WORK_H

#include "ns3/dml-background-traffic.h"
#include "ns3/dml-cluster.h"

namespace ns3::dml::detail
{

constexpr const char* ENDLESS_RUN =
    "endless traffic needs a job, a flow or `stop` to end the run; or give it `until`";

/// All that sends in a Simulation. Endless traffic is carried along, but is no work.
struct Work
{
    Ptr<Cluster> cluster;
    Ptr<FlowSet> flows;
    std::vector<Ptr<BackgroundTraffic>> background;

    std::vector<Ptr<BackgroundTraffic>> GetEndless() const;
    bool HasEndless() const;
    /// Whether there is endless traffic and no work whose end would end it.
    bool IsOnlyEndless() const;
    /// Whether the listed flows and the background traffic that has an end are done.
    bool AreFlowsDone() const;
    bool IsDone() const;
};

} // namespace ns3::dml::detail

#endif // DML_WORK_H
