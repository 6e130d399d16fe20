// SPDX-License-Identifier: GPL-2.0-only

#include "dml-bindings.h"

#include "ns3/dml-dorm-queue.h"

namespace ns3::dml::python
{
namespace
{

std::vector<uint32_t>
SolveDormInPython(const detail::DormProblem& problem)
{
    const py::gil_scoped_acquire held;
    // Only now, so that other runs do not wait for SciPy.
    const py::module_ dorm = py::module_::import("ns3dml.core.dorm");
    py::list jobs;
    for (const detail::DormJob& job : problem.jobs)
    {
        jobs.append(dorm.attr("DormJob")(job.workers,
                                         job.fairWorkers,
                                         job.maxWorkers,
                                         job.serversPerWorker,
                                         job.fixedServers,
                                         job.workerNeed,
                                         job.serverNeed,
                                         job.serversNeedGpuHosts,
                                         job.serversNeedOtherHosts));
    }
    const py::object given = dorm.attr("DormProblem")(jobs,
                                                      problem.capacity,
                                                      problem.roomOnGpuHosts,
                                                      problem.roomOnOtherHosts,
                                                      problem.unfairness,
                                                      problem.resizedShare,
                                                      problem.gap);
    return dorm.attr("solve")(given).cast<std::vector<uint32_t>>();
}

} // namespace

void
ConnectDormSolver()
{
    detail::SetDormSolver(SolveDormInPython);
}

} // namespace ns3::dml::python
