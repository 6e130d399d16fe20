// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_DORM_QUEUE_H
#define DML_DORM_QUEUE_H

#include "dml-drf-queue.h"

#include <functional>

namespace ns3::dml
{
namespace detail
{

/// What ns3dml.core.dorm is given. Its classes of the same names explain the members.
struct DormJob
{
    uint32_t workers;
    uint32_t fairWorkers;
    uint32_t maxWorkers;
    double serversPerWorker;
    uint32_t fixedServers;
    ResourceVector workerNeed;
    ResourceVector serverNeed;
    bool serversNeedGpuHosts;
    bool serversNeedOtherHosts;
};

struct DormProblem
{
    std::vector<DormJob> jobs;
    ResourceVector capacity;
    ResourceVector roomOnGpuHosts;
    ResourceVector roomOnOtherHosts;
    double unfairness;
    double resizedShare;
    double gap;
};

/// Gives each job's workers.
using DormSolver = std::function<std::vector<uint32_t>(const DormProblem&)>;

/// The Python package sets it when it is loaded.
void SetDormSolver(DormSolver solver);
bool HasDormSolver();

} // namespace detail

/// `dorm` (Sun et al., SMARTCOMP 2017). Its MILP is in Python, so it needs the ns3dml package.
class DormQueue : public DrfQueue
{
  public:
    static TypeId GetTypeId();

  private:
    Sizes Allocate(const Jobs& jobs, detail::RoomPlan plan, const ClusterView& view) override;
    bool WeighsAllJobs() const override;

    double m_unfairness = 0;
    double m_resizedShare = 0;
    double m_gap = 0;
};

} // namespace ns3::dml

#endif // DML_DORM_QUEUE_H
