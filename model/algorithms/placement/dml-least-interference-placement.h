// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_LEAST_INTERFERENCE_PLACEMENT_H
#define DML_LEAST_INTERFERENCE_PLACEMENT_H

#include "dml-task-dealing.h"

#include "ns3/dml-interference.h"
#include "ns3/dml-policies.h"

namespace ns3::dml
{
namespace detail
{

/// Each task goes where the workers' estimated slowdowns, summed, rise least. The estimate is a
/// polynomial in the shares of the cores and of the bandwidth that a worker's neighbours use.
class LeastInterferencePlacement : public PlacementPolicy
{
  public:
    std::vector<NodeId> PlaceWorkers(const JobState& job, const ClusterView& view) override;
    std::vector<NodeId> PlaceServers(const JobState& job,
                                     const std::vector<NodeId>& workers,
                                     const ClusterView& view) override;

  protected:
    static TypeId AddWeight(TypeId type,
                            const std::string& name,
                            double weight,
                            double LeastInterferencePlacement::*member);

    double m_cpu = 0;
    double m_bandwidth = 0;
    double m_cpuSquared = 0;
    double m_product = 0;
    double m_bandwidthSquared = 0;

  private:
    double SumSlowdowns(const Resources& host, const std::vector<HostedTask>& tasks) const;
    std::vector<NodeId> Deal(const HostedTask& task,
                             const std::vector<NodeId>& workers,
                             const HostRoom& room,
                             const ClusterView& view) const;
};

} // namespace detail

/// `lif-linear`.
class LinearLifPlacement : public detail::LeastInterferencePlacement
{
  public:
    static TypeId GetTypeId();
};

/// `lif-quadratic`.
class QuadraticLifPlacement : public detail::LeastInterferencePlacement
{
  public:
    static TypeId GetTypeId();
};

} // namespace ns3::dml

#endif // DML_LEAST_INTERFERENCE_PLACEMENT_H
